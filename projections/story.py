"""The corrected story: the recorded entries, as the standing corrections leave them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ledger.domain.commands import Command, Dice
from ledger.domain.corrections import Correction
from ledger.domain.events.base import Event, GameEvent
from ledger.domain.events.record import (
    Entry,
    EntryRedone,
    EntryUndone,
    SlotRetold,
    StoryPatched,
    game_events_in,
)
from ledger.domain.slot import Slot, Span, shifted


class CorrectedEntry(NamedTuple):
    """A slot that stands, at its place on the corrected clock."""

    entry: int
    command: Command
    dice: tuple[Dice, ...]
    note: str
    span: Span
    refusal: str | None
    start: int
    events: Sequence[GameEvent]
    before: int | None = None  # for an inserted slot, the typed entry that it precedes


class Story:
    """Holds only what corrections changed, so that a long record can stream through it."""

    def __init__(self, corrections: Sequence[Event]) -> None:
        self.undone: set[int] = set()
        for event in corrections:
            if isinstance(event, EntryUndone):
                self.undone.add(event.undone)
            elif isinstance(event, EntryRedone):
                self.undone.discard(event.redone)
        self.retold: dict[int, Slot] = {}
        self.retold_by: dict[int, int] = {}
        self._inserted: dict[int, list[int]] = {}
        self._clock = 0
        # A bare undo takes back only the newest entry, so an undone correction can be skipped.
        for event in corrections:
            if isinstance(event, StoryPatched) and event.before is not None:
                self._inserted.setdefault(event.before, []).append(event.slot)
            elif isinstance(event, SlotRetold):
                number, undone = event.slot.number, event.entry in self.undone
                if not undone or number == event.entry:
                    self.retold[number] = event.slot.replace(voided=True) if undone else event.slot
                    self.retold_by[number] = event.entry

    def slots_at(self, entry: Entry) -> list[Slot | Entry]:
        """The slots that come in the story where this entry comes in the record."""
        if isinstance(entry.seal.command, Correction):
            return []
        numbers, waiting = [], [entry.seal.entry]
        while waiting:
            numbers.append(waiting.pop())
            waiting += self._inserted.pop(numbers[-1], ())
        own = entry.seal.entry
        return [
            self.retold.get(n, entry) for n in reversed(numbers) if n in self.retold or n == own
        ]

    def passes_over(self, entry: Entry) -> bool:
        """Steps past an entry that no correction touched, for a reader who has it already."""
        number = entry.seal.entry
        if isinstance(entry.seal.command, Correction) or any(
            number in touched for touched in (self.undone, self.retold, self._inserted)
        ):
            return False
        self._clock = entry.seal.clock
        return True

    def corrected_at(self, entry: Entry) -> list[CorrectedEntry]:
        """To be called once for each entry, in order."""
        corrected_entries = []
        for slot in self.slots_at(entry):
            if slot.voided if isinstance(slot, Slot) else slot.seal.entry in self.undone:
                continue
            corrected = _retold(slot) if isinstance(slot, Slot) else as_typed(slot)
            if corrected.entry != entry.seal.entry:
                corrected = corrected._replace(before=entry.seal.entry)
            if corrected.start != self._clock:
                events = shifted(corrected.events, self._clock - corrected.start)
                corrected = corrected._replace(start=self._clock, events=events)
            self._clock += Span.of(corrected.entry, corrected.events).seconds
            corrected_entries.append(corrected)
        return corrected_entries

    def corrected_entries(self, entries: Iterable[Entry]) -> Iterator[CorrectedEntry]:
        for entry in entries:
            yield from self.corrected_at(entry)


def _retold(slot: Slot) -> CorrectedEntry:
    command, dice, span = slot.revision.command, slot.revision.dice, slot.revision.span
    return CorrectedEntry(
        slot.number, command, dice, slot.note, span, slot.refusal, slot.start, slot.facts
    )


def as_typed(entry: Entry) -> CorrectedEntry:
    seal, events = entry.seal, game_events_in(entry.events)
    span = Span.of(seal.entry, events)
    start = seal.clock - span.seconds
    return CorrectedEntry(seal.entry, seal.command, seal.dice, seal.note, span, None, start, events)
