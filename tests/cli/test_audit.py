"""Settling a disputed roll, and the luck of the dice."""

import pytest

from projections.luck import unevenness
from tests.table import unwrapped


def terms(table, roll):
    [audit] = table.json(f"audit {roll}")["rolls"]
    assert all(term["rule"] for term in audit["terms"])
    return [(term["name"], term["dice"], term["entry"]) for term in audit["terms"]]


def test_a_healing_pool_names_the_entries_of_the_care_and_the_activity(table):
    table.play("""
        add Bo --stamina 3
        injure Bo 4 lethal
        activity Bo regular
        care begin Bo --staff nurses
        advance 1d --roll Bo:care=2s --roll Bo:healing=1s
    """)
    assert terms(table, "6.2") == [("stamina", 3, 2), ("care", 2, 5), ("regular-activity", -1, 4)]


def test_a_medics_pool_names_the_entries_of_the_wound_and_each_stack(table):
    table.play("""
        add Bo
        add Ana --medicine 3
        injure Ana 5 bashing
        injure Bo 7 lethal
        treat dying Bo --by Ana --successes 0
        treat dying Bo --by Ana --successes 0
        treat dying Bo --by Ana --successes 0
    """)
    assert terms(table, "8.1")[2:] == [
        ("wound-penalty", -1, 4),
        ("frustrated", -2, 7),
        ("frustrated", -2, 8),
    ]


def test_an_audit_answers_in_one_screen(table):
    receipt = table.play("add Bo\ninjure Bo 3 lethal\nrecover Bo --dice 10,3,8").last["receipt"]
    shown = table.ok("audit 4.1")
    for words in (
        "Typed by storyteller on 20",
        "Table dice 10>8 3: 2 successes",
        "Before [X][X][X][ ][ ][ ][ ] After [X][ ][ ][ ][ ][ ][ ]",
        "Odds: exceptional 0.04%, success 50.96%, failure 49.00%",
        receipt,
    ):
        assert words in unwrapped(shown)
    assert len(shown.splitlines()) <= 24


def test_an_audit_says_who_threw_each_die(table, ledger_dice):
    ledger_dice(9)
    table.play("add Bo\nroll Bo 2 --dice 8,1\namend 3 --reason more -- roll Bo 3")
    assert "Table and ledger* dice 8 1 9*" in table.ok("audit 4.1")
    assert "Replaced with 4.1" in table.ok("audit 3.1")


def test_an_audit_of_a_long_entry_fits_in_a_chat_message(table):
    table.play("add Bo --stamina 10 --resolve 10\npoison Bo moderate\nadvance 3h")
    assert len(table.json("audit 4")["rolls"]) >= 180
    assert len(table.ok("audit 4")) < 2000


def test_stats_say_plainly_when_there_are_too_few_faces(table):
    table.play("add Bo\nroll Bo 3 --dice 8,9,1\nroll Bo 3 --successes 1")
    called, typed = table.json("rolls --stats")["stats"]
    assert (typed["successes"], typed["expected"]) == (2, pytest.approx(1))
    assert (called["verdict"], typed["verdict"]) == ("no faces to test", "too few to tell")


def test_stats_tell_loaded_dice_from_fair_ones(table):
    table.ok("run -", input="add Bo\n" + "roll Bo 5 --dice 8,9,8,9,2\nroll Bo 9\n" * 25)
    verdicts = {luck["source"]: luck["verdict"] for luck in table.json("rolls --stats")["stats"]}
    assert verdicts == {"ledger": "looks fair", "typed": "uneven"}


def test_the_fairness_test_agrees_with_the_chi_squared_table():
    # 46^2 + 46^2 over an expectation of 250 is 16.93; the table's 5% point is 16.919.
    assert unevenness([296, 204, *[250] * 8]) == pytest.approx(0.05, abs=5e-4)


def test_a_character_named_nurses_is_not_the_staff(table):
    table.play("""
        add nurses
        injure nurses 2 lethal
        roll nurses 2 --dice 8,9
        treat first-aid nurses --staff nurses --dice 1,2,3,4
    """)
    stats = table.json("rolls --stats")["stats"]
    assert [(luck["roller"], luck["successes"]) for luck in stats] == [
        ("nurses", 2),
        ("nurses (staff)", 0),
    ]
