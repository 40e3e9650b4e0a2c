"""The story as it was before a correction, with its dice sorted into queues."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ledger.corrections.queues import EARLIER, DiceQueue, QueuedRoll, WoundStarts
from ledger.corrections.story_reader import StoryReader, apply_slot
from ledger.domain.rolls import Roll
from ledger.domain.slot import Queue, QueuedDice, Slot
from ledger.domain.state import CampaignState
from projections.story import Position, Positions


@dataclass
class OldStory:
    """The story before the correction, read one slot at a time as the dice or the rules need it.

    state, starts: as they were after the last slot read.
    first_wounds: the wounds and poisons that there were before the first slot read.
    positions: of the slots after the correction.
    reinstated: the voided slots whose dice go back into the queues.
    order: the numbers of the slots read.
    slots: those, and any earlier ones whose dice were needed.
    before: the state and the starts of wounds before each slot that is not decided yet.
    rolls: every roll in the slots read, by id.
    own_rolls: the id of the standing roll of each treatment or free roll.
    held: the queued dice of each slot that is not decided yet.
    """

    reader: StoryReader
    unread: Iterator[Slot]
    state: CampaignState
    starts: WoundStarts
    first_wounds: frozenset[tuple[int, str | None]]
    positions: Positions
    reinstated: set[int]
    order: list[int] = field(default_factory=list)
    slots: dict[int, Slot] = field(default_factory=dict)
    before: dict[int, tuple[CampaignState, WoundStarts]] = field(default_factory=dict)
    rolls: dict[str, Roll] = field(default_factory=dict)
    own_rolls: dict[int | None, str] = field(default_factory=dict)
    queues: dict[Queue, DiceQueue] = field(default_factory=dict)
    held: dict[int, list[tuple[DiceQueue, QueuedRoll]]] = field(default_factory=dict)

    def read_next(self) -> bool:
        """False at the end of the story."""
        if (slot := next(self.unread, None)) is None:
            return False
        self.order.append(slot.number)
        self.slots[slot.number] = slot
        self.before[slot.number] = (self.state.copy(), WoundStarts(self.starts))
        for roll in slot.rolls():
            self.rolls[roll.id] = roll
            if not slot.voided:
                self.own_rolls[roll.check.begun] = roll.id
        if not slot.voided or slot.number in self.reinstated:
            queues = [self.queue(dice.queue) for dice in slot.queued]
            starts = WoundStarts(self.starts) if slot.voided else self.starts
            standing = starts.follow_slot(slot)
            self.held[slot.number] = [
                (queue, queue.add(dice, slot.number, standing))
                for queue, dice in zip(queues, slot.queued, strict=True)
            ]
        apply_slot(self.state, slot)
        return True

    def read_to(self, position: Position) -> None:
        """Reads until the last slot read is at this position, or past it."""
        old = self.reader.positions
        while not (self.order and old[self.order[-1]] >= position) and self.read_next():
            pass

    def slot(self, number: int) -> Slot:
        if number not in self.slots and (slot := self.reader.slot(number)):
            self.slots[number] = slot
        return self.slots[number]

    def queue(self, name: Queue) -> DiceQueue:
        if name not in self.queues:
            self.queues[name] = DiceQueue(self.reader.positions, self.positions)
            self._add_earlier_dice(name, self.queues[name])
        return self.queues[name]

    def _add_earlier_dice(self, name: Queue, queue: DiceQueue) -> None:
        """An earlier correction may have left dice unused for wounds that have not healed yet."""
        if (wounds := (name.patient, name.healing)) not in self.first_wounds:
            return
        slots: list[Slot] = []
        for slot in self.reader.slots_before(self.reader.positions[self.order[0]]):
            if self.reader.positions.place(slot.number) < self.reader.first_changed:
                # No earlier slot holds unused dice, but the wounds may have begun since.
                then = self.reader.state_before(slots[-1].number) if slots else None
                if then and wounds not in WoundStarts.of(then):
                    queue.earlier = _first_wounded(name, slots[::-1])
                break
            if slot.voided:
                continue
            slots.append(slot)
            starts = WoundStarts({wounds: EARLIER})
            starts.follow_slot(slot)
            if (began := starts.for_queue(name)) != EARLIER:
                queue.earlier = began or _first_wounded(name, slots[::-1])
                break
        for slot in reversed(slots):
            standing = dict.fromkeys((roll.id for roll in slot.rolls()), EARLIER)
            for dice in slot.queued:
                if dice.queue == name and (roll := queue.add(dice, slot.number, standing)).used:
                    queue.mark_claimed(roll)

    def read_on(self, name: Queue) -> bool:
        """Brings a queue's next dice closer. False once it has no more."""
        queue, last = self.queues[name], self.order[-1]
        wounds_began = self.starts.for_queue(name)
        if queue.settle(last if wounds_began is None else wounds_began):
            return True
        more = self.reader.positions.place(last) <= self.reader.index.last_dice.get(name.key, 0)
        return (more and self.read_next()) or queue.settle(None)

    def withdraw(self, number: int) -> list[QueuedDice]:
        """Takes the dice of a slot that is being voided out of the queues."""
        withdrawn = []
        for name in dict.fromkeys(dice.queue for dice in self.slots[number].queued):
            queue = self.queues[name]
            while any(roll.holder == number for roll in queue.waiting):
                self.read_on(name)
            withdrawn += queue.withdraw(number)
        return withdrawn

    def own_roll(self, begun: int) -> str | None:
        """The standing roll of a treatment, which the old story may have made later."""
        while is_under_way(self.state, begun) and self.read_next():
            pass
        return self.own_rolls.get(begun)


def is_under_way(state: CampaignState, begun: int) -> bool:
    """Whether the treatment that this slot began has yet to be rolled."""
    treatments = (t for patient in state.characters.values() for t in patient.treatments.values())
    return any(treatment.check.begun == begun for treatment in treatments)


def _first_wounded(name: Queue, slots: Sequence[Slot]) -> int:
    starts = WoundStarts()
    for slot in slots:
        starts.follow_slot(slot)
    return starts.for_queue(name) or EARLIER
