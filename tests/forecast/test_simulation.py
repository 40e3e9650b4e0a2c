"""The forecast against seeded play through the real rules. For more plays, set FORECAST_PLAYS."""

import os
from math import sqrt
from statistics import fmean, stdev

import pytest

from ledger.api import AddCondition, Advance, BeginCare, Dice, Medic, Recover, SetActivity, Treat
from ledger.rules.time import DAY, HOUR
from tests.forecast.in_memory import game

PLAYS = int(os.environ.get("FORECAST_PLAYS", "400"))
UNSKILLED, DOCTOR, ANA = Medic(staff="nurses", pool=0), Medic(staff="doctor"), Medic(by="Ana")


def care(medic, hours=None):
    return BeginCare(character="Bo", medic=medic, hours=hours)


def activity(kind):
    return SetActivity(characters=("Bo",), activity=kind)


def gains(name, condition):
    return AddCondition(character=name, condition=condition)


def aid(medic, **how):
    return Treat(character="Bo", kind="dying", medic=medic, **how)


def assert_as_often(happened, chance):
    """Within four standard errors, and one play for the rarest events."""
    error = sqrt(chance * (1 - chance) / len(happened))
    assert abs(fmean(happened) - chance) <= 4 * error + 1 / len(happened)


RECOVERIES = {
    "mixed wounds": lambda: game("2/2/1", stamina=3),
    "a chance die": lambda: game("1/1/0").do(activity("strenuous")),
    "quick healer": lambda: game("0/8/0", stamina=4, quick_healer=4),
    "care for a few hours": lambda: game("1/5/0", stamina=3).do(care(DOCTOR, hours=3)),
    "a frustrated medic": lambda: (
        game("0/3/0")
        .add("Ana", "8/0/0", stamina=5, intelligence=3, medicine=3)
        .do(gains("Ana", "health-crisis"))  # so that Ana's wounds stay as they are
        .do(gains("Ana", "frustrated"))
        .do(gains("Ana", "frustrated"))
        .do(care(ANA))
    ),
    "self-care": lambda: game("2/6/0", stamina=3, intelligence=3, medicine=2).do(
        care(Medic(by="Bo"))
    ),
    "mishaps": lambda: game("1/2/0", size=1).do(care(UNSKILLED)),
    "whole-type mishaps": lambda: game("2/1/0", {"mishap": "whole-type"}, size=1).do(
        care(UNSKILLED)
    ),
    "mishaps, worst first": lambda: game("2/1/1", {"healing-order": "worst-first"}, stamina=3).do(
        care(UNSKILLED)
    ),
    "a glowing bonus": lambda: (
        game("3/6/0", {"glowing-bonus": 5}, stamina=1, size=9)
        .do(gains("Bo", "glowing-health"))
        .do(care(Medic(staff="specialist", pool=12)))
    ),
    "self-care with Iron Stamina": lambda: game(
        "0/7/0", stamina=3, intelligence=3, medicine=1, iron_stamina=2
    ).do(care(Medic(by="Bo"))),
    "the activity at the time of the roll": lambda: (
        game("0/1/0", {"activity": "current"}, stamina=3)
        .do(activity("strenuous"))
        .do(Advance(seconds=HOUR))
        .do(activity("bed-rest"))
    ),
    "paused intervals, and care that may come too late": lambda: (
        game("0/0/1")
        .do(activity("regular"))
        .do(Advance(seconds=6 * DAY))
        .injure("Bo", "0/1/0")
        .do(Advance(seconds=13 * HOUR))
        .injure("Bo", "1/0/0")
        .do(activity("bed-rest"))
        .do(care(Medic(staff="specialist")))
    ),
}


@pytest.mark.parametrize("case", RECOVERIES)
def test_recovery_goes_as_forecast(case):
    start = RECOVERIES[case]()
    plan = start.forecast().plans[0]
    plays = [start.fork().do(Recover(character="Bo", fully=True)) for _ in range(PLAYS)]
    assert_as_often([play.bo.in_crisis for play in plays], plan.crisis_chance)
    assert_as_often([play.bo.down for play in plays], plan.fatal_mishap_chance)
    times = [play.clock - start.clock for play in plays if not play.bo.track.marked]
    assert abs(fmean(times) - plan.mean_seconds) <= 4 * stdev(times) / sqrt(len(times))
    for seconds, chance in plan.curve:
        assert_as_often([time <= seconds for time in times], chance)


def with_ana(wounds, rules=None):
    return game(wounds, rules).add("Ana", dexterity=3, medicine=2)


RESCUES = {
    "staff": (DOCTOR, lambda: game("0/7/0")),
    "near death": (Medic(staff="specialist", equipment="facility"), lambda: game("0/2/5")),
    "a chance die": (UNSKILLED, lambda: game("2/0/0").do(gains("Bo", "dying"))),
    "a frustrated medic": (ANA, lambda: with_ana("0/7/0").do(gains("Ana", "frustrated"))),
    "after a failure": (
        ANA,
        lambda: with_ana("0/7/0").do(aid(ANA), Dice(successes=4)).do(aid(ANA), Dice(successes=0)),
    ),
    "the medic's aid under way": (
        ANA,
        lambda: with_ana("0/4/3").do(Advance(seconds=40)).do(aid(ANA, begin=True, willpower=True)),
    ),
    "a wounded medic with Iron Stamina": (
        ANA,
        lambda: game("0/7/0").add("Ana", "0/7/0", stamina=3, medicine=3, iron_stamina=2),
    ),
    "taking over": (DOCTOR, lambda: with_ana("0/5/2").do(aid(ANA, begin=True, rote=True))),
    "a roll limit": (
        Medic(by="Ana", modifier=4),
        lambda: game("0/7/0", {"roll-limit": "pool"}).add("Ana", dexterity=1, medicine=1),
    ),
}


@pytest.mark.parametrize("case", RESCUES)
def test_the_patient_is_saved_as_often_as_forecast(case):
    medic, build = RESCUES[case]
    start = build()

    def saved():
        play = start.fork()
        if play.bo.treatments:
            play.do(Advance(seconds=play.bo.treatments["dying"].lands_at - play.clock))
        while play.bo.dying:
            play.do(aid(medic))
        return not play.bo.dead

    chance = start.forecast(medic=medic).dying.save_chance
    assert 0.01 < chance < 0.99, "a foregone case would test nothing"
    assert_as_often([saved() for _ in range(PLAYS)], chance)
