"""The marks that corrections leave on entries and rolls: voided, replaced, rethrown."""

from collections.abc import Iterable
from typing import NamedTuple

from ledger.domain.events.base import Event
from ledger.domain.events.character import Rolled
from ledger.domain.events.record import EntryRedone, EntryUndone, RollRef, SlotRetold, StoryPatched
from ledger.domain.rolls import Roll, entry_of
from projections.projection import RecordProjection


class CorrectionMark(NamedTuple):
    """The correction `by` set a mark or, if not `on`, removed it."""

    by: int
    on: bool = True
    detail: str | None = None


class CorrectionIndex(RecordProjection):
    """What corrections have done to each entry and roll.

    undone: the bare undo that took back each entry. An undone correction's marks do not count.
    voids: marks on entries and rolls. The detail is the roll that replaced this one.
    refusals: the detail is why the slot is impossible.
    recomputed: marks on the entries and rolls that a correction stored again.
    awaiting: the voided rolls that have no rethrow yet, by what they were for.
    rethrows: for each rethrow, the voided roll that it repeats.
    """

    checkpoint = "corrections.v1"
    reads = frozenset({Rolled, EntryUndone, EntryRedone, StoryPatched, SlotRetold})

    undone: dict[int, int] = {}
    voids: dict[str, list[CorrectionMark]] = {}
    amendments: dict[str, list[CorrectionMark]] = {}
    refusals: dict[str, list[CorrectionMark]] = {}
    recomputed: dict[str, list[CorrectionMark]] = {}
    awaiting: dict[str, list[str]] = {}
    rethrows: dict[str, str] = {}

    def voided(self, entry_or_roll: int | str) -> CorrectionMark | None:
        id = str(entry_or_roll)
        undo = self.undone.get(entry_of(id))
        return self._latest([*self.voids.get(id, ()), *([CorrectionMark(undo)] if undo else [])])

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
            case Rolled():
                self._rolled(event.roll)
            case EntryUndone():
                self.undone[event.undone] = event.entry
                self._await_rethrows(event.rolls_voided)
            case EntryRedone():
                self.undone.pop(event.redone, None)
            case StoryPatched():
                self._patched(event)
            case SlotRetold():
                for id in (str(event.slot.number), *(roll.id for roll in event.slot.rolls())):
                    if entry_of(id) != event.entry:
                        self.recomputed.setdefault(id, []).append(CorrectionMark(event.entry))
                for roll in event.slot.rolls():
                    if entry_of(roll.id) != event.entry:
                        continue
                    if roll.replaces is None:
                        self._rolled(roll)
                    elif roll.replaces in self.rethrows:  # a correction must not hide a retry
                        self.rethrows[roll.id] = self.rethrows[roll.replaces]

    def _patched(self, patch: StoryPatched) -> None:
        def mark(
            marks: dict[str, list[CorrectionMark]], key: object, on: bool, detail: str | None = None
        ) -> None:
            marks.setdefault(str(key), []).append(CorrectionMark(patch.entry, on, detail))

        if patch.action == "amended":
            mark(self.amendments, patch.slot, True)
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
        # A shortened recovery can leave many rolls unused. Only the first could be a free retry.
        self._await_rethrows({roll[1:]: roll for roll in reversed(patch.rolls_voided)}.values())

    def _await_rethrows(self, voided: Iterable[RollRef]) -> None:
        for roll in reversed(list(voided)):
            others = [id for id in self.awaiting.get(_purpose_of(roll), ()) if id != roll.id]
            self.awaiting[_purpose_of(roll)] = [roll.id, *others]

    def _rolled(self, roll: Roll) -> None:
        if not self.awaiting:
            return
        purpose = _purpose_of(RollRef.to(roll))
        # Since it was voided, a roll may have been brought back or had its dice used again.
        earlier = [
            id
            for id in self.awaiting.pop(purpose, ())
            if (mark := self.voided(id)) and not mark.detail
        ]
        if earlier:
            self.rethrows[roll.id] = earlier.pop(0)
        if earlier:
            self.awaiting[purpose] = earlier


def _purpose_of(roll: RollRef) -> str:
    return f"{roll.roller} {roll.patient} {roll.purpose} {roll.healing}"
