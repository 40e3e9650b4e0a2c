"""Folds Conditions, and the treatments that end them, into a chart."""

from ledger.domain.events import conditions, treatment
from ledger.domain.events.base import Event
from ledger.domain.events.character import Died
from ledger.rules.tables import DYING, POISONED
from projections.character_view import CharacterView, Doses, Tally, UnderWay

READS: frozenset[type[Event]] = frozenset(
    {
        *(conditions.ConditionGained, conditions.ConditionResolved, conditions.BleedingScheduled),
        *(conditions.PoisonTaken, conditions.DosePassed, Died),
        *(treatment.TreatmentBegun, treatment.TreatmentLanded, treatment.TreatmentCalledOff),
        *(treatment.TestOpened, treatment.PressedOn, treatment.TestProgressed),
        *(treatment.TestEnded, treatment.EmergencyBarChanged),
    }
)


def apply(character: CharacterView, event: Event) -> None:
    match event:
        case treatment.TreatmentBegun(check=check):
            lands_at = event.at + event.takes
            character.treatments[check.purpose] = UnderWay(check.roller, check.pool.size, lands_at)
        case treatment.TreatmentLanded() | treatment.TreatmentCalledOff():
            del character.treatments[event.kind]
        case conditions.ConditionGained(condition=condition):
            character.conditions[condition] = character.conditions.get(condition, 0) + 1
        case conditions.ConditionResolved(condition=condition):
            del character.conditions[condition]
            character.bleeds_at = None if condition == DYING else character.bleeds_at
            character.poison = None if condition == POISONED else character.poison
        case conditions.BleedingScheduled():
            character.bleeds_at = event.at + event.due_in
        case conditions.PoisonTaken(every=every):
            character.poison = Doses(event.severity, every, event.wears_off, event.at + every)
        case conditions.DosePassed() if character.poison:
            due = event.at + event.due_in
            character.poison = character.poison._replace(due=due, resisted=event.resisted)
        case treatment.TestOpened(kind=kind):
            character.tests[kind] = Tally(event.medic, event.target)
        case treatment.PressedOn(kind=kind):
            character.tests[kind] = character.tests[kind]._replace(failed=False)
        case treatment.TestProgressed(kind=kind):
            medic = character.tests[kind].medic
            character.tests[kind] = Tally(
                medic, event.target, event.successes, event.rolls, event.failed
            )
        case treatment.TestEnded(kind=kind):
            del character.tests[kind]
        case treatment.EmergencyBarChanged():
            character.barred = event.barred
        case Died():
            character.dead, character.conditions, character.bleeds_at, character.poison = (
                True,
                {},
                None,
                None,
            )
        case _:
            raise LookupError(f"{type(event).__name__} does not fit this chart")
