"""Facts about treatments and extended tests. They are stored on the patient."""

from typing import Any

from ledger.domain.character import Character, OpenTest, Treatment
from ledger.domain.events.base import CharacterEvent, without
from ledger.domain.rolls import Check, Roller, Throw
from ledger.rules.tables import Boon


class TreatmentBegun(CharacterEvent):
    check: Check
    kept: Throw | None
    boon: Boon | None
    order: int
    takes: int
    repeat: bool  # first aid again, with no new damage since the last

    def changes(self, character: Character) -> dict[str, Any]:
        treatment = Treatment(
            check=self.check,
            kept=self.kept,
            boon=self.boon,
            order=self.order,
            lands_at=self.at + self.takes,
        )
        return {"treatments": {**character.treatments, self.check.purpose: treatment}}


class TreatmentLanded(CharacterEvent):
    kind: str
    begun: int

    def changes(self, character: Character) -> dict[str, Any]:
        return {
            "treatments": without(character.treatments, self.kind),
            "first_aided": character.first_aided or self.kind == "first-aid",
        }


class TreatmentCalledOff(CharacterEvent):
    kind: str
    cause: str

    def changes(self, character: Character) -> dict[str, Any]:
        return {"treatments": without(character.treatments, self.kind)}


class TestOpened(CharacterEvent):
    kind: str
    medic: Roller
    target: int
    allowance: int

    def changes(self, character: Character) -> dict[str, Any]:
        test = OpenTest(medic=self.medic, target=self.target, allowance=self.allowance)
        return {"tests": {**character.tests, self.kind: test}}


class PressedOn(CharacterEvent):
    kind: str
    medic: Roller

    def changes(self, character: Character) -> dict[str, Any]:
        test = character.tests[self.kind]
        test = test.replace(failed=False, pressed_on=(*test.pressed_on, self.entry))
        return {"tests": {**character.tests, self.kind: test}}


class TestProgressed(CharacterEvent):
    kind: str
    successes: int
    target: int
    rolls: int
    failed: bool

    def changes(self, character: Character) -> dict[str, Any]:
        test = character.tests[self.kind]
        test = test.replace(successes=self.successes, rolls=self.rolls, failed=self.failed)
        return {"tests": {**character.tests, self.kind: test}}


class TestEnded(CharacterEvent):
    kind: str
    short: str | None  # the cause that lost its successes; None if it ended with its Condition

    def changes(self, character: Character) -> dict[str, Any]:
        return {"tests": without(character.tests, self.kind)}


class MedicGaveUp(CharacterEvent):
    condition: str
    medic: int

    def changes(self, character: Character) -> dict[str, Any]:
        medics = (*character.gave_up.get(self.condition, ()), self.medic)
        return {"gave_up": {**character.gave_up, self.condition: medics}}


class EmergencyBarChanged(CharacterEvent):
    barred: bool

    def changes(self, character: Character) -> dict[str, Any]:
        return {"barred": self.barred}


class EmergencyPaceChanged(CharacterEvent):
    faster_for: Roller | None

    def changes(self, character: Character) -> dict[str, Any]:
        return {"faster_for": self.faster_for}
