"""First Aid (Dying), and bleeding."""

from ledger.domain.causes import last_chance
from ledger.domain.character import Character, Treatment
from ledger.domain.events.character import BleedingScheduled
from ledger.domain.procedures import damage, extended_test
from ledger.domain.procedures.procedure import ExtendedTest, Objection, Procedure
from ledger.domain.rolls import Roll, Roller
from ledger.domain.state import DecisionContext
from ledger.rules.tables import DYING
from ledger.rules.time import MINUTE

TEST = ExtendedTest(DYING, lambda character: max(1, character.track.marked), one_try=True)


def _land(context: DecisionContext, id: int, treatment: Treatment, roll: Roll) -> None:
    match roll.outcome:
        case "exceptional":
            with extended_test.counting(context, id, TEST, roll):
                _schedule_next(context, id, spared=True)
        case "success" | "failure":
            with extended_test.counting(context, id, TEST, roll):
                bleed(context, id)
        case "dramatic-failure":
            damage.die(context, id, "botched-aid")


def _begin(context: DecisionContext, id: int, medic: Roller) -> None:
    if warning := last_chance(context[id].name, context[id].track):
        context.notices.append(warning)


def bleeding_waits(character: Character) -> bool:
    """Exactly one bleeding falls due in a minute of aid, and it waits for that roll."""
    return "dying" in character.treatments


def bleed(context: DecisionContext, id: int) -> None:
    _schedule_next(context, id, spared=False)
    if context[id].track.lethal:
        damage.convert(context, id, 1, "lethal", "aggravated", "bleeding")
    else:
        damage.take(context, id, 1, "lethal", "bleeding")


def _schedule_next(context: DecisionContext, id: int, spared: bool) -> None:
    # Counted from when this one was due, so that waiting delays none of the later ones.
    due = (context[id].bleeds_at or context.now) + MINUTE
    context.emit(BleedingScheduled(**context.on(id), due_in=due - context.now, spared=spared))


PROCEDURE = Procedure(
    lambda character, settings: None if character.dying else Objection("not-dying"),
    lambda character, medic: MINUTE,
    _land,
    TEST,
    _begin,
)
