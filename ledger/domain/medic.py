"""Who gives a treatment or care, and under what circumstances."""

from collections.abc import Callable
from typing import Annotated, Self

from pydantic_core import PydanticCustomError

from ledger.domain.rolls import Roller
from ledger.domain.syntax import Parameter, number, switch
from ledger.rules.model import Input, between, input_rule
from ledger.rules.tables import STAFF, Circumstances, Medicine, Staff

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


def medic_parameters(
    usual: Circumstances, if_dying: Circumstances | None = None
) -> tuple[Parameter, ...]:
    """The options that name a medic. `if_dying` has further circumstances to offer."""

    def listed(dice: dict[str, int], for_dying: dict[str, int]) -> str:
        words = ", ".join(f"{name} {count:+}" for name, count in dice.items())
        return f"{words}. For the Dying: {listed(for_dying, {})}" if for_dying else f"{words}."

    (kits, penalties), (more_kits, more_penalties) = usual, if_dying or Circumstances({}, {})
    pools = ", ".join(f"{role} {pool}" for role, pool in STAFF.items())
    penalty = f"{listed(penalties, more_penalties)} Repeatable."
    return (
        Parameter("character", "NAME", "--by", "The character who is the medic.", field="by"),
        Parameter(STAFF, "ROLE", "--staff", f"Staff as the medic: {pools} dice.", field="staff"),
        number("--pool", "The staff's pool, if it is not the usual one.", field="pool"),
        Parameter(kits | more_kits, "KIT", "--with", listed(kits, more_kits), field="equipment"),
        Parameter(
            penalties | more_penalties, "NAME", "--penalty", penalty, True, field="penalties"
        ),
        number("--modifier", "Any other dice to add or subtract.", field="modifier"),
        switch("--specialty", "Add 1 die for a Specialty.", field="specialty"),
    )
