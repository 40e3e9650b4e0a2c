"""Folds wounds, Willpower, rest and care into a chart."""

from ledger.domain.events import character, healing
from ledger.domain.events.base import Event
from projections.character_view import CharacterView

READS: frozenset[type[Event]] = frozenset(
    {
        *(character.Injured, character.Healed, character.WoundsConverted, character.SheetEdited),
        *(character.ActivityChanged, character.WillpowerChanged),
        *(healing.IntervalStarted, healing.IntervalPaused, healing.IntervalSpent),
        *(healing.IntervalCleared, healing.CareBegun, healing.CareEnded),
    }
)


def apply(view: CharacterView, event: Event) -> None:
    match event:
        case healing.IntervalStarted():
            view.healing = (event.type, event.at + event.due_in)
        case healing.IntervalSpent() | healing.IntervalPaused() | healing.IntervalCleared():
            if view.healing and view.healing[0] == event.type:
                view.healing = None
        case character.SheetEdited():
            view.sheet, view.track, view.willpower = event.sheet, event.track, event.willpower
        case character.TrackEvent():
            view.track = event.track
        case character.ActivityChanged():
            view.activity = event.activity
        case character.WillpowerChanged():
            view.willpower = event.willpower
        case healing.CareBegun():
            view.care = (event.medic.roller, event.hours)
        case healing.CareEnded():
            view.care = None
