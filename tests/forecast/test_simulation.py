"""The forecast against seeded play through the real rules. For more plays, set FORECAST_PLAYS."""

import os
from math import sqrt
from statistics import fmean, stdev

import pytest

from ledger.api import Dice
from ledger.forecast.rolls import result_chances
from tests.forecast.patient import patient

PLAYS = int(os.environ.get("FORECAST_PLAYS", "250"))
CARE = "care begin Bo"
UNSKILLED = f"{CARE} --staff nurses --pool 0"
MEDIC = "add Ana --dexterity 3 --medicine 2"


def assert_as_often(happened, chance):
    """Within four standard errors, and one play for the rarest events."""
    error = sqrt(chance * (1 - chance) / len(happened))
    assert abs(fmean(happened) - chance) <= 4 * error + 1 / len(happened)


# Each is the arguments of `patient`, and then the lines that follow.
RECOVERIES = {
    "mixed wounds": [("2/2/1", "--stamina 3")],
    "a chance die": [("1/1/0",), "activity Bo strenuous"],
    "quick healer": [("0/8/0", "--stamina 4 --quick-healer 4")],
    "care for a few hours": [("1/5/0", "--stamina 3"), f"{CARE} --staff doctor --hours 3"],
    "a frustrated medic": [
        ("0/3/0",),
        "add Ana --stamina 5 --intelligence 3 --medicine 3",
        "injure Ana 8 bashing",
        "condition add Ana health-crisis",  # so that Ana's wounds stay as they are
        *["condition add Ana frustrated"] * 2,
        f"{CARE} --by Ana",
    ],
    "self-care": [("2/6/0", "--stamina 3 --intelligence 3 --medicine 2"), f"{CARE} --by Bo"],
    "mishaps": [("1/2/0", "--size 1"), UNSKILLED],
    "whole-type mishaps": [("2/1/0", "--size 1", "mishap whole-type"), UNSKILLED],
    "mishaps, worst first": [("2/1/1", "--stamina 3", "healing-order worst-first"), UNSKILLED],
    "a glowing bonus": [
        ("3/6/0", "--stamina 1 --size 9", "glowing-bonus 5"),
        "condition add Bo glowing-health",
        f"{CARE} --staff specialist --pool 12",
    ],
    "self-care with Iron Stamina": [
        ("0/7/0", "--stamina 3 --intelligence 3 --medicine 1 --iron-stamina 2"),
        f"{CARE} --by Bo",
    ],
    "the activity at the time of the roll": [
        ("0/1/0", "--stamina 3", "activity current"),
        "activity Bo strenuous",
        "advance 13h",
        "activity Bo bed-rest",
    ],
    "a werewolf": [("3/4/0", "--healing werewolf --primal-urge 2")],
    "a werewolf in gauru, with aggravated": [("2/3/2", "--healing werewolf"), "form Bo gauru"],
    "a werewolf with mishaps": [("1/3/0", "--healing werewolf --size 2"), UNSKILLED],
    "a werewolf who goes on fighting": [("0/2/0", "--healing werewolf"), "activity Bo violent"],
    "self-care after waking": [
        ("2/4/0", "--stamina 1 --medicine 9"),
        f"{CARE} --by Bo",
        "ko Bo",
    ],
    "paused intervals, and care that may come too late": [
        ("0/0/1",),
        "activity Bo regular",
        "advance 6d",
        "injure Bo 1 lethal",
        "advance 13h",
        "injure Bo 1 bashing",
        "activity Bo bed-rest",
        f"{CARE} --staff specialist",
    ],
}


@pytest.mark.parametrize("case", RECOVERIES)
def test_recovery_goes_as_forecast(case):
    arguments, *lines = RECOVERIES[case]
    start = patient(*arguments).play("\n".join(lines))
    plan, (recover, _) = start.forecast().plans[0], start.stored("recover Bo --fully")
    plays = [start.fork().do(recover) for _ in range(PLAYS)]
    assert_as_often([play["Bo"].in_crisis for play in plays], plan.crisis_chance)
    assert_as_often([play["Bo"].down for play in plays], plan.fatal_mishap_chance)
    times = [play.clock - start.clock for play in plays if not play["Bo"].track.marked]
    assert abs(fmean(times) - plan.mean_seconds) <= 4 * stdev(times) / sqrt(len(times))
    for seconds, chance in plan.curve:
        assert_as_often([time <= seconds for time in times], chance)


# Each is the medic, the wounds, and the lines that follow.
RESCUES = {
    "staff": ["--staff doctor", "0/7/0"],
    "near death": ["--staff specialist --with facility", "0/2/5"],
    "a chance die": ["--staff nurses --pool 0", "2/0/0", "condition add Bo dying"],
    "a frustrated medic": ["--by Ana", "0/7/0", MEDIC, "condition add Ana frustrated"],
    "after a failure": [
        "--by Ana",
        "0/7/0",
        MEDIC,
        "treat dying Bo --by Ana --successes 4",
        "treat dying Bo --by Ana --successes 0",
    ],
    "the medic's aid under way": [
        "--by Ana",
        "0/4/3",
        MEDIC,
        "advance 40s",
        "treat dying Bo --by Ana --begin --willpower",
    ],
    "a wounded medic with Iron Stamina": [
        "--by Ana",
        "0/7/0",
        "add Ana --stamina 3 --medicine 3 --iron-stamina 2",
        "injure Ana 7 lethal",
    ],
    "taking over": ["--staff doctor", "0/5/2", MEDIC, "treat dying Bo --by Ana --begin --rote"],
    "a roll limit": [
        "--by Ana --modifier 4",
        "0/7/0",
        "rules roll-limit pool",
        "add Ana --dexterity 1 --medicine 1",
    ],
}


@pytest.mark.parametrize("case", RESCUES)
def test_the_patient_is_saved_as_often_as_forecast(case):
    medic, wounds, *lines = RESCUES[case]
    start = patient(wounds).play("\n".join(lines))
    aid, _ = start.stored(f"treat dying Bo {medic}")

    def saved():
        play = start.fork()
        if play["Bo"].treatments:
            play.play("advance next")
        while play["Bo"].dying:
            play.do(aid)
        return not play["Bo"].dead

    chance = start.forecast(medic=aid.medic).dying.save_chance
    assert 0.01 < chance < 0.99, "a foregone case would test nothing"
    assert_as_often([saved() for _ in range(PLAYS)], chance)


FAILS = "treat dying Bo --by Ana --modifier 4 --successes 0"
NEXT_ROLLS = {name: case for name, case in RESCUES.items() if "--begin" not in case[-1]} | {
    "replacing a medic": ["--staff doctor", "0/7/0", MEDIC, FAILS],
    "frustration that outlasts a roll limit": [
        "--by Ana --modifier 4",
        "0/7/0",
        "rules roll-limit pool",
        "add Ana --dexterity 2 --medicine 1",
        FAILS,
        FAILS,
    ],
}


@pytest.mark.parametrize("case", NEXT_ROLLS)
def test_the_chance_of_rescue_is_the_mean_of_those_after_each_result_of_the_next_roll(case):
    """This is exact, so it finds errors that are too small for a simulation."""
    medic, wounds, *lines = NEXT_ROLLS[case]
    start = patient(wounds).play("\n".join(lines))
    aid, _ = start.stored(f"treat dying Bo {medic}")
    pool = start.fork().do(aid.replace(begin=True))["Bo"].treatments["dying"].check.pool

    def after(count):
        play = start.fork().do(aid, Dice(successes=count or 0, dramatic=count is None))
        if not play["Bo"].dying:
            return not play["Bo"].dead
        return play.forecast(medic=aid.medic).dying.save_chance

    mean = sum(chance * after(count) for count, chance in result_chances(pool, 7).items())
    assert start.forecast(medic=aid.medic).dying.save_chance == pytest.approx(mean, rel=1e-9)
