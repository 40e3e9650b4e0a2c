"""Successes against expectation, and whether the faces look fair."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

from ledger.domain.rolls import NameLookup, Roll
from ledger.rules import odds
from ledger.rules.dice import Pool

FEWEST_FACES = 100  # ten of each expected, which the chi-squared test needs to mean much
SUSPICIOUS = 0.01


@dataclass(slots=True)
class Luck:
    """One roller's dice from one source.

    faces: how often each of 1 to 10 came up.
    p_value: the chance that fair dice fall this unevenly, or None if there are too few faces.
    """

    roller: str
    source: str
    rolls: int
    successes: int
    expected: float
    faces: list[int]
    p_value: float | None
    verdict: str


@dataclass
class _Tally:
    successes: int = 0
    pools: Counter[Pool] = field(default_factory=Counter)
    faces: Counter[int] = field(default_factory=Counter)

    def add(self, roll: Roll) -> None:
        self.successes += roll.successes
        self.pools[roll.check.pool] += 1
        self.faces.update(chain.from_iterable(roll.throw.dice))

    def luck(self, roller: str, source: str) -> Luck:
        faces = [self.faces[face] for face in range(1, 11)]
        p_value = unevenness(faces) if sum(faces) >= FEWEST_FACES else None
        if p_value is None:
            verdict = "too few to tell" if any(faces) else "no faces to test"
        else:
            verdict = "uneven" if p_value < SUSPICIOUS else "looks fair"
        expected = sum(odds.expected_successes(pool) * rolls for pool, rolls in self.pools.items())
        return Luck(
            roller, source, self.pools.total(), self.successes, expected, faces, p_value, verdict
        )


def luck_by_roller(rolls: Iterable[Roll], name: NameLookup) -> list[Luck]:
    """Staff are counted apart from a character who has the name of their role."""
    tallies: dict[tuple[str, bool, str], _Tally] = defaultdict(_Tally)
    for roll in rolls:
        roller = roll.check.roller
        tallies[name(roller), isinstance(roller, str), roll.throw.source].add(roll)
    characters = {roller for roller, staff, _ in tallies if not staff}
    return [
        tally.luck(f"{roller} (staff)" if staff and roller in characters else roller, source)
        for (roller, staff, source), tally in sorted(tallies.items())
    ]


def unevenness(counts: list[int]) -> float:
    """Pearson's chi-squared test on ten faces: the tail for nine degrees of freedom."""
    expected = sum(counts) / 10
    x = sum((count - expected) ** 2 for count in counts) / expected
    series = 1 + x / 3 + x**2 / 15 + x**3 / 105
    return math.erfc(math.sqrt(x / 2)) + math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * series
