"""The medical history: entries, and what came of each, with the track beside it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from ledger.domain.events.base import Fact
from ledger.domain.events.character import CharacterRestated, Rolled, concerned_in
from ledger.domain.events.table import EVENTS
from ledger.rules.track import Track
from projections.narration import sentence
from projections.rolls import RollRecord
from projections.spelling import Namer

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
class Moment:
    """One event of a history."""

    entry: int
    clock: int
    event: str
    character: str | None
    text: str
    track: Track | None  # hers, once this has happened
    roll: RollRecord | None


@dataclass(slots=True)
class Chapter:
    """One entry of a history."""

    entry: int
    began_at: int
    command: str
    note: str
    voided: bool
    remarks: list[str]
    moments: list[Moment]


class History:
    """Turns facts into moments, keeping each character's track as it goes."""

    def __init__(self, name: Namer, record: Callable[[Rolled], RollRecord]) -> None:
        self.name, self.record = name, record
        self.tracks: dict[int, Track | None] = {}

    def follow(self, fact: Fact) -> None:
        if type(fact) is CharacterRestated:
            self.tracks[fact.character] = fact.state.track if fact.state else None
        elif track := vars(fact).get("track"):
            self.tracks[vars(fact)["character"]] = track

    def moments(self, facts: Iterable[Fact], of: int | None = None) -> Iterator[Moment]:
        """With `of`, only what befell her, and the rolls that she made."""
        for fact in facts:
            self.follow(fact)
            id = vars(fact).get("character")
            if (of is None or of in concerned_in(fact)) and (text := sentence(fact, self.name)):
                yield Moment(
                    fact.entry,
                    fact.at,
                    _TOPICS[type(fact)],
                    None if id is None else self.name(id),
                    text,
                    None if id is None else self.tracks.get(id),
                    self.record(fact) if type(fact) is Rolled else None,
                )
