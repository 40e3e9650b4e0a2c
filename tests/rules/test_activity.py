"""Which activity counts for a healing roll. Light activity is 3 dice for Bo, and bed rest is 4."""

import pytest

from ledger.domain.procedures.natural_healing import next_healing_check


@pytest.mark.parametrize(
    ("type", "delay", "pool"),
    [
        ("bashing", "7m30s", 4),
        ("bashing", "7m31s", 0),
        ("lethal", "10s", 4),
        ("lethal", "12h", 4),
        ("lethal", "12h1s", 0),
        ("aggravated", "1d", 4),
        ("aggravated", "1d1s", 0),
    ],
)
def test_by_default_half_of_the_first_interval_up_to_a_day_does_not_count(play, type, delay, pool):
    play(f"""
        activity Bo violent
        injure Bo 1 {type}
        advance {delay}
        activity Bo bed-rest
        recover Bo
        = pool {pool}
    """)


def test_all_of_a_later_interval_counts(play):
    play("""
        injure Bo 1L
        recover Bo --successes 0
        advance 1s
        activity Bo bed-rest
        recover Bo
        = pool 3
    """)


def test_only_the_time_that_a_type_has_served_uses_up_its_grace(play):
    play("""
        injure Bo 1L
        advance 6h
        condition add Bo health-crisis
        advance 1w
        condition resolve Bo health-crisis
        advance 6h
        activity Bo bed-rest
        recover Bo
        = pool 4
    """)


def test_a_werewolfs_grace_is_half_of_its_own_interval(play):
    play("""
        edit Bo --healing werewolf
        injure Bo 1L
        advance 8m
        activity Bo bed-rest
        recover Bo
        = pool 4
    """)


@pytest.mark.parametrize(
    ("setting", "delay", "pool"),
    [("grace", "3s", 4), ("grace", "13h", 3), ("hardest", "3s", 3), ("current", "13h", 4)],
)
def test_the_setting_chooses_what_counts_and_a_late_rest_is_pointed_out(play, setting, delay, pool):
    game = play(f"rules activity {setting}\ninjure Bo 2L\nadvance {delay}\nactivity Bo bed-rest")
    assert bool(game.last.notices) == (pool == 3)
    assert next_healing_check(game["Bo"], game.state.campaign.settings).pool.size == pool
    play(f"recover Bo\n= pool {pool}")
