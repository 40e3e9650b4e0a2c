"""A time axis on which a turn and a month can both be read.

Each beat has room of its own, and a wait adds the logarithm of its length. So order is exact
and distance is not, which is why every stretch says how long it lasted. Places are percentages.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from math import log10
from typing import NamedTuple

from ledger.rules.time import MINUTE

# The share of the axis that a time's label needs, on a wide screen and on a phone.
WIDE_LABEL, NARROW_LABEL = 11, 25


class Tick(NamedTuple):
    x: float
    clock: int
    narrow: bool  # there is room for it on a phone too


class Gap(NamedTuple):
    x: float
    width: float
    seconds: int


class Axis:
    def __init__(self, clocks: Sequence[int]) -> None:
        """`clocks` has each beat's time, and then the time at which the axis ends."""
        self.clocks = clocks
        room = [1 + 0.6 * log10(1 + (then - now) / MINUTE) for now, then in pairwise(clocks)]
        total = sum(room)
        self.places = [round(100 * x / total, 2) for x in accumulate(room, initial=0)]

    def width(self, first: int, last: int) -> float:
        return round(self.places[last] - self.places[first], 2)

    def waits(self) -> Iterator[Gap]:
        for index, (now, then) in enumerate(pairwise(self.clocks)):
            if then > now:
                yield Gap(self.places[index], self.width(index, index + 1), then - now)

    def ticks(self) -> list[Tick]:
        """Both ends, and between them the first beat of an instant wherever its label fits."""
        ticks, last_narrow = [Tick(0, self.clocks[0], True)], 0.0
        for x, (before, clock) in zip(self.places[1:], pairwise(self.clocks), strict=True):
            # A label starts at its tick, but the last one ends there, and so takes double room.
            if clock > before and ticks[-1].x + WIDE_LABEL <= x <= 100 - 2 * WIDE_LABEL:
                narrow = last_narrow + NARROW_LABEL <= x <= 100 - 2 * NARROW_LABEL
                last_narrow = x if narrow else last_narrow
                ticks.append(Tick(x, clock, narrow))
        return [*ticks, Tick(100, self.clocks[-1], True)]
