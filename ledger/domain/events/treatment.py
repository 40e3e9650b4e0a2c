"""Events about treatments and extended tests. They are stored on the patient.

A `kind` is a key of the TREATMENTS table. A `cause` is a code from ledger/domain/causes.py.
"""

from ledger.domain.character import Character, OpenTest, Treatment
from ledger.domain.events.base import CharacterEvent, without
from ledger.domain.rolls import Check, Roller, Throw
from ledger.rules.tables import Boon


class TreatmentBegun(CharacterEvent, topic="treatment-begun.v1"):
    """A medic began a treatment. `check`, `kept`, `boon` and `order` are as in Treatment.

    takes: the seconds until it is rolled.
    repeat: it is first aid again, with no new damage since the last.
    """

    check: Check
    kept: Throw | None
    boon: Boon | None
    order: int
    takes: int
    repeat: bool

    def apply(self, character: Character) -> Character:
        treatment = Treatment(
            check=self.check,
            kept=self.kept,
            boon=self.boon,
            order=self.order,
            lands_at=self.at + self.takes,
        )
        return character.replace(treatments={**character.treatments, self.check.purpose: treatment})


class TreatmentLanded(CharacterEvent, topic="treatment-landed.v1"):
    """The time of the treatment that entry `begun` began is up. Its roll follows."""

    kind: str
    begun: int

    def apply(self, character: Character) -> Character:
        return character.replace(
            treatments=without(character.treatments, self.kind),
            first_aided=character.first_aided or self.kind == "first-aid",
        )


class TreatmentCalledOff(CharacterEvent, topic="treatment-called-off.v1"):
    """A treatment ended without its roll."""

    kind: str
    cause: str

    def apply(self, character: Character) -> Character:
        return character.replace(treatments=without(character.treatments, self.kind))


class TestOpened(CharacterEvent, topic="test-opened.v1"):
    """A medic began an extended test. The fields are as in OpenTest."""

    kind: str
    medic: Roller
    target: int
    allowance: int

    def apply(self, character: Character) -> Character:
        test = OpenTest(medic=self.medic, target=self.target, allowance=self.allowance)
        return character.replace(tests={**character.tests, self.kind: test})


class PressedOn(CharacterEvent, topic="pressed-on.v1"):
    """`medic` went on with an extended test after a failed roll."""

    kind: str
    medic: Roller

    def apply(self, character: Character) -> Character:
        test = character.tests[self.kind]
        test = test.replace(failed=False, pressed_on=(*test.pressed_on, self.entry))
        return character.replace(tests={**character.tests, self.kind: test})


class TestProgressed(CharacterEvent, topic="test-progressed.v1"):
    """A roll was counted toward an extended test. The fields are the new totals, as in OpenTest."""

    kind: str
    successes: int
    target: int
    rolls: int
    failed: bool

    def apply(self, character: Character) -> Character:
        test = character.tests[self.kind]
        test = test.replace(successes=self.successes, rolls=self.rolls, failed=self.failed)
        return character.replace(tests={**character.tests, self.kind: test})


class TestEnded(CharacterEvent, topic="test-ended.v1"):
    """An extended test ended.

    short: the cause, if its successes were lost. None if it ended because its Condition did.
    """

    kind: str
    short: str | None

    def apply(self, character: Character) -> Character:
        return character.replace(tests=without(character.tests, self.kind))


class MedicGaveUp(CharacterEvent, topic="medic-gave-up.v1"):
    """`medic` stopped after a failure, and may not try again while `condition` lasts."""

    condition: str
    medic: int

    def apply(self, character: Character) -> Character:
        medics = (*character.gave_up.get(self.condition, ()), self.medic)
        return character.replace(gave_up={**character.gave_up, self.condition: medics})


class EmergencyBarChanged(CharacterEvent, topic="emergency-bar-changed.v1"):
    """The patient is now `barred` from emergency care, or no longer is."""

    barred: bool

    def apply(self, character: Character) -> Character:
        return character.replace(barred=self.barred)


class EmergencyPaceChanged(CharacterEvent, topic="emergency-pace-changed.v1"):
    """The medic `faster_for` has the `faster` boon for this patient. With None, nobody has."""

    faster_for: Roller | None

    def apply(self, character: Character) -> Character:
        return character.replace(faster_for=self.faster_for)
