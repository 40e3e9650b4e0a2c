"""The chart at the foot of one character's bed: what the table needs to see of her."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ledger.domain.character import Character
from ledger.domain.rolls import Roller
from ledger.rules.sheet import Sheet
from ledger.rules.tables import Activity, Severity
from ledger.rules.track import Damage, Track


class Doses(NamedTuple):
    severity: Severity
    every: int
    wears_off: int | None
    due: int
    resisted: int = 0


class UnderWay(NamedTuple):
    medic: Roller
    pool: int
    lands_at: int


class Tally(NamedTuple):
    medic: Roller
    target: int
    successes: int = 0
    rolls: int = 0
    failed: bool = False


@dataclass(slots=True)
class CharacterView:
    sheet: Sheet
    track: Track
    willpower: int
    activity: Activity
    dead: bool = False
    healing: tuple[Damage, int] | None = None  # what is healing, and when its roll is due
    care: tuple[Roller, int | None] | None = None  # the carer, and her hours a day
    conditions: dict[str, int] = field(default_factory=dict)
    bleeds_at: int | None = None
    poison: Doses | None = None
    treatments: dict[str, UnderWay] = field(default_factory=dict)
    tests: dict[str, Tally] = field(default_factory=dict)
    barred: bool = False

    @classmethod
    def of(cls, character: Character) -> "CharacterView":
        """From a whole state, such as a compensating event carries."""
        poison = character.poison
        return cls(
            character.sheet,
            character.track,
            character.willpower,
            character.exertion.activity,
            character.dead,
            (character.healing.type, character.healing.due) if character.healing else None,
            (character.care.medic.roller, character.care.hours) if character.care else None,
            {condition: len(stacks) for condition, stacks in character.conditions.items()},
            character.bleeds_at,
            Doses(*(getattr(poison, name) for name in Doses._fields)) if poison else None,
            {
                kind: UnderWay(begun.check.roller, begun.check.pool.size, begun.lands_at)
                for kind, begun in character.treatments.items()
            },
            {
                kind: Tally(test.medic, test.target, test.successes, test.rolls, test.failed)
                for kind, test in character.tests.items()
            },
            character.barred,
        )
