import pytest

CARE = "care begin Bo --by Ana"
MISHAP = "recover Bo --roll Bo:care=dramatic --successes 0"


@pytest.mark.parametrize(
    ("roll", "pool", "after"),
    [
        pytest.param("5s", 7, "0/2/0 glowing-health", id="exceptional"),
        pytest.param("4s", 7, "0/2/0", id="a die for each success, up to Stamina"),
        pytest.param("2s", 6, "0/2/0", id="success"),
        pytest.param("0s", 4, "0/2/0", id="failure"),
        pytest.param("dramatic", 4, "0/1/1", id="dramatic failure"),
    ],
)
def test_each_outcome_of_the_roll_just_before_the_healing_roll(play, roll, pool, after):
    game = play(f"""
        injure Bo 2 lethal
        activity Bo bed-rest
        {CARE}
        recover Bo --roll Bo:care={roll} --successes 0
        = Bo {after}
    """)
    assert game.rolled("purpose", "pool") == [("care", 7), ("healing", pool)]


def test_care_is_for_the_wounded_and_ends_when_the_track_is_empty(play):
    game = play(f"""
        ! {CARE}
        injure Bo 1 lethal
        {CARE}
        heal Bo 1 lethal
        injure Bo 1 lethal
        recover Bo
    """)
    assert game.rolled() == ["healing"]


def test_care_stands_for_every_roll_until_it_is_ended(play):
    game = play(f"injure Bo 1 lethal\n{CARE}\nadvance 3d" + " --roll Bo:healing=0s" * 2)
    assert game.rolled() == ["care", "healing"] * 2
    assert play("advance 95h\ncare end Bo\nrecover Bo").rolled() == ["healing"]


def test_new_care_replaces_the_old_with_no_break(play):
    game = play(f"""
        injure Bo 1 lethal
        {CARE}
        advance 23h
        care begin Bo --staff nurses
        recover Bo
    """)
    assert game.rolled("roller") == [("nurses",), ("Bo",)]


@pytest.mark.parametrize(
    ("wounds", "hours"),
    [("1 aggravated, 1 bashing", 24), ("2 lethal, 3 bashing", 5), ("30 lethal", 24)],
)
def test_the_hours_must_be_enough_for_the_wounds(play, wounds, hours):
    play("edit Bo --size 30\n" + "\n".join(f"injure Bo {it}" for it in wounds.split(",")))
    assert "care" not in play(f"{CARE} --hours {hours - 1}\nrecover Bo --successes 0").rolled()
    assert "care" in play(f"{CARE} --hours {hours}\nrecover Bo").rolled()


def test_an_hour_is_enough_for_any_bashing(play):
    assert "care" in play(f"injure Bo 7 bashing\n{CARE} --hours 1\nrecover Bo").rolled()


def test_the_hours_are_measured_against_the_wounds_at_the_roll(play):
    game = play(f"""
        injure Bo 3 lethal
        {CARE} --hours 2
        advance 23h
        heal Bo 1 lethal
        recover Bo
    """)
    assert "care" in game.rolled()


@pytest.mark.parametrize(
    ("before", "counts"),
    [("advance 12h", True), ("advance 12h1s", False), (f"{CARE}\nadvance 13h\ncare end Bo", False)],
)
def test_care_must_be_unbroken_for_half_of_the_interval(play, before, counts):
    assert ("care" in play(f"injure Bo 1 lethal\n{before}\n{CARE}\nrecover Bo").rolled()) == counts


def test_a_dying_carer_makes_no_roll_and_takes_it_up_again(play):
    game = play(f"""
        injure Bo 1 bashing
        {CARE}
        advance 14m30s
        condition add Ana dying
        recover Bo --successes 0
    """)
    assert game.rolled() == ["healing"]
    assert play("condition resolve Ana dying\nrecover Bo").rolled() == ["care", "healing"]


def test_a_mishap_upgrades_one_point_of_the_lightest_type(play):
    play(f"""
        injure Bo 1 lethal
        injure Bo 3 bashing
        {CARE}
        {MISHAP}
        = Bo 2/2/0
        = pool 3
    """)


def test_a_mishap_changes_nothing_with_only_aggravated(play):
    play(f"""
        injure Bo 2 aggravated
        {CARE}
        {MISHAP}
        = Bo 0/0/2
        = pool 3
    """)


def test_a_mishap_is_new_damage_and_if_the_patient_is_dying_the_interval_is_spent_unrolled(play):
    game = play(f"""
        injure Bo 8 lethal
        condition resolve Bo dying
        {CARE}
        {MISHAP}
        = Bo 0/7/1 dying
    """)
    assert game.rolled() == ["care"]
    play("condition resolve Bo dying\n= next Bo 3d")


def test_a_mishap_that_takes_the_last_of_the_type_clears_its_interval_unrolled(play):
    game = play(f"""
        injure Bo 1 bashing
        {CARE}
        {MISHAP}
        = Bo 0/1/0
        = next Bo 1d15m
    """)
    assert game.rolled() == ["care"]
    play("injure Bo 1 bashing\n= next Bo 30m")


def test_a_mishap_can_kill(play):
    game = play(f"""
        injure Bo 7 aggravated
        injure Bo 1 lethal
        condition resolve Bo dying
        {CARE}
        {MISHAP}
        = Bo 0/0/8 dead
    """)
    assert game.rolled() == ["care"]


def test_a_care_roll_takes_the_carers_state_at_that_time_and_clears_the_frustration(play):
    play(f"injure Bo 1 lethal\n{CARE}\nedit Ana --medicine 5\ncondition add Ana frustrated")
    assert play("recover Bo\n= Ana 0/0/0").rolled("pool")[0] == (8,)
