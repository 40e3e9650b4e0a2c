"""Falling Unconscious."""

from ledger.domain.commands import CombinableCommand
from ledger.domain.context import DecisionContext
from ledger.domain.own_rolls import knockout_check
from ledger.domain.procedures import conditions
from ledger.rules.tables import UNCONSCIOUS


class KnockOut(CombinableCommand, topic="knock-out.v1", verb="ko"):
    """Makes a character Unconscious, whatever the track holds."""

    def decide(self, context: DecisionContext) -> None:
        character = context.living(self.character)
        if UNCONSCIOUS in character.tagged("disabling"):
            context.notices.append(f"{character.name} is Unconscious already.")
        _fall(context, character.id)


def end_turn(context: DecisionContext, _: int) -> None:
    """Everyone with bashing in the last box rolls to stay conscious."""
    context.turn_ends.pop()
    for character in context.state.everyone():
        check = knockout_check(character, context.settings)
        if check and not context.roll(character.id, check).successes:
            _fall(context, character.id)


def _fall(context: DecisionContext, id: int) -> None:
    conditions.gain(context, id, UNCONSCIOUS, tags={"disabling"})
