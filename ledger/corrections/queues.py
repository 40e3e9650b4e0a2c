"""The queues of healing, care and resistance dice, which run across the slots.

Deciding an unchanged story again must give each roll the dice that it has. So a queue is the
standing rolls in story order, and unused dice wait behind any standing roll that could use them.
Dice are never used for wounds or poison that began after the dice were thrown.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from ledger.domain.events.base import GameEvent
from ledger.domain.events.character import ConditionResolved, Died, PoisonTaken, Rolled, TrackEvent
from ledger.domain.slot import Queue, QueuedDice, Slot
from ledger.domain.state import CampaignState
from ledger.rules.sheet import LIGHTEST_FIRST
from ledger.rules.tables import POISONED
from projections.story import Position, Positions

EARLIER = 0  # in place of a slot's number: before the part of the story that has been read


class WindowTooSmall(Exception):
    """The result depends on slots that come after those that were loaded."""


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

    def follow_slot(self, slot: Slot) -> dict[str, int]:
        """Applies a slot's events. Returns where the wounds of each of its rolls began."""
        rolls = {}
        for event in slot.facts:
            if type(event) is not Rolled:
                self.apply(event)
            elif event.roll.check.begun is None:
                rolls[event.roll.id] = self.get(Queue.of(event.roll.check).wounds, EARLIER)
        return rolls


@dataclass(slots=True, eq=False)
class QueuedRoll:
    """One roll's dice in a queue.

    stored_in: the slot that held them before the correction.
    holder: the slot that is to hold them.
    used: a roll in `holder` has them. In a slot that is not decided yet, it had them.
    claimed: that roll is decided.
    waiting: they are unused, and may go behind a standing roll that was not loaded.
    """

    dice: QueuedDice
    stored_in: int
    holder: int
    used: bool
    claimed: bool = False
    waiting: bool = False

    def fits(self, wounds_began: int, positions: Positions) -> bool:
        return not self.dice.aside and positions[self.dice.home] >= positions[wounds_began]


@dataclass
class DiceQueue:
    """One queue. It is `complete` unless slots that were not loaded may hold more of it.

    positions: of the slots after the correction.
    slots: those that held any of these dice.
    next: the first of the rolls that is not yet used or passed.
    changed_through: the last position at which the correction has changed this queue.
    """

    positions: Positions
    complete: bool
    rolls: list[QueuedRoll] = field(default_factory=list)
    slots: frozenset[int] = frozenset()
    next: int = 0
    changed_through: Position = ()

    def copy(self) -> Self:
        return replace(self, rolls=[replace(roll) for roll in self.rolls])

    def peek(self, wounds_began: int, slot: int) -> QueuedRoll | None:
        """The next dice that a roll in `slot` may use. Any before them are passed for good."""
        while self.next < len(self.rolls) and not (roll := self.rolls[self.next]).waiting:
            if roll.fits(wounds_began, self.positions):
                return roll
            if roll.used or self.positions[roll.holder] > self.positions[slot]:
                self.release(roll, slot)
            self.next += 1
        if not self.complete:
            raise WindowTooSmall
        return None

    def use(self, roll: QueuedRoll, dice: QueuedDice, slot: int) -> None:
        """Gives `slot` the roll that `peek` returned, whose dice have become `dice`."""
        if not roll.used or dice is not roll.dice or roll.holder != slot:
            self._mark_changed(roll, slot)
        roll.used, roll.claimed, roll.dice, roll.holder = True, True, dice, slot
        self.next += 1

    def use_new(self, dice: QueuedDice, slot: int) -> None:
        self.rolls.insert(self.next, roll := QueuedRoll(dice, slot, slot, used=False))
        self.use(roll, dice, slot)

    def keep(self, roll: QueuedRoll) -> None:
        """For a standing roll that comes before the correction."""
        roll.claimed, self.next = True, self.rolls.index(roll, self.next) + 1

    def release(self, roll: QueuedRoll, slot: int) -> None:
        roll.used = False
        self._mark_changed(roll, slot)

    def hand_over(self, slot: int, to: int) -> None:
        for roll in self._vacate(slot):
            roll.used, roll.holder = False, to

    def withdraw(self, slot: int) -> list[QueuedDice]:
        withdrawn = self._vacate(slot)
        self.rolls = [roll for roll in self.rolls if roll.holder != slot]
        return [roll.dice for roll in withdrawn]

    def _vacate(self, slot: int) -> list[QueuedRoll]:
        """The rolls that a slot holds. Those that it only stored will be stored by their holder."""
        for roll in self.rolls:
            if slot in (roll.holder, roll.stored_in):
                self._mark_changed(roll, slot)
        return [roll for roll in self.rolls if roll.holder == slot]

    def _mark_changed(self, roll: QueuedRoll, slot: int) -> None:
        involved = (self.positions[number] for number in (slot, roll.holder, roll.dice.home))
        self.changed_through = max(self.changed_through, *involved)

    def holdings(self) -> dict[int, list[QueuedDice]]:
        """The dice for each slot to store, as far as the queue has changed.

        Unused dice move between slots as little as keeps the slots in the order of the queue.
        """
        position, limit = self.positions.__getitem__, None
        for roll in reversed(self.rolls):
            if roll.used:
                limit = roll.holder
            elif limit:
                roll.holder = min(roll.holder, limit, key=position)

        def changed(slot: int) -> bool:
            return position(slot) <= self.changed_through

        held: dict[int, list[QueuedDice]] = {slot: [] for slot in filter(changed, self.slots)}
        last = EARLIER
        for roll in self.rolls:
            if changed(holder := roll.holder if changed(roll.holder) else roll.stored_in):
                last = holder if roll.used else max(last, holder, key=position)
                held.setdefault(last, []).append(roll.dice)
        return held


def by_queue(dice: Iterable[QueuedDice]) -> tuple[QueuedDice, ...]:
    """Only the order within each queue has a meaning."""
    return tuple(sorted(dice, key=lambda one: (*one.queue[:2], one.queue.healing or "")))
