"""Folds Conditions, and the treatments that end them, into a chart."""

from ledger.domain.events import conditions, treatment
from ledger.domain.events.base import Event
from ledger.domain.events.character import Died
from ledger.rules.tables import DYING, POISONED
from projections.chart import Chart, Doses, Tally, UnderWay

READS: frozenset[type[Event]] = frozenset(
    {
        *(conditions.ConditionGained, conditions.ConditionResolved, conditions.BleedingScheduled),
        *(conditions.PoisonTaken, conditions.DosePassed, Died),
        *(treatment.TreatmentBegun, treatment.TreatmentLanded, treatment.TreatmentCalledOff),
        *(treatment.TestOpened, treatment.PressedOn, treatment.TestProgressed),
        *(treatment.TestEnded, treatment.EmergencyBarChanged),
    }
)


def apply(chart: Chart, event: Event) -> None:
    match event:
        case treatment.TreatmentBegun(check=check):
            lands_at = event.at + event.takes
            chart.treatments[check.purpose] = UnderWay(check.roller, check.pool.size, lands_at)
        case treatment.TreatmentLanded() | treatment.TreatmentCalledOff():
            del chart.treatments[event.kind]
        case conditions.ConditionGained(condition=condition):
            chart.conditions[condition] = chart.conditions.get(condition, 0) + 1
        case conditions.ConditionResolved(condition=condition):
            del chart.conditions[condition]
            chart.bleeds_at = None if condition == DYING else chart.bleeds_at
            chart.poison = None if condition == POISONED else chart.poison
        case conditions.BleedingScheduled():
            chart.bleeds_at = event.at + event.due_in
        case conditions.PoisonTaken(every=every):
            chart.poison = Doses(event.severity, every, event.wears_off, event.at + every)
        case conditions.DosePassed() if chart.poison:
            due = event.at + event.due_in
            chart.poison = chart.poison._replace(due=due, resisted=event.resisted)
        case treatment.TestOpened(kind=kind):
            chart.tests[kind] = Tally(event.medic, event.target)
        case treatment.PressedOn(kind=kind):
            chart.tests[kind] = chart.tests[kind]._replace(failed=False)
        case treatment.TestProgressed(kind=kind):
            medic = chart.tests[kind].medic
            chart.tests[kind] = Tally(
                medic, event.target, event.successes, event.rolls, event.failed
            )
        case treatment.TestEnded(kind=kind):
            del chart.tests[kind]
        case treatment.EmergencyBarChanged():
            chart.barred = event.barred
        case Died():
            chart.dead, chart.conditions, chart.bleeds_at, chart.poison = True, {}, None, None
        case _:
            raise LookupError(f"{type(event).__name__} does not fit this chart")
