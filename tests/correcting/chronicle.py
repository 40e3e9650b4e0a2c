"""A random campaign, with random corrections, and what must hold of it."""

import random
from contextlib import suppress

from ledger.api import Order, Refused, Woundbook
from ledger.application.correcting.slots import read_slots
from ledger.application.reading.reader import Reader
from projections.party import Party
from tests.stories import random_order


class Chronicle:
    def __init__(self, path, seed):
        self.book, self.rng = Woundbook.create(path), random.Random(seed)
        self.journal = self.book._journal
        self.stored = []

    def world(self):
        return self.journal.load()[1]

    def state(self):
        """The aggregates, and the corrected story with the dice of each roll."""
        story = [
            (chapter.entry, moment.clock, moment.text, moment.roll and moment.roll.faces)
            for chapter in self.book.replay()
            for moment in chapter.moments
        ]
        return vars(self.world()), story

    def slot(self, voided=False):
        slots = read_slots(self.journal, self.journal.head().entry)[1:]
        if not (slots := [slot for slot in slots if slot.voided == voided]):
            raise Refused("There is no such slot yet.")
        return self.rng.choice(slots)

    def order_for(self, slot):
        """Half the time the same kind of command, as most real amendments are."""
        status = self.book.status(at=self.rng.choice([slot.number - 1, self.journal.head().entry]))
        orders = [random_order(self.rng, status) for _ in range(self.rng.choice([1, 8]))]
        return max(orders, key=lambda order: type(order.command) is type(slot.wording.command))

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
        before, undone = self.state(), 0
        with suppress(Refused):
            for _ in range(self.rng.randint(1, 4)):
                self.book.undo()
                undone += 1
        for _ in range(undone):
            self.book.redo()
        assert self.state() == before

    def undo_takes_back_a_correction(self, way):
        before, last = self.state(), self.journal.head().entry
        self.correct(way)
        if self.journal.head().entry > last:
            self.book.undo()
        assert self.state() == before

    def amending_only_a_note_changes_nothing_else(self):
        with suppress(Refused):
            slot, before = self.slot(), self.state()
            order = _as_typed(slot).but(note="a better note")
            outcome = _allowed(self.book.amend, slot.number, order, reason="note")
            assert self.state() == before
            assert not outcome.rolls and not outcome.warnings

    def amending_back_restores_the_state(self):
        with suppress(Refused):
            slot, before = self.slot(), self.state()
            self.book.amend(slot.number, self.order_for(slot), reason="there", yes=True)
            _allowed(self.book.amend, slot.number, _as_typed(slot), reason="back", yes=True)
            assert self.state() == before

    def reinstating_restores_the_state(self):
        with suppress(Refused):
            slot, before = self.slot(), self.state()
            self.book.undo(slot.number, reason="there", yes=True)
            _allowed(self.book.redo, slot.number, reason="back", yes=True)
            assert self.state() == before

    def every_stored_row_stays_byte_for_byte(self):
        rows = list(self.journal.store.rows())
        assert rows[: len(self.stored)] == self.stored
        self.stored = rows

    def projections_agree_with_the_aggregates(self):
        party = Reader(self.journal).party
        fresh = Party.of(self.journal._world())
        assert (party.campaign, party.charts) == (fresh.campaign, fresh.charts)
        assert fresh.charts == Party.of(self.world()).charts

    def the_story_the_record_and_the_caches_agree(self):
        assert self.book.verify(rules=True).faults == []

    def the_rolls_not_voided_are_those_of_the_story(self):
        moments = (moment for chapter in self.book.replay() for moment in chapter.moments)
        told = sorted(moment.roll.id for moment in moments if moment.roll)
        assert sorted(roll.id for roll in self.book.rolls() if not roll.voided) == told


def _as_typed(slot):
    return Order(command=slot.wording.command, dice=slot.wording.dice)


def _allowed(method, *arguments, **options):
    try:
        return method(*arguments, **options)
    except Refused as error:
        raise AssertionError(f"refused: {error}") from error
