import pytest

from ledger.rules.dice import Pool


@pytest.mark.parametrize(
    ("roll", "successes", "outcome"),
    [
        pytest.param("4 --dice 7,8,9,1", 2, "success", id="8 and 9 succeed"),
        pytest.param("1 --dice 10,10,10,7", 3, "success", id="a 10 is thrown again each time"),
        pytest.param("2 --again 9 --dice 9,8,9,7", 3, "success", id="9-again"),
        pytest.param("2 --again 8 --dice 8,7,8,7", 2, "success", id="8-again"),
        pytest.param("2 --rote --dice 8,7,7", 1, "success", id="rote rethrows a failure once"),
        pytest.param("1 --rote --dice 3,10,8", 2, "success", id="a rote throw explodes"),
        pytest.param("1 --rote --dice 10,3", 1, "success", id="rote spares an explosion"),
        pytest.param("0 --again 8 --dice 9", 0, "failure", id="a chance die needs a 10"),
        pytest.param("0 --dice 10", 1, "success", id="a chance die never explodes"),
        pytest.param("0 --dice 1", 0, "dramatic-failure", id="a 1 on a chance die"),
        pytest.param("1 --dice 1", 0, "failure", id="a 1 on any other die"),
        pytest.param("0 --rote --dice 1", 0, "dramatic-failure", id="rote keeps a chance die's 1"),
        pytest.param("0 --rote --dice 9,10", 1, "success", id="rote rethrows a chance die's 9"),
        pytest.param("0 --rote --dice 2,1", 0, "dramatic-failure", id="its second throw counts"),
        pytest.param("5 --dice 8,8,8,8,1", 4, "success", id="four are a success"),
        pytest.param("5 --dice 8,8,8,8,8", 5, "exceptional", id="five are exceptional"),
        pytest.param(
            "1 --dramatic --dice 7", 0, "dramatic-failure", id="a failure taken as dramatic"
        ),
        pytest.param("1 --dramatic --dice 8", 1, "success", id="a success cannot be"),
    ],
)
def test_how_dice_are_read(play, roll, successes, outcome):
    assert play(f"roll Bo {roll}").rolled("successes", "outcome") == [(successes, outcome)]


def test_a_chance_die_gives_one_success_at_most(play):
    play("""
        ! roll Bo 0 --successes 2
        ! roll Bo 0 --dice 10,8
    """)


def test_a_point_of_willpower_adds_3_dice(play):
    play("""
        roll Bo 2 --willpower
        = pool 5
        = willpower Bo 3
    """)


HINDERED = """
    injure Ana 5 lethal
    condition add Ana health-crisis
    condition add Ana frustrated
"""  # a wound penalty of 1, pain of 4 and frustration of 2


@pytest.mark.parametrize(
    ("action", "pool"),
    [
        ("roll Ana 10", 10 - 7),
        ("treat first-aid Bo --by Ana", 5 - 7),
        ("care begin Bo --by Ana\nadvance 1d", 7 - 7),
    ],
)
def test_an_action_takes_wounds_pain_and_frustration(play, action, pool):
    game = play(f"injure Bo 1 lethal\n{HINDERED}\n{action}")
    assert game.rolled("roller", "pool")[0] == ("Ana", pool)


def test_a_reflexive_roll_takes_no_penalty_and_clears_no_frustration(play):
    play(f"""
        {HINDERED}
        roll Ana 10 --reflexive
        = pool 10
        = Ana 0/5/0 health-crisis frustrated
    """)


def test_a_resistance_roll_takes_no_penalty(play):
    play(f"""
        {HINDERED}
        poison Ana grave
        advance 1m
        = pool 4
    """)


def test_a_healing_roll_takes_no_penalty(play):
    play("""
        injure Bo 7 lethal
        condition add Bo frustrated
        recover Bo --successes 1
        = pool 3
        = Bo 0/6/0 frustrated
    """)


@pytest.mark.parametrize("type", ["lethal", "aggravated"], ids=["dying", "dead"])
def test_the_dying_and_the_dead_take_no_action_and_cannot_be_made_carers(play, type):
    play(f"""
        injure Bo 1 lethal
        injure Ana 7 {type}
        ! roll Ana 3
        ! treat first-aid Bo --by Ana --yes
        ! care begin Bo --by Ana
    """)


def test_the_dying_can_still_make_a_reflexive_roll(play):
    play("""
        injure Bo 8 lethal
        roll Bo 3 --reflexive
        = pool 3
    """)


def test_a_pool_uses_only_the_rethrows_that_it_allows():
    assert [Pool(1, again).used((10, 9, 8, 3)) for again in (11, 10, 9, 8)] == [
        (10,),
        (10, 9),
        (10, 9, 8),
        (10, 9, 8, 3),
    ]


def test_a_pool_in_words():
    pools = Pool(1), Pool(6, 9, rote=True), Pool(2, 11), Pool(-1)
    words = ["1 die", "6 dice, 9-again, rote", "2 dice, no 10-again", "-1, a chance die"]
    assert [pool.describe() for pool in pools] == words


def test_the_arithmetic_of_an_unhindered_roll_has_no_penalty_in_it(play):
    [(terms,)] = play("roll Bo 3").rolled("terms")
    assert [term.name for term in terms] == ["pool"]
