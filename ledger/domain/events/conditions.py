"""Facts about Conditions, and the timers of Dying and Poisoned."""

from typing import Any

from ledger.domain.character import Character, Poison
from ledger.domain.events.base import CharacterEvent, without
from ledger.rules.tables import DYING, POISONED, Severity

_TIMERS = {DYING: {"bleeds_at": None}, POISONED: {"poison": None}}


class ConditionGained(CharacterEvent):
    condition: str

    def changes(self, character: Character) -> dict[str, Any]:
        stacks = (*character.conditions.get(self.condition, ()), self.entry)
        return {"conditions": {**character.conditions, self.condition: stacks}}


class ConditionResolved(CharacterEvent):
    condition: str
    cause: str

    def changes(self, character: Character) -> dict[str, Any]:
        return {
            "conditions": without(character.conditions, self.condition),
            "gave_up": without(character.gave_up, self.condition),
            **_TIMERS.get(self.condition, {}),
        }


class BleedingScheduled(CharacterEvent):
    due_in: int
    spared: bool  # the bleeding that was due did not fall

    def changes(self, character: Character) -> dict[str, Any]:
        return {"bleeds_at": self.at + self.due_in}


class PoisonTaken(CharacterEvent):
    severity: Severity
    every: int
    wears_off: int | None

    def changes(self, character: Character) -> dict[str, Any]:
        due = self.at + self.every
        poison = Poison(severity=self.severity, every=self.every, wears_off=self.wears_off, due=due)
        return {"poison": poison}


class DoseSpared(CharacterEvent):
    """The next dose will pass without a roll."""

    def changes(self, character: Character) -> dict[str, Any]:
        return {"poison": character.poison and character.poison.replace(spared=True)}


class DosePassed(CharacterEvent):
    resisted: int  # her successes against this poison so far
    due_in: int

    def changes(self, character: Character) -> dict[str, Any]:
        due = self.at + self.due_in
        return {
            "poison": character.poison
            and character.poison.replace(due=due, resisted=self.resisted, spared=False)
        }
