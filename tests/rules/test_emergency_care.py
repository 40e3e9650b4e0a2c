import pytest

from tests.rules.game import durations

AID = "treat emergency Bo --by Ana --successes"


@pytest.mark.parametrize(
    ("aggravated", "roll", "after"),
    [
        pytest.param(3, "4", "0/4/1", id="two successes for each aggravated"),
        pytest.param(3, "3", "0/3/2", id="an odd success is lost"),
        pytest.param(1, "1", "0/2/1", id="one success buys nothing, and is no failure"),
        pytest.param(1, "4", "2/1/0", id="then one for each lethal"),
        pytest.param(1, "9", "3/0/0 glowing-health", id="exceptional, and no bashing heals"),
        pytest.param(1, "0", "0/2/1 health-crisis", id="failure"),
        pytest.param(1, "0 --dramatic", "0/2/1 dying", id="dramatic failure"),
    ],
)
def test_each_outcome_has_its_effect(play, aggravated, roll, after):
    play(f"""
        injure Bo {aggravated} aggravated
        injure Bo 2 lethal
        {AID} {roll}
        = Bo {after}
    """)


@pytest.mark.parametrize("successes", [4, 5])
@pytest.mark.parametrize("boon", ["glowing", "willpower", "faster"])
def test_an_exceptional_success_brings_the_one_boon_named(play, boon, successes):
    game = play(f"injure Bo 6 aggravated\nwillpower Ana --spend 2\n{AID} {successes} --boon {boon}")
    gained = {
        "glowing": "glowing-health" in game["Bo"].conditions,
        "willpower": game["Ana"].willpower == 3,
        "faster": game.waits(f"{AID} 1", 2) == durations("20m 20m"),
    }
    assert [name for name in gained if gained[name]] == ([boon] if successes == 5 else [])


@pytest.mark.parametrize(
    "end",
    [
        "condition add Bo health-crisis\ncondition resolve Bo health-crisis",
        "heal Bo 4 aggravated\nheal Bo 2 lethal\ninjure Bo 1 aggravated",
        "treat emergency Bo --staff doctor --begin\ntreat stop Bo emergency",
    ],
    ids=["a crisis", "no wounds to treat", "another medic"],
)
def test_faster_ends_when_the_patient_no_longer_qualifies_or_another_medic_begins(play, end):
    game = play(f"injure Bo 6 aggravated\n{AID} 5 --boon faster\n{end}")
    assert game.waits(f"{AID} 1", 1) == durations("30m")


def test_faster_is_for_that_medic_alone(play):
    play(f"""
        injure Bo 6 aggravated
        {AID} 5 --boon faster
        treat emergency Bo --staff doctor --successes 1
        = clock 1h
    """)


def test_an_accident_bars_emergency_care_by_anyone_until_the_track_is_empty(play):
    play(f"""
        injure Bo 1 lethal
        injure Bo 1 aggravated
        {AID} 0 --dramatic
        heal Bo 1 lethal
        ! treat emergency Bo --staff doctor
        injure Bo 1 bashing
        heal Bo 1 aggravated
        injure Bo 1 lethal
        ! {AID} 1
        heal Bo 1 lethal
        heal Bo 1 bashing
        injure Bo 1 lethal
        {AID} 1
        = Bo 1/0/0
    """)
