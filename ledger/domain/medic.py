"""Who gives a treatment or care, and under what circumstances."""

from collections.abc import Callable
from typing import Annotated, Self

from pydantic_core import PydanticCustomError

from ledger.domain.rolls import Roller
from ledger.rules.model import Input, between, input_rule
from ledger.rules.tables import STAFF, Medicine, Staff

Who = int | str  # a character: a name on input, and always an id when stored
Identify = Callable[[Who], int]  # gives the id for a name
Modifier = Annotated[int, between(-100, 100)]


class Medic(Input):
    """One medic: a character, or unnamed staff.

    by: the character.
    staff: the staff's role.
    pool: the staff's dice, if not the usual number for that role.
    equipment, penalties: names from the treatment's table of circumstances.
    modifier: any other dice, plus or minus.
    specialty: a Medicine specialty applies.
    """

    by: Who | None = None
    staff: Staff | None = None
    pool: Annotated[int, between(0, 100)] | None = None
    equipment: str | None = None
    penalties: Annotated[tuple[str, ...], input_rule(lambda names: tuple(sorted({*names})))] = ()
    modifier: Modifier = 0
    specialty: bool = False

    def check_input(self) -> None:
        if (self.by is None) == (self.staff is None):
            raise PydanticCustomError("one-medic", "name one medic: a character, or staff")
        if self.by is not None and self.pool is not None:
            raise PydanticCustomError("staff-pool", "only staff have a pool of their own")

    def check_suits(self, medicine: Medicine) -> None:
        equipment, penalties = medicine.circumstances
        named = [(self.equipment, equipment), *((name, penalties) for name in self.penalties)]
        for name, allowed in named:
            if name is not None and name not in allowed:
                raise ValueError(
                    f"{name} does not apply to {medicine.title}; choose from {', '.join(allowed)}"
                )

    @property
    def roller(self) -> Roller:
        """Identifies the medic: two medics are the same if this is the same."""
        return self.staff or self.by or 0

    def filled_in(self) -> Self:
        """With the staff's usual pool written out, so that a stored command never changes."""
        return self.replace(pool=STAFF[self.staff]) if self.staff and self.pool is None else self

    def resolved(self, identify: Identify) -> Self:
        return self.filled_in() if self.by is None else self.replace(by=identify(self.by))
