"""A random campaign, with random corrections, and what must hold of it."""

import random
from contextlib import suppress

from ledger.api import Order, Refused, Woundbook
from projections.status import StatusProjection
from tests.stories import random_order


class RandomCampaign:
    def __init__(self, path, seed):
        self.book, self.rng = Woundbook.create(path), random.Random(seed)
        self.repository = self.book._repository
        self.stored = []

    def state(self):
        return self.repository.load()[1]

    def observed(self):
        """The aggregates, and the corrected story with the dice of each roll."""
        story = [
            (entry.entry, moment.clock, moment.text, moment.roll and moment.roll.faces)
            for entry in self.book.replay()
            for moment in entry.moments
        ]
        return vars(self.state()), story

    def slot(self, voided=False):
        slots = read_slots(self.repository, self.repository.head().entry)[1:]
        if not (slots := [slot for slot in slots if slot.voided == voided]):
            raise Refused("There is no such slot yet.")
        return self.rng.choice(slots)

    def order_for(self, slot):
        """Half the time the same kind of command, as most real amendments are."""
        status = self.book.status(
            at=self.rng.choice([slot.number - 1, self.repository.head().entry])
        )
        orders = [random_order(self.rng, status) for _ in range(self.rng.choice([1, 8]))]
        return max(orders, key=lambda order: type(order.command) is type(slot.revision.command))

    def play(self, entries):
        for _ in range(entries):
            with suppress(Refused):
                self.book.record_all([random_order(self.rng, self.book.status())])

    def correct(self, way):
        book, why = self.book, {"reason": "test", "yes": True}
        with suppress(Refused):
            if way in ("undo", "redo"):
                getattr(book, way)()
            elif way == "void":
                book.undo(self.slot().number, **why)
            elif way == "reinstate":
                book.redo(self.slot(voided=True).number, **why)
            else:
                slot = self.slot()
                getattr(book, way)(slot.number, self.order_for(slot), **why)

    def undo_then_redo_is_the_identity(self):
        before, undone = self.observed(), 0
        with suppress(Refused):
            for _ in range(self.rng.randint(1, 4)):
                self.book.undo()
                undone += 1
        for _ in range(undone):
            self.book.redo()
        assert self.observed() == before

    def undo_takes_back_a_correction(self, way):
        before, last = self.observed(), self.repository.head().entry
        self.correct(way)
        if self.repository.head().entry > last:
            self.book.undo()
        assert self.observed() == before

    def amending_only_a_note_changes_nothing_else(self):
        with suppress(Refused):
            slot, before = self.slot(), self.observed()
            order = _as_typed(slot).replace(note="a better note")
            outcome = _allowed(self.book.amend, slot.number, order, reason="note")
            assert self.observed() == before
            assert not outcome.rolls and not outcome.warnings

    def amending_back_restores_the_state(self):
        with suppress(Refused):
            slot, before = self.slot(), self.observed()
            self.book.amend(slot.number, self.order_for(slot), reason="there", yes=True)
            _allowed(self.book.amend, slot.number, _as_typed(slot), reason="back", yes=True)
            assert self.observed() == before

    def reinstating_restores_the_state(self):
        with suppress(Refused):
            slot, before = self.slot(), self.observed()
            self.book.undo(slot.number, reason="there", yes=True)
            _allowed(self.book.redo, slot.number, reason="back", yes=True)
            assert self.observed() == before

    def every_stored_row_stays_byte_for_byte(self):
        rows = list(self.repository.rows())
        assert rows[: len(self.stored)] == self.stored
        self.stored = rows

    def projections_agree_with_the_aggregates(self):
        projected = self.repository.project(StatusProjection, self.repository.head())
        fresh = StatusProjection.of(self.repository.state_at(self.repository.head().entry))
        assert (projected.campaign, projected.characters) == (fresh.campaign, fresh.characters)
        assert fresh.characters == StatusProjection.of(self.state()).characters

    def the_story_the_record_and_the_caches_agree(self):
        assert self.book.verify(rules=True).faults == []

    def the_rolls_not_voided_are_those_of_the_story(self):
        moments = (moment for entry in self.book.replay() for moment in entry.moments)
        told = sorted(moment.roll.id for moment in moments if moment.roll)
        assert sorted(roll.id for roll in self.book.rolls() if not roll.voided) == told


def _as_typed(slot):
    return Order(command=slot.revision.command, dice=slot.revision.dice)


def _allowed(method, *arguments, **options):
    try:
        return method(*arguments, **options)
    except Refused as error:
        raise AssertionError(f"refused: {error}") from error
