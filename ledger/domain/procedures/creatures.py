"""Changing a character's kind of creature, or its shape."""

from typing import Annotated

from ledger.domain.character import HealingMode
from ledger.domain.commands import CharacterCommand
from ledger.domain.context import DecisionContext
from ledger.domain.events.character import HealingModeChanged
from ledger.domain.procedures import conditions, damage, traits
from ledger.domain.syntax import Parameter
from ledger.errors import Refused
from ledger.rules.creatures import CREATURES
from ledger.rules.model import one_of
from ledger.rules.tables import DYING, POISONED

_SHAPES = [shape for creature in CREATURES.values() for shape in creature.shapes]


class ChangeForm(CharacterCommand, topic="form.v1", verb="form"):
    """Changes a character's `shape`, and with it the traits and Health."""

    shape: Annotated[str, one_of(_SHAPES), Parameter(_SHAPES, "SHAPE")]

    def decide(self, context: DecisionContext) -> None:
        character = context.living(self.character)
        name, shapes = character.name, character.creature.shapes
        if self.shape not in shapes:
            raise Refused(
                f"{name} is {character.creature.title}, and has no shape {self.shape}.",
                "Edit the kind of healing first.",
                "no-shape",
            )
        form = None if self.shape == next(iter(shapes)) else self.shape
        if form == character.form:
            raise Refused(f"{name} is in {self.shape} already.", "Name another shape.")
        traits.change(context, character, name, traits.own_sheet(character), form)


def set_kind(context: DecisionContext, id: int, mode: HealingMode) -> None:
    if mode == context[id].healing_mode:
        return
    context.emit(HealingModeChanged(**context.on(id), mode=mode))
    if CREATURES[mode].resists_poison:
        conditions.resolve(context, id, POISONED, "immune")
    if not CREATURES[mode].living:
        conditions.resolve(context, id, DYING, "immune")
        damage.collapse_if_full(context, id)
