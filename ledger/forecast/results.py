"""What a forecast says. The fields are the keys of `forecast --json`.

Times are seconds from now, and hold given that no Health Crisis or fatal mishap comes first.
"""

from dataclasses import dataclass


@dataclass(slots=True)
class Plan:
    name: str  # present plan, what-if, bed rest, home care, hospital, staying active
    assumes: str  # bed rest, care by Ana (3 dice)
    mean_seconds: float
    median_seconds: int | None  # None, as is the next, past the limit on work
    p90_seconds: int | None
    crisis_chance: float
    fatal_mishap_chance: float
    curve: list[tuple[int, float]]  # seconds, and the chance that she is well by then; rising


@dataclass(slots=True)
class Dying:
    seconds_left: int  # if nobody helps
    minutes_left: int  # rounded up
    medic: str | None = None  # None, as are the rest, unless a medic was named
    pool: int | None = None  # of that medic's next roll
    save_chance: float | None = None


@dataclass(slots=True)
class Forecast:
    """The figures are those of the first plan: the what-if, or else her present plan."""

    name: str
    clock: int
    mean_seconds: float | None  # None if she is dead
    median_seconds: int | None
    p90_seconds: int | None
    crisis_chance: float
    fatal_mishap_chance: float
    plans: list[Plan]  # none if she is dead or unhurt
    dying: Dying | None
    remarks: list[str]
    in_crisis: bool = False  # then the times run from when it ends
