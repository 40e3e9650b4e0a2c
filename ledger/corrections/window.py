"""Stage 1, load: the part of the story that a correction needs, as plain data."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from ledger.corrections.edits import StoryEdit
from ledger.corrections.queues import EARLIER, WoundStarts
from ledger.corrections.story_reader import StoryReader, apply_slot
from ledger.domain.slot import Queue, Slot
from ledger.domain.state import CampaignState
from projections.story import Position, Positions, StoryIndex

FIRST_READ = 4  # slots after the last one that is edited
GROWTH = 8  # high, because what a window that is too small has decided is decided again


@dataclass(frozen=True)
class Window:
    """A stretch of the story as it was before the correction that will be `entry`.

    first, last: the positions between which every slot must be decided again.
    old, new: the slots' positions before and after the correction.
    order: the numbers of the stretch's slots. It is `complete` if it reaches the story's end.
    slots: those, and the others that hold dice which they may use.
    earlier: for each queue in which dice may be left over, the earlier slots that hold its dice.
    state, starts: as they were before the stretch.
    final: the state at the story's end.
    """

    entry: int
    first: Position
    last: Position
    old: Positions
    new: Positions
    order: list[int]
    complete: bool
    slots: dict[int, Slot]
    earlier: dict[Queue, list[Slot]]
    state: CampaignState
    starts: WoundStarts
    final: CampaignState
    index: StoryIndex

    def has_all_dice(self, queue: Queue) -> bool:
        last_dice = self.index.last_dice.get(queue.key, 0)
        return self.complete or self.old.place(self.order[-1]) > last_dice

    def history(self) -> Iterator[tuple[int, CampaignState, WoundStarts]]:
        """Each slot's number, and how things stood before it. The next step changes both."""
        state, starts = self.state.copy(), WoundStarts(self.starts)
        for number in self.order:
            yield number, state, starts
            if not (slot := self.slots[number]).voided:
                starts.follow_slot(slot)
                apply_slot(state, slot)

    def state_before(self, number: int) -> CampaignState | None:
        """None for a slot that the correction inserts."""
        return next((state for each, state, _ in self.history() if each == number), None)


def groups(slots: Iterable[Slot]) -> Iterator[list[Slot]]:
    """Each standing slot, with those that happen in the middle of it."""
    group: list[Slot] = []
    for slot in (slot for slot in slots if not slot.voided):
        if group and not slot.interrupts(group[0].number):
            yield group
            group = []
        group.append(slot)
    yield group


def windows_for(story: StoryReader, edit: StoryEdit) -> Iterator[Window]:
    new = Positions.after([*story.placements, *edit.placements])
    named = [slot.number for slot in edit.slots]
    edited = [new[number] for number in (*named, edit.reaches) if number]
    edited += [story.positions[number] for number in named if number <= story.last]
    # Before it is inserted, a slot counts as voided.
    inserted = [slot.replace(voided=True) for slot in edit.slots if slot.number > story.last]
    return windows(story, new, min(edited), max(edited), inserted)


def windows(
    story: StoryReader, new: Positions, first: Position, last: Position, inserted: list[Slot]
) -> Iterator[Window]:
    """Ever longer ones. They start a slot early, since `first` may be in the middle of that one."""
    opening = next(filter(_opens_a_group, story.slots_before(first)))
    state = story.state_before(opening.number)
    starts, earlier = WoundStarts.of(state), {}
    for queue in story.index.left_over:
        if queue.wounds in starts:
            earlier[queue], starts[queue.wounds] = _since_wounded(story, opening, queue)
    others = [*inserted, *(slot for slots in earlier.values() for slot in slots)]
    stretch, unread, count = [opening], story.slots_after(opening.number), FIRST_READ
    while True:
        for slot in unread:
            stretch.append(slot)
            if _opens_a_group(slot) and story.positions[slot.number] > last:
                count -= 1
            if not count:
                break
        slots = {slot.number: slot for slot in (*others, *stretch)}
        missing = {*treatments_under_way(state), *_amended(story.index, slots.values())}
        slots |= {n: found for n in missing - slots.keys() if (found := story.slot(n))}
        yield Window(
            entry=story.last + 1,
            first=first,
            last=last,
            old=story.positions,
            new=new,
            order=[slot.number for slot in stretch],
            complete=count > 0,
            slots=slots,
            earlier=earlier,
            state=state,
            starts=starts,
            final=story.state,
            index=story.index,
        )
        count = (GROWTH - 1) * len(stretch)


def treatments_under_way(state: CampaignState) -> set[int]:
    """The slots that began the treatments which have yet to be rolled."""
    treatments = (t for patient in state.characters.values() for t in patient.treatments.values())
    return {treatment.check.begun for treatment in treatments if treatment.check.begun}


def _opens_a_group(slot: Slot) -> bool:
    return not (slot.voided or slot.during)


def _amended(index: StoryIndex, slots: Iterable[Slot]) -> Iterator[int]:
    """The slots whose amendments supplied or displaced any of these slots' dice."""
    for dice in (dice for slot in slots for dice in slot.queued):
        yield from (index.amended.get(by, by) for by in dice.amendments)


def _since_wounded(story: StoryReader, opening: Slot, queue: Queue) -> tuple[list[Slot], int]:
    """The slots since the patient was last without these wounds, and where the wounds began.

    It goes back no further than any correction did, since only a correction leaves dice over.
    """
    slots: list[Slot] = []
    before = story.slots_before(story.positions[opening.number])
    corrected = takewhile(lambda s: story.positions.place(s.number) >= story.first_changed, before)
    for slot in (slot for slot in corrected if not slot.voided):
        slots.append(slot)
        starts = WoundStarts({queue.wounds: EARLIER})
        starts.follow_slot(slot)
        if starts.get(queue.wounds) != EARLIER:
            break
    slots.reverse()
    starts = WoundStarts.of(story.state_before((slots[0] if slots else opening).number))
    for slot in slots:
        starts.follow_slot(slot)
    return slots, starts.get(queue.wounds, EARLIER)
