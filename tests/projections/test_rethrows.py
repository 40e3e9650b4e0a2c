"""A rethrow is another try at the same thing, for the same patient and the same wounds."""

import pytest

HURT = "add Bo --stamina 3\nadd Cy\ninjure Bo 3 lethal\ninjure Cy 3 lethal"  # entries 2 to 5
FAILS = "treat first-aid Bo --staff doctor --successes 0"
AGAIN = "treat first-aid Bo --staff doctor --successes 2"


def rethrows(table, script):
    table.play(script).ok("verify")
    rolls = table.json("rolls")["rolls"]
    return {roll["id"]: roll["rethrow_of"]["id"] for roll in rolls if roll["rethrow_of"]}


@pytest.mark.parametrize(
    "script",
    [
        f"undo\n{AGAIN}",
        "undo\ntreat first-aid Bo --staff nurses --pool 5 --successes 2",
        "undo\ntreat first-aid Bo --by Cy --successes 1",
        f"undo\nadvance 1m\ninjure Cy 1 bashing\n{AGAIN}",
        f"advance 1m\nundo 6 --reason oops --yes\n{AGAIN}",
        f"undo\nundo\nundo\ninjure Bo 3 lethal\n{AGAIN}",
        f"undo\ninjure Bo 1 bashing\nundo\n{AGAIN}",
        f"undo\ninjure Bo 1 bashing\nundo\nturn\n{AGAIN}",
        f"undo\nrebuild\n{AGAIN}",
        f"undo 6 --reason x --yes\nredo 6 --reason y --yes\nundo\n{AGAIN}",
        f"note later\nundo 6 --reason x --yes\ninsert --before 7 --reason y --yes -- {AGAIN}",
    ],
)
def test_another_try_is_marked(table, script):
    assert list(rethrows(table, f"{HURT}\n{FAILS}\n{script}").values()) == ["6.1"]


@pytest.mark.parametrize(
    "script",
    [
        AGAIN,
        f"undo\nredo\n{AGAIN}",
        "undo\ntreat first-aid Cy --staff doctor --successes 2",
        "undo\ntreat emergency Bo --staff doctor --successes 2",
        f"undo\ninjure Bo 2 lethal\n{AGAIN}",
        f"undo\nheal Bo 3 lethal\nadvance 1h\ninjure Bo 3 lethal\n{AGAIN}",
        f"heal Bo 3 lethal\ninjure Bo 3 lethal\nadvance 1m\nundo 6 --reason old --yes\n{AGAIN}",
    ],
)
def test_a_roll_for_something_else_is_not_marked(table, script):
    assert rethrows(table, f"{HURT}\n{FAILS}\n{script}") == {}


def test_a_roll_for_a_new_wound_days_later_is_not_marked(table):
    script = """
        add Bo --stamina 3
        injure Bo 2 b
        advance 15m --roll Bo:healing=2s
        advance 2d
        undo 3 --reason retcon --yes
        injure Bo 1 b
        recover Bo --dice 8,2,3
    """
    assert rethrows(table, script) == {}


def test_another_medic_with_the_same_pool_does_not_hide_a_rethrow(table):
    first, second = "--staff doctor --successes 0", "--staff nurses --pool 5 --successes 2"
    script = f"{HURT}\ntreat emergency Bo {first}\nundo\ntreat emergency Bo {second}"
    assert rethrows(table, script) == {"8.1": "6.1"}


def test_a_bleeding_does_not_make_new_wounds(table):
    aid = "treat dying Bo --staff doctor --successes"
    script = f"add Bo\ninjure Bo 7 lethal\n{aid} 0\nundo\nadvance 1m\n{aid} 3"
    assert rethrows(table, script) == {"7.1": "4.1"}


def test_each_roll_of_an_undone_advance_is_paired_in_order(table):
    advance = "advance 45m --roll Bo:healing=0s --roll Bo:healing=1s"
    script = f"add Bo\ninjure Bo 4 bashing\n{advance}\nundo\n{advance}"
    assert rethrows(table, script) == {"6.1": "4.1", "6.2": "4.2"}


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("roll Bo 5 --for Climb", {"5.1": "3.1"}),
        ("roll Bo 3 --for shoot", {}),
        ("roll Bo 3 --for shoot\nroll Bo 3 --for climb", {"6.1": "3.1"}),
        ("advance 1d\nroll Bo 3 --for climb", {}),
    ],
)
def test_a_free_roll_is_marked_for_the_same_action_at_the_same_time(table, script, expected):
    assert rethrows(table, f"add Bo\nroll Bo 3 --for climb\nundo\n{script}") == expected


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("undo\nroll Bo 3 --secret\nroll Bo 3", {"7.1": "4.1"}),
        ("undo\nroll Bo 3 --secret\nundo\nroll Bo 3", {"8.1": "4.1"}),
        ("amend 4 --reason x --yes -- roll Bo 3 --secret\nroll Bo 3", {"6.1": "4.1"}),
        ("amend 4 --reason x --yes -- roll Thug 3\nroll Bo 3", {"6.1": "4.1"}),
        ("amend 4 --reason x --yes -- roll Bo 3 --secret\nundo\nroll Bo 3", {}),
        ("amend 4 --reason x --yes -- roll Bo 4\nroll Bo 3", {}),
    ],
)
def test_a_secret_or_an_npc_does_not_hide_another_try(table, script, expected):
    assert rethrows(table, f"add Bo\nadd Thug --npc\nroll Bo 3\n{script}") == expected


def test_the_mark_outlasts_a_new_wound_that_is_undone(table):
    script = f"{HURT}\n{FAILS}\nundo\ninjure Bo 1 bashing\n{FAILS}\nundo\nundo\nturn\n{AGAIN}"
    assert rethrows(table, script)["13.1"] in ("6.1", "9.1")
