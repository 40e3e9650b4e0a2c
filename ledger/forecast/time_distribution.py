"""The distribution of the time to heal, given that she recovers.

The whole time is a sum of legs. Minutes, days and weeks add up to millions of different totals, so
the sum is never multiplied out: it is evaluated at the few times that a forecast asks about.
"""

from bisect import bisect_right
from functools import cache
from itertools import accumulate
from math import gcd
from typing import NamedTuple

from ledger.forecast.legs import HORIZON, Legs, Work, legs_of
from ledger.forecast.markov_chain import Node

CURVE_STEPS = 24
ROUNDING = 1e-10  # a chance this close to a half is a half


class Leg(NamedTuple):
    beyond: "Junction"
    seconds: list[int]  # the lengths that it can have, rising
    chances: list[float]
    up_to: list[float]  # the sum of the chances before each length


class Junction:
    """Where legs meet, and the times of all the paths from here to one end of the recovery."""

    def __init__(self, legs: list[Leg]) -> None:
        self.legs = legs
        self.chance: float = sum(leg.up_to[-1] * leg.beyond.chance for leg in legs) if legs else 1
        self.least: int = min((leg.seconds[0] + leg.beyond.least for leg in legs), default=0)
        self.most: int = max((leg.seconds[-1] + leg.beyond.most for leg in legs), default=0)
        firsts = (leg.beyond.least + time - self.least for leg in legs for time in leg.seconds)
        self.grain: int = gcd(*firsts, *(leg.beyond.grain for leg in legs))  # between its times


class TimeDistribution:
    def __init__(self, start: Node, worst_first: bool) -> None:
        self.work = Work()
        self.summed = cache(self._summed)
        self.whole = _joined(legs_of(start, worst_first, self.work), worst_first)

    def quantile(self, share: float) -> int:
        """The first time by which she is well with this chance."""
        early, late = self.whole.least - 1, self.whole.most
        while late - early > 1:
            middle = (early + late) // 2
            chance, last = self.within(self.whole, middle)
            early, late = (early, last) if chance >= share - ROUNDING else (middle, late)
        return late

    def curve(self, *also: int) -> list[tuple[int, float]]:
        """Some of the times at which she can become well, each with the chance of it by then."""
        first, last = self.whole.least, self.quantile(HORIZON)
        times = [first + (last - first) * step // CURVE_STEPS for step in range(CURVE_STEPS + 1)]
        points = (self.within(self.whole, time) for time in (*times, *also))
        return sorted({time: min(chance, 1.0) for chance, time in points}.items())

    def within(self, junction: Junction, time: int) -> tuple[float, int]:
        """The chance of the paths that take this long at most, and the longest of them."""
        if time >= junction.most:
            return junction.chance, junction.most
        return self.summed(junction, time - (time - junction.least) % junction.grain)

    def _summed(self, junction: Junction, time: int) -> tuple[float, int]:
        total, longest = 0.0, 0
        for beyond, seconds, chances, up_to in junction.legs:
            # Short lengths leave time for every path beyond, and long ones for none.
            sure = bisect_right(seconds, time - beyond.most)
            possible = bisect_right(seconds, time - beyond.least)
            if sure:
                total += up_to[sure] * beyond.chance
                longest = max(longest, seconds[sure - 1] + beyond.most)
            for index in range(sure, possible):
                chance, last = self.within(beyond, time - seconds[index])
                total += chances[index] * chance
                longest = max(longest, seconds[index] + last)
            self.work.spend(3 * (1 + possible - sure))
        return total, longest


def _joined(legs: Legs, worst_first: bool) -> Junction:
    """Joins the legs from the end that has the shortest intervals, which keeps `within` narrow."""
    nodes = list(legs)
    if worst_first:
        nodes.reverse()
    else:
        backward: Legs = {node: {} for node in nodes}
        for node in nodes:
            for end, lengths in legs[node].items():
                backward[end][node] = lengths
        legs = backward
    junctions = {nodes[0]: Junction([])}
    for node in nodes[1:]:
        ways = [
            Leg(junctions[end], [*lengths], [*lengths.values()], [0, *accumulate(lengths.values())])
            for end, lengths in legs[node].items()
            if end in junctions
        ]
        if ways:  # else it leads only to negligible paths
            junctions[node] = Junction(ways)
    return junctions[nodes[-1]]
