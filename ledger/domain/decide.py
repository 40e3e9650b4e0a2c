"""Decides a command: the one way into the rules."""

from collections.abc import Callable
from typing import Any

from ledger.domain import clock, commands
from ledger.domain.context import ClockTarget, DecisionContext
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
from ledger.errors import Refused

# A handler refuses before its first fact, or not at all.
HANDLERS: dict[type[commands.Command], Callable[[DecisionContext, Any], ClockTarget | None]] = {
    commands.Init: campaign.init,
    commands.SetRule: campaign.set_rule,
    commands.Note: campaign.note,
    commands.Advance: campaign.advance,
    commands.Add: sheet.add,
    commands.Edit: sheet.edit,
    commands.GainWillpower: sheet.gain_willpower,
    commands.SpendWillpower: sheet.spend_willpower,
    commands.Injure: damage.injure,
    commands.Heal: damage.heal,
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
}


def decide(
    context: DecisionContext, command: commands.Command, confirm: Callable[[str], None]
) -> None:
    """Decides a command as it is typed. `confirm` raises if a warning is not accepted."""
    wait = HANDLERS[type(command)](context, command)
    due = clock.settle(context)
    if wait:
        if warning := clock.warning(context, wait):
            confirm(warning)
        clock.run(context, wait, due)
    clock.come_to_rest(context)


def decide_again(context: DecisionContext, command: commands.Command, span: Span) -> str | None:
    """Decides an old command in a corrected story. Gives the refusal if it is now impossible."""
    wait = refusal = None
    if isinstance(command, commands.SetActivity):  # one character's fate must not change another's
        living = {character.id for character in context.state.everyone() if not character.dead}
        left = tuple(who for who in command.characters if who in living)
        command = command.replace(characters=left or command.characters)
    try:
        wait = HANDLERS[type(command)](context, command)
    except Refused as error:
        refusal = error.cause
    clock.run_again(context, wait, span, clock.settle(context))
    clock.come_to_rest(context)
    return refusal
