import pytest

from tests.rules.game import durations

BOUTS = {
    "dying": "injure Bo 8 lethal",
    "poison": "injure Bo 7 lethal\npoison Bo moderate --every 1w",
    "crisis": "injure Bo 7 lethal\ncondition add Bo health-crisis",
}
CONDITIONS = {"dying": "dying", "poison": "poisoned", "crisis": "health-crisis"}
each_kind = pytest.mark.parametrize("kind", BOUTS)
each_first_aid = pytest.mark.parametrize("kind", ["dying", "poison"])


def aid(kind, successes, medic="--by Ana"):
    return f"treat {kind} Bo {medic} --successes {successes}"


@pytest.mark.parametrize(
    ("roll", "after", "tests"),
    [
        pytest.param("5", "0/8/0 dying", [(5, 8)], id="exceptional"),
        pytest.param("4", "0/7/1 dying", [(4, 8)], id="success"),
        pytest.param("0", "0/7/1 dying", [(0, 8)], id="failure"),
        pytest.param("0 --dramatic", "0/8/0 dead", [], id="dramatic failure"),
    ],
)
def test_each_outcome_of_aid_for_the_dying(play, roll, after, tests):
    assert play(f"injure Bo 8 lethal\n{aid('dying', roll)}\n= Bo {after}").tally() == tests


@pytest.mark.parametrize(
    ("roll", "after", "tests", "rolls"),
    [
        pytest.param("5", "0/6/0 poisoned", [(5, 6)], 1, id="exceptional"),
        pytest.param("4", "0/7/0 poisoned", [(4, 6)], 2, id="success"),
        pytest.param("0", "0/7/0 poisoned", [(0, 6)], 2, id="failure"),
        pytest.param("0 --dramatic", "0/6/0 dead", [], 1, id="dramatic failure"),
    ],
)
def test_each_outcome_of_aid_for_poison(play, roll, after, tests, rolls):
    game = play(f"""
        injure Bo 6 lethal
        poison Bo grave
        {aid("poison", roll)} --roll Bo:resistance=0s
        = Bo {after}
    """)
    assert (game.tally(), len(game.rolled())) == (tests, rolls)


@pytest.mark.parametrize(
    ("roll", "after", "tests"),
    [
        pytest.param("5", "", [], id="exceptional"),
        pytest.param("3", "health-crisis", [(4, 5)], id="success"),
        pytest.param("0", "health-crisis", [(1, 5)], id="failure"),
        pytest.param("0 --dramatic", "health-crisis", [], id="dramatic failure"),
    ],
)
def test_each_outcome_of_crisis_treatment(play, roll, after, tests):
    game = play(f"""
        {BOUTS["crisis"]}
        {aid("crisis", 1)}
        {aid("crisis", roll)}
        = Bo 0/7/0 {after}
    """)
    assert game.tally() == tests


def test_crisis_rolls_take_longer_with_each_roll_of_the_test(play):
    game = play(BOUTS["crisis"])
    assert game.waits(aid("crisis", 1), 4) == durations("1d 2d 4d 4d")
    assert play("treat stop Bo crisis").waits(aid("crisis", 1), 1) == durations("1d")


@pytest.mark.parametrize(("kind", "target"), [("dying", 8), ("poison", 7), ("crisis", 5)])
def test_reaching_the_target_fixed_on_opening_ends_the_condition(play, kind, target):
    game = play(f"edit Bo --size 9\n{BOUTS[kind]}" + "\ncondition add Bo dying" * (kind == "dying"))
    play(f"{aid(kind, target - 1)} --begin\ninjure Bo 1 aggravated\nadvance next")
    assert game.tally() == [(target - 1, target)]
    play(aid(kind, 1))
    assert (game.tally(), game["Bo"].conditions) == ([], {})


def test_the_target_is_at_least_1(play):
    assert play("poison Bo grave\ntreat poison Bo --by Ana --begin").tally() == [(0, 1)]


@each_kind
@pytest.mark.parametrize(
    "end",
    [
        "condition resolve Bo {condition}",
        "treat stop Bo {kind}",
        "injure Ana 7 lethal",
        "injure Ana 7 aggravated",
    ],
)
def test_a_test_ends_with_its_condition_or_when_the_medic_stops_or_falls(play, kind, end):
    game = play(f"{BOUTS[kind]}\n{aid(kind, 2)}")
    assert game.tally()
    assert play(end.format(kind=kind, condition=CONDITIONS[kind])).tally() == []


@each_kind
def test_another_medic_starts_from_nothing(play, kind):
    game = play(f"{BOUTS[kind]}\n{aid(kind, 2)}\n{aid(kind, 1, '--staff doctor')}")
    assert game.tally()[0][0] == 1


def test_staff_of_one_role_are_one_medic(play):
    play(f"{BOUTS['dying']}\n{aid('dying', 2, '--staff doctor')}")
    game = play(aid("dying", 1, "--staff doctor --pool 9"))
    assert game.tally() == [(3, 8)]


@each_kind
def test_each_pressing_on_gives_a_stack_of_frustrated_before_the_roll(play, kind):
    game = play(BOUTS[kind])
    pools = [play(aid(kind, n)).rolled("pool")[0][0] for n in (0, 0, 1, 1)]
    assert [pools[0] - pool for pool in pools] == [0, 2, 4, 4]
    assert len(game["Ana"].conditions["frustrated"]) == 2


@each_first_aid
def test_a_character_who_ceases_after_a_failure_cannot_try_again_in_that_bout(play, kind):
    play(f"""
        {BOUTS[kind]}
        {aid(kind, 0)}
        treat stop Bo {kind}
        = Ana 0/0/0
        ! {aid(kind, 1)}
        condition resolve Bo {CONDITIONS[kind]}
        heal Bo 6 lethal
        {BOUTS[kind].replace("7", "1")}
        {aid(kind, 1)}
    """)


@pytest.mark.parametrize(
    ("kind", "successes", "medic"),
    [
        pytest.param("dying", 1, "--by Ana", id="after a success"),
        pytest.param("dying", 0, "--staff doctor", id="staff are a fresh team"),
        pytest.param("crisis", 0, "--by Ana", id="a crisis"),
    ],
)
def test_otherwise_a_medic_who_stopped_can_open_another(play, kind, successes, medic):
    game = play(f"{BOUTS[kind]}\n{aid(kind, successes, medic)}")
    first = game.rolled("pool")
    play(f"treat stop Bo {kind}\n{aid(kind, 2, medic)}")
    assert (game.rolled("pool"), game.tally()[0][0]) == (first, 2)


def test_a_bleeding_waits_for_the_aid_and_later_ones_keep_their_times(play):
    play(f"""
        injure Bo 8 lethal
        advance 40s
        {aid("dying", 1)} --begin
        advance 59s
        = Bo 0/8/0 dying
        advance 1s
        = Bo 0/7/1 dying
        advance 19s
        = Bo 0/7/1 dying
        advance 1s
        = Bo 0/6/2 dying
    """)


def test_a_waiting_bleeding_falls_at_once_if_the_aid_is_called_off(play):
    play(f"""
        injure Bo 8 lethal
        advance 40s
        {aid("dying", 1)} --begin
        advance 30s
        treat stop Bo dying
        = Bo 0/7/1 dying
        advance next
        = clock 2m
    """)


def test_a_dose_each_minute_waits_for_the_aid_and_later_ones_keep_their_times(play):
    game = play(f"""
        injure Bo 3 lethal
        poison Bo grave
        advance 40s
        {aid("poison", 1)}
    """)
    assert game.rolled("purpose", "clock") == [("poison", 100), ("resistance", 100)]
    assert play("advance next").rolled("clock") == [(120,)]


def test_a_waiting_dose_falls_at_once_if_the_aid_is_called_off(play):
    game = play(f"""
        poison Bo grave
        advance 40s
        {aid("poison", 1)} --begin
        advance 30s
        treat stop Bo poison
    """)
    assert game.rolled("purpose", "clock") == [("resistance", 70)]


def test_a_dose_at_any_other_interval_does_not_wait(play):
    game = play(f"poison Bo grave --every 40s\n{aid('poison', 1)}")
    assert game.rolled("purpose", "clock") == [("resistance", 40), ("poison", 60)]


def test_exceptional_aid_spares_only_the_next_dose_however_far_off(play):
    game = play(f"""
        injure Bo 6 lethal
        poison Bo grave --every 1h
        {aid("poison", 5)}
        advance 2h
    """)
    assert game.rolled("purpose", "clock") == [("resistance", 7200)]


def test_exceptional_aid_spares_only_one_bleeding(play):
    play(f"""
        injure Bo 8 lethal
        {aid("dying", 5)}
        advance 1m
        = Bo 0/7/1 dying
    """)


@pytest.mark.parametrize(("last", "after"), [(4, "0/0/8 dead"), (5, "0/1/7")])
def test_the_roll_that_saves_the_patient_costs_that_minutes_wound_unless_it_is_exceptional(
    play, last, after
):
    play(f"""
        injure Bo 6 aggravated
        injure Bo 2 lethal
        {aid("dying", 4)}
        {aid("dying", last)}
        = Bo {after}
    """)


def test_the_roll_that_ends_a_poison_costs_that_minutes_dose(play):
    play(f"""
        poison Bo grave
        {aid("poison", 1)} --roll Bo:resistance=0s
        = Bo 0/1/0
    """)
