"""The medical history: entries, and what came of each, with the track beside it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from ledger.domain.events.base import GameEvent
from ledger.domain.events.character import CharacterRestated, Rolled, concerned_in
from ledger.domain.events.topics import EVENTS
from ledger.rules.track import Track
from projections.command_text import NameLookup
from projections.narration import sentence
from projections.rolls import RollRecord

_TOPICS = {model: topic.partition(".")[0] for topic, model in EVENTS.items()}


@dataclass(slots=True)
class LogEntry:
    entry: int
    clock: int
    command: str
    voided: bool
    receipt: str
    note: str
    by: str
    typed_at: datetime
    corrects: int | None  # the entry that this one undoes, redoes, amends or goes before
    voided_by: int | None
    amended_by: int | None
    impossible: str | None
    remarks: list[str]  # the marks above in words: by whom, and why


@dataclass(slots=True)
class HistoryEvent:
    """One event of a history."""

    entry: int
    clock: int
    event: str
    character: str | None
    text: str
    track: Track | None  # hers, once this has happened
    roll: RollRecord | None


@dataclass(slots=True)
class HistoryEntry:
    """One entry of a history."""

    entry: int
    began_at: int
    command: str
    note: str
    voided: bool
    remarks: list[str]
    moments: list[HistoryEvent]


class History:
    """Turns facts into moments, keeping each character's track as it goes."""

    def __init__(self, name: NameLookup, record: Callable[[Rolled], RollRecord]) -> None:
        self.name, self.record = name, record
        self.tracks: dict[int, Track | None] = {}

    def follow(self, event: GameEvent) -> None:
        if type(event) is CharacterRestated:
            self.tracks[event.character] = event.state.track if event.state else None
        elif track := vars(event).get("track"):
            self.tracks[vars(event)["character"]] = track

    def moments(self, events: Iterable[GameEvent], of: int | None = None) -> Iterator[HistoryEvent]:
        """With `of`, only what befell her, and the rolls that she made."""
        for event in events:
            self.follow(event)
            id = vars(event).get("character")
            if (of is None or of in concerned_in(event)) and (text := sentence(event, self.name)):
                yield HistoryEvent(
                    event.entry,
                    event.at,
                    _TOPICS[type(event)],
                    None if id is None else self.name(id),
                    text,
                    None if id is None else self.tracks.get(id),
                    self.record(event) if type(event) is Rolled else None,
                )
