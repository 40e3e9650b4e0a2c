"""First Aid (Poisoning), and the Poisoned Tilt."""

from ledger.domain import commands
from ledger.domain.character import Character, Treatment
from ledger.domain.context import DecisionContext
from ledger.domain.events.conditions import DosePassed, DoseSpared, PoisonTaken
from ledger.domain.own_rolls import resistance_check
from ledger.domain.procedures import conditions, damage, extended_test
from ledger.domain.procedures.procedure import ExtendedTest, Objection, Procedure
from ledger.domain.rolls import Roll
from ledger.errors import Refused
from ledger.rules import tables
from ledger.rules.time import MINUTE

TEST = ExtendedTest(tables.POISONED, lambda character: max(1, character.track.marked), one_try=True)


def _land(context: DecisionContext, id: int, treatment: Treatment, roll: Roll) -> None:
    match roll.outcome:
        case "exceptional":
            with extended_test.counting(context, id, TEST, roll):
                context.emit(DoseSpared(**context.on(id)))
                dose(context, id)
        case "success" | "failure":
            with extended_test.counting(context, id, TEST, roll):
                dose(context, id)
        case "dramatic-failure":
            damage.die(context, id, "botched-aid")


def take(context: DecisionContext, command: commands.Poison) -> None:
    character = context.living(command.character)
    if character.poison:
        raise Refused(
            f"{character.name} is Poisoned already, and one poison is tracked at a time.",
            "Resolve Poisoned, and then record the worse of the two poisons.",
            "poisoned-already",
        )
    conditions.gain(context, character.id, tables.POISONED)
    context.emit(
        PoisonTaken(
            **context.on(character.id),
            severity=command.severity,
            every=command.every,
            wears_off=command.wears_off,
        )
    )


def dose_waits(character: Character) -> bool:
    """A dose that falls due in a minute of aid waits for that roll, as bleeding does."""
    poison = character.poison
    return "poison" in character.treatments and poison is not None and poison.every == MINUTE


def dose(context: DecisionContext, id: int) -> None:
    """Applies the dose of poison, if one is due."""
    poison = context[id].poison
    if poison is None or poison.due > context.now:
        return
    successes = 0 if poison.spared else context.roll(id, resistance_check(context[id])).successes
    resisted = poison.resisted + successes
    due_in = poison.due + poison.every - context.now
    context.emit(DosePassed(**context.on(id), resisted=resisted, due_in=due_in))
    if not (successes or poison.spared):
        damage.take(context, id, 1, tables.POISON_DAMAGE[poison.severity], "poison")
    if poison.wears_off and resisted >= poison.wears_off:
        conditions.resolve(context, id, tables.POISONED, "wore-off")


PROCEDURE = Procedure(
    lambda character, settings: None if character.poison else Objection("not-poisoned"),
    lambda character, medic: MINUTE,
    _land,
    TEST,
)
