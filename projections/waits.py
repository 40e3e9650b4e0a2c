"""The wait that is open, and the dice that are kept for rolls to come."""

from collections.abc import Iterable
from typing import NamedTuple

from ledger.domain.events.base import Event
from ledger.domain.events.character import ConditionResolved, Healed, WoundsConverted
from ledger.domain.events.record import EntryRedone, EntryUndone
from ledger.domain.rolls import Roll
from ledger.domain.waits import (
    KeptRollsUsed,
    KeptRollsVoided,
    RollKept,
    WaitBegun,
    WaitEnded,
    WaitEvent,
)
from ledger.rules.sheet import Damage, Track
from ledger.rules.tables import POISONED
from projections.projection import Mutable, RecordProjection


class Kept(NamedTuple):
    """A kept roll. `place` sorts it among the others, and passes to a roll that replaces it."""

    place: int
    id: str
    character: int
    purpose: str
    healing: Damage | None

    def is_for(self, track: Track) -> bool:
        """Whether the wounds that it was rolled for are still there."""
        if self.purpose in ("free", "resistance"):
            return True
        return bool(track.of(self.healing) if self.healing else track.marked)


class Change(Mutable):
    """What one entry did, so that it can be undone and redone.

    open: the wait before the entry, and after it, if those differ.
    """

    open: tuple[int | None, int | None] | None = None
    added: list[Kept] = []
    removed: list[Kept] = []


class Waits(RecordProjection):
    """A kept roll is dropped once the wounds or the poison that it was for are gone.

    open: the entry that began the wait.
    kept: the rolls that no command has used yet, by id.
    ended_in: for each finished wait, the entry that last had its command.
    used_as: for each kept roll that was ever used, the last roll that had its dice.
    """

    checkpoint = "waits.v1"
    reads = frozenset(
        {WaitEvent, Healed, WoundsConverted, ConditionResolved, EntryUndone, EntryRedone}
    )

    open: int | None = None
    kept: dict[str, Kept] = {}
    ended_in: dict[int, int] = {}
    used_as: dict[str, str] = {}
    places: int = 0
    changes: dict[int, Change] = {}

    def is_used(self, roll: str) -> bool:
        return roll in self.used_as and roll not in self.kept

    def apply(self, event: Event) -> None:
        match event:
            case WaitBegun():
                self._set_open(event.entry, event.entry)
            case WaitEnded():
                self._set_open(event.entry, None)
                if not event.cancelled:
                    self.ended_in[event.begun] = event.entry
            case RollKept():
                self._add(event.entry, event.rolled.roll)
            case KeptRollsUsed():
                self.used_as |= event.rolls
                # Undoing the last answer opens the wait again, with the other answers.
                reopens = event.entry in self.changes
                self._remove(event.entry if reopens else None, event.rolls)
            case KeptRollsVoided():
                self._remove(event.entry, [roll.id for roll in event.rolls_voided])
            case Healed() | WoundsConverted() if self.kept:
                own = self._of(event.character)
                self._remove(event.entry, [each.id for each in own if not each.is_for(event.track)])
            case ConditionResolved() if event.condition == POISONED:
                own = self._of(event.character)
                self._remove(event.entry, [each.id for each in own if each.purpose == "resistance"])
            case EntryUndone() if change := self.changes.get(event.undone):
                self._repeat(change.open and change.open[:1], change.removed, change.added)
            case EntryRedone() if change := self.changes.get(event.redone):
                self._repeat(change.open and change.open[1:], change.added, change.removed)

    def _of(self, character: int) -> list[Kept]:
        return [each for each in self.kept.values() if each.character == character]

    def _set_open(self, entry: int, wait: int | None) -> None:
        self.changes.setdefault(entry, Change()).open = (self.open, wait)
        self.open = wait

    def _add(self, entry: int, roll: Roll) -> None:
        self.places += 1
        replaced, check = self.kept.get(roll.replaces or ""), roll.check
        place = replaced.place if replaced else self.places
        self._remove(entry, [roll.replaces or ""])
        self.kept[roll.id] = Kept(place, roll.id, check.character, check.purpose, check.healing)
        self.changes.setdefault(entry, Change()).added.append(self.kept[roll.id])

    def _remove(self, entry: int | None, ids: Iterable[str]) -> None:
        removed = [self.kept.pop(id) for id in ids if id in self.kept]
        if entry and removed:
            self.changes.setdefault(entry, Change()).removed += removed

    def _repeat(
        self, open: tuple[int | None] | None, added: list[Kept], removed: list[Kept]
    ) -> None:
        if open:
            [self.open] = open
        self.kept |= {each.id: each for each in added}
        self._remove(None, [each.id for each in removed])
