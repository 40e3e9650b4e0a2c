"""Folds wounds, Willpower, rest and care into a chart."""

from ledger.domain.events import character, healing
from ledger.domain.events.base import Event
from projections.chart import Chart

READS: frozenset[type[Event]] = frozenset(
    {
        *(character.Injured, character.Healed, character.WoundsConverted, character.SheetEdited),
        *(character.ActivityChanged, character.WillpowerChanged),
        *(healing.IntervalStarted, healing.IntervalPaused, healing.IntervalSpent),
        *(healing.IntervalCleared, healing.CareBegun, healing.CareEnded),
    }
)


def apply(chart: Chart, event: Event) -> None:
    match event:
        case healing.IntervalStarted():
            chart.healing = (event.type, event.at + event.due_in)
        case healing.IntervalSpent() | healing.IntervalPaused() | healing.IntervalCleared():
            if chart.healing and chart.healing[0] == event.type:
                chart.healing = None
        case character.SheetEdited():
            chart.sheet, chart.track, chart.willpower = event.sheet, event.track, event.willpower
        case character.TrackFact():
            chart.track = event.track
        case character.ActivityChanged():
            chart.activity = event.activity
        case character.WillpowerChanged():
            chart.willpower = event.willpower
        case healing.CareBegun():
            chart.care = (event.medic.roller, event.hours)
        case healing.CareEnded():
            chart.care = None
