"""What can differ between kinds of creature. The defaults are a mortal's."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ledger.rules.sheet import Damage, Track
from ledger.rules.tables import DYING, HEALING_INTERVALS


class Creature(NamedTuple):
    """How one kind of creature is hurt and heals.

    title: its name in a sentence.
    heals: it makes healing rolls, at these `intervals`.
    power: a trait that only it has. That is 1 at least, and adds to healing rolls.
    regenerates: a bashing heals each turn, with no roll.
    shapes: how each changes the traits. It starts in the first.
    living: it can bleed, be knocked out by its wounds, and be treated.
    resists_poison: it cannot be Poisoned.
    resists_weapons: a gun's or a melee weapon's lethal is bashing to it.
    full_track: the Condition that it gets when new damage leaves lethal or worse in every box.
    death: the cause that is recorded when every box is aggravated.
    heal_cost: what it pays to have these wounds healed without a roll.
    """

    title: str
    heals: bool = True
    intervals: Mapping[Damage, tuple[int, ...]] = HEALING_INTERVALS
    power: str | None = None
    regenerates: bool = False
    shapes: Mapping[str, Mapping[str, int]] = {}
    living: bool = True
    resists_poison: bool = False
    resists_weapons: bool = False
    full_track: str | None = DYING
    death: str = "wounds"
    heal_cost: Callable[[Track], str] | None = None
