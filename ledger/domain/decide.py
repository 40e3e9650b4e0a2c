"""Temporary: callers are moving to decider.py."""

from collections.abc import Callable

from ledger.domain import clock, commands
from ledger.domain.context import DecisionContext
from ledger.domain.decider import RULES
from ledger.domain.slot import Span
from ledger.errors import Refused


def decide(
    context: DecisionContext, command: commands.Command, confirm: Callable[[str], None]
) -> None:
    wait = RULES[type(command)](context, command)
    due = clock.fire_due_timers(context)
    if wait:
        if warning := clock.warning(context, wait):
            confirm(warning)
        context.stopped = clock.run(context, wait, due)
    clock.record_movement(context)


def decide_again(context: DecisionContext, command: commands.Command, span: Span) -> str | None:
    wait = refusal = None
    context.is_new = False
    try:
        wait = RULES[type(command)](context, command)
    except Refused as error:
        refusal = error.cause
    clock.run_again(context, wait, span, clock.fire_due_timers(context))
    clock.record_movement(context)
    return refusal
