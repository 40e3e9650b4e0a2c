"""Random stories with random corrections. random_campaign.py states each property."""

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
from tests.corrections.random_campaign import RandomCampaign

NUMBERED = [
    *("void", "reinstate", "void several", "reinstate several"),
    *("amend", "amend roll", "insert", "insert at", "move"),
]
FILES = count()


class Corrections(RuleBasedStateMachine):
    campaign = None

    @initialize(seed=st.integers(0, 10**6), entries=st.integers(6, 18))
    def begin(self, seed, entries):
        self.campaign = RandomCampaign(f"{next(FILES)}.woundbook", seed)
        self.campaign.play(entries)

    @rule(entries=st.integers(1, 5))
    def play(self, entries):
        self.campaign.play(entries)

    @rule(way=st.sampled_from(["undo", "redo", *NUMBERED, *NUMBERED]))
    def correct(self, way):
        self.campaign.correct(way)

    @rule()
    def undo_then_redo(self):
        self.campaign.undo_then_redo_is_the_identity()

    @rule(way=st.sampled_from(NUMBERED))
    def correct_then_undo(self, way):
        self.campaign.undo_takes_back_a_correction(way)

    @rule()
    def amend_a_note(self):
        self.campaign.amending_only_a_note_changes_nothing_else()

    @rule()
    def amend_and_amend_back(self):
        self.campaign.amending_back_restores_the_state()

    @rule()
    def void_and_reinstate(self):
        self.campaign.reinstating_restores_the_state()

    @rule()
    def move_and_move_back(self):
        self.campaign.moving_back_restores_the_state()

    @rule()
    def void_a_range(self):
        self.campaign.a_range_equals_its_single_undos()

    @rule()
    def insert_a_note(self):
        self.campaign.inserting_a_note_changes_nothing()

    @rule(way=st.sampled_from(NUMBERED))
    def stop_early(self, way):
        self.campaign.stopping_early_equals_recomputing_everything(way)

    @invariant()
    def the_record_holds(self):
        self.campaign.every_stored_row_stays_byte_for_byte()
        self.campaign.projections_agree_with_the_aggregates()
        self.campaign.each_death_is_found_where_the_story_has_it()
        self.campaign.each_slot_starts_where_the_one_before_it_ends()
        self.campaign.the_story_the_record_and_the_caches_agree()
        self.campaign.the_rolls_not_voided_are_those_of_the_story()

    def teardown(self):
        if self.campaign:
            self.campaign.every_view_can_be_printed()
            self.campaign.book.close()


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
