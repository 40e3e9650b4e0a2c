"""Bashing that heals by itself, a point each turn."""

from ledger.domain.character import Character
from ledger.domain.context import DecisionContext
from ledger.domain.events.healing import RegenerationTimed
from ledger.domain.procedures import damage
from ledger.rules.time import TURN


def heal(context: DecisionContext, id: int) -> None:
    damage.remove(context, id, 1, "bashing", "regeneration")
    _set_timer(context, id)


def review(context: DecisionContext, id: int) -> None:
    if _regenerates(context[id]) != (context[id].regenerates_at is not None):
        _set_timer(context, id)


def _regenerates(character: Character) -> bool:
    return character.creature.regenerates and character.track.bashing > 0 and not character.dead


def _set_timer(context: DecisionContext, id: int) -> None:
    due_in = TURN if _regenerates(context[id]) else None
    context.emit(RegenerationTimed(**context.on(id), due_in=due_in))
