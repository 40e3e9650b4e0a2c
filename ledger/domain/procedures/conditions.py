"""Gaining and resolving Conditions."""

from typing import Annotated

from ledger.domain.commands import CombinableCommand
from ledger.domain.context import DecisionContext
from ledger.domain.events.conditions import (
    BleedingScheduled,
    ConditionGained,
    ConditionResolved,
    ConditionTimed,
)
from ledger.domain.syntax import Parameter
from ledger.domain.text import ConditionName, titled
from ledger.errors import Refused
from ledger.rules.model import added, between
from ledger.rules.tables import CONDITIONS_WITH_RULES, DYING, FRUSTRATED, HEALTH_CRISIS, POISONED
from ledger.rules.time import END_OF_TIME, MINUTE

_STOPS_CLOCK = {DYING: "{} began Dying.", HEALTH_CRISIS: "{} entered a Health Crisis."}


CONDITION = Parameter("text", "CONDITION")


class AddCondition(CombinableCommand, topic="condition-add.v1", verb="condition add"):
    """Gives a Condition or a Tilt, by its name. With `seconds`, it ends by itself after them."""

    condition: Annotated[ConditionName, CONDITION]
    seconds: Annotated[
        Annotated[int, between(1, END_OF_TIME)] | None,
        Parameter("duration", "DURATION", "--for", "It ends by itself after this."),
    ] = added(None)

    def decide(self, context: DecisionContext) -> None:
        character = context.living(self.character)
        if self.condition == POISONED:
            raise Refused("Poisoned needs a severity.", "Record it as a poison.", "use-poison")
        if self.condition == "dead" and context.is_new:  # stored campaigns may have it
            raise Refused("Dead is not a Condition.", "Record a death instead.", "use-kill")
        if self.seconds and self.condition in CONDITIONS_WITH_RULES:
            raise Refused(
                f"{titled(self.condition)} has its own rules for when it ends.",
                "Add it with no duration.",
            )
        gain(context, character.id, self.condition, self.seconds)


class ResolveCondition(CombinableCommand, topic="condition-resolve.v1", verb="condition resolve"):
    """Ends a Condition or a Tilt, with all its stacks."""

    condition: Annotated[ConditionName, CONDITION]

    def decide(self, context: DecisionContext) -> None:
        character = context.living(self.character)
        if self.condition not in character.conditions:
            present = ", ".join(map(titled, character.conditions)) or "none"
            raise Refused(
                f"{character.name} does not have {titled(self.condition)}.",
                f"{character.name}'s Conditions: {present}.",
            )
        resolve(context, character.id, self.condition, "by-hand")


def gain(context: DecisionContext, id: int, condition: str, seconds: int | None = None) -> None:
    """Gives a Condition, for `seconds` or until it is resolved. The later of two ends is kept."""
    character = context[id]
    if condition in character.conditions and condition != FRUSTRATED:
        end = character.condition_ends.get(condition)
        if end is not None and (seconds is None or context.now + seconds > end):
            context.emit(ConditionTimed(**context.on(id), condition=condition, due_in=seconds))
        elif seconds is not None:
            context.notices.append(
                f"{character.name} has {titled(condition)} already, for at least as long."
            )
        return
    context.emit(ConditionGained(**context.on(id), condition=condition))
    if seconds is not None:
        context.emit(ConditionTimed(**context.on(id), condition=condition, due_in=seconds))
    if condition == DYING:
        context.emit(BleedingScheduled(**context.on(id), due_in=MINUTE, spared=False))
    if condition in _STOPS_CLOCK and character.role == "pc":
        reason = _STOPS_CLOCK[condition].format(character.name)
        context.stop_reason = f"{context.stop_reason or ''} {reason}".strip()


def resolve(context: DecisionContext, id: int, condition: str, cause: str) -> None:
    if condition in context[id].conditions:
        context.emit(ConditionResolved(**context.on(id), condition=condition, cause=cause))
