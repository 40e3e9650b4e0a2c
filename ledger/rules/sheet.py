"""The part of a character sheet that medicine needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema

from ledger.rules.model import Frozen, added, check_range, input_rule


@dataclass(frozen=True)
class Dots:
    """A field annotation: the ratings that a trait may have on input."""

    values: Sequence[int]

    def __str__(self) -> str:
        *others, last = self.values
        if isinstance(self.values, range):
            return f"{others[0]} to {last}"
        return f"{', '.join(map(str, others))} or {last}"

    def check(self, dots: int) -> int:
        if isinstance(self.values, range):
            return check_range(dots, self.values[0], self.values[-1])
        if dots not in self.values:
            raise ValueError(f"must be {self}")
        return dots

    def __get_pydantic_core_schema__(self, _: object, handler: GetCoreSchemaHandler) -> CoreSchema:
        return handler.generate_schema(Annotated[int, input_rule(self.check)])


Attribute = Annotated[int, Dots(range(1, 11))]
Skill = Annotated[int, Dots(range(11))]
Size = Annotated[int, Dots(range(1, 31))]
ExtraHealth = Annotated[int, Dots(range(21))]
QuickHealer = Annotated[int, Dots((0, 2, 4))]
IronStamina = Annotated[int, Dots(range(4))]
ExtraWillpower = Annotated[int, Dots(range(11))]
PrimalUrge = Annotated[int, Dots(range(11))]


class Sheet(Frozen):
    """A character's traits, in dots. A string in an annotation is that trait's usual short name.

    extra_health: Health boxes beyond Stamina + Size, from any source.
    quick_healer: the Merit. 2 dots give 9-again on healing rolls, and 4 give 8-again.
    iron_stamina: the Merit. Each dot cancels a point of wound penalty.
    primal_urge: a werewolf adds it to healing rolls.
    extra_willpower: points beyond Resolve + Composure, from any source.
    """

    stamina: Annotated[Attribute, "sta"] = 2
    dexterity: Annotated[Attribute, "dex"] = 2
    wits: Attribute = 2
    intelligence: Annotated[Attribute, "int"] = 2
    resolve: Annotated[Attribute, "res"] = 2
    composure: Annotated[Attribute, "com"] = 2
    medicine: Annotated[Skill, "med"] = 0
    size: Size = 5
    extra_health: ExtraHealth = 0
    quick_healer: QuickHealer = 0
    iron_stamina: IronStamina = added(0)
    primal_urge: PrimalUrge = added(0)
    extra_willpower: ExtraWillpower = added(0)

    @property
    def health(self) -> int:
        return self.stamina + self.size + self.extra_health

    @property
    def willpower(self) -> int:
        return self.resolve + self.composure + self.extra_willpower

    def dots(self, trait: str) -> int:
        dots: int = getattr(self, trait)
        return dots

    def plus(self, changes: Mapping[str, int], times: int = 1) -> "Sheet":
        return self.replace(**{key: self.dots(key) + by * times for key, by in changes.items()})


class Trait(NamedTuple):
    """One field of the sheet, for those who make options, columns and help from it.

    values: the ratings allowed.
    allowed: the same in words, such as "1 to 10".
    short: the usual short name, if there is one.
    """

    name: str
    default: int
    values: Sequence[int]
    allowed: str
    short: str | None = None


TRAITS = {
    name: Trait(name, field.default, dots.values, str(dots), *short)
    for name, field in Sheet.model_fields.items()
    for dots, *short in [field.metadata]
}
