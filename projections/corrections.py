"""The marks that corrections leave on entries and rolls: voided, replaced, rethrown."""

from collections.abc import Iterable
from typing import NamedTuple

from pydantic import Field

from ledger.domain.events.base import Event
from ledger.domain.events.character import Rolled
from ledger.domain.events.record import EntryRedone, EntryUndone, SlotRetold, StoryPatched
from ledger.domain.rolls import entry_of
from ledger.domain.waits import KeptRollsVoided, RollKept
from projections.projection import RecordProjection
from projections.rethrows import Rethrows


class CorrectionMark(NamedTuple):
    """The correction `by` set a mark or, if not `on`, removed it."""

    by: int
    on: bool = True
    detail: str | None = None


class CorrectionIndex(RecordProjection):
    """What corrections have done to each entry and roll.

    undone: the bare undo that took back each entry. An undone correction's marks do not count.
    voids: marks on entries and rolls. The detail is the roll that replaced this one.
    moves: the detail is the entry that it was put before.
    refusals: the detail is why the slot is impossible.
    recomputed: marks on the entries and rolls that a correction stored again.
    patched: whether any numbered correction was made.
    """

    checkpoint = "corrections.v4"
    reads = Rethrows.reads | {EntryUndone, EntryRedone, StoryPatched, SlotRetold}

    undone: dict[int, int] = {}
    voids: dict[str, list[CorrectionMark]] = {}
    amendments: dict[str, list[CorrectionMark]] = {}
    moves: dict[str, list[CorrectionMark]] = {}
    refusals: dict[str, list[CorrectionMark]] = {}
    recomputed: dict[str, list[CorrectionMark]] = {}
    patched: bool = False
    rethrows: Rethrows = Field(default_factory=Rethrows)

    def voided(self, entry_or_roll: int | str) -> CorrectionMark | None:
        id = str(entry_or_roll)
        undo = self.undone.get(entry_of(id))
        return self._latest([*self.voids.get(id, ()), *([CorrectionMark(undo)] if undo else [])])

    def replacement(self, roll: str) -> str | None:
        """The roll that a correction gave this roll's dice to."""
        mark = self.voided(roll)
        return mark.detail if mark else None

    def last_replacement(self, roll: str) -> str:
        """The roll that has this roll's dice after every correction. It may be the same one."""
        seen = {roll}
        while (following := self.replacement(roll)) and following not in seen:
            seen.add(roll := following)
        return roll

    def moved(self, entry: int) -> CorrectionMark | None:
        return self._latest(self.moves.get(str(entry), ()))

    def amended(self, entry: int) -> CorrectionMark | None:
        return self._latest(self.amendments.get(str(entry), ()))

    def impossible(self, entry: int) -> CorrectionMark | None:
        return self._latest(self.refusals.get(str(entry), ()))

    def retold(self, entry_or_roll: int | str) -> CorrectionMark | None:
        """The correction that stored its present version, if that is not the first."""
        return self._latest(self.recomputed.get(str(entry_or_roll), ()))

    def _latest(self, marks: Iterable[CorrectionMark]) -> CorrectionMark | None:
        standing = (mark for mark in marks if mark.by not in self.undone)
        mark = max(standing, key=lambda mark: mark.by, default=None)
        return mark if mark and mark.on else None

    def apply(self, event: Event) -> None:
        match event:
            case EntryUndone():
                self.undone[event.undone] = event.entry
            case EntryRedone():
                self.undone.pop(event.redone, None)
            case StoryPatched():
                self._patched(event)
            case RollKept(rolled=Rolled(roll=roll)) if roll.replaces:
                mark = CorrectionMark(event.entry, True, roll.id)
                self.voids.setdefault(roll.replaces, []).append(mark)
            case KeptRollsVoided():
                for id in (str(event.voided), *(roll.id for roll in event.rolls_voided)):
                    self.voids.setdefault(id, []).append(CorrectionMark(event.entry))
            case SlotRetold():
                for id in (str(event.slot.number), *(roll.id for roll in event.slot.rolls())):
                    if entry_of(id) != event.entry:
                        self.recomputed.setdefault(id, []).append(CorrectionMark(event.entry))
        self.rethrows.apply(event, self._is_thrown_away)

    def _is_thrown_away(self, roll: str) -> bool:
        """Whether a roll is voided, and no other roll for the same thing has its dice."""
        moved_away = roll in self.rethrows.withdrawn
        return bool(self.voided(roll)) and (moved_away or not self.replacement(roll))

    def _patched(self, patch: StoryPatched) -> None:
        def mark(
            marks: dict[str, list[CorrectionMark]], key: object, on: bool, detail: str | None = None
        ) -> None:
            marks.setdefault(str(key), []).append(CorrectionMark(patch.entry, on, detail))

        self.patched = True
        if patch.action == "amended":
            mark(self.amendments, patch.slot, True)
        elif patch.action == "moved":
            mark(self.moves, patch.slot, True, str(patch.before))
        elif patch.action != "inserted":
            mark(self.voids, str(patch.slot), patch.action == "voided")
        for slot, refusal in patch.impossible.items():
            mark(self.refusals, slot, refusal is not None, refusal)
        for roll in patch.rolls_voided:
            mark(self.voids, roll.id, True)
        for old, new in patch.rolls_replaced.items():
            mark(self.voids, old, True, new)
        for id in patch.rolls_restored:
            mark(self.voids, id, False)
