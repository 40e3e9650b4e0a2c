"""The log and the medical history. The fields of the results are the JSON keys."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import get_args

from ledger.domain.commands import Purpose
from ledger.domain.events.base import GameEvent
from ledger.domain.events.character import CharacterRestated, ConditionGained, Died, Rolled
from ledger.domain.rolls import NameLookup
from ledger.domain.text import counted
from ledger.rules.track import Track
from ledger.text.characters import TONES
from ledger.text.events import sentence
from ledger.text.rolls import RollRecord

_ROUTINE_ROLLS = get_args(Purpose)
_ROUTINE_EVENTS = ("rolled", "healed", "injured", "wounds-converted", "care-fell-short")


@dataclass(slots=True)
class LogEntry:
    """An entry as it was typed, and what corrections have done to it.

    corrects: the entry that this one undoes, redoes, amends or goes before.
    impossible: why the corrected history refuses it.
    remarks: the corrections in words, with their authors and reasons.
    scene: the heading, if the entry begins a scene.
    """

    entry: int
    clock: int
    command: str
    voided: bool
    receipt: str
    note: str
    by: str
    typed_at: datetime
    corrects: int | None
    voided_by: int | None
    amended_by: int | None
    impossible: str | None
    remarks: list[str]
    scene: str | None


@dataclass(slots=True)
class HistoryEvent:
    """One event, with its sentence, and the track of its character after it.

    danger: it is a death, or the start of a Condition that is a danger.
    """

    clock: int
    event: str
    character: str | None
    text: str
    track: Track | None
    roll: RollRecord | None
    danger: bool


@dataclass(slots=True)
class HistoryEntry:
    """An entry with its events, which are `moments`."""

    entry: int
    began_at: int
    command: str
    note: str
    voided: bool
    remarks: list[str]
    moments: list[HistoryEvent]


def summarised(
    events: list[HistoryEvent], names: Container[str | None], retired: Container[str | None]
) -> list[HistoryEvent]:
    """For each of `names`, one event stands for the routine rolls and their effects.

    For those of them who are `retired`, none does.
    """
    treated = {
        (event.character, event.clock)
        for event in events
        if event.roll and event.roll.purpose not in _ROUTINE_ROLLS
    }

    def is_routine(event: HistoryEvent) -> bool:
        untreated = (event.character, event.clock) not in treated
        return event.character in names and event.event in _ROUTINE_EVENTS and untreated

    routine = defaultdict(list)
    for event in filter(is_routine, events):
        routine[event.character].append(event)
    return [
        _summary(routine[event.character]) if is_routine(event) else event
        for event in events
        if not is_routine(event)
        or (event is routine[event.character][-1] and event.character not in retired)
    ]


def _summary(events: list[HistoryEvent]) -> HistoryEvent:
    last = events[-1]
    if last.track is None or (len(events) == 1 and not last.roll):
        return last
    rolls = Counter(event.roll.purpose for event in events if event.roll)
    what = ", ".join(counted(count, f"{purpose} roll") for purpose, count in rolls.items())
    text = f"{last.character}: {what or 'bleeds'}, now {last.track.describe()}."
    return replace(last, event="summary", text=text, roll=None)


def _is_danger(event: GameEvent) -> bool:
    gained = type(event) is ConditionGained and TONES.get(event.condition) == "danger"
    return gained or type(event) is Died


class History:
    """Turns events into HistoryEvents. It keeps each character's track, so it must see them all."""

    def __init__(self, name: NameLookup, record: Callable[[Rolled], RollRecord]) -> None:
        self._name, self._record = name, record
        self._tracks: dict[int, Track] = {}

    def skip(self, events: Iterable[GameEvent]) -> None:
        for event in events:
            self._follow(event)

    def describe(self, events: Iterable[GameEvent], of: int | None = None) -> list[HistoryEvent]:
        """With `of`, only what happened to that character, and the rolls that they made."""
        described = []
        for event in events:
            self._follow(event)
            if (of is None or of in event.characters) and (text := sentence(event, self._name)):
                id = event.characters[0] if event.characters else None
                described.append(
                    HistoryEvent(
                        clock=event.at,
                        event=event.topic.partition(".")[0],
                        character=None if id is None else self._name(id),
                        text=text,
                        track=None if id is None else self._tracks.get(id),
                        roll=self._record(event) if type(event) is Rolled else None,
                        danger=_is_danger(event),
                    )
                )
        return described

    def _follow(self, event: GameEvent) -> None:
        if type(event) is CharacterRestated and event.state is None:
            self._tracks.pop(event.character, None)
        elif track := event.track if type(event) is Rolled else event.track_after:
            self._tracks[event.characters[0]] = track
