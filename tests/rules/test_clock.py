from datetime import datetime
from itertools import repeat

import pytest

from ledger.api import AdvanceTo, Refused, SetDate
from ledger.domain.procedures.shorthands import AdvanceByCalendar
from ledger.domain.slot import Span
from ledger.rules.time import DAY, HOUR


def test_a_turn_is_3_seconds(play):
    play("""
        turn 2
        = clock 6s
    """)


def test_at_one_instant_treatments_land_as_begun_and_then_each_character_as_added(play):
    game = play("""
        add Cy
        add Di
        injure Ana 1 bashing
        injure Bo 1 bashing
        advance 14m
        poison Ana moderate
        poison Bo moderate
        poison Di moderate
        injure Cy 1 lethal
        treat poison Di --staff nurses --successes 1 --begin
        treat first-aid Cy --staff doctor --successes 1 --begin
        advance 1m
    """)
    assert game.rolled("patient", "purpose") == [
        ("Di", "poison"),
        ("Di", "resistance"),
        ("Cy", "first-aid"),
        ("Bo", "resistance"),
        ("Bo", "healing"),
        ("Ana", "resistance"),
        ("Ana", "healing"),
    ]


def test_bleeding_comes_before_a_dose(play):
    play("""
        condition add Bo dying
        poison Bo grave
        advance 1m --roll Bo:resistance=0s
        = Bo 0/2/0 dying poisoned
    """)


def test_a_command_settles_what_is_due_at_the_present_instant(play):
    game = play("""
        injure Bo 2 lethal
        advance 1410m
        treat emergency Bo --staff doctor --successes 0
    """)
    assert game.rolled() == ["emergency"]  # the crisis came just as the interval was served
    play("condition resolve Bo health-crisis")
    assert game.rolled("purpose", "clock") == [("healing", 86400)]


def test_a_treatments_pool_and_length_are_fixed_as_it_begins(play):
    play("""
        injure Bo 2 lethal
        treat first-aid Bo --by Ana --begin
        injure Ana 6 lethal
        injure Bo 3 lethal
        advance next
        = pool 5
        = clock 2m
    """)


def test_willpower_is_spent_and_dice_are_checked_as_a_treatment_begins(play):
    play("""
        injure Bo 1 lethal
        ! treat first-aid Bo --by Ana --begin --dice 8
        treat first-aid Bo --by Ana --begin --willpower --dice 8,1,1,1,1,1,1,1
        = willpower Ana 3
        = Bo 0/1/0
        advance 1m
        = Bo 1/0/0
    """)


def test_a_treatment_acts_on_the_track_as_it_stands_on_landing(play):
    play("""
        injure Bo 2 bashing
        treat first-aid Bo --by Ana --successes 1 --begin
        injure Bo 1 lethal
        advance 2m
        = Bo 3/0/0
    """)


def test_a_patient_has_one_treatment_of_each_kind_under_way(play):
    play("""
        injure Bo 2 lethal
        treat first-aid Bo --by Ana --begin
        ! treat first-aid Bo --staff doctor --begin
        treat emergency Bo --staff doctor --begin
    """)


def test_a_character_gives_one_treatment_at_a_time_besides_crisis_and_care(play):
    play("""
        add Cy
        condition add Cy health-crisis
        injure Bo 2 lethal
        treat crisis Cy --by Ana --begin
        care begin Bo --by Ana
        treat first-aid Bo --by Ana --begin
        ! treat emergency Bo --by Ana --begin
        treat stop Cy crisis
        treat crisis Cy --by Ana --begin
    """)


@pytest.mark.parametrize(
    "event",
    [
        "heal Bo 2 lethal",
        "condition add Bo health-crisis",
        "condition add Ana dying",
        "treat stop Bo first-aid",
    ],
)
def test_a_treatment_is_called_off_unrolled_and_with_no_refund(play, event):
    game = play(f"injure Bo 2 lethal\ntreat first-aid Bo --by Ana --willpower --begin\n{event}")
    assert list(game["Bo"].treatments) == []
    assert play("advance 2m --yes\n= willpower Ana 3").rolled() == []


def test_the_clock_stops_once_the_instant_is_settled_when_someone_begins_dying(play):
    game = play("""
        injure Bo 7 lethal
        injure Ana 1 lethal
        poison Bo grave
        poison Ana moderate
        treat emergency Ana --staff doctor --begin
        advance 1h --roll Bo:resistance=0s --roll Ana:resistance=0s
        = clock 1m
        = Ana 1/1/0 poisoned
    """)
    assert game.last.stopped
    assert list(game["Ana"].treatments) == ["emergency"]


def test_the_clock_stops_when_someone_enters_a_health_crisis(play):
    game = play("injure Bo 1 lethal\nadvance 1w --roll Bo:healing=dramatic\n= clock 1d")
    assert game.last.stopped


def test_an_alarm_at_the_very_end_is_no_early_stop(play):
    game = play("injure Bo 1 lethal\nadvance 1d --roll Bo:healing=dramatic")
    assert game.last.stopped is None


def test_the_clock_stops_when_the_awaited_treatment_is_called_off(play):
    game = play("""
        injure Bo 1 lethal
        advance 1430m
        treat emergency Bo --by Ana --roll Bo:healing=1s
        = clock 1d
    """)
    assert game.last.stopped
    assert game.rolled() == ["healing"]


def test_the_clock_stops_after_2000_rolls(play, game):
    game.faces = repeat(8)
    play("poison Bo moderate\nadvance 1w\n= clock 2000m")
    assert len(game.rolled()) == 2000
    assert game.last.stopped


@pytest.mark.parametrize(
    "command", ["advance 61s", "recover Ana", "treat first-aid Ana --staff nurses"]
)
def test_more_than_a_minute_while_anyone_is_dying_needs_confirmation(play, command):
    play(f"""
        injure Ana 2 bashing
        injure Bo 8 lethal
        treat dying Bo --staff doctor --successes 1 --begin
        ! {command}
        {command} --yes
    """)


def test_a_minute_while_someone_is_dying_needs_none(play):
    play("""
        injure Bo 8 lethal
        advance 60s
        = Bo 0/7/1 dying
    """)


def test_a_treat_that_leaves_another_dying_character_unaided_needs_confirmation(play):
    play("""
        injure Ana 1 bashing
        injure Bo 8 lethal
        ! treat first-aid Ana --staff nurses
        treat dying Bo --staff doctor --begin
        treat first-aid Ana --staff nurses
        = clock 1m
    """)


def test_beginning_a_treatment_moves_no_clock_and_needs_none(play):
    play("""
        injure Ana 2 lethal
        injure Bo 8 lethal
        treat emergency Ana --staff nurses --begin
        = clock 0s
    """)


def test_the_date_can_be_set_later_and_dates_what_came_before(play):
    game = play("advance 1d")
    with pytest.raises(Refused):
        AdvanceTo(time_of_day=0).in_state(game.state)
    with pytest.raises(Refused):
        game.do(SetDate(date=datetime.min))
    game.do(SetDate(date=datetime(2014, 3, 4, 21)))
    assert (game.state.campaign.start, game.clock) == (datetime(2014, 3, 3, 21), DAY)
    assert AdvanceTo(time_of_day=0).in_state(game.state).seconds == 3 * HOUR


@pytest.mark.parametrize(
    ("start", "length", "days"),
    [
        (None, {"months": 1}, 30),
        (None, {"years": 4, "seconds": DAY}, 1462),
        (datetime(2015, 2, 1), {"months": 1}, 28),
        (datetime(2016, 2, 1), {"years": 1, "seconds": DAY}, 367),
    ],
)
def test_months_and_years_follow_the_calendar_if_the_story_has_dates(game, start, length, days):
    if start:
        game.do(SetDate(date=start))
    assert AdvanceByCalendar(**length).in_state(game.state).seconds == days * DAY


def test_the_clock_never_runs_back(play):
    state = play("advance 1m").state
    assert [AdvanceTo(clock=time).in_state(state).seconds for time in (60, 61)] == [0, 1]
    with pytest.raises(Refused):
        AdvanceTo(clock=59).in_state(state)


@pytest.mark.parametrize(("landed", "clock"), [(True, 180), (False, 60)])
def test_an_old_treatment_waits_until_it_lands_only_if_it_did_so_at_first(play, landed, clock):
    game = play("injure Bo 3L").again("treat first-aid Bo --by Ana", Span(60, landed))
    assert game.clock == clock


def test_an_old_command_that_is_now_impossible_still_takes_its_time(play):
    game = play("").again("treat first-aid Bo --by Ana", Span(60, landed=True))
    assert (bool(game.last.refusal), game.clock) == (True, 60)
