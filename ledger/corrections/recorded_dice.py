"""Gives recorded dice to the rolls of a story that is being decided again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from ledger.corrections.queues import EARLIER, DiceQueue, QueuedRoll, WoundStarts
from ledger.corrections.story_reader import StoryReader, apply_slot
from ledger.domain.commands import Dice
from ledger.domain.context import DecisionContext
from ledger.domain.events.base import GameEvent
from ledger.domain.rolls import Check, Roll, Throw
from ledger.domain.slot import OwnDice, Queue, QueuedDice, Slot
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import DiceRefused, PendingRoll, TableDice
from projections.story import Position, Positions

MOST_NEW_ROLLS = 20_000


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
        if (name.patient, name.healing) not in self.first_wounds:
            return
        slots: list[Slot] = []
        for slot in self.reader.slots_before(self.reader.positions[self.order[0]]):
            if self.reader.positions.place(slot.number) < self.reader.first_changed:
                break
            if slot.voided:
                continue
            slots.append(slot)
            starts = WoundStarts({(name.patient, name.healing): EARLIER})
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


@dataclass
class RecordedDice:
    """The DiceSource of a correction. `table` supplies, asks for or throws what the record lacks.

    slots: the slots that the correction has changed. Their own dice are kept up to date here.
    starts: where the present wounds began, in the corrected story.
    amended: the roll that is to have other dice, and those dice.
    displaced: the recorded healing, care and resistance rolls that supplied dice have replaced.
    """

    old: OldStory
    slots: dict[int, Slot]
    table: TableDice
    starts: WoundStarts
    amended: tuple[Roll, Dice] | None = None
    displaced: list[Roll] = field(default_factory=list)
    _deciding: int = 0
    _seen: int = 0

    def slot(self, number: int) -> Slot:
        return self.slots.get(number) or self.old.slot(number)

    def begin(self, number: int) -> None:
        """Comes before each decision, with the slot that is to hold its events."""
        self._deciding, self._seen = number, 0

    def follow(self, events: Sequence[GameEvent]) -> None:
        """Takes the events of the present decision so far."""
        for event in events[self._seen :]:
            self.starts.apply(event)
        self._seen = len(events)

    def keep(self, check: Check, context: DecisionContext) -> Throw | None:
        return self._own_dice(check, context, ahead=True).kept

    def roll(self, check: Check, kept: Throw | None, context: DecisionContext) -> Roll:
        if self.table.thrown > MOST_NEW_ROLLS:
            raise DiceRefused(
                f"That would take more than {MOST_NEW_ROLLS:,} new rolls.",
                "If it leaves a poison running, insert the poison's end first.",
            )
        if check.begun is None:
            return self._queued_roll(check, context)
        own = self._own_dice(check, context, ahead=False)
        throw = self._completed(check, own.throw, context)
        standing = self.old.own_roll(check.begun)
        roll = self._roll(check, throw, standing or own.last_roll)
        if throw != own.throw or roll.id not in (own.last_roll, standing):
            own = own.replace(throw=throw, last_roll=roll.id)
            self.slots[check.begun] = self.slot(check.begun).with_own_dice(own)
        return roll

    def _own_dice(self, check: Check, context: DecisionContext, ahead: bool) -> OwnDice:
        slot = self.slot(check.begun or 0)
        own = slot.own_dice
        is_amended = bool(self.amended and self.amended[0].check.begun == slot.number)
        if given := self._given(check, context, is_amended):
            throw = _with_supplied(given, own.throw)
            kept = _with_supplied(given, own.kept or Throw()) if ahead else None
            own = own.replace(throw=throw, given_by=self.table.entry, kept=kept)
            self.slots[slot.number] = slot.with_own_dice(own)
        return own

    def _given(self, check: Check, context: DecisionContext, is_amended: bool) -> Throw | None:
        if not (is_amended and self.amended):
            return self.table.supplied(check, context)
        (_, dice), self.amended = self.amended, None
        return PendingRoll.of(check, context.state, context.now).accept(dice)

    def _queued_roll(self, check: Check, context: DecisionContext) -> Roll:
        self.follow(context.events)
        name, slot, entry = Queue.of(check), self._deciding, self.table.entry
        queue, began = self.old.queue(name), self.starts.for_queue(name) or EARLIER
        queued = queue.peek(began, slot, partial(self.old.read_on, name))
        is_amended = bool(queued and self.amended and self.amended[0].id == queued.dice.last_roll)
        given = self._given(check, context, is_amended)
        if queued and not given:
            dice = queued.dice
            throw = self._completed(check, dice.throw, context)
            roll = self._roll(check, throw, dice.last_roll)
            if throw is not dice.throw or roll.id != dice.last_roll:
                dice = dice.replace(throw=throw, last_roll=roll.id)
            queue.use(queued, dice, slot)
            return roll
        replaced = None
        if given and queued and (is_amended or queued.holder in (slot, context.entry)):
            dice = queued.dice
            given, replaced = _with_supplied(given, dice.throw), dice.last_roll
            queued.dice = dice.replace(aside=True, displaced_by=(*dice.displaced_by, entry))
            queue.release(queued, slot)
        throw = self._completed(check, given or Throw(), context)
        roll = self._roll(check, throw, replaced)
        if replaced in self.old.rolls and replaced != roll.id and not is_amended:
            self.displaced.append(self.old.rolls[replaced])
        given_by = entry if given and context.entry != entry else None
        queue.use_new(QueuedDice.of(roll, slot).replace(throw=throw, given_by=given_by), slot)
        return roll

    def _completed(self, check: Check, throw: Throw, context: DecisionContext) -> Throw:
        return self.table.complete(check, self.table.asked(check, throw, context), context)

    def _roll(self, check: Check, throw: Throw, earlier: str | None) -> Roll:
        """A roll that has not changed keeps its id."""
        throw = throw.fitted(check.pool)
        recorded = self.old.rolls.get(earlier or "")
        if recorded and recorded.stands_for(check, throw):
            return recorded
        return Roll.of(self.table.next_id(), check, throw, replaces=earlier)


def _with_supplied(given: Throw, recorded: Throw) -> Throw:
    """Dice that are only marked dramatic change how the recorded dice are read, not the dice."""
    return recorded.replace(dramatic=given.dramatic) if given.blank else given
