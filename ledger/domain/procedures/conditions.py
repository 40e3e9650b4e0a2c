"""Gaining and resolving Conditions."""

from ledger.domain import commands
from ledger.domain.context import DecisionContext
from ledger.domain.events.conditions import BleedingScheduled, ConditionGained, ConditionResolved
from ledger.domain.text import titled
from ledger.errors import Refused
from ledger.rules.tables import DYING, FRUSTRATED, HEALTH_CRISIS, POISONED
from ledger.rules.time import MINUTE

_STOPS_CLOCK = {DYING: "{} began Dying.", HEALTH_CRISIS: "{} entered a Health Crisis."}


def gain(context: DecisionContext, id: int, condition: str) -> None:
    character = context[id]
    if condition in character.conditions and condition != FRUSTRATED:
        return
    context.emit(ConditionGained(**context.on(id), condition=condition))
    if condition == DYING:
        context.emit(BleedingScheduled(**context.on(id), due_in=MINUTE, spared=False))
    if condition in _STOPS_CLOCK:
        reason = _STOPS_CLOCK[condition].format(character.name)
        context.stop_reason = f"{context.stop_reason or ''} {reason}".strip()


def resolve(context: DecisionContext, id: int, condition: str, cause: str) -> None:
    if condition in context[id].conditions:
        context.emit(ConditionResolved(**context.on(id), condition=condition, cause=cause))


def add_by_hand(context: DecisionContext, command: commands.AddCondition) -> None:
    character = context.living(command.character)
    if command.condition == POISONED:
        raise Refused("Poisoned needs a severity.", "Record it as a poison.", "use-poison")
    gain(context, character.id, command.condition)


def resolve_by_hand(context: DecisionContext, command: commands.ResolveCondition) -> None:
    character = context.living(command.character)
    if command.condition not in character.conditions:
        present = ", ".join(map(titled, character.conditions)) or "none"
        raise Refused(
            f"{character.name} does not have {titled(command.condition)}.",
            f"{character.name}'s Conditions: {present}.",
        )
    resolve(context, character.id, command.condition, "by-hand")
