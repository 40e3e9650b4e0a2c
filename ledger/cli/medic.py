"""The earlier names of `options.medic` and `options.take_medic`."""

from collections.abc import Callable

from ledger.cli.options import F, medic, take_medic
from ledger.rules.tables import Circumstances

__all__ = ["medic_options", "take_medic"]


def medic_options(circumstances: Circumstances, if_dying: Circumstances) -> Callable[[F], F]:
    return medic(circumstances, if_dying)
