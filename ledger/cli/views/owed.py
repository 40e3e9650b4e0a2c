"""The rolls that are owed."""

from collections.abc import Sequence

from ledger.cli.screen import cell_width, say
from ledger.domain.table_dice import PendingRoll
from ledger.domain.text import counted
from ledger.text.rolls import owed_for, owed_pool


def show_owed(rolls: Sequence[PendingRoll], now: int) -> None:
    if not rolls:
        return
    say(f"Waiting for {counted(len(rolls), 'roll')}:", bold=True)
    rows = [(roll.roller, owed_for(roll, now), owed_pool(roll)) for roll in rolls]
    widths = [min(24, max(cell_width(row[column]) for row in rows)) for column in (0, 1)]
    for roll, (*cells, pool) in zip(rolls, rows, strict=True):
        lead = "".join(
            cell + " " * max(0, width - cell_width(cell)) + "  "
            for cell, width in zip(cells, widths, strict=True)
        )
        say(lead + pool, 2, hang=widths[0] + 2)
        if roll.warning:
            say(roll.warning, 4, fg="red")
