"""Random stories with random corrections. tests/correcting/chronicle.py states each property."""

from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from ledger.application import caching
from tests.corrections.chronicle import Chronicle

NUMBERED = ["void", "reinstate", "amend", "insert"]
FILES = count()


class Corrections(RuleBasedStateMachine):
    chronicle = None

    @initialize(seed=st.integers(0, 10**6), entries=st.integers(6, 18))
    def begin(self, seed, entries):
        self.chronicle = Chronicle(f"{next(FILES)}.woundbook", seed)
        self.chronicle.play(entries)

    @rule(entries=st.integers(1, 5))
    def play(self, entries):
        self.chronicle.play(entries)

    @rule(way=st.sampled_from(["undo", "redo", *NUMBERED, *NUMBERED]))
    def correct(self, way):
        self.chronicle.correct(way)

    @rule()
    def undo_then_redo(self):
        self.chronicle.undo_then_redo_is_the_identity()

    @rule(way=st.sampled_from(NUMBERED))
    def correct_then_undo(self, way):
        self.chronicle.undo_takes_back_a_correction(way)

    @rule()
    def amend_a_note(self):
        self.chronicle.amending_only_a_note_changes_nothing_else()

    @rule()
    def amend_and_amend_back(self):
        self.chronicle.amending_back_restores_the_state()

    @rule()
    def void_and_reinstate(self):
        self.chronicle.reinstating_restores_the_state()

    @invariant()
    def the_record_holds(self):
        self.chronicle.every_stored_row_stays_byte_for_byte()
        self.chronicle.projections_agree_with_the_aggregates()
        self.chronicle.the_story_the_record_and_the_caches_agree()
        self.chronicle.the_rolls_not_voided_are_those_of_the_story()

    def teardown(self):
        if self.chronicle:
            self.chronicle.book.close()


@pytest.fixture(autouse=True)
def frequent_caches(monkeypatch):
    """So that a short story crosses many snapshots and checkpoints."""
    monkeypatch.setattr(caching, "SNAPSHOT_EVERY", 8)
    monkeypatch.setattr(caching, "CHECKPOINT_EVERY", 13)


def test_random_corrections_keep_every_promise():
    examples = settings().max_examples * 2 // 5
    run_state_machine_as_test(
        Corrections, settings=settings(max_examples=examples, stateful_step_count=10)
    )
