"""Facts about natural healing's intervals, and the care that helps it."""

from typing import Any

from ledger.domain.character import Care, Character, Exertion, Healing, Interval
from ledger.domain.events.base import CharacterEvent, without
from ledger.domain.medic import Medic
from ledger.rules.track import Damage


class IntervalStarted(CharacterEvent):
    """She began to serve an interval, or went on with one that was paused."""

    type: Damage
    due_in: int

    def changes(self, character: Character) -> dict[str, Any]:
        due = self.at + self.due_in
        return {
            "healing": Healing(type=self.type, since=self.at, due=due, exertion=character.exertion)
        }


class IntervalPaused(CharacterEvent):
    type: Damage
    rolls: int
    served: int
    hardest: Exertion | None

    def changes(self, character: Character) -> dict[str, Any]:
        interval = Interval(rolls=self.rolls, served=self.served, hardest=self.hardest)
        return {"healing": None, "intervals": {**character.intervals, self.type: interval}}


class IntervalSpent(CharacterEvent):
    type: Damage
    rolls: int

    def changes(self, character: Character) -> dict[str, Any]:
        interval = Interval(rolls=self.rolls)
        return {"healing": None, "intervals": {**character.intervals, self.type: interval}}


class IntervalCleared(CharacterEvent):
    """The type reached zero, so its next wound starts from the shortest interval."""

    type: Damage

    def changes(self, character: Character) -> dict[str, Any]:
        healing = (
            None if character.healing and character.healing.type == self.type else character.healing
        )
        return {"healing": healing, "intervals": without(character.intervals, self.type)}


class CareBegun(CharacterEvent):
    medic: Medic
    hours: int | None

    def changes(self, character: Character) -> dict[str, Any]:
        since = character.care.since if character.care else self.at
        return {"care": Care(medic=self.medic, hours=self.hours, since=since, entry=self.entry)}


class CareFellShort(CharacterEvent):
    """She is in care, but it brings no roll before this healing roll."""

    cause: str
    needed: int | None  # the time that it fell short of


class CareEnded(CharacterEvent):
    cause: str

    def changes(self, character: Character) -> dict[str, Any]:
        return {"care": None}
