"""Finds the corrections that a chart or recap lists, and the rolls that they voided."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ledger.application.queries.reader import CampaignReader
from ledger.domain.commands import Command
from ledger.domain.corrections import (
    Amend,
    AmendRoll,
    Correction,
    InsertAt,
    Rewrite,
    Undo,
    UndoOrRedo,
)
from ledger.domain.events.base import GameEvent
from ledger.domain.events.character import Rolled
from ledger.domain.events.record import Entry, SlotRetold, StoryPatched, event_groups_in
from ledger.domain.rolls import entry_of
from ledger.players.data import (
    ReportCorrection,
)
from ledger.players.visibility import Visibility
from ledger.players.wording import when
from projections.story import StoryIndex


class StoredChange(NamedTuple):
    """An EntryChange whose commands are not yet checked, and so not yet text."""

    correction: ReportCorrection
    entry: int
    how: str
    now: Command
    was: Command | None = None
    detail: str = ""


class VoidedRoll(NamedTuple):
    """A voided roll, which is at `position` among the `events` that it was recorded with."""

    rolled: Rolled
    events: Sequence[GameEvent]
    position: int


@dataclass
class RecordedCorrections:
    """Reads the record as it was typed, for the corrections and the rolls that they voided.

    changes, voided_rolls: by the entry of the story that they belong to.
    """

    reader: CampaignReader
    visibility: Visibility
    by_number: dict[int, ReportCorrection] = field(default_factory=dict)
    changes: dict[int, list[StoredChange]] = field(default_factory=lambda: defaultdict(list))
    voided_rolls: dict[int, list[VoidedRoll]] = field(default_factory=lambda: defaultdict(list))

    def read(self, first_entry: int) -> None:
        for entry in self.reader.repository.entries(first_entry - 1, self.reader.head.entry):
            if isinstance(entry.seal.command, Correction):
                self._add(entry, entry.seal.command)
            for events in event_groups_in(entry.events):
                self._find_voided_rolls(entry.seal.entry, events)

    def _add(self, entry: Entry, command: Correction) -> None:
        number = entry.seal.entry
        undone = self.reader.corrections.voided(number)
        correction = ReportCorrection(number, entry.seal.by, "", undone.by if undone else None)
        self.by_number[number] = correction
        changes = list(self._changes(correction, entry))
        if changes and all(
            self.visibility.shows_reason(change.entry, version)
            for change in changes
            for version in (change.now, change.was or change.now)
        ):
            correction.reason = getattr(command, "reason", "")
        for change in changes:
            self.changes[change.entry].append(change)

    def _changes(self, correction: ReportCorrection, entry: Entry) -> Iterator[StoredChange]:
        command = entry.seal.command
        if isinstance(command, UndoOrRedo):
            yield from self._reversals(correction, command)
            return
        if isinstance(command, AmendRoll):
            rolled = self.reader.find_roll(command.roll)
            if rolled.character not in self.visibility.readers_of(rolled):
                return
        slots = {e.slot.number: e.slot for e in entry.events if type(e) is SlotRetold}
        for patch in (event for event in entry.events if type(event) is StoryPatched):
            slot = slots[patch.slot]
            was = self._replaced_by(entry.seal.entry) if isinstance(command, Amend) else None
            how = "restored" if patch.action == "reinstated" else patch.action
            detail = self._detail(command, patch)
            yield StoredChange(correction, patch.slot, how, slot.revision.command, was, detail)

    @cached_property
    def _index(self) -> StoryIndex:
        return self.reader.repository.project(StoryIndex, self.reader.head)

    def _replaced_by(self, amendment: int) -> Command:
        """The command that an entry had just before this amendment."""
        slot = self._index.amended[amendment]
        earlier = (self.reader.seal(by).command for by in self._index.amendments_before(amendment))
        command = next((c for c in earlier if isinstance(c, Amend)), self.reader.seal(slot).command)
        return command.command if isinstance(command, Rewrite) else command

    def _reversals(
        self, correction: ReportCorrection, command: UndoOrRedo
    ) -> Iterator[StoredChange]:
        target, undo = self.reader.repository.entry(command.entry), isinstance(command, Undo)
        if not isinstance(target.seal.command, Correction):
            how = "voided" if undo else "restored"
            yield StoredChange(correction, command.entry, how, target.seal.command)
            return
        for change in self._changes(correction, target):
            if undo and change.was:
                change = change._replace(now=change.was, was=change.now)
            detail = f"to {'before' if undo else 'after'} correction {command.entry}"
            yield change._replace(how="reverted", detail=detail)

    def _detail(self, command: Command, patch: StoryPatched) -> str:
        if isinstance(command, AmendRoll):
            return f"in roll {command.roll}"
        if isinstance(command, InsertAt):
            return f"at {when(command.clock, self.reader.current.campaign.start)}"
        return f"before entry {patch.before}" if patch.before else ""

    def _find_voided_rolls(self, number: int, events: Sequence[GameEvent]) -> None:
        for position, event in enumerate(events):
            if type(event) is not Rolled or entry_of(event.roll.id) != number:
                continue
            if self.reader.corrections.voided(event.roll.id) and self.visibility.readers_of(event):
                self.voided_rolls[event.entry].append(VoidedRoll(event, events, position))
