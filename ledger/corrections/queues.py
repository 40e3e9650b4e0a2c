"""The queues of healing, care and resistance dice that run across the slots.

Deciding an unchanged story again must give each roll the dice that it has. So a queue is the
standing rolls in story order, and unused dice wait behind any standing roll that could take them.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ledger.domain.events.base import GameEvent
from ledger.domain.events.character import Healed, Injured, Rolled, SheetEdited, WoundsConverted
from ledger.domain.events.conditions import PoisonTaken
from ledger.domain.slot import Queue, QueuedDice, Slot
from ledger.rules.track import LIGHTEST_FIRST

_WOUNDS = (Injured, Healed, WoundsConverted, SheetEdited)


class Bouts:
    """The place in the story at which each present bout of wounds or poison began."""

    def __init__(self, began: Iterable[tuple[tuple[int, str | None], int]] = ()) -> None:
        self.began = dict(began)

    def see(self, event: GameEvent, place: int) -> None:
        if type(event) is PoisonTaken:
            self.began[event.character, None] = place
        elif type(event) in _WOUNDS:
            id, track = vars(event)["character"], vars(event)["track"]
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
        """Lines up the dice of the story as it stands, and of the slot at place `reinstated`."""
        self.places = {slot.number: place for place, slot in enumerate(slots)}
        self.cards: dict[Queue, list[QueuedRoll]] = defaultdict(list)
        self.next: dict[Queue, int] = defaultdict(int)
        self._waiting: dict[Queue, list[QueuedRoll]] = defaultdict(list)
        bouts = Bouts()
        for place, slot in enumerate(slots):
            if place == reinstated:
                # A slot from an undone insert may hold dice that have gone back to their owners.
                held = {_key(dice) for other in slots if not other.voided for dice in other.queued}
                own = tuple(dice for dice in slot.queued if _key(dice) not in held)
                self._line_up(slot.replace(queued=own), place, Bouts(bouts.began.items()))
            elif not slot.voided:
                self._line_up(slot, place, bouts)
        for queue, waiting in self._waiting.items():
            self.cards[queue] += waiting
        self._seat_unused()

    def _line_up(self, slot: Slot, place: int, bouts: Bouts) -> None:
        standing = {}
        for event in slot.facts:
            bouts.see(event, place)
            if type(event) is Rolled:
                standing[event.roll.id] = bouts.of(Queue.of(event.roll.check))
        for dice in slot.queued:
            card = QueuedRoll(dice, place, dice.last_roll in standing and not dice.aside)
            waiting = self._waiting[dice.queue]
            if not card.used:
                waiting.append(card)
                continue
            bout = standing[dice.last_roll]
            self.cards[dice.queue] += [*(c for c in waiting if not self._fits(c, bout)), card]
            waiting[:] = [c for c in waiting if self._fits(c, bout)]

    def _fits(self, card: QueuedRoll, bout: int) -> bool:
        return not card.dice.aside and self.places[card.dice.home] >= bout

    def _seat_unused(self) -> None:
        """Moves unused dice between slots as little as keeps the slots in the queue's order."""
        for cards in self.cards.values():
            bound = len(self.places)
            for card in reversed(cards):
                bound = card.holder if card.used else bound
                card.holder = min(card.holder, bound)
            bound = 0
            for card in cards:
                bound = card.holder = max(card.holder, bound)

    def withdraw(self, place: int) -> tuple[QueuedDice, ...]:
        """Takes a slot's dice out of the queues."""
        hand = self.hands().get(place, ())
        for cards in self.cards.values():
            cards[:] = [card for card in cards if card.holder != place]
        return hand

    def rewind(self, place: int) -> None:
        """Frees the dice of the slots from this place on."""
        for queue, cards in self.cards.items():
            for index, card in enumerate(cards):
                card.used = card.used and card.holder < place
                if card.used:
                    self.next[queue] = index + 1

    def reword(self, amendments: set[int], in_force: set[int]) -> None:
        """A slot has gone back to an earlier wording, and so do its amendments' dice."""
        for queue, cards in self.cards.items():
            for card in cards[self.next[queue] :]:
                given_by, displaced_by = card.dice.given_by, card.dice.displaced_by
                if amendments.intersection((given_by, *displaced_by)):
                    withdrawn = given_by is not None and given_by not in in_force
                    aside = withdrawn or not in_force.isdisjoint(displaced_by)
                    card.dice = card.dice.replace(aside=aside)

    def peek(self, queue: Queue, bout: int) -> QueuedRoll | None:
        """The next dice that a roll in this bout may take. Any before them are passed for good."""
        cards = self.cards[queue]
        while self.next[queue] < len(cards):
            if self._fits(cards[self.next[queue]], bout):
                return cards[self.next[queue]]
            self.next[queue] += 1
        return None

    def use(self, dice: QueuedDice, place: int, new: bool) -> None:
        """Gives a slot the dice that `peek` showed, or new ones ahead of those."""
        index = self.next[dice.queue]
        self.cards[dice.queue][index : index + (not new)] = [QueuedRoll(dice, place, True)]
        self.next[dice.queue] += 1

    def hands(self) -> dict[int, tuple[QueuedDice, ...]]:
        """The dice that the slot at each place is to store."""
        self._seat_unused()
        hands = defaultdict(list)
        for cards in self.cards.values():
            for card in cards:
                hands[card.holder].append(card.dice)
        return {place: by_queue(hand) for place, hand in hands.items()}


def by_queue(hand: Iterable[QueuedDice]) -> tuple[QueuedDice, ...]:
    """Only the order within each queue has a meaning."""
    return tuple(sorted(hand, key=lambda dice: (*dice.queue[:2], dice.queue.healing or "")))


def _key(dice: QueuedDice) -> tuple[str, int | None]:
    return dice.first_roll, dice.given_by
