import pytest

from tests.rules.game import durations


@pytest.mark.parametrize(
    ("roll", "after"),
    [
        pytest.param("5", "0/1/0 glowing-health", id="exceptional"),
        pytest.param("4", "0/2/0", id="success"),
        pytest.param("0", "0/6/0", id="failure"),
        pytest.param("0 --dramatic", "0/6/0 health-crisis", id="dramatic failure"),
    ],
)
def test_each_outcome_has_its_effect_and_doubles_the_interval(play, roll, after):
    if play(f"injure Bo 6 lethal\nrecover Bo --successes {roll}\n= Bo {after}")["Bo"].in_crisis:
        play("condition resolve Bo health-crisis")
    play("= next Bo 3d")


@pytest.mark.parametrize(
    ("type", "lengths"),
    [
        ("bashing", "15m 30m 1h 2h 4h 4h 4h"),
        ("lethal", "1d 2d 4d 8d 8d 8d 8d"),
        ("aggravated", "1w 2w 4w 8w 16w 16w 16w"),
    ],
)
def test_intervals_double_to_a_maximum_with_no_limit_on_rolls(play, type, lengths):
    game = play(f"rules roll-limit pool\ninjure Bo 1 {type}")
    assert game.waits("recover Bo --successes 0", 7) == durations(lengths)


def test_the_lightest_type_heals_alone_and_spare_successes_are_lost(play):
    play("""
        injure Bo 1 aggravated
        injure Bo 1 lethal
        injure Bo 1 bashing
        advance 1w --roll Bo:healing=3s --roll Bo:healing=3s
        = Bo 0/0/1
        = next Bo 8d15m
    """)


@pytest.mark.parametrize(
    "cure",
    [
        "heal Bo 1 lethal",
        "recover Bo --successes 1",
        "treat first-aid Bo --by Ana --successes 1\nheal Bo 1 bashing",
    ],
)
def test_a_types_count_and_time_are_cleared_when_it_reaches_zero(play, cure):
    game = play(f"""
        injure Bo 1 lethal
        recover Bo --successes 0
        advance 1d
        {cure}
        injure Bo 1 lethal
    """)
    assert game.waits("recover Bo", 1) == durations("1d")


def test_more_of_the_same_type_neither_restarts_nor_shortens_the_interval(play):
    play("""
        injure Bo 2 lethal
        recover Bo --successes 0
        advance 1d
        injure Bo 2 lethal
        heal Bo 3 lethal
        = next Bo 3d
    """)


def test_a_waiting_type_is_cleared_too_when_it_reaches_zero(play):
    play("""
        injure Bo 1 lethal
        advance 12h
        injure Bo 1 bashing
        heal Bo 1 lethal
        injure Bo 1 lethal
        heal Bo 1 bashing
        = next Bo 36h
    """)


def test_a_bruise_pauses_a_lethal_interval(play):
    play("""
        injure Bo 1 lethal
        advance 12h
        injure Bo 1 bashing
        advance 10m
        heal Bo 1 bashing
        = next Bo 1d10m
    """)


@pytest.mark.parametrize("condition", ["dying", "health-crisis"])
def test_no_time_is_served_while_dying_or_in_a_health_crisis(play, condition):
    play(f"""
        injure Bo 1 lethal
        advance 1h
        condition add Bo {condition}
        = next Bo none
        advance 30s
        condition resolve Bo {condition}
        = next Bo 1d30s
    """)


@pytest.mark.parametrize(
    ("activity", "pool"),
    [("bed-rest", 4), ("light", 3), ("regular", 2), ("strenuous", 1), ("violent", 0)],
)
def test_the_pool_is_stamina_and_activity(play, activity, pool):
    play(f"""
        injure Bo 1 lethal
        activity Bo {activity}
        recover Bo
        = pool {pool}
    """)


def test_a_new_character_is_at_light_activity(play):
    play("""
        injure Bo 1 lethal
        recover Bo
        = pool 3
    """)


def test_a_second_at_the_hardest_activity_counts_for_that_interval_alone(play):
    play("""
        rules activity hardest
        injure Bo 1 lethal
        activity Bo regular
        advance 1s
        activity Bo bed-rest
        recover Bo --successes 0
        = pool 2
        recover Bo
        = pool 4
    """)


def test_an_activity_at_which_no_time_was_served_does_not_count(play):
    play("""
        injure Bo 1 lethal
        advance 13h
        activity Bo violent
        activity Bo light
        injure Bo 1 bashing
        activity Bo violent
        recover Bo --successes 1
        activity Bo light
        recover Bo
        = pool 3
    """)


def test_the_hardest_activity_is_remembered_across_a_pause(play):
    play("""
        injure Bo 1 lethal
        activity Bo strenuous
        advance 13h
        activity Bo light
        injure Bo 1 bashing
        recover Bo --successes 1
        = pool 3
        recover Bo
        = pool 1
    """)


@pytest.mark.parametrize(("dots", "again"), [(0, 10), (2, 9), (4, 8)])
def test_quick_healer_lowers_the_again_of_healing_rolls_only(play, dots, again):
    game = play(f"""
        edit Bo --quick-healer {dots}
        injure Bo 1 bashing
        care begin Bo --by Bo
        poison Bo grave --every 15m
        advance 15m --roll Bo:care=1s
    """)
    assert game.rolled("purpose", "again") == [
        ("resistance", 10),
        ("care", 10),
        ("healing", again),
    ]


def test_recover_follows_the_next_roll_if_it_shifts(play):
    play("""
        injure Bo 1 lethal
        poison Bo moderate --every 1h --wears-off 1
        recover Bo --roll Bo:resistance=0s --successes 1
        = clock 1h15m
        = Bo 0/1/0 poisoned
    """)


def test_recover_fully_goes_on_until_the_patient_is_well_or_cannot_heal(play):
    play("""
        injure Bo 2 lethal
        recover Bo --fully --roll Bo:healing=1s --roll Bo:healing=1s
        = Bo 0/0/0
        = clock 3d
        injure Bo 2 lethal
        recover Bo --fully --roll Bo:healing=1s --roll Bo:healing=dramatic
        = Bo 0/1/0 health-crisis
        = clock 6d
    """)


def test_recover_goes_past_the_rolls_of_others(play):
    game = play("injure Ana 1b\ninjure Bo 1L\nrecover Bo --roll Ana:healing=1s\n= clock 1d")
    assert game.rolled("patient") == [("Ana",), ("Bo",)]


@pytest.mark.parametrize(("wounds", "stopped"), [("1L", False), ("2L", True)])
def test_recover_fully_is_cut_short_only_if_wounds_are_left(play, wounds, stopped):
    rolls = "--roll Bo:healing=1s --roll Ana:healing=dramatic"
    game = play(f"injure Bo Ana {wounds}\nrecover Bo --fully {rolls}\n= clock 1d")
    assert bool(game.last.stopped) == stopped


def test_a_change_that_leaves_the_timer_as_it_is_stores_no_event_for_it(play):
    assert len(play("injure Bo 1L\nadvance 1h\ninjure Bo 1L").last.events) == 1
