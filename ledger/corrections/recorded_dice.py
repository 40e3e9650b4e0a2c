"""Gives recorded dice to the rolls of a story that is being decided again."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from ledger.corrections.assign import Assignment
from ledger.corrections.queues import (
    EARLIER,
    DiceQueue,
    QueuedRoll,
    WindowTooSmall,
    WoundStarts,
    by_queue,
)
from ledger.corrections.window import Window, treatments_under_way
from ledger.domain.events.base import GameEvent
from ledger.domain.rolls import Check, Roll, Throw
from ledger.domain.slot import OwnDice, Queue, QueuedDice, Slot
from ledger.domain.state import DecisionContext
from ledger.domain.table_dice import DiceRefused, PendingRoll, TableDice

MOST_NEW_ROLLS = 20_000


class RecordedDice:
    """The DiceSource of a correction. `table` supplies, asks for or throws what the record lacks.

    starts: where the present wounds began, in the corrected story.
    """

    def __init__(self, window: Window, assignment: Assignment, table: TableDice) -> None:
        self.window, self.table = window, table
        self.starts = WoundStarts(window.starts)
        self._amended = assignment.amended_roll
        self._slots = dict(assignment.slots)  # in which only the own dice are kept up to date
        self._queues = {name: queue.copy() for name, queue in assignment.queues.items()}
        self._held: dict[int, list[tuple[DiceQueue, QueuedRoll]]] = {}
        for queue in self._queues.values():
            for roll in queue.rolls:
                self._held.setdefault(roll.stored_in, []).append((queue, roll))
        old = [window.slots[number] for number in window.order]
        self._rolls = {roll.id: roll for slot in old for roll in slot.rolls()}
        standing = (roll for slot in old if not slot.voided for roll in slot.rolls())
        self._own_rolls = {roll.check.begun: roll.id for roll in standing}
        self._checks: dict[Check, Check] = {}
        self._deciding = self._seen = 0

    def begin(self, number: int) -> None:
        """Comes before each decision, with the slot that is to hold its events."""
        self._deciding, self._seen = number, 0

    def follow(self, events: Sequence[GameEvent]) -> None:
        """Takes the events of the present decision so far."""
        for event in events[self._seen :]:
            self.starts.apply(event)
        self._seen = len(events)

    def pass_over(self, slot: Slot) -> None:
        """For a slot that is not decided again, whose rolls keep their dice."""
        self.starts.follow_slot(slot)
        for queue, roll in self._held.get(slot.number, ()):
            if roll.used:
                queue.keep(roll)

    def finish(self, number: int) -> None:
        """Comes after a slot is decided, and frees the dice of the rolls that it lost."""
        for queue, roll in self._held.get(number, ()):
            if roll.used and not roll.claimed:
                queue.release(roll, number)

    def are_as_before(self, number: int, starts: WoundStarts) -> bool:
        """Whether each roll from this slot on will get the dice that it had, given its `starts`."""
        return self.starts == starts and all(
            queue.changed_through < self.window.new[starts.get(name.wounds, number)]
            for name, queue in self._queues.items()
        )

    def stored_in(self, slots: dict[int, Slot]) -> dict[int, Slot]:
        """Those of the slots whose dice have changed, with their new dice."""
        held: dict[int, dict[Queue, list[QueuedDice]]] = {}
        for name, queue in self._queues.items():
            for number, dice in queue.holdings().items():
                held.setdefault(number, {})[name] = dice
        changed = {}
        for number, slot in slots.items():
            if (own := self._slots[number].own) is not slot.own:
                slot = changed[number] = slot.replace(own=own)
            if number in held and not slot.voided:
                others = (dice for dice in slot.queued if dice.queue not in held[number])
                queued = by_queue(chain(others, *held[number].values()))
                if queued != by_queue(slot.queued):
                    changed[number] = slot.replace(queued=queued)
        return changed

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
        standing = self._own_rolls.get(check.begun)
        if standing is None and check.begun in self._rolled_later:
            raise WindowTooSmall
        roll = self._roll(check, throw, standing or own.last_roll)
        if throw != own.throw or roll.id not in (own.last_roll, standing):
            own = own.replace(throw=throw, last_roll=roll.id)
            self._slots[check.begun] = self._slots[check.begun].with_own_dice(own)
        return roll

    @cached_property
    def _rolled_later(self) -> set[int]:
        """The slots whose treatments the old story may have rolled after the window."""
        state = None if self.window.complete else self.window.state_before(self.window.order[-1])
        return treatments_under_way(state) if state else set()

    def _own_dice(self, check: Check, context: DecisionContext, ahead: bool) -> OwnDice:
        slot = self._slots[check.begun or 0]
        own = slot.own_dice
        is_amended = bool(self._amended and self._amended[0].check.begun == slot.number)
        if given := self._given(check, context, is_amended):
            throw = _with_supplied(given, own.throw)
            kept = _with_supplied(given, own.kept or Throw()) if ahead else None
            own = own.replace(throw=throw, given_by=self.table.entry, kept=kept)
            self._slots[slot.number] = slot.with_own_dice(own)
        return own

    def _given(self, check: Check, context: DecisionContext, is_amended: bool) -> Throw | None:
        if not (is_amended and self._amended):
            return self.table.supplied(check, context)
        (_, dice), self._amended = self._amended, None
        return PendingRoll.of(check, context.state, context.now).accept(dice)

    def _queued_roll(self, check: Check, context: DecisionContext) -> Roll:
        self.follow(context.events)
        name, slot, entry = Queue.of(check), self._deciding, self.table.entry
        if name not in self._queues:
            self._queues[name] = DiceQueue(self.window.new, self.window.has_all_dice(name))
        queue = self._queues[name]
        queued = queue.peek(self.starts.get(name.wounds, EARLIER), slot)
        is_amended = bool(queued and self._amended and self._amended[0].id == queued.dice.last_roll)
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
        given_by = entry if given and context.entry != entry else None
        queue.use_new(QueuedDice.of(roll, slot).replace(throw=throw, given_by=given_by), slot)
        return roll

    def _completed(self, check: Check, throw: Throw, context: DecisionContext) -> Throw:
        return self.table.complete(check, self.table.asked(check, throw, context), context)

    def _roll(self, check: Check, throw: Throw, earlier: str | None) -> Roll:
        """A roll that has not changed keeps its id."""
        throw = throw.fitted(check.pool)
        recorded = self._rolls.get(earlier or "")
        if recorded and recorded.stands_for(check, throw):
            return recorded
        check = self._checks.setdefault(check, check)  # thousands of rolls may have the same one
        return Roll.of(self.table.next_id(), check, throw, replaces=earlier)


def _with_supplied(given: Throw, recorded: Throw) -> Throw:
    """Dice that are only marked dramatic change how the recorded dice are read, not the dice."""
    return recorded.replace(dramatic=given.dramatic) if given.blank else given
