from ledger.cli.commands.run import orders_in
from ledger.cli.parsing import split

__all__ = ["orders_in", "split"]
