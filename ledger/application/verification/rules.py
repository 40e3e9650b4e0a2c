"""Decides a command again with its recorded dice, and compares the facts."""

from collections.abc import Sequence

from ledger.application.verification.verdict import Verdict
from ledger.domain.context import DecisionContext
from ledger.domain.decide import decide_again
from ledger.domain.events.base import GameEvent
from ledger.domain.events.character import Rolled
from ledger.domain.events.treatment import TreatmentBegun
from ledger.domain.rolls import Check, Roll, Throw
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import DiceNeeded, TableDice
from projections.story import CorrectedEntry


class _RecordedDice:
    def __init__(self, events: Sequence[GameEvent]) -> None:
        self.rolls = (event.roll for event in events if type(event) is Rolled)
        self.kept = next((event.kept for event in events if type(event) is TreatmentBegun), None)
        self.no_dice = TableDice(0, (), None)

    def keep(self, check: Check, context: DecisionContext) -> Throw | None:
        return self.kept

    def roll(self, check: Check, kept: Throw | None, context: DecisionContext) -> Roll:
        recorded = next(self.rolls, None)
        throw = self.no_dice.complete(check, recorded.throw if recorded else Throw(), context)
        assert recorded
        throw = throw.fitted(check.pool)
        check = recorded.check if recorded.stands_for(check, throw) else check
        return Roll.of(recorded.id, check, throw, recorded.replaces)


def check_rules(
    verdict: Verdict, state: CampaignState, corrected: CorrectedEntry, where: str
) -> None:
    """`world` is how things stood just before the passage."""
    entry, what = corrected.entry, f"the rules decide it otherwise {where}"
    context = DecisionContext(state, entry, _RecordedDice(corrected.events))
    try:
        refusal = decide_again(context, corrected.command, corrected.span)
    except DiceNeeded as unthrown:
        call = unthrown.call
        verdict.fault(entry, "rules", what, f"{call.title}: {call.arithmetic}", "too few dice")
    except Exception as error:  # a forged command or state can fail in any way
        verdict.fault(entry, "rules", what, "a command that can be decided", error)
    else:
        if bool(refusal) != bool(corrected.refusal):
            verdict.fault(
                entry, "rules", what, refusal or "allowed", corrected.refusal or "allowed"
            )
        else:
            verdict.compare(entry, "rules", what, context.events, list(corrected.events))
