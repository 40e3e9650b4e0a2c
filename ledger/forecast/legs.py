"""The lengths that each leg of a recovery can have, given that she recovers.

A leg is a run of rolls for one type of damage, so its length follows from how many rolls it took.
"""

from collections import defaultdict
from heapq import heappop, heappush

from ledger.forecast.chances import NEGLIGIBLE
from ledger.forecast.markov_chain import Node
from ledger.rules.track import NEXT_WORSE

MOST_WORK = 20_000_000  # terms added up for one plan: a few seconds
HORIZON = 0.99  # no figure depends on what comes after she is this likely to be well

Lengths = dict[int, float]  # the chance of each number of seconds, rising
Legs = dict[Node, dict[Node, Lengths]]  # by where they begin and end; earlier ones first


class TooTangled(Exception):
    """The work is past its limit."""


class Work:
    def __init__(self) -> None:
        self.left = MOST_WORK

    def spend(self, terms: int) -> None:
        self.left -= terms
        if self.left < 0:
            raise TooTangled


def legs_of(start: Node, worst_first: bool, work: Work) -> Legs:
    legs: Legs = {}
    reached = {start: 1.0}
    while reached:
        node = max(reached, key=lambda node: node.rank)
        chance = reached.pop(node)
        legs[node] = _one_type(node, NEGLIGIBLE / chance, work) if node.type else {}
        for end, lengths in legs[node].items():
            if worst_first and node.type and end.type == NEXT_WORSE.get(node.type, ""):
                # A mishap sends her back to a worse type, so short and long legs alternate.
                return _as_one_leg(start, work)
            reached[end] = reached.get(end, 0) + chance * sum(lengths.values())
    return legs


def _one_type(start: Node, negligible: float, work: Work) -> dict[Node, Lengths]:
    ends: dict[Node, Lengths] = defaultdict(dict)
    healing, time = {start: 1.0}, 0
    while healing:
        time += next(iter(healing)).seconds  # all have made as many rolls, so all wait as long
        after, healing = _rolled(healing, work), {}
        for node, chance in after.items():
            if chance > negligible and node.type == start.type:
                healing[node] = chance
            elif chance > negligible:
                ends[node][time] = chance
    return ends


def _as_one_leg(start: Node, work: Work) -> Legs:
    """Follows the clock from one roll to the next, on every path at once."""
    rolls, times = {start.seconds: {start: 1.0}}, [start.seconds]
    lengths: Lengths = {}
    total, well = 0.0, start
    while total < HORIZON:
        time = heappop(times)
        after = _rolled(rolls.pop(time), work)
        work.spend(2 * len(after))
        for node, chance in after.items():
            if node.type is None:
                well, total, lengths[time] = node, total + chance, lengths.get(time, 0) + chance
            elif chance > NEGLIGIBLE:
                if (due := time + node.seconds) not in rolls:
                    rolls[due] = defaultdict(float)
                    heappush(times, due)
                rolls[due][node] += chance
    return {start: {well: lengths}, well: {}}


def _rolled(chances: dict[Node, float], work: Work) -> dict[Node, float]:
    after: dict[Node, float] = defaultdict(float)
    terms = 0
    for node, chance in chances.items():
        terms += len(node.onward)
        for onward, step in node.onward:
            after[onward] += chance * step
    work.spend(terms)
    return after
