"""Gives recorded dice to the rolls of a story that is being decided again."""

from collections.abc import Sequence

from ledger.corrections.queues import Queues, WoundStarts
from ledger.domain.context import DecisionContext
from ledger.domain.events.base import GameEvent
from ledger.domain.rolls import Check, Roll, Throw
from ledger.domain.slot import OwnDice, Queue, QueuedDice, Slot
from ledger.domain.table_dice import TableDice
from ledger.errors import Refused

MOST_NEW_ROLLS = 20_000


class RecordedDice:
    def __init__(self, slots: list[Slot], queues: Queues, table: TableDice) -> None:
        """Keeps each slot's own dice up to date in `slots`. `table` supplies or throws the rest."""
        self.slots, self.queues, self.table = slots, queues, table
        self.starts = WoundStarts()
        self.recorded = {roll.id: roll for slot in slots for roll in slot.rolls()}
        self.standing_own = {
            roll.check.begun: roll.id for slot in slots if not slot.voided for roll in slot.rolls()
        }
        self.place = self._seen = 0

    def enter(self, place: int) -> None:
        self.place, self._seen = place, 0

    def watch(self, events: Sequence[GameEvent]) -> None:
        for event in events[self._seen :]:
            self.starts.see(event, self.place)
        self._seen = len(events)

    def keep(self, check: Check, context: DecisionContext) -> Throw | None:
        return self._own_dice(check, context, ahead=True).kept

    def roll(self, check: Check, kept: Throw | None, context: DecisionContext) -> Roll:
        if self.table.thrown > MOST_NEW_ROLLS:
            raise Refused(
                f"That would take more than {MOST_NEW_ROLLS:,} new rolls.",
                "If it leaves a poison running, insert the poison's end first.",
            )
        return self._queued(check, context) if check.begun is None else self._own(check, context)

    def _own_dice(self, check: Check, context: DecisionContext, ahead: bool) -> OwnDice:
        place = self.queues.places[check.begun or 0]
        slot = self.slots[place]
        own = slot.own_dice
        if given := self.table.supplied(check, context):
            kept = _over(given, own.kept or Throw()) if ahead else None
            own = own.replace(throw=_over(given, own.throw), given_by=self.table.entry, kept=kept)
            self.slots[place] = slot.with_own_dice(own)
        return own

    def _own(self, check: Check, context: DecisionContext) -> Roll:
        own = self._own_dice(check, context, ahead=False)
        throw = self._completed(check, own.throw, context)
        roll = self._roll(check, throw, self.standing_own.get(check.begun) or own.last_roll)
        if (throw, roll.id) != (own.throw, own.last_roll):
            place = self.queues.places[check.begun or 0]
            own = own.replace(throw=throw, last_roll=roll.id)
            self.slots[place] = self.slots[place].with_own_dice(own)
        return roll

    def _queued(self, check: Check, context: DecisionContext) -> Roll:
        self.watch(context.events)
        queue = Queue.of(check)
        queued = self.queues.peek(queue, self.starts.of(queue))
        given = self.table.supplied(check, context)
        if queued and not given:
            throw = self._completed(check, queued.dice.throw, context)
            roll = self._roll(check, throw, queued.dice.last_roll)
            same = throw is queued.dice.throw and roll.id == queued.dice.last_roll
            dice = queued.dice if same else queued.dice.replace(throw=throw, last_roll=roll.id)
            self.queues.use(dice, self.place, new=False)
            return roll
        entry, replaced = self.table.entry, None
        if given and queued and queued.holder == self.place:
            given, replaced = _over(given, queued.dice.throw), queued.dice.last_roll
            queued.dice = queued.dice.replace(
                aside=True, displaced_by=(*queued.dice.displaced_by, entry)
            )
        throw = self._completed(check, given or Throw(), context)
        roll = self._roll(check, throw, replaced)
        given_by = entry if given and context.entry != entry else None
        dice = QueuedDice.of(roll, context.entry).replace(throw=throw, given_by=given_by)
        self.queues.use(dice, self.place, new=True)
        return roll

    def _completed(self, check: Check, throw: Throw, context: DecisionContext) -> Throw:
        return self.table.complete(check, self.table.asked(check, throw, context), context)

    def _roll(self, check: Check, throw: Throw, earlier: str | None) -> Roll:
        """A roll that has not changed keeps its id."""
        throw = throw.fitted(check.pool)
        recorded = self.recorded.get(earlier or "")
        if recorded and recorded.stands_for(check, throw):
            return recorded
        return Roll.of(self.table.next_id(), check, throw, replaces=earlier)


def _over(given: Throw, recorded: Throw) -> Throw:
    """A bare --dramatic changes how the recorded dice are read, and not the dice."""
    return recorded.replace(dramatic=given.dramatic) if given.blank else given
