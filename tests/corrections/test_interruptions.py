"""An entry that is inserted at a time happens in the middle of another, and takes no time."""

import pytest

from ledger.corrections import recorded_dice

WHY = "--reason test --yes"


@pytest.fixture
def table(table):
    """Entry 6 is in the middle of entry 4."""
    return table.play(f"""
        add Bo --stamina 3
        injure Bo 3 lethal
        advance 12h
        note afterwards
        insert --at 6h {WHY} -- note inside
    """)


@pytest.mark.parametrize("correction", ["amend 6", "insert --before 6"])
def test_nothing_in_the_middle_can_move_the_clock(table, correction):
    assert "cannot move the clock" in table.refused(f"{correction} {WHY} -- advance 1h")
    table.play(f"{correction} {WHY} -- treat first-aid Bo --staff doctor --successes 1")
    table.play("= clock 12h\nverify --rules")
    [aid] = (roll for roll in table.json("rolls")["rolls"] if roll["purpose"] == "first-aid")
    assert aid["clock"] == 6 * 3600 + 3 * 60


def test_the_interrupted_entry_needs_a_fixed_length(table):
    assert "fixed length" in table.refused(f"amend 4 {WHY} -- recover Bo")


def test_the_interrupted_entry_cannot_become_impossible(table):
    assert "not Dying" in table.refused(f"amend 4 {WHY} -- treat dying Bo --staff doctor")


def test_no_entry_is_moved_into_the_middle(table):
    assert "in the middle of entry 4" in table.refused(f"move 5 --before 6 {WHY}")


def test_an_interrupted_treatment_lasts_until_it_is_rolled(table):
    table.play(f"amend 4 {WHY} -- treat emergency Bo --staff doctor --successes 1")
    table.play("= clock 30m\nverify --rules")
    assert table.character("Bo")["lethal"] == 2


def test_a_dry_run_stops_at_a_roll_in_the_rest_of_the_entry(table):
    pending = table.json("amend 4 --reason test --dry-run -- advance 1d")["pending"]
    assert (pending["purpose"], pending["clock"]) == ("healing", 24 * 3600)


def test_a_correction_makes_only_so_many_new_rolls(table, monkeypatch):
    monkeypatch.setattr(recorded_dice, "MOST_NEW_ROLLS", 3)
    assert "new rolls" in table.refused(f"insert --before 4 {WHY} -- poison Bo moderate")


@pytest.mark.parametrize(("length", "is_earlier"), [("6h", False), ("5h", True)])
def test_a_shorter_entry_says_when_what_was_inside_it_moves(table, length, is_earlier):
    notices = table.json(f"amend 4 {WHY} -- advance {length}")["notices"]
    assert any("Entry 6 happens earlier" in notice for notice in notices) == is_earlier


def test_what_is_no_longer_in_the_middle_can_have_time_pass_before_it(table):
    table.play(f"undo 4 {WHY}\ninsert --before 6 {WHY} -- advance 1h\n= clock 1h\nverify --rules")
