"""A character as a file describes her, and the commands that bring her in."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from reprlib import repr as shown

from pydantic import ValidationError

from ledger.application.importing.cells import allowed, whole_number
from ledger.domain import commands
from ledger.errors import Invalid, Refused, WoundbookError
from ledger.rules.sheet import Sheet
from ledger.rules.tables import Severity
from ledger.rules.track import WORST_FIRST, Damage, Track


@dataclass
class ImportedFile:
    """A file, and what was passed over in it."""

    file: str
    ignored: dict[str, None] = field(default_factory=dict)  # columns or Merits: a set, in order
    warnings: list[str] = field(default_factory=list)


@dataclass
class ImportedCharacter:
    """A reader fills her in. Whatever is wrong is kept in `faults`, so that all can be listed."""

    file: str
    line: int | None = None
    name: str = ""
    traits: dict[str, int] = field(default_factory=dict)
    wounds: dict[Damage, int] = field(default_factory=dict)
    spent: int = 0  # Willpower
    conditions: list[str] = field(default_factory=list)
    poison: Severity | None = None
    warnings: list[str] = field(default_factory=list)
    faults: list[WoundbookError] = field(default_factory=list)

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
        self.faults.append(Invalid(cause, hint))

    def call(self, name: object) -> None:
        try:
            self.name = commands.Add.model_validate({"name": name}).name
        except ValidationError:
            self.add_error(
                f"The name {shown(name)} will not do." if name else "The name is missing.",
                "A name is one line of text, of 1 to 80 characters.",
            )

    def number(self, label: str, value: object) -> int | None:
        if (number := whole_number(value)) is None:
            self.add_error(f"{label} is {shown(value)}, not a whole number.", "Write 3, or •••.")
        return number

    def rate(self, trait: str, label: str, dots: int | None) -> None:
        """`dots` is None where its fault has been noted already."""
        if dots is None:
            return
        values, in_words = allowed(trait)
        if dots in values:
            self.traits[trait] = dots
        else:
            self.add_error(f"{label} must be {in_words}, not {dots}.")

    def wound(self, type: Damage, label: str, points: int | None) -> None:
        if points and points < 0:
            self.add_error(f"{label} must be 0 or more, not {points}.")
        elif points:
            self.wounds[type] = points

    def check_track(self) -> None:
        """Extra wounds would upgrade the others, and she would not be what the file says."""
        track = self.track
        if track.marked > track.boxes:
            self.faults.append(
                Refused(
                    f"{self.name} has {track.marked} wounds, and only {track.boxes} Health boxes.",
                    "Health is Stamina + Size + extra Health.",
                )
            )

    def commands(self) -> Iterator[commands.Command]:
        name = self.name
        yield commands.Add(name=name, sheet=self.sheet)
        if self.spent:
            yield commands.SpendWillpower(character=name, amount=self.spent)
        for condition in self.conditions:
            yield commands.AddCondition(character=name, condition=condition)
        if self.poison:
            yield commands.Poison(character=name, severity=self.poison)
        # Wounds come last, since the dead take no further entries.
        for type in WORST_FIRST:
            if type in self.wounds:
                yield commands.Injure(character=name, amount=self.wounds[type], type=type)
