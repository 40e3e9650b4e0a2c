"""Successes against expectation, and whether the faces look fair."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ledger.domain.rolls import Roll
from ledger.rules import odds
from projections.command_text import NameLookup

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


def luck_by_roller(rolls: Iterable[Roll], name: NameLookup) -> list[Luck]:
    groups: dict[tuple[str, bool, str], list[Roll]] = defaultdict(list)
    for roll in rolls:
        roller = roll.check.roller
        groups[name(roller), isinstance(roller, str), roll.throw.source].append(roll)
    characters = {roller for roller, staff, _ in groups if not staff}
    return [
        _luck(f"{roller} (staff)" if staff and roller in characters else roller, source, group)
        for (roller, staff, source), group in sorted(groups.items())
    ]


def _luck(roller: str, source: str, rolls: list[Roll]) -> Luck:
    counts = Counter(face for roll in rolls for die in roll.throw.dice for face in die)
    faces = [counts[face] for face in range(1, 11)]
    p_value = unevenness(faces) if sum(faces) >= FEWEST_FACES else None
    if p_value is None:
        verdict = "too few to tell" if any(faces) else "no faces to test"
    else:
        verdict = "uneven" if p_value < SUSPICIOUS else "looks fair"
    successes = sum(roll.successes for roll in rolls)
    expected = sum(odds.expected_successes(roll.check.pool) for roll in rolls)
    return Luck(roller, source, len(rolls), successes, expected, faces, p_value, verdict)


def unevenness(counts: list[int]) -> float:
    """Pearson's chi-squared test on ten faces: the tail for nine degrees of freedom."""
    expected = sum(counts) / 10
    x = sum((count - expected) ** 2 for count in counts) / expected
    series = 1 + x / 3 + x**2 / 15 + x**3 / 105
    return math.erfc(math.sqrt(x / 2)) + math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * series
