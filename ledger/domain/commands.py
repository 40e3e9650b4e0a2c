"""What a Storyteller can ask for. Corrections decide these again, so they are a format too."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ledger.domain.campaign import StoryDate
from ledger.domain.medic import Medic, Modifier, Who
from ledger.domain.rolls import Face
from ledger.domain.tagged import tagged
from ledger.domain.text import ConditionName, Name, Remark, Text
from ledger.rules.dice import Again
from ledger.rules.model import Frozen
from ledger.rules.settings import CHOICES
from ledger.rules.sheet import Attribute, ExtraHealth, QuickHealer, Sheet, Size, Skill
from ledger.rules.tables import CARE, TREATMENTS, Activity, Boon, Severity
from ledger.rules.time import END_OF_TIME, MINUTE, TURN
from ledger.rules.track import Damage

Amount = Annotated[int, Field(ge=1, le=100)]


class Command(Frozen):
    """One entry's worth of intent. A `character` is a name, until the ledger looks up her id."""


class Init(Command):
    title: Name | None = None
    start: StoryDate | None = None


class Add(Command):
    name: Name
    sheet: Sheet = Field(default_factory=Sheet)


class Edit(Command):
    """Changes what is given, and leaves the rest."""

    character: Who
    name: Name | None = None
    stamina: Attribute | None = None
    dexterity: Attribute | None = None
    wits: Attribute | None = None
    intelligence: Attribute | None = None
    resolve: Attribute | None = None
    composure: Attribute | None = None
    medicine: Skill | None = None
    size: Size | None = None
    extra_health: ExtraHealth | None = None
    quick_healer: QuickHealer | None = None

    @property
    def traits(self) -> dict[str, int]:
        return {key: dots for key, dots in self if key in Sheet.model_fields and dots is not None}

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if self.name is None and not self.traits:
            raise ValueError("say what to change, such as --stamina 3 or --name NEW")
        return self


class Injure(Command):
    character: Who
    amount: Amount
    type: Damage


class Heal(Command):
    character: Who
    amount: Amount
    type: Damage


class SetActivity(Command):
    characters: Annotated[tuple[Who, ...], Field(min_length=1)]
    activity: Activity


class Poison(Command):
    character: Who
    severity: Severity
    every: Annotated[int, Field(ge=TURN, le=END_OF_TIME)] = MINUTE
    wears_off: Amount | None = None


class AddCondition(Command):
    character: Who
    condition: ConditionName


class ResolveCondition(Command):
    character: Who
    condition: ConditionName


class GainWillpower(Command):
    character: Who
    amount: Amount


class SpendWillpower(Command):
    character: Who
    amount: Amount


class SetRule(Command):
    setting: str
    value: int | str

    @model_validator(mode="after")
    def _is_a_choice(self) -> Self:
        if self.setting not in CHOICES:
            raise ValueError(f"the settings are {', '.join(CHOICES)}")
        if self.value not in CHOICES[self.setting]:
            raise ValueError(f"{self.setting} can be {', '.join(map(str, CHOICES[self.setting]))}")
        return self


class Note(Command):
    text: Remark


class Advance(Command):
    seconds: Annotated[int, Field(ge=0, le=END_OF_TIME)]


class AdvanceTo(Command):
    """To a time on the clock or, with none, to the next timer. It is stored as an Advance."""

    clock: Annotated[int, Field(ge=0, le=END_OF_TIME)] | None = None


class Recover(Command):
    character: Who
    fully: bool = False


class _OfATreatment(Command):
    character: Who
    kind: str

    @model_validator(mode="after")
    def _is_a_treatment(self) -> Self:
        if self.kind not in TREATMENTS:
            raise ValueError(f"the treatments are {', '.join(TREATMENTS)}")
        return self


class Treat(_OfATreatment):
    medic: Medic
    willpower: bool = False
    again: Again = 10
    rote: bool = False
    boon: Boon | None = None
    begin: bool = False

    @model_validator(mode="after")
    def _suits_the_kind(self) -> Self:
        self.medic.check_suits(TREATMENTS[self.kind])
        if self.boon and self.kind != "emergency":
            raise ValueError("only emergency care has a boon; leave out --boon")
        return self


class StopTreatment(_OfATreatment):
    pass


class BeginCare(Command):
    character: Who
    medic: Medic
    hours: Annotated[int, Field(ge=1, le=24)] | None = None

    @model_validator(mode="after")
    def _suits_care(self) -> Self:
        self.medic.check_suits(CARE)
        return self


class EndCare(Command):
    character: Who


class FreeRoll(Command):
    character: Who
    pool: Modifier
    about: Text = ""
    reflexive: bool = False
    willpower: bool = False
    again: Again = 10
    rote: bool = False


class Dice(Frozen):
    """What the table rolled: for the command's own roll, or for a patient's next of a purpose."""

    faces: Annotated[tuple[Face, ...], Field(max_length=1000)] = ()
    successes: Annotated[int, Field(ge=0, le=100)] | None = None
    dramatic: bool = False
    character: Who | None = None
    purpose: Literal["healing", "care", "resistance"] | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if self.faces and self.successes is not None:
            raise ValueError("give either --dice or --successes, not both")
        if (self.character is None) != (self.purpose is None):
            raise ValueError("give both a patient and a purpose, or neither")
        return self


COMMANDS: dict[str, type[Command]] = {
    "init.v1": Init,
    "add.v1": Add,
    "edit.v1": Edit,
    "injure.v1": Injure,
    "heal.v1": Heal,
    "activity.v1": SetActivity,
    "poison.v1": Poison,
    "condition-add.v1": AddCondition,
    "condition-resolve.v1": ResolveCondition,
    "willpower-gain.v1": GainWillpower,
    "willpower-spend.v1": SpendWillpower,
    "rules.v1": SetRule,
    "note.v1": Note,
    "advance.v1": Advance,
    "recover.v1": Recover,
    "treat.v1": Treat,
    "treat-stop.v1": StopTreatment,
    "care-begin.v1": BeginCare,
    "care-end.v1": EndCare,
    "roll.v1": FreeRoll,
}
StoredCommand = Annotated[Command, tagged(COMMANDS)]


def named_in(command: Command) -> list[Who]:
    """The characters that a command names, or that the one inside an amend or insert does."""
    fields = dict(getattr(command, "command", command))
    medic = fields.get("medic")
    named = [fields.get("character"), *fields.get("characters", ()), medic and medic.by]
    return [who for who in named if who is not None]
