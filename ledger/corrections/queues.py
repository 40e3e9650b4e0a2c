"""The queues of healing, care and resistance dice that run across the slots.

Deciding an unchanged story again must give each roll the dice that it has. So a queue is the
standing rolls in story order, and unused dice wait behind any standing roll that could take them.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ledger.domain.events.base import GameEvent
from ledger.domain.events.character import Rolled, TrackEvent
from ledger.domain.events.conditions import PoisonTaken
from ledger.domain.slot import Queue, QueuedDice, Slot
from ledger.rules.track import LIGHTEST_FIRST


class WoundStarts:
    """The place in the story at which each character's present wounds or poison began."""

    def __init__(self, began: Iterable[tuple[tuple[int, str | None], int]] = ()) -> None:
        self.began = dict(began)

    def see(self, event: GameEvent, place: int) -> None:
        if type(event) is PoisonTaken:
            self.began[event.character, None] = place
        elif isinstance(event, TrackEvent):
            id, track = event.character, event.track
            for type_, points in zip(LIGHTEST_FIRST, track[1:], strict=True):
                if points:
                    self.began.setdefault((id, type_), place)
                else:
                    self.began.pop((id, type_), None)

    def of(self, queue: Queue) -> int:
        return self.began.get((queue.patient, queue.healing), 0)


@dataclass(slots=True)
class QueuedRoll:
    """Dice in a queue."""

    dice: QueuedDice
    holder: int  # the place of the slot that stores them
    used: bool


class Queues:
    def __init__(self, slots: Sequence[Slot], reinstated: int | None) -> None:
        """Orders the dice of the story as it stands, and of the slot at place `reinstated`."""
        self.places = {slot.number: place for place, slot in enumerate(slots)}
        self.rolls: dict[Queue, list[QueuedRoll]] = defaultdict(list)
        self.next: dict[Queue, int] = defaultdict(int)
        self._waiting: dict[Queue, list[QueuedRoll]] = defaultdict(list)
        starts = WoundStarts()
        for place, slot in enumerate(slots):
            if place == reinstated:
                # A slot from an undone insert may hold dice that have gone back to their owners.
                held = {_key(dice) for other in slots if not other.voided for dice in other.queued}
                own = tuple(dice for dice in slot.queued if _key(dice) not in held)
                self._add(slot.replace(queued=own), place, WoundStarts(starts.began.items()))
            elif not slot.voided:
                self._add(slot, place, starts)
        for queue, waiting in self._waiting.items():
            self.rolls[queue] += waiting
        self._order_unused()

    def _add(self, slot: Slot, place: int, starts: WoundStarts) -> None:
        standing = {}
        for event in slot.facts:
            starts.see(event, place)
            if type(event) is Rolled:
                standing[event.roll.id] = starts.of(Queue.of(event.roll.check))
        for dice in slot.queued:
            queued = QueuedRoll(dice, place, dice.last_roll in standing and not dice.aside)
            waiting = self._waiting[dice.queue]
            if not queued.used:
                waiting.append(queued)
                continue
            since = standing[dice.last_roll]
            self.rolls[dice.queue] += [*(q for q in waiting if not self._fits(q, since)), queued]
            waiting[:] = [q for q in waiting if self._fits(q, since)]

    def _fits(self, queued: QueuedRoll, since: int) -> bool:
        return not queued.dice.aside and self.places[queued.dice.home] >= since

    def _order_unused(self) -> None:
        """Moves unused dice between slots as little as keeps the slots in the queue's order."""
        for rolls in self.rolls.values():
            bound = len(self.places)
            for queued in reversed(rolls):
                bound = queued.holder if queued.used else bound
                queued.holder = min(queued.holder, bound)
            bound = 0
            for queued in rolls:
                bound = queued.holder = max(queued.holder, bound)

    def withdraw(self, place: int) -> tuple[QueuedDice, ...]:
        """Takes a slot's dice out of the queues."""
        dice_held = self.by_holder().get(place, ())
        for rolls in self.rolls.values():
            rolls[:] = [queued for queued in rolls if queued.holder != place]
        return dice_held

    def rewind(self, place: int) -> None:
        """Frees the dice of the slots from this place on."""
        for queue, rolls in self.rolls.items():
            for index, queued in enumerate(rolls):
                queued.used = queued.used and queued.holder < place
                if queued.used:
                    self.next[queue] = index + 1

    def restore_revision(self, amendments: set[int], in_force: set[int]) -> None:
        """A slot has gone back to an earlier revision, and so do its amendments' dice."""
        for queue, rolls in self.rolls.items():
            for queued in rolls[self.next[queue] :]:
                given_by, displaced_by = queued.dice.given_by, queued.dice.displaced_by
                if amendments.intersection((given_by, *displaced_by)):
                    withdrawn = given_by is not None and given_by not in in_force
                    aside = withdrawn or not in_force.isdisjoint(displaced_by)
                    queued.dice = queued.dice.replace(aside=aside)

    def peek(self, queue: Queue, since: int) -> QueuedRoll | None:
        """The next dice that wounds from that place may use. Earlier dice are passed for good."""
        rolls = self.rolls[queue]
        while self.next[queue] < len(rolls):
            if self._fits(rolls[self.next[queue]], since):
                return rolls[self.next[queue]]
            self.next[queue] += 1
        return None

    def use(self, dice: QueuedDice, place: int, new: bool) -> None:
        """Gives a slot the dice that `peek` showed, or new ones ahead of those."""
        index = self.next[dice.queue]
        self.rolls[dice.queue][index : index + (not new)] = [QueuedRoll(dice, place, True)]
        self.next[dice.queue] += 1

    def by_holder(self) -> dict[int, tuple[QueuedDice, ...]]:
        """The dice that the slot at each place is to store."""
        self._order_unused()
        held = defaultdict(list)
        for rolls in self.rolls.values():
            for queued in rolls:
                held[queued.holder].append(queued.dice)
        return {place: by_queue(dice_held) for place, dice_held in held.items()}


def by_queue(dice_held: Iterable[QueuedDice]) -> tuple[QueuedDice, ...]:
    """Only the order within each queue has a meaning."""
    return tuple(sorted(dice_held, key=lambda dice: (*dice.queue[:2], dice.queue.healing or "")))


def _key(dice: QueuedDice) -> tuple[str, int | None]:
    return dice.first_roll, dice.given_by
