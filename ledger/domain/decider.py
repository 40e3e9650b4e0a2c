"""The decider: a state, a command and a source of dice give events. It changes nothing."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ledger.domain import clock, commands
from ledger.domain.context import ClockTarget, DecisionContext, DiceSource
from ledger.domain.events.base import GameEvent
from ledger.domain.procedures import (
    actions,
    campaign,
    care,
    conditions,
    damage,
    natural_healing,
    poison,
    sheet,
    treatment,
)
from ledger.domain.slot import Span
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import DiceNeeded, DiceRefused, PendingRoll
from ledger.errors import Refused


def _several(context: DecisionContext, command: commands.Several) -> None:
    """Applies each command. In a corrected history, it holds for those whom it still can."""
    already_dead = {character.id for character in context.state.everyone() if character.dead}
    refusals = []
    for part in command.commands:
        try:
            RULES[type(part)](context, part)
        except Refused as error:
            died_just_now = error.code == "dead" and part.character not in already_dead
            if context.is_new and not died_just_now:
                raise
            refusals.append(error)
    if len(refusals) == len(command.commands):
        raise refusals[0]


# Each gives a ClockTarget if it takes time. For an old command, it refuses before its first event.
RULES: dict[type[commands.Command], Callable[[DecisionContext, Any], ClockTarget | None]] = {
    commands.Init: campaign.init,
    commands.SetRule: campaign.set_rule,
    commands.Note: campaign.note,
    commands.Advance: campaign.advance,
    commands.Add: sheet.add,
    commands.Edit: sheet.edit,
    commands.Retire: sheet.retire,
    commands.GainWillpower: sheet.gain_willpower,
    commands.SpendWillpower: sheet.spend_willpower,
    commands.Injure: damage.injure,
    commands.Heal: damage.heal,
    commands.HealAll: damage.heal_all,
    commands.Kill: damage.kill,
    commands.AddCondition: conditions.add_by_hand,
    commands.ResolveCondition: conditions.resolve_by_hand,
    commands.Poison: poison.take,
    commands.SetActivity: natural_healing.set_activity,
    commands.Recover: natural_healing.recover,
    commands.Treat: treatment.begin,
    commands.StopTreatment: treatment.stop,
    commands.BeginCare: care.begin,
    commands.EndCare: care.end,
    commands.FreeRoll: actions.free_roll,
    commands.Several: _several,
}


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
    command: commands.Command,
    dice: DiceSource,
    confirmed: bool = False,
) -> Decision:
    """Decides a new command, which will be entry number `entry`. Raises Refused."""
    context = DecisionContext(state, entry, dice)
    stopped = warning = pending = None
    try:
        target = RULES[type(command)](context, command)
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
    state: CampaignState, entry: int, command: commands.Command, span: Span, dice: DiceSource
) -> Decision:
    """Decides an old command in a corrected history. `span` is the time that it first took."""
    context = DecisionContext(state, entry, dice, is_new=False)
    target = refusal = pending = None
    try:
        try:
            target = RULES[type(command)](context, command)
        except DiceRefused:
            raise  # the fault of the correction, not of the old command
        except Refused as error:
            refusal = error.cause
        clock.run_again(context, target, span, clock.fire_due_timers(context))
    except DiceNeeded as needed:
        pending = needed.pending
    clock.record_movement(context)
    return Decision(context.state, tuple(context.events), refusal=refusal, pending=pending)
