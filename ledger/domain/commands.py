"""What a Storyteller can ask for. Corrections decide these again, so they are a stored format."""

from datetime import datetime, timedelta
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, NaiveDatetime
from pydantic_core import PydanticCustomError

from ledger.domain.character import HealingMode, Role
from ledger.domain.medic import Identify, Medic, Modifier, Who
from ledger.domain.rolls import Face, Faces
from ledger.domain.tagged import tagged
from ledger.domain.text import LONGEST_NAME, ConditionName, Name, Remark, Text
from ledger.rules.dice import Again
from ledger.rules.model import Input, added, between, input_rule
from ledger.rules.settings import CHOICES
from ledger.rules.sheet import (
    TRAITS,
    Attribute,
    ExtraHealth,
    IronStamina,
    QuickHealer,
    Sheet,
    Size,
    Skill,
)
from ledger.rules.tables import CARE, TREATMENTS, Activity, Boon, Severity
from ledger.rules.time import DAY, END_OF_TIME, MINUTE, MONTH, TURN, YEAR
from ledger.rules.track import Damage

Amount = Annotated[int, between(1, 100)]
Seconds = Annotated[int, between(0, END_OF_TIME)]
MOST_FACES = 1000
MOST_COMMANDS = 2000


def _leaves_room(start: datetime) -> datetime:
    if start.year >= 8999:
        raise ValueError("must be before the year 8999, to leave the clock its 1,000 years")
    return start


class Command(Input):
    """A request that becomes one entry."""

    @property
    def characters_named(self) -> tuple[Who, ...]:
        return ()

    def resolved(self, identify: Identify) -> Self:
        """The command as it is stored: ids in place of names, and defaults written out."""
        return self


class CharacterCommand(Command):
    """A command about one character."""

    character: Who

    @property
    def characters_named(self) -> tuple[Who, ...]:
        return (self.character,)

    def resolved(self, identify: Identify) -> Self:
        return self.replace(character=identify(self.character))


class MedicCommand(CharacterCommand):
    """A command in which `medic` helps the patient, `character`."""

    medic: Medic

    @property
    def characters_named(self) -> tuple[Who, ...]:
        return (self.character,) if self.medic.by is None else (self.character, self.medic.by)

    def resolved(self, identify: Identify) -> Self:
        return super().resolved(identify).replace(medic=self.medic.resolved(identify))


class Init(Command):
    """Starts the campaign. `start` is the story's first moment, if it has dates."""

    title: Name | None = None
    start: Annotated[NaiveDatetime, input_rule(_leaves_room)] | None = None


class Add(Command):
    """Adds a character, unhurt and with full Willpower.

    count: add this many alike, each with a number after the name.
    first_number: the first of those numbers. The default is the one after the highest in use.
    """

    name: Name
    sheet: Sheet = Field(default_factory=Sheet)
    role: Role = added("pc")
    healing: HealingMode = added("natural")
    count: Amount | None = added(None)
    first_number: Annotated[int, between(1, 10**6)] | None = added(None)

    def check_input(self) -> None:
        if self.count is None and self.first_number is not None:
            raise ValueError("a first number needs a count")
        if self.count and len(self.name) > (longest := LONGEST_NAME - 8):
            raise ValueError(f"a name that gets a number must have at most {longest} characters")

    @property
    def prefix(self) -> str:
        """What comes before each number: Thug for Thug1, and Unit 7- for Unit 7-1."""
        return f"{self.name}-" if self.name[-1:].isdigit() else self.name


class Edit(CharacterCommand):
    """Changes whatever is given, and leaves the rest."""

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
    iron_stamina: IronStamina | None = added(None)
    role: Role | None = added(None)
    healing: HealingMode | None = added(None)

    @property
    def traits(self) -> dict[str, int]:
        return {key: dots for key, dots in self if key in TRAITS and dots is not None}

    def check_input(self) -> None:
        if not (self.name or self.traits or self.role or self.healing):
            raise PydanticCustomError("empty-edit", "say what to change: a trait, or the name")


class Retire(CharacterCommand):
    """Takes a character out of play. The rules still run, and an Edit of the role reverses it."""


class Kill(CharacterCommand):
    """Records a character's death, whatever the track holds."""


class Injure(CharacterCommand):
    """Marks `amount` points of damage."""

    amount: Amount
    type: Damage


class Heal(CharacterCommand):
    """Removes `amount` points of damage without a roll, and ends Dying."""

    amount: Amount
    type: Damage


class HealAll(CharacterCommand):
    """Removes all damage of this `type`, or of every type, without a roll, and ends Dying."""

    type: Damage | None = None


class SetActivity(Command):
    """Sets the activity level of each of `characters`."""

    characters: Annotated[tuple[Who, ...], Field(min_length=1)]
    activity: Activity

    @property
    def characters_named(self) -> tuple[Who, ...]:
        return self.characters

    def resolved(self, identify: Identify) -> Self:
        return self.replace(characters=tuple(map(identify, self.characters)))


class Poison(CharacterCommand):
    """Poisons a character.

    every: the seconds between doses.
    wears_off: the resistance successes that end it, or None if it never wears off.
    """

    severity: Severity
    every: Annotated[int, between(TURN, END_OF_TIME)] = MINUTE
    wears_off: Amount | None = None


class AddCondition(CharacterCommand):
    """Gives a Condition or a Tilt, by its name. With `seconds`, it ends by itself after them."""

    condition: ConditionName
    seconds: Annotated[int, between(1, END_OF_TIME)] | None = added(None)


class ResolveCondition(CharacterCommand):
    """Ends a Condition or a Tilt, with all its stacks."""

    condition: ConditionName


class GainWillpower(CharacterCommand):
    """Restores `amount` points of Willpower, up to the maximum."""

    amount: Amount


class SpendWillpower(CharacterCommand):
    """Spends `amount` points of Willpower on something other than a roll."""

    amount: Amount


class SetRule(Command):
    """Changes one house setting from now on."""

    setting: str
    value: int | str

    def check_input(self) -> None:
        if self.setting not in CHOICES:
            raise ValueError(f"the settings are {', '.join(CHOICES)}")
        if self.value not in CHOICES[self.setting]:
            raise ValueError(f"{self.setting} can be {', '.join(map(str, CHOICES[self.setting]))}")


class Note(Command):
    """Records `text`, and changes nothing."""

    text: Remark


class Advance(Command):
    """Moves the clock forward by `seconds`."""

    seconds: Seconds


class AdvanceTo(Command):
    """Moves the clock to a time, or else to the next timer. It is stored as an Advance.

    clock: a time on the clock.
    time_of_day: seconds after midnight. The clock moves to the next time that it shows this.
    """

    clock: Seconds | None = None
    time_of_day: Annotated[int, between(0, DAY - 1)] | None = None

    def check_input(self) -> None:
        if self.clock is not None and self.time_of_day is not None:
            raise ValueError("give a time or a time of day, not both")


class AdvanceByCalendar(Command):
    """Moves the clock by years and months, and then by seconds. It is stored as an Advance.

    In a story with no dates, a month is 30 days and a year is 365.25.
    """

    years: Annotated[int, between(0, 1000)] = 0
    months: Annotated[int, between(0, 12_000)] = 0
    seconds: Seconds = 0

    def seconds_from(self, date: datetime | None) -> int:
        """Its length, starting on that story date. Raises ValueError past the year 9999."""
        if date is None:
            return self.years * YEAR + self.months * MONTH + self.seconds
        from dateutil.relativedelta import relativedelta

        later = date + relativedelta(years=self.years, months=self.months)
        return (later - date) // timedelta(seconds=1) + self.seconds


class Recover(CharacterCommand):
    """Moves the clock to the character's next healing roll or, if `fully`, until healed."""

    fully: bool = False


def _known_treatment(kind: str) -> str:
    if kind not in TREATMENTS:
        raise ValueError(f"must be one of the treatments: {', '.join(TREATMENTS)}")
    return kind


# Checked in stored data too, as a Literal would be: no rule could decide an unknown kind.
TreatmentKind = Annotated[str, AfterValidator(_known_treatment)]


class Treat(MedicCommand):
    """Begins a treatment, and moves the clock until it is rolled.

    willpower: the medic spends a point for three dice.
    again, rote: the roll's qualities.
    boon: what an exceptional success in emergency care gives.
    begin: leave the clock where it is, so that others can act meanwhile.
    """

    kind: TreatmentKind
    willpower: bool = False
    again: Again = 10
    rote: bool = False
    boon: Boon | None = None
    begin: bool = False

    def check_input(self) -> None:
        self.medic.check_suits(TREATMENTS[self.kind])
        if self.boon and self.kind != "emergency":
            raise ValueError("only emergency care has a boon")

    def resolved(self, identify: Identify) -> Self:
        boon = self.boon or ("glowing" if self.kind == "emergency" else None)
        return super().resolved(identify).replace(boon=boon)


class StopTreatment(CharacterCommand):
    """Calls off the patient's treatment of this `kind`, and ends its extended test."""

    kind: TreatmentKind


class BeginCare(MedicCommand):
    """Begins Extended Medical Care, for `hours` a day or, with None, as many as are needed."""

    hours: Annotated[int, between(1, 24)] | None = None

    def check_input(self) -> None:
        self.medic.check_suits(CARE)


class EndCare(CharacterCommand):
    """Ends the patient's Extended Medical Care."""


class FreeRoll(CharacterCommand):
    """Makes a roll that has no effect on health, so that it can be audited.

    pool: the dice before penalties.
    about: what the roll is for.
    reflexive: it is not an action, so it takes no wound, pain or Frustrated penalty.
    willpower: a point is spent for three dice.
    again, rote: the roll's qualities.
    secret: the players' chart and recap leave it out.
    """

    pool: Modifier
    about: Text = ""
    reflexive: bool = False
    willpower: bool = False
    again: Again = 10
    rote: bool = False
    secret: bool = added(False)


_COMBINABLE: dict[str, type[Command]] = {
    "injure.v1": Injure,
    "heal.v1": Heal,
    "heal-all.v1": HealAll,
    "condition-add.v1": AddCondition,
    "condition-resolve.v1": ResolveCondition,
    "willpower-gain.v1": GainWillpower,
    "willpower-spend.v1": SpendWillpower,
    "retire.v1": Retire,
    "kill.v1": Kill,
}


class Several(Command):
    """One entry that does the same to several characters, or gives each several hits.

    commands: in the order in which they apply. Every character gets the same ones.
    """

    commands: Annotated[
        tuple[Annotated[CharacterCommand, tagged(_COMBINABLE)], ...], Field(min_length=1)
    ]

    @property
    def characters_named(self) -> tuple[Who, ...]:
        return tuple(dict.fromkeys(command.character for command in self.commands))

    def commands_for(self, who: Who) -> list[CharacterCommand]:
        return [command for command in self.commands if command.character == who]

    def check_input(self) -> None:
        if len(self.commands) > MOST_COMMANDS:
            raise ValueError(f"one entry holds {MOST_COMMANDS:,} commands at most")
        first, *others = self.characters_named
        each = self.commands_for(first)
        if any(
            self.commands_for(who) != [c.replace(character=who) for c in each] for who in others
        ):
            raise ValueError("every character must get the same commands")
        kinds = {type(command) for command in each}
        if len(each) > 1 and not (kinds == {Injure} or kinds <= {Heal, HealAll}):
            raise ValueError("only several injuries, or several heals, can go to one character")

    def resolved(self, identify: Identify) -> Self:
        # A character who is named in two ways counts once.
        names = {identify(who): who for who in reversed(self.characters_named)}.values()
        kept = (command for command in self.commands if command.character in names)
        return self.replace(commands=tuple(command.resolved(identify) for command in kept))


class Dice(Input):
    """What the table rolled.

    faces: the pool's dice first, then each round of rethrows.
    thrown: in place of `faces`, each die with its own rethrows: ((8,), (10, 9), (3,)).
    successes: the count alone, if the faces were not given.
    dramatic: a failure is taken as a dramatic failure.
    character, purpose: the patient and kind of roll that these dice are for. With neither, they
        are for the command's own roll.
    """

    faces: tuple[Face, ...] = ()
    successes: Annotated[int, between(0, 100)] | None = None
    dramatic: bool = False
    character: Who | None = None
    purpose: Literal["healing", "care", "resistance"] | None = None
    thrown: tuple[Faces, ...] = added(())

    @property
    def face_count(self) -> int:
        return len(self.faces) + sum(map(len, self.thrown))

    def check_input(self) -> None:
        if self.face_count > MOST_FACES:
            raise ValueError(f"a roll has {MOST_FACES:,} faces at most")
        if self.faces and self.thrown:
            raise ValueError("give the faces in one way only")
        if self.face_count and self.successes is not None:
            raise PydanticCustomError(
                "faces-and-count", "give either the faces or the count of successes, not both"
            )
        if (self.character is None) != (self.purpose is None):
            raise ValueError("give both a patient and a purpose, or neither")


COMMANDS: dict[str, type[Command]] = {
    "init.v1": Init,
    "add.v1": Add,
    "edit.v1": Edit,
    **_COMBINABLE,
    "several.v1": Several,
    "activity.v1": SetActivity,
    "poison.v1": Poison,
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
