"""Facts about natural healing's intervals, and the care that helps it."""

from typing import Any

from ledger.domain.character import Care, Character, Exertion, Healing, Interval
from ledger.domain.events.base import CharacterFact, without
from ledger.domain.medic import Medic
from ledger.rules.track import Damage


class IntervalStarted(CharacterFact):
    """She began to serve an interval, or went on with one that was paused."""

    type: Damage
    due_in: int

    def changes(self, her: Character) -> dict[str, Any]:
        due = self.at + self.due_in
        return {"healing": Healing(type=self.type, since=self.at, due=due, exertion=her.exertion)}


class IntervalPaused(CharacterFact):
    type: Damage
    rolls: int
    served: int
    hardest: Exertion | None

    def changes(self, her: Character) -> dict[str, Any]:
        interval = Interval(rolls=self.rolls, served=self.served, hardest=self.hardest)
        return {"healing": None, "intervals": {**her.intervals, self.type: interval}}


class IntervalSpent(CharacterFact):
    type: Damage
    rolls: int

    def changes(self, her: Character) -> dict[str, Any]:
        interval = Interval(rolls=self.rolls)
        return {"healing": None, "intervals": {**her.intervals, self.type: interval}}


class IntervalCleared(CharacterFact):
    """The type reached zero, so its next wound starts from the shortest interval."""

    type: Damage

    def changes(self, her: Character) -> dict[str, Any]:
        healing = None if her.healing and her.healing.type == self.type else her.healing
        return {"healing": healing, "intervals": without(her.intervals, self.type)}


class CareBegun(CharacterFact):
    medic: Medic
    hours: int | None

    def changes(self, her: Character) -> dict[str, Any]:
        since = her.care.since if her.care else self.at
        return {"care": Care(medic=self.medic, hours=self.hours, since=since, entry=self.entry)}


class CareFellShort(CharacterFact):
    """She is in care, but it brings no roll before this healing roll."""

    cause: str
    needed: int | None  # the time that it fell short of


class CareEnded(CharacterFact):
    cause: str

    def changes(self, her: Character) -> dict[str, Any]:
        return {"care": None}
