"""The decider: a state, a command and a source of dice give events. It changes nothing."""

from typing import NamedTuple

from ledger.domain import clock
from ledger.domain.commands import GameCommand
from ledger.domain.context import DecisionContext, DiceSource
from ledger.domain.events.base import GameEvent
from ledger.domain.pending_roll import DiceRefused, PendingRoll
from ledger.domain.slot import Span
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import DiceNeeded
from ledger.errors import Refused


class Decision(NamedTuple):
    """What a command leads to.

    state: the state after `events`.
    stopped: why the clock stopped early.
    refusal: why an old command is impossible in the corrected history. Its time still passes.
    warning: why the command needs confirmation. Without that, the clock has not moved.
    pending: the roll at which a dry run stopped.
    notices: what the table should know about the command. They are not stored.
    """

    state: CampaignState
    events: tuple[GameEvent, ...]
    stopped: str | None = None
    refusal: str | None = None
    warning: str | None = None
    pending: PendingRoll | None = None
    notices: tuple[str, ...] = ()


def decide(
    state: CampaignState,
    entry: int,
    command: GameCommand,
    dice: DiceSource,
    confirmed: bool = False,
) -> Decision:
    """Decides a new command, which will be entry number `entry`. Raises Refused."""
    context = DecisionContext(state, entry, dice)
    stopped = warning = pending = None
    try:
        target = command.decide(context)
        due = clock.fire_due_timers(context)
        warning = clock.warning(context, target) if target else None
        if target and (confirmed or not warning):
            stopped = clock.run(context, target, due)
    except DiceNeeded as needed:
        pending = needed.pending
    clock.record_movement(context)
    events, notices = tuple(context.events), tuple(context.notices)
    return Decision(context.state, events, stopped, None, warning, pending, notices)


def decide_again(
    state: CampaignState, entry: int, command: GameCommand, span: Span, dice: DiceSource
) -> Decision:
    """Decides an old command in a corrected history. `span` is the time that it first took."""
    context = DecisionContext(state, entry, dice, is_new=False)
    target = refusal = pending = None
    try:
        try:
            target = command.decide(context)
        except DiceRefused:
            raise  # the fault of the correction, not of the old command
        except Refused as error:
            refusal = error.cause
        clock.run_again(context, target, span, clock.fire_due_timers(context))
    except DiceNeeded as needed:
        pending = needed.pending
    clock.record_movement(context)
    return Decision(context.state, tuple(context.events), refusal=refusal, pending=pending)
