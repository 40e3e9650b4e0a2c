"""The queues of healing, care and resistance dice, which run across the slots.

Deciding an unchanged story again must give each roll the dice that it has. So a queue is the
standing rolls in story order, and unused dice wait behind any standing roll that could use them.
Dice are never used for wounds or poison that began after the dice were thrown.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Self

from ledger.domain.events.base import GameEvent
from ledger.domain.events.character import Died, Rolled, TrackEvent
from ledger.domain.events.conditions import ConditionResolved, PoisonTaken
from ledger.domain.slot import Queue, QueuedDice, Slot
from ledger.domain.state import CampaignState
from ledger.rules.tables import POISONED
from ledger.rules.track import LIGHTEST_FIRST
from projections.story import Position, Positions

EARLIER = 0  # in place of a slot's number: before the part of the story that has been read


class WoundStarts(dict[tuple[int, str | None], int]):
    """The slot in which each character's present wounds of a type, or poison (None), began."""

    @classmethod
    def of(cls, state: CampaignState) -> Self:
        starts = cls()
        for id, character in state.characters.items():
            types = [] if character.dead else [t for t in LIGHTEST_FIRST if character.track.of(t)]
            starts.update({(id, type): EARLIER for type in types})
            if character.poison:
                starts[id, None] = EARLIER
        return starts

    def apply(self, event: GameEvent) -> None:
        if isinstance(event, TrackEvent):
            for type_, points in zip(LIGHTEST_FIRST, event.track[1:], strict=True):
                if points:
                    self.setdefault((event.character, type_), event.entry)
                else:
                    self.pop((event.character, type_), None)
        elif type(event) is PoisonTaken:
            self[event.character, None] = event.entry
        elif type(event) is ConditionResolved and event.condition == POISONED:
            self.pop((event.character, None), None)
        elif type(event) is Died:
            for cause in (*LIGHTEST_FIRST, None):
                self.pop((event.character, cause), None)

    def for_queue(self, queue: Queue) -> int | None:
        return self.get((queue.patient, queue.healing))

    def follow_slot(self, slot: Slot) -> dict[str, int]:
        """Applies a slot's events. Returns where the wounds of each of its rolls began."""
        rolls = {}
        for event in slot.facts:
            if type(event) is not Rolled:
                self.apply(event)
            elif event.roll.check.begun is None:
                rolls[event.roll.id] = self.for_queue(Queue.of(event.roll.check)) or EARLIER
        return rolls


@dataclass(slots=True, eq=False)
class QueuedRoll:
    """One roll's dice in a queue.

    stored, stored_in: the dice and the slot that held them, before the correction.
    holder: the slot that is to hold them.
    used: a roll in `holder` has them. In a slot that is not decided yet, it had them.
    claimed: that roll has been decided.
    """

    stored: QueuedDice
    stored_in: int
    used: bool
    dice: QueuedDice
    holder: int
    claimed: bool = False


@dataclass
class DiceQueue:
    """One queue, as far as the story has been read.

    old, new: the slots' positions before and after the correction.
    earlier: the slot in which wounds that are marked EARLIER began.
    rolls: those whose order is settled. `next` is the first that is not yet used or passed.
    waiting: unused dice, which may yet go behind a standing roll that has not been read.
    slots: those that held any of these dice.
    changed_through: the last position at which the correction has changed this queue.
    """

    old: Positions
    new: Positions
    earlier: int = EARLIER
    rolls: list[QueuedRoll] = field(default_factory=list)
    next: int = 0
    waiting: list[QueuedRoll] = field(default_factory=list)
    slots: set[int] = field(default_factory=set)
    changed_through: Position = ()

    def add(self, dice: QueuedDice, slot: int, standing: dict[str, int]) -> QueuedRoll:
        """Adds the next dice of the old story. `standing` is from `WoundStarts.follow_slot`."""
        roll = QueuedRoll(dice, slot, dice.last_roll in standing and not dice.aside, dice, slot)
        self.slots.add(slot)
        if not roll.used:
            self.waiting.append(roll)
            return roll
        waiting, self.waiting = self.waiting, []
        for unused in waiting:
            if self._fits(unused.stored, standing[dice.last_roll], self.old):
                unused.holder = slot
                self.waiting.append(unused)
            else:
                self.rolls.append(unused)
        self.rolls.append(roll)
        return roll

    def settle(self, wounds_began: int | None) -> bool:
        """Settles the first waiting dice, unless wounds that began in that slot could use them."""
        if not self.waiting:
            return False
        if wounds_began is not None and self._fits(self.waiting[0].stored, wounds_began, self.old):
            return False
        self.rolls.append(self.waiting.pop(0))
        return True

    def _fits(self, dice: QueuedDice, wounds_began: int, positions: Positions) -> bool:
        return not dice.aside and positions[dice.home] >= positions[wounds_began or self.earlier]

    def peek(self, wounds_began: int, slot: int, read_on: Callable[[], bool]) -> QueuedRoll | None:
        """The next dice that a roll in `slot` may use. Any before them are passed for good."""
        while self.next < len(self.rolls) or read_on():
            if self.next == len(self.rolls):
                continue
            roll = self.rolls[self.next]
            if self._fits(roll.dice, wounds_began, self.new):
                return roll
            if roll.used or self.new[roll.holder] > self.new[slot]:
                self.release(roll, slot)
            self.next += 1
        return None

    def use(self, roll: QueuedRoll, dice: QueuedDice, slot: int) -> None:
        """Gives `slot` the dice that `peek` returned."""
        if not roll.used or dice is not roll.dice or roll.holder != slot:
            self.mark_changed(roll, slot)
        roll.used, roll.claimed, roll.dice, roll.holder = True, True, dice, slot
        self.next += 1

    def use_new(self, dice: QueuedDice, slot: int) -> None:
        self.rolls.insert(self.next, roll := QueuedRoll(dice, slot, True, dice, slot, True))
        self.mark_changed(roll, slot)
        self.next += 1

    def mark_claimed(self, roll: QueuedRoll) -> None:
        """For a standing roll that comes before the correction."""
        roll.claimed, self.next = True, self.rolls.index(roll, self.next) + 1

    def release(self, roll: QueuedRoll, slot: int) -> None:
        roll.used = False
        self.mark_changed(roll, slot)

    def mark_changed(self, roll: QueuedRoll, slot: int) -> None:
        involved = (self.new[number] for number in (slot, roll.holder, roll.dice.home))
        self.changed_through = max(self.changed_through, *involved)

    def hand_over(self, slot: int, to: int) -> None:
        for roll in (*self.rolls, *self.waiting):
            if roll.holder == slot:
                self.release(roll, slot)
                roll.holder = to

    def withdraw(self, slot: int) -> list[QueuedDice]:
        """Takes out the dice that a slot holds. None of its own may still be waiting."""
        for roll in (*self.rolls, *self.waiting):
            if slot in (roll.holder, roll.stored_in):
                self.mark_changed(roll, slot)
        withdrawn = [roll.dice for roll in self.rolls if roll.holder == slot]
        self.rolls = [roll for roll in self.rolls if roll.holder != slot]
        return withdrawn

    def holdings(self) -> dict[int, list[QueuedDice]]:
        """The dice for each slot to store, as far as the queue has changed.

        Unused dice move between slots as little as keeps the slots in the order of the queue.
        """
        rolls = [*self.rolls, *self.waiting]
        limit = None
        for roll in reversed(rolls):
            if roll.used:
                limit = roll.holder
            elif limit and self.new[limit] < self.new[roll.holder]:
                roll.holder = limit
        changed = [slot for slot in self.slots if self.new[slot] <= self.changed_through]
        held: dict[int, list[QueuedDice]] = {slot: [] for slot in changed}
        last = EARLIER
        for roll in rolls:
            holder = (
                roll.holder if self.new[roll.holder] <= self.changed_through else roll.stored_in
            )
            if self.new[holder] > self.changed_through:
                continue
            last = holder if roll.used else max(last, holder, key=self.new.__getitem__)
            held.setdefault(last, []).append(roll.dice)
        return held


def by_queue(dice: Iterable[QueuedDice]) -> tuple[QueuedDice, ...]:
    """Only the order within each queue has a meaning."""
    return tuple(sorted(dice, key=lambda one: (*one.queue[:2], one.queue.healing or "")))
