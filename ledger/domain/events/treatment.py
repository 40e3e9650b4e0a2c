"""Facts about treatments and extended tests. They are stored on the patient."""

from typing import Any

from ledger.domain.character import Character, OpenTest, Treatment
from ledger.domain.events.base import CharacterFact, without
from ledger.domain.rolls import Check, Roller, Throw
from ledger.rules.tables import Boon


class TreatmentBegun(CharacterFact):
    check: Check
    kept: Throw | None
    boon: Boon | None
    order: int
    takes: int
    repeat: bool  # first aid again, with no new damage since the last

    def changes(self, her: Character) -> dict[str, Any]:
        treatment = Treatment(
            check=self.check,
            kept=self.kept,
            boon=self.boon,
            order=self.order,
            lands_at=self.at + self.takes,
        )
        return {"treatments": {**her.treatments, self.check.purpose: treatment}}


class TreatmentLanded(CharacterFact):
    kind: str
    begun: int

    def changes(self, her: Character) -> dict[str, Any]:
        return {
            "treatments": without(her.treatments, self.kind),
            "first_aided": her.first_aided or self.kind == "first-aid",
        }


class TreatmentCalledOff(CharacterFact):
    kind: str
    cause: str

    def changes(self, her: Character) -> dict[str, Any]:
        return {"treatments": without(her.treatments, self.kind)}


class TestOpened(CharacterFact):
    kind: str
    medic: Roller
    target: int
    allowance: int

    def changes(self, her: Character) -> dict[str, Any]:
        test = OpenTest(medic=self.medic, target=self.target, allowance=self.allowance)
        return {"tests": {**her.tests, self.kind: test}}


class PressedOn(CharacterFact):
    kind: str
    medic: Roller

    def changes(self, her: Character) -> dict[str, Any]:
        test = her.tests[self.kind]
        test = test.but(failed=False, pressed_on=(*test.pressed_on, self.entry))
        return {"tests": {**her.tests, self.kind: test}}


class TestProgressed(CharacterFact):
    kind: str
    successes: int
    target: int
    rolls: int
    failed: bool

    def changes(self, her: Character) -> dict[str, Any]:
        test = her.tests[self.kind]
        test = test.but(successes=self.successes, rolls=self.rolls, failed=self.failed)
        return {"tests": {**her.tests, self.kind: test}}


class TestEnded(CharacterFact):
    kind: str
    short: str | None  # the cause that lost its successes; None if it ended with its Condition

    def changes(self, her: Character) -> dict[str, Any]:
        return {"tests": without(her.tests, self.kind)}


class MedicGaveUp(CharacterFact):
    condition: str
    medic: int

    def changes(self, her: Character) -> dict[str, Any]:
        medics = (*her.gave_up.get(self.condition, ()), self.medic)
        return {"gave_up": {**her.gave_up, self.condition: medics}}


class EmergencyBarChanged(CharacterFact):
    barred: bool

    def changes(self, her: Character) -> dict[str, Any]:
        return {"barred": self.barred}


class EmergencyPaceChanged(CharacterFact):
    faster_for: Roller | None

    def changes(self, her: Character) -> dict[str, Any]:
        return {"faster_for": self.faster_for}
