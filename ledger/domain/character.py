"""The state of the Character aggregate. Compensating events store it, so it is a format."""

from typing import NamedTuple

from ledger.domain.medic import Medic
from ledger.domain.rolls import Check, Roller, Throw
from ledger.rules.model import Frozen
from ledger.rules.sheet import Sheet
from ledger.rules.tables import DYING, HEALTH_CRISIS, Activity, Boon, Severity
from ledger.rules.track import Damage, Track


class Exertion(NamedTuple):
    """An activity, and the entry that set it."""

    activity: Activity
    entry: int


class Interval(Frozen):
    """How far one type of damage has come toward its next healing roll."""

    rolls: int = 0
    served: int = 0
    hardest: Exertion | None = None


class Healing(Frozen):
    """The stretch of an interval that is being served now."""

    type: Damage
    since: int
    due: int
    exertion: Exertion


class Poison(Frozen):
    severity: Severity
    every: int
    wears_off: int | None
    due: int
    resisted: int = 0
    spared: bool = False


class Treatment(Frozen):
    check: Check
    kept: Throw | None  # dice typed as it began
    boon: Boon | None
    order: int  # of those that land at one instant, the lowest was begun first
    lands_at: int


class OpenTest(Frozen):
    medic: Roller
    target: int
    allowance: int  # the rolls allowed where the table plays with a roll limit
    successes: int = 0
    rolls: int = 0
    failed: bool = False  # the last roll failed, and the medic has yet to choose
    pressed_on: tuple[int, ...] = ()  # the entries in which she chose to go on


class Care(Frozen):
    medic: Medic
    hours: int | None
    since: int
    entry: int


class Character(Frozen):
    id: int
    name: str
    sheet: Sheet
    sheet_entry: int
    track: Track
    track_entry: int
    willpower: int
    exertion: Exertion
    dead: bool = False
    conditions: dict[str, tuple[int, ...]] = {}  # the entry that gave each stack
    intervals: dict[Damage, Interval] = {}
    healing: Healing | None = None
    bleeds_at: int | None = None
    poison: Poison | None = None
    treatments: dict[str, Treatment] = {}
    tests: dict[str, OpenTest] = {}
    gave_up: dict[str, tuple[int, ...]] = {}  # by Condition, the medics who gave up on this bout
    care: Care | None = None
    first_aided: bool = False  # first aid has landed since her last new damage
    barred: bool = False  # from emergency care
    faster_for: Roller | None = None  # the medic who has the `faster` boon

    @property
    def dying(self) -> bool:
        return DYING in self.conditions

    @property
    def in_crisis(self) -> bool:
        return HEALTH_CRISIS in self.conditions

    @property
    def down(self) -> bool:
        """She takes no action."""
        return self.dead or DYING in self.conditions
