"""Gives recorded dice to the rolls of a story that is being decided again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from ledger.corrections.old_story import OldStory
from ledger.corrections.queues import EARLIER, WoundStarts
from ledger.domain.commands import Dice
from ledger.domain.context import DecisionContext
from ledger.domain.events.base import GameEvent
from ledger.domain.rolls import Check, Roll, Throw
from ledger.domain.slot import OwnDice, Queue, QueuedDice, Slot
from ledger.domain.table_dice import DiceRefused, PendingRoll, TableDice

MOST_NEW_ROLLS = 20_000


@dataclass
class RecordedDice:
    """The DiceSource of a correction. `table` supplies, asks for or throws what the record lacks.

    slots: the slots that the correction has changed. Their own dice are kept up to date here.
    starts: where the present wounds began, in the corrected story.
    amended: the roll that is to have other dice, and those dice.
    """

    old: OldStory
    slots: dict[int, Slot]
    table: TableDice
    starts: WoundStarts
    amended: tuple[Roll, Dice] | None = None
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
