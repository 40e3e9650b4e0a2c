import pytest

from ledger.domain.events.character import (
    CareFellShort,
    ConditionGained,
    ConditionResolved,
    TreatmentCalledOff,
)
from ledger.domain.events.character import TestEnded as Ended
from ledger.domain.procedures.time import Turn, rest_of

FALLS = (ConditionGained, "unconscious")
WAKES = (ConditionResolved, "unconscious")
AWAKE = " --roll Bo:knockout=1s"


@pytest.mark.parametrize(("roll", "then"), [("1s", []), ("0s", [FALLS]), ("dramatic", [FALLS])])
def test_with_bashing_in_the_last_box_a_failed_roll_knocks_out(play, roll, then):
    assert play("injure Bo 7L 1b").when(f"turn --roll Bo:knockout={roll}") == then


def test_the_roll_is_stamina_alone_at_the_end_of_each_turn_until_it_fails(play):
    game = play(f"""
        edit Bo --quick-healer 4
        condition add Bo frustrated
        injure Bo 8b
        advance 1s
        turn 5 {AWAKE * 2} --roll Bo:knockout=0s
        = clock 16s
        = Bo 8/0/0 frustrated unconscious
    """)
    assert game.rolled("clock", "pool", "again") == [(4, 3, 10), (7, 3, 10), (10, 3, 10)]


@pytest.mark.parametrize(
    "script",
    [
        pytest.param("injure Bo 8b\nadvance 1m", id="an advance"),
        pytest.param("injure Bo 7b\nturn", id="an empty box"),
        pytest.param("injure Bo 8L\ncondition resolve Bo dying\nturn", id="lethal in the last box"),
        pytest.param("injure Bo 8b\ncondition add Bo dying\nturn", id="Dying"),
        pytest.param("injure Bo 8b\nkill Bo\nturn", id="dead"),
        pytest.param("rules knockouts off\ninjure Bo 8b\nturn", id="the setting is off"),
        pytest.param("edit Bo --healing vampire\ninjure Bo 8b\nturn", id="a vampire"),
        pytest.param("edit Bo --healing werewolf\ninjure Bo 8b\nturn", id="regeneration is first"),
    ],
)
def test_when_there_is_no_roll(play, script):
    assert play(script).rolled() == []


@pytest.mark.parametrize("pause", range(1, 9))
def test_an_interrupted_turn_keeps_the_times_of_its_rolls(play, pause):
    game, turn, times = play("injure Bo 8b\nadvance 1s"), Turn(turns=3), []
    _, dice = game.stored(f"turn {AWAKE * 3}")
    for elapsed, seconds in ((0, pause), (pause, 9 - pause)):
        times += game.do(rest_of(turn, seconds, elapsed=elapsed), *dice).rolled("clock")
    assert times == [(4,), (7,), (10,)]


@pytest.mark.parametrize("fall", ["ko Ana", "condition add Ana unconscious"])
def test_the_unconscious_take_no_action(play, fall):
    play(f"""
        injure Bo 1L
        {fall}
        ! roll Ana 3
        ! treat first-aid Bo --by Ana
        ! care begin Bo --by Ana
        roll Ana 3 --reflexive
        condition resolve Ana unconscious
        roll Ana 3
    """)


def test_a_medic_who_falls_stops_treating_and_gives_no_care(play):
    game = play("""
        injure Bo 2L
        care begin Bo --by Ana
        poison Bo moderate --every 1w
        treat poison Bo --by Ana --begin
    """)
    cause = "medic-unconscious"
    assert game.when("ko Ana") == [FALLS, (TreatmentCalledOff, cause), (Ended, cause)]
    assert game.when("recover Bo --successes 0") == [(CareFellShort, cause)]


@pytest.mark.parametrize(
    "clear",
    [
        "heal Bo 1b",
        "recover Bo --successes 1",
        "treat first-aid Bo --by Ana --successes 1",
        "edit Bo --size 6",
    ],
)
def test_unconscious_ends_when_the_last_box_is_cleared(play, clear):
    assert play("injure Bo 8b\nko Bo").when(clear)[-1] == WAKES


@pytest.mark.parametrize(
    "script",
    [
        "injure Bo 2b\nko Bo\nheal Bo all",
        "injure Bo 1L 7b\nko Bo\ntreat first-aid Bo --by Ana --successes 1",
        "injure Bo 8b\nko Bo\nedit Bo --wits 3",
    ],
)
def test_otherwise_it_stays(play, script):
    assert play(script)["Bo"].unable


def test_ko_takes_several_names_and_removes_an_end_that_was_given(play):
    play("""
        condition add Bo unconscious --for 2t
        ko Bo Ana
        advance 1m
        = Bo 0/0/0 unconscious
        = Ana 0/0/0 unconscious
    """)


def test_with_the_setting_off_the_name_is_a_label_until_a_ko(play):
    play("""
        rules knockouts off
        injure Bo 8b
        condition add Bo unconscious
        roll Bo 3
        heal Bo 1b
        = Bo 7/0/0 unconscious
        ko Bo
        ! roll Bo 3
    """)
