"""A random campaign, with random corrections, and what must hold of it."""

import dataclasses
import math
import random
import shutil
from contextlib import contextmanager, suppress
from unittest.mock import patch

from ledger.api import Dice, Note, Order, Refused, Woundbook
from ledger.application import handlers
from ledger.corrections import window
from ledger.corrections.recorded_dice import RecordedDice
from ledger.corrections.story_reader import StoryReader
from projections.status import StatusProjection
from tests.stories import random_order
from tests.table import Table


class RandomCampaign:
    def __init__(self, path, seed):
        self.path, self.rng = path, random.Random(seed)
        self.book = Woundbook.create(path)
        self.stored = []

    @property
    def repository(self):
        return self.book._repository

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

    def story(self):
        head, state = self.repository.load()
        return StoryReader(self.repository, self.repository.story(head), head.entry, state)

    def slots(self):
        story = self.story()
        return list(story.slots(range(2, story.last + 1)))

    def slot(self, voided=False):
        return self.one_of(slot for slot in self.slots() if slot.voided == voided)

    def one_of(self, choices):
        if not (choices := list(choices)):
            raise Refused("There is none yet.")
        return self.rng.choice(choices)

    def entries(self):
        first = self.slot().number
        return range(first, min(first + self.rng.randint(2, 5), self.repository.head().entry + 1))

    def time(self):
        """Often a moment at which something happened, where the order matters most."""
        times = [moment.clock for entry in self.book.replay() for moment in entry.moments]
        anywhere = self.rng.randint(0, self.repository.head().clock)
        return self.rng.choice([anywhere, self.rng.choice([0, *times])])

    @contextmanager
    def on_a_copy(self):
        """Whatever happens here is forgotten, and the same dice and choices come next."""
        book, choices, dice = self.book, self.rng.getstate(), random.Random(7)
        with (
            Woundbook.open(shutil.copy(self.path, "copy.woundbook")) as self.book,
            patch.object(handlers, "throw_die", lambda: dice.randint(1, 10)),
        ):
            try:
                yield
            finally:
                self.book = book
                self.rng.setstate(choices)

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
            elif way == "void several":
                book.undo(self.entries(), **why)
            elif way == "reinstate several":
                book.redo(self.entries(), **why)
            elif way == "move":
                book.move(self.slot().number, self.slot().number, **why)
            elif way == "amend roll":
                roll = self.one_of(roll for roll in book.rolls() if not roll.voided)
                book.amend_roll(roll.id, Dice(successes=self.rng.randint(0, 5)), **why)
            elif way == "insert at":
                book.insert_at(self.time(), self.order_for(self.slot()), **why)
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

    def moving_back_restores_the_state(self):
        with suppress(Refused):
            story, slot, before = self.story(), self.slot(), self.observed()
            later = story.slots_after(slot.number)
            following = self.one_of([s for s in later if not s.interrupts(slot.number)][:1])
            if slot.during:  # once it has left its time, only an undo puts it back there
                return
            self.book.move(slot.number, self.slot().number, reason="there", yes=True)
            _allowed(self.book.move, slot.number, following.number, reason="back", yes=True)
            assert self.observed() == before

    def a_range_equals_its_single_undos(self):
        with suppress(Refused):
            entries, why = self.entries(), {"reason": "test", "yes": True}
            corrections = self.story().index.stored
            standing = [s.number for s in self.slots() if not (s.voided or s.number in corrections)]
            with self.on_a_copy():
                thrown = self.book.undo(entries, **why).rolls
                at_once = self.observed()
            with self.on_a_copy():
                for number in sorted(set(standing) & set(entries), reverse=True):
                    thrown += self.book.undo(number, **why).rolls
                one_by_one = self.observed()
            # Dice that have to be thrown are thrown in another order, so they differ by chance.
            if not any(map(_has_new_dice, thrown)):
                assert one_by_one == at_once

    def inserting_a_note_changes_nothing(self):
        (state, story), note = self.observed(), Note(text="a flashback")
        outcome = _allowed(self.book.insert_at, self.time(), note, reason="test")
        assert not outcome.rolls and not outcome.warnings
        state_now, story_now = self.observed()
        assert state_now == state
        assert [moment for moment in story_now if moment[0] != outcome.entry] == story

    def stopping_early_equals_recomputing_everything(self, way):
        windows, after_init = window.windows, (1, math.inf, 0)

        def from_init(story, positions, first, *others):
            for each in windows(story, positions, after_init, *others):
                yield dataclasses.replace(each, first=first)

        def corrected():
            with self.on_a_copy():
                self.correct(way)
                return self.repository.entry(self.repository.head().entry).events, self.observed()

        events, observed = corrected()
        with patch.multiple(window, FIRST_READ=1, GROWTH=2):
            assert corrected() == (events, observed)
        with patch.object(RecordedDice, "are_as_before", return_value=False):
            assert corrected() == (events, observed)
            # An earlier start may leave unused dice in another slot, but gives the same story.
            with patch.object(window, "windows", from_init):
                assert corrected()[1] == observed

    def every_stored_row_stays_byte_for_byte(self):
        rows = list(self.repository.rows())
        assert rows[: len(self.stored)] == self.stored
        self.stored = rows

    def projections_agree_with_the_aggregates(self):
        projected = self.repository.project(StatusProjection, self.repository.head())
        fresh = StatusProjection.of(self.repository.state_at(self.repository.head().entry))
        assert (projected.campaign, projected.characters) == (fresh.campaign, fresh.characters)
        assert fresh.characters == StatusProjection.of(self.state()).characters

    def each_death_is_found_where_the_story_has_it(self):
        moments = (moment for entry in self.book.replay() for moment in entry.moments)
        told = {m.character: (m.entry, m.clock) for m in moments if m.event == "died"}
        dead = (character for character in self.book.status().characters if character.dead)
        assert {one.name: (one.death["entry"], one.death["clock"]) for one in dead} == told

    def each_slot_starts_where_the_one_before_it_ends(self):
        story, clock, starts = self.story(), 0, {}
        for slot in self.slots():
            starts[slot.number], clock = clock, clock + slot.seconds
        some = list(starts)[:: 1 + len(self.stored) % 5]
        for number in (*some, *reversed(some)):
            assert story.start_of(number) == starts[number]

    def every_view_can_be_printed(self):
        table, last = Table(self.path), self.repository.head().entry
        for line in (
            "recap",
            "report --all -o chart.html",
            "replay --as-recorded",
            "rolls --stats",
        ):
            table.ok(line)
        for subject in (last, *(roll.id for roll in self.book.rolls(limit=2))):
            table.ok(f"audit {subject}")

    def the_story_the_record_and_the_caches_agree(self):
        assert self.book.verify(rules=True).faults == []

    def the_rolls_not_voided_are_those_of_the_story(self):
        moments = (moment for entry in self.book.replay() for moment in entry.moments)
        told = sorted(moment.roll.id for moment in moments if moment.roll)
        assert sorted(roll.id for roll in self.book.rolls() if not roll.voided) == told


def _has_new_dice(roll):
    return roll.replaces is None


def _as_typed(slot):
    return Order(command=slot.revision.command, dice=slot.revision.dice)


def _allowed(method, *arguments, **options):
    try:
        return method(*arguments, **options)
    except Refused as error:
        raise AssertionError(f"refused: {error}") from error
