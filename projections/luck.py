"""Successes against expectation, and whether the faces look fair."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

from ledger.domain.rolls import NameLookup, Roll
from ledger.rules import odds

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
    rolls: int = 0
    successes: int = 0
    expected: float = 0.0
    faces: list[int] = field(default_factory=lambda: [0] * 10)
    p_value: float | None = None
    verdict: str = "no faces to test"


def luck_by_roller(rolls: Iterable[Roll], name: NameLookup) -> list[Luck]:
    """Staff are counted apart from a character who has the name of their role."""
    found: dict[tuple[str, bool, str], Luck] = {}
    for roll in rolls:
        roller, source = name(roll.check.roller), roll.throw.source
        key = (roller, isinstance(roll.check.roller, str), source)
        luck = found.setdefault(key, Luck(roller, source))
        luck.rolls += 1
        luck.successes += roll.successes
        luck.expected += odds.expected_successes(roll.check.pool)
        for face in chain.from_iterable(roll.throw.dice):
            luck.faces[face - 1] += 1
    characters = {roller for roller, is_staff, _ in found if not is_staff}
    for (roller, is_staff, _), luck in found.items():
        luck.roller = f"{roller} (staff)" if is_staff and roller in characters else roller
        if sum(luck.faces) >= FEWEST_FACES:
            luck.p_value = unevenness(luck.faces)
            luck.verdict = "uneven" if luck.p_value < SUSPICIOUS else "looks fair"
        elif any(luck.faces):
            luck.verdict = "too few to tell"
    return [found[key] for key in sorted(found)]


def unevenness(counts: list[int]) -> float:
    """Pearson's chi-squared test on ten faces: the tail for nine degrees of freedom."""
    expected = sum(counts) / 10
    x = sum((count - expected) ** 2 for count in counts) / expected
    series = 1 + x / 3 + x**2 / 15 + x**3 / 105
    return math.erfc(math.sqrt(x / 2)) + math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * series
