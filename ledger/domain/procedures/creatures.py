"""Changing a character's kind of creature, or its shape."""

from typing import Annotated

from ledger.domain.character import Character, HealingMode
from ledger.domain.commands import CharacterCommand
from ledger.domain.events.character import HealingModeChanged
from ledger.domain.procedures import conditions, damage, traits
from ledger.domain.state import DecisionContext
from ledger.domain.syntax import Parameter
from ledger.errors import Refused
from ledger.rules.creatures import CREATURES
from ledger.rules.creatures.creature import Creature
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
        if not character.track.mortal:
            damage.collapse_if_full(context, character.id)


def set_kind(context: DecisionContext, id: int, mode: HealingMode) -> None:
    """Also ends the Conditions that the new kind cannot have."""
    before, creature = context[id], CREATURES[mode]
    if mode == before.healing_mode:
        return
    context.emit(HealingModeChanged(**context.on(id), mode=mode))
    if creature.resists_poison:
        conditions.resolve(context, id, POISONED, "immune")
    if not creature.living:
        conditions.resolve(context, id, DYING, "immune")
    if not before.creature.living and before.creature.full_track:
        conditions.resolve(context, id, before.creature.full_track, "immune")


def review_edit(context: DecisionContext, before: Character) -> None:
    """A creature that is not alive collapses if an edit leaves it so, even with no new damage."""
    now = context[before.id]
    if now.creature.living or now.dead:
        return
    if before.creature.living or not before.track.mortal:
        damage.collapse_if_full(context, now.id)
    if (condition := now.creature.full_track) and condition in now.conditions:
        conditions.give_rules(context, now.id, condition)  # until now it may have been a label


def check_shape(character: Character, creature: Creature) -> None:
    """Losing a shape can kill, so it is never a side effect."""
    if character.form and character.form not in creature.shapes:
        raise Refused(
            f"{character.name} is in {character.form}, which {creature.title} cannot be.",
            f"Change the shape to {next(iter(character.creature.shapes))} first.",
        )
