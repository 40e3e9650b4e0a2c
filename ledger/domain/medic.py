"""Who gives a treatment or care, and under what circumstances."""

from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from ledger.domain.rolls import Roller
from ledger.rules.model import Frozen
from ledger.rules.tables import STAFF, Medicine, Staff

# A program may name a character. What is stored is always her id: the entry that added her.
Who = int | str
Modifier = Annotated[int, Field(ge=-100, le=100)]


class Medic(Frozen):
    by: Who | None = None
    staff: Staff | None = None
    pool: Annotated[int, Field(ge=0, le=100)] | None = None
    equipment: str | None = None
    penalties: tuple[str, ...] = ()
    modifier: Modifier = 0
    specialty: bool = False

    @field_validator("penalties")
    @classmethod
    def _each_once(cls, penalties: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted(set(penalties)))

    @model_validator(mode="after")
    def _one_medic(self) -> Self:
        if (self.by is None) == (self.staff is None):
            raise ValueError("name one medic: --by NAME, or --staff ROLE")
        if self.by is not None and self.pool is not None:
            raise ValueError("--pool is for staff; give a character a --modifier instead")
        return self

    @property
    def roller(self) -> Roller:
        """Two medics are the same if this is."""
        return self.staff or self.by or 0

    def filled_in(self) -> Self:
        return self.replace(pool=STAFF[self.staff]) if self.staff and self.pool is None else self

    def check_suits(self, medicine: Medicine) -> None:
        equipment, penalties = medicine.circumstances
        named = [(self.equipment, equipment), *((name, penalties) for name in self.penalties)]
        for name, allowed in named:
            if name is not None and name not in allowed:
                raise ValueError(
                    f"{name} does not apply to {medicine.title}; choose from {', '.join(allowed)}"
                )
