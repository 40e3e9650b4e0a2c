"""The part of a character sheet that medicine needs."""

from typing import Annotated, Literal

from pydantic import Field

from ledger.rules.model import Frozen

Attribute = Annotated[int, Field(ge=1, le=10)]
Skill = Annotated[int, Field(ge=0, le=10)]
Size = Annotated[int, Field(ge=1, le=30)]
ExtraHealth = Annotated[int, Field(ge=0, le=20)]
QuickHealer = Literal[0, 2, 4]


class Sheet(Frozen):
    stamina: Attribute = 2
    dexterity: Attribute = 2
    wits: Attribute = 2
    intelligence: Attribute = 2
    resolve: Attribute = 2
    composure: Attribute = 2
    medicine: Skill = 0
    size: Size = 5
    extra_health: ExtraHealth = 0
    quick_healer: QuickHealer = 0

    @property
    def health(self) -> int:
        return self.stamina + self.size + self.extra_health

    @property
    def willpower(self) -> int:
        return self.resolve + self.composure
