"""Decides a command again with its recorded dice, and compares the facts."""

from collections.abc import Sequence

from ledger.application.verifying.verdict import Verdict
from ledger.domain.decide import decide_again
from ledger.domain.events.base import Fact
from ledger.domain.events.character import Rolled
from ledger.domain.events.treatment import TreatmentBegun
from ledger.domain.rolls import Check, Roll, Throw
from ledger.domain.scene import Scene
from ledger.domain.table_dice import TableDice, Unthrown
from ledger.domain.world import World
from projections.story import Passage


class _RecordedDice:
    def __init__(self, facts: Sequence[Fact]) -> None:
        self.rolls = (fact.roll for fact in facts if type(fact) is Rolled)
        self.kept = next((fact.kept for fact in facts if type(fact) is TreatmentBegun), None)
        self.no_dice = TableDice(0, (), None)

    def keep(self, check: Check, scene: Scene) -> Throw | None:
        return self.kept

    def roll(self, check: Check, kept: Throw | None, scene: Scene) -> Roll:
        recorded = next(self.rolls, None)
        throw = self.no_dice.complete(check, recorded.throw if recorded else Throw(), scene)
        assert recorded
        throw = throw.fitted(check.pool)
        check = recorded.check if recorded.stands_for(check, throw) else check
        return Roll.of(recorded.id, check, throw, recorded.replaces)


def check_rules(verdict: Verdict, world: World, passage: Passage, where: str) -> None:
    """`world` is how things stood just before the passage."""
    entry, what = passage.entry, f"the rules decide it otherwise {where}"
    scene = Scene(world, entry, _RecordedDice(passage.facts))
    try:
        refusal = decide_again(scene, passage.command, passage.span)
    except Unthrown as unthrown:
        call = unthrown.call
        verdict.fault(entry, "rules", what, f"{call.title}: {call.arithmetic}", "too few dice")
    except Exception as error:  # a forged command or state can fail in any way
        verdict.fault(entry, "rules", what, "a command that can be decided", error)
    else:
        if bool(refusal) != bool(passage.refusal):
            verdict.fault(entry, "rules", what, refusal or "allowed", passage.refusal or "allowed")
        else:
            verdict.compare(entry, "rules", what, scene.facts, list(passage.facts))
