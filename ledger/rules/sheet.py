"""The part of a character sheet that medicine needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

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

    def check(self, dots: int | None) -> int | None:
        if dots is None:
            return None
        if isinstance(self.values, range):
            return check_range(dots, self.values[0], self.values[-1])
        if dots not in self.values:
            raise ValueError(f"must be {self}")
        return dots

    def __get_pydantic_core_schema__(self, of: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return handler.generate_schema(Annotated[of, input_rule(self.check)])


_ATTRIBUTE = Dots(range(1, 11))


class Sheet(Frozen):
    """A character's traits, in dots. A string in an annotation is that trait's usual short name.

    extra_health: Health boxes beyond Stamina + Size, from any source.
    quick_healer: the Merit. 2 dots give 9-again on healing rolls, and 4 give 8-again.
    iron_stamina: the Merit. Each dot cancels a point of wound penalty.
    primal_urge: a werewolf adds it to healing rolls.
    extra_willpower: points beyond Resolve + Composure, from any source.
    """

    stamina: Annotated[int, _ATTRIBUTE, "sta"] = 2
    dexterity: Annotated[int, _ATTRIBUTE, "dex"] = 2
    wits: Annotated[int, _ATTRIBUTE] = 2
    intelligence: Annotated[int, _ATTRIBUTE, "int"] = 2
    resolve: Annotated[int, _ATTRIBUTE, "res"] = 2
    composure: Annotated[int, _ATTRIBUTE, "com"] = 2
    medicine: Annotated[int, Dots(range(11)), "med"] = 0
    size: Annotated[int, Dots(range(1, 31))] = 5
    extra_health: Annotated[int, Dots(range(21))] = 0
    quick_healer: Annotated[int, Dots((0, 2, 4))] = 0
    iron_stamina: Annotated[int, Dots(range(4))] = added(0)
    primal_urge: Annotated[int, Dots(range(11))] = added(0)
    extra_willpower: Annotated[int, Dots(range(11))] = added(0)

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
    """One field of the sheet, for those who make options, columns and help from it."""

    name: str
    default: int
    dots: Dots
    short: str | None = None


TRAITS = {
    name: Trait(name, field.default, *field.metadata) for name, field in Sheet.model_fields.items()
}
