"""The distribution of the time to heal, given that she recovers.

A leg is a run of rolls for one type of damage, so its length follows from how many rolls it took.
The whole time is a sum of legs. Minutes, days and weeks add up to millions of different totals, so
the sum is never multiplied out: it is evaluated at the few times that a forecast asks about.
"""

from bisect import bisect_right
from collections import defaultdict
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from ledger.application.forecasting.chain import Node
from ledger.application.forecasting.chances import NEGLIGIBLE

MOST_WORK = 6_000_000  # terms added up for one plan: a few seconds
CURVE_STEPS = 24

Lengths = dict[int, float]  # the chance of each number of seconds, rising
Legs = dict[Node, dict[Node, Lengths]]  # by where they begin and end; earlier ones first


class TooTangled(Exception):
    """The work is past its limit."""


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


class Timeline:
    def __init__(self, start: Node, worst_first: bool) -> None:
        self.work = 0
        self.within = cache(self._within)
        self.whole = _joined(self._legs(start), worst_first)

    def quantile(self, share: float) -> int:
        """The first time by which she is well with this chance."""
        early, late = self.whole.least - 1, self.whole.most
        while late - early > 1:
            middle = (early + late) // 2
            chance, last = self.within(self.whole, middle)
            if chance >= share - 1e-10:
                late = last
            elif self.within(self.whole, late - 1)[0] >= share - 1e-10:
                early, late = middle, self.within(self.whole, late - 1)[1]
            else:
                break
        return late

    def curve(self, *also: int) -> list[tuple[int, float]]:
        """Some of the times at which she can become well, each with the chance of it by then."""
        first, last = self.whole.least, self.quantile(0.99)
        times = [first + (last - first) * step // CURVE_STEPS for step in range(CURVE_STEPS + 1)]
        points = (self.within(self.whole, time) for time in (*times, *also))
        return sorted({time: min(chance, 1.0) for chance, time in points}.items())

    def _within(self, junction: Junction, time: int) -> tuple[float, int]:
        """The chance of the paths that take this long at most, and the longest of them."""
        if time >= junction.most:
            return junction.chance, junction.most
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
            self._spend(3 * (1 + possible - sure))
        return total, longest

    def _legs(self, start: Node) -> Legs:
        legs: Legs = {}
        reached = {start: 1.0}
        while reached:
            node = max(reached, key=lambda node: node.rank)
            chance = reached.pop(node)
            legs[node] = self._legs_from(node, NEGLIGIBLE / chance) if node.type else {}
            for end, lengths in legs[node].items():
                reached[end] = reached.get(end, 0) + chance * sum(lengths.values())
        return legs

    def _legs_from(self, start: Node, negligible: float) -> dict[Node, Lengths]:
        ends: dict[Node, Lengths] = defaultdict(dict)
        healing, time = {start: 1.0}, 0
        while healing:
            time += next(iter(healing)).seconds  # all have made as many rolls, so all wait as long
            after: dict[Node, float] = defaultdict(float)
            for node, chance in healing.items():
                for onward, step in node.onward:
                    after[onward] += chance * step
            self._spend(sum([len(node.onward) for node in healing]))
            healing = {}
            for node, chance in after.items():
                if chance > negligible and node.type == start.type:
                    healing[node] = chance
                elif chance > negligible:
                    ends[node][time] = chance
        return ends

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > MOST_WORK:
            raise TooTangled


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
