"""Which recorded dice each healing or care roll gets, after more than one correction."""

import pytest

WHY = "--reason test --yes"
NOTES = "note nothing happens\n" * 12  # more than the first window holds


@pytest.fixture
def table(table, ledger_dice):
    ledger_dice()  # no test here may throw a die, unless it says so
    return table.play("add Bo")


def successes(table, purpose="healing"):
    rolls = (roll for roll in table.json("rolls")["rolls"] if not roll["voided"])
    in_order = sorted(rolls, key=lambda roll: roll["clock"])
    return [roll["successes"] for roll in in_order if roll["purpose"] == purpose]


def test_amending_back_brings_back_the_dice_that_the_amendment_displaced(table):
    table.play("injure Bo 4 lethal\nadvance 1d --roll Bo:healing=1s")
    for called in (2, 1, 2):
        table.play(f"amend 4 {WHY} -- advance 1d --roll Bo:healing={called}s")
        assert successes(table) == [called]


def test_unused_dice_from_before_the_window_go_to_the_same_wounds(table):
    table.play(f"injure Bo 4 lethal\nadvance 1d --roll Bo:healing=8,9\n{NOTES}")
    table.play(f"amend 4 {WHY} -- advance 1h\n= Bo 0/4/0")
    table.play(f"amend 16 {WHY} -- advance 23h\n= Bo 0/2/0")


def test_a_roll_that_comes_earlier_takes_dice_from_beyond_the_window(table):
    table.play(f"injure Bo 4 lethal\nadvance 1h\n{NOTES}advance 23h --roll Bo:healing=2s")
    table.play(f"amend 4 {WHY} -- advance 1d")
    assert successes(table) == [2]


def test_unused_dice_wait_behind_a_later_roll_even_if_their_entry_is_voided(table):
    table.play(f"injure Bo 6 lethal\nadvance 1d --roll Bo:healing=1s\namend 4 {WHY} -- advance 1h")
    table.play(f"{NOTES}advance 1d --roll Bo:healing=2s\nundo 4 {WHY}")
    table.play(f"amend 18 {WHY} -- advance 3d")
    assert successes(table) == [2, 1]


def test_a_voided_insert_leaves_its_dice_with_the_entry_that_it_interrupted(table, ledger_dice):
    table.play("advance 3d")
    ledger_dice(8, 1)
    table.play(f"insert --at 1d {WHY} -- injure Bo 1 lethal\nundo 4 {WHY}\nredo 4 {WHY}")
    assert successes(table) == [1]


def test_it_goes_on_past_an_equal_state_while_a_later_roll_can_take_unused_dice(table):
    care = "care begin Bo --staff nurses\nrecover Bo --roll Bo:care={}s --successes 0\ncare end Bo"
    table.play(f"injure Bo 4 lethal\n{care.format(0)}\nnote between\n{care.format(1)}")
    table.play(f"undo 4 {WHY}")
    assert successes(table, "care") == [0]


def test_unused_dice_never_go_to_wounds_that_began_before_the_window_but_after_them(
    table, ledger_dice
):
    table.play(f"injure Bo 1 lethal\nadvance 1d --roll Bo:healing=2s\nundo 3 {WHY}")
    table.play("injure Bo 2 lethal\nnote first\nadvance 1h")
    ledger_dice(1, 2)
    table.play(f"amend 8 {WHY} -- advance 1d")
    assert successes(table) == [0]


def test_a_reinstated_entry_brings_back_its_roll(table):
    table.play(f"injure Bo 4 lethal\nrecover Bo --successes 1\nundo 4 {WHY}")
    assert successes(table) == []
    assert successes(table.play(f"redo 4 {WHY}")) == [1]
