"""Events about the record itself: the seal that closes an entry, and corrections."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, NamedTuple

from pydantic import AwareDatetime, Field

from ledger.domain.commands import COMMANDS, Command, Dice
from ledger.domain.corrections import CORRECTIONS
from ledger.domain.events.base import Event, GameEvent
from ledger.domain.events.character import Rolled
from ledger.domain.rolls import Roll, Roller, entry_of
from ledger.domain.slot import Slot
from ledger.domain.tagged import tagged
from ledger.rules.time import END_OF_TIME
from ledger.rules.track import Damage

SEALS = "seals"
STORY = "story"


class Sealed(Event):
    """Closes an entry. The store fills in `hash`, which must come right after `entry`."""

    hash: str
    command: Annotated[Command, tagged(COMMANDS | CORRECTIONS)]
    dice: tuple[Dice, ...]  # as typed, used or not. The dice that count are in the rolls.
    note: str
    by: str
    typed_at: AwareDatetime
    nonce: str  # tells a writer her own entry from a twin, after a lost connection
    rules: int
    clock: Annotated[int, Field(ge=0, le=END_OF_TIME)]
    stopped: str | None

    @property
    def stream(self) -> str:
        return SEALS

    @property
    def receipt(self) -> str:
        return f"{self.entry}-{self.hash[:32]}"


class StoryEvent(Event):
    @property
    def stream(self) -> str:
        return STORY


class RollRef(NamedTuple):
    """Enough of a voided roll to know its rethrow."""

    id: str
    roller: Roller
    patient: int | None
    purpose: str
    healing: Damage | None

    @classmethod
    def to(cls, roll: Roll) -> "RollRef":
        check = roll.check
        return cls(roll.id, check.roller, check.patient, check.purpose, check.healing)


class EntryUndone(StoryEvent):
    undone: int
    rolls_voided: tuple[RollRef, ...]


class EntryRedone(StoryEvent):
    redone: int


class StoryPatched(StoryEvent):
    """What a numbered correction did to the standing of entries and rolls."""

    slot: int
    before: int | None  # where an inserted slot goes
    action: Annotated[str, Field(pattern="^(voided|reinstated|amended|inserted)$")]
    impossible: dict[int, str | None]  # the refusal, or None for a slot that is possible again
    rolls_voided: tuple[RollRef, ...]
    rolls_replaced: dict[str, str]
    rolls_restored: tuple[str, ...]


class SlotRetold(StoryEvent):
    """A slot as it stands after a correction. Only slots that changed are stored."""

    slot: Slot


class Entry(NamedTuple):
    seal: Sealed
    events: Sequence[Event]


def game_events_in(events: Iterable[Event]) -> list[GameEvent]:
    return [event for event in events if isinstance(event, GameEvent)]


def event_groups_in(events: Sequence[Event]) -> Iterator[Sequence[GameEvent]]:
    """An entry's own facts, and then those of each slot that it retold."""
    yield game_events_in(events)
    yield from (event.slot.facts for event in events if type(event) is SlotRetold)


def rolls_in(events: Sequence[Event], entry: int) -> Iterator[Rolled]:
    """The rolls that an entry recorded, a correction's among them."""
    for group in event_groups_in(events):
        yield from (f for f in group if type(f) is Rolled and entry_of(f.roll.id) == entry)
