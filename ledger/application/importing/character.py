"""A character as a file describes it, and the commands that add it to a campaign."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from reprlib import repr as shown

from pydantic import ValidationError

from ledger.domain.character import HealingMode, Role
from ledger.domain.commands import GameCommand
from ledger.domain.procedures.conditions import AddCondition
from ledger.domain.procedures.damage import Injure, Kill
from ledger.domain.procedures.poison import Poison
from ledger.domain.procedures.sheet import Add
from ledger.domain.procedures.willpower import SpendWillpower
from ledger.errors import Invalid, WoundbookError
from ledger.rules.sheet import TRAITS, Sheet
from ledger.rules.tables import FRUSTRATED, POISON_DAMAGE, Severity
from ledger.rules.track import WORST_FIRST, Damage, Track

# A spreadsheet may write 3 as 3.0, 3,00 or 3.00E+00.
_NUMBER = re.compile(r"([+-]?\d{1,9})(?:[.,]00?)?(?:[eE]\+?0+)?")
_DOTS = re.compile(r"([•●⬤⚫*]*)[○◦◯⚪]*")
_SPECIALTY = re.compile(r"\([^\W\d][^()]*\)$")
_POISONED = re.compile(r"poisoned(?:-?[(\[:].*)?|\W*(?:(?:poisoned|poison|moderate|grave)\W*){2}")


def whole_number(value: object) -> int | None:
    """3, "3.0", "3 (Pharmacy)", "***" and "●●●○○" are all 3. Anything doubtful is None."""
    text = str(value).strip() if isinstance(value, str | int | float) else ""
    text = _SPECIALTY.sub("", text).strip()
    if number := _NUMBER.fullmatch(text):
        return int(number[1])
    dots = _DOTS.fullmatch("".join(text.split()))
    return len(dots[1]) if dots and text else None


def condition_key(name: object) -> str | None:
    """A Condition's name as it is stored, or None if it cannot be one."""
    try:
        return AddCondition.model_validate({"character": 0, "condition": name}).condition
    except ValidationError:
        return None


def label_key(label: str) -> str:
    """The same for Extra Health, extra_health, ExtraHealth and --extra-health."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", label).casefold())


@dataclass
class ImportedCharacter:
    """Filled in by a reader. Errors are collected, not raised, so that one run lists them all.

    line: the roster's line, or None for an actor.
    role: None if the file does not say.
    count: how many alike to add, each with a number after the name.
    traits: only those that the file gives.
    notes: how a trait was worked out.
    warnings: each text has a code, by which a user interface can add its own advice.
    alternatives: the same character without some optional part of the file, and that part's name.
        They are tried in order if the rules refuse this one.
    """

    file: str
    line: int | None = None
    name: str = ""
    role: Role | None = None
    healing: HealingMode = "natural"
    count: int = 1
    traits: dict[str, int] = field(default_factory=dict)
    wounds: dict[Damage, int] = field(default_factory=dict)
    willpower_spent: int = 0
    conditions: list[str] = field(default_factory=list)
    poison: Severity | None = None
    dead: bool = False
    notes: list[str] = field(default_factory=list)
    warnings: list[tuple[str, str]] = field(default_factory=list)
    errors: list[WoundbookError] = field(default_factory=list)
    alternatives: Iterable[tuple["ImportedCharacter", str]] = ()

    @property
    def where(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file

    @property
    def sheet(self) -> Sheet:
        return Sheet.model_validate(self.traits)

    @property
    def track(self) -> Track:
        return Track(self.sheet.health, **self.wounds)

    def add_error(self, cause: str, hint: str = "") -> None:
        self.errors.append(Invalid(cause, hint))

    def add_warning(self, text: str, code: str = "") -> None:
        self.warnings.append((text, code))

    def read_number(self, label: str, value: object) -> int | None:
        """None means that an error was added. The setters below skip a None."""
        if (number := whole_number(value)) is None:
            self.add_error(f"{label} is {shown(value)}, not a whole number.", "Write 3, or •••.")
        return number

    def set_name(self, name: object) -> None:
        try:
            self.name = Add.model_validate({"name": name}).name
        except ValidationError:
            self.add_error(
                f"The name {shown(name)} is not valid." if name else "The name is missing.",
                "A name is one line of text, of 1 to 80 characters.",
            )

    def set_trait(self, trait: str, label: str, dots: int | None) -> None:
        if dots is None:
            return
        if dots in TRAITS[trait].values:
            self.traits[trait] = dots
        else:
            self.add_error(f"{label} must be {TRAITS[trait].allowed}, not {dots}.")

    def set_health(self, label: str, boxes: int | None) -> None:
        """Adds extra Health, or takes from it and then from Size, to give that many boxes."""
        sheet = self.sheet
        if boxes is None or boxes == sheet.health:
            return
        size = min(sheet.size, boxes - sheet.stamina)
        extra = boxes - sheet.stamina - size
        if size not in TRAITS["size"].values or extra not in TRAITS["extra_health"].values:
            self.add_error(f"{label} is {boxes}, which Stamina {sheet.stamina} cannot give.")
            return
        self.traits |= {"size": size, "extra_health": extra}
        change = f"Size is {size}" if size < sheet.size else f"extra Health is {extra}"
        self.add_warning(f"{label} is {boxes} and not {sheet.health}, so {change}.")

    def set_willpower(self, label: str, left: int | None) -> None:
        most = self.sheet.willpower
        if left is None:
            return
        if left < 0:
            self.add_error(f"{label} is {left}, which is below 0.")
        elif left > most:
            self.add_warning(
                f"{label} is {left}, but Resolve + Composure is {most}, so that is used."
            )
        else:
            self.willpower_spent = most - left

    def add_condition(self, name: str, key: str) -> None:
        """`key` is from `condition_key`. Death and poison have commands of their own."""
        if key == "dead":
            self.dead = True
        elif _POISONED.fullmatch(key):
            self._add_poison(name, [each for each in POISON_DAMAGE if each in re.split(r"\W", key)])
        elif key == FRUSTRATED or key not in self.conditions:
            self.conditions.append(key)

    def _add_poison(self, name: str, severities: list[Severity]) -> None:
        if self.poison:
            self.add_warning(f"{shown(name)} was left out: one poison is tracked at a time.")
        elif len(severities) == 1:
            [self.poison] = severities
        else:
            warning = f"{shown(name)} does not say moderate or grave, so it was left out."
            self.add_warning(warning, "poison")

    def set_wounds(self, type: Damage, label: str, points: int | None) -> None:
        if points and points < 0:
            self.add_error(f"{label} must be 0 or more, not {points}.")
        elif points:
            self.wounds[type] = points

    def commands(self) -> Iterator[GameCommand]:
        name = self.name
        yield Add(name=name, sheet=self.sheet, role=self.role or "pc", healing=self.healing)
        if self.willpower_spent:
            yield SpendWillpower(character=name, amount=self.willpower_spent)
        for condition in self.conditions:
            yield AddCondition(character=name, condition=condition)
        if self.poison:
            yield Poison(character=name, severity=self.poison)
        # Wounds come last, because nothing can be recorded for a dead character.
        for type in WORST_FIRST:
            if type in self.wounds:
                yield Injure(character=name, amount=self.wounds[type], type=type)
        if self.dead and not self.track.fatal:
            yield Kill(character=name)


@dataclass
class ImportedFile:
    """What was read from one file.

    skipped: the names that the campaign has already, if those are to be skipped.
    ignored: the columns or items that were not used. It is a dict to keep their order.
    errors: those that stopped the file from being read.
    """

    path: str
    characters: list[ImportedCharacter] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    ignored: dict[str, None] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    errors: list[WoundbookError] = field(default_factory=list)
