"""Facts about Conditions, and the timers of Dying and Poisoned."""

from typing import Any

from ledger.domain.character import Character, Poison
from ledger.domain.events.base import CharacterFact, without
from ledger.rules.tables import DYING, POISONED, Severity

_TIMERS = {DYING: {"bleeds_at": None}, POISONED: {"poison": None}}


class ConditionGained(CharacterFact):
    condition: str

    def changes(self, her: Character) -> dict[str, Any]:
        stacks = (*her.conditions.get(self.condition, ()), self.entry)
        return {"conditions": {**her.conditions, self.condition: stacks}}


class ConditionResolved(CharacterFact):
    condition: str
    cause: str

    def changes(self, her: Character) -> dict[str, Any]:
        return {
            "conditions": without(her.conditions, self.condition),
            "gave_up": without(her.gave_up, self.condition),
            **_TIMERS.get(self.condition, {}),
        }


class BleedingScheduled(CharacterFact):
    due_in: int
    spared: bool  # the bleeding that was due did not fall

    def changes(self, her: Character) -> dict[str, Any]:
        return {"bleeds_at": self.at + self.due_in}


class PoisonTaken(CharacterFact):
    severity: Severity
    every: int
    wears_off: int | None

    def changes(self, her: Character) -> dict[str, Any]:
        due = self.at + self.every
        poison = Poison(severity=self.severity, every=self.every, wears_off=self.wears_off, due=due)
        return {"poison": poison}


class DoseSpared(CharacterFact):
    """The next dose will pass without a roll."""

    def changes(self, her: Character) -> dict[str, Any]:
        return {"poison": her.poison and her.poison.but(spared=True)}


class DosePassed(CharacterFact):
    resisted: int  # her successes against this poison so far
    due_in: int

    def changes(self, her: Character) -> dict[str, Any]:
        due = self.at + self.due_in
        return {
            "poison": her.poison and her.poison.but(due=due, resisted=self.resisted, spared=False)
        }
