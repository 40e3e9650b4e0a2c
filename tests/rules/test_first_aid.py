import pytest

from ledger.domain.events.character import TreatmentBegun


@pytest.mark.parametrize(
    ("roll", "after"),
    [
        pytest.param("5", "3/1/1 glowing-health", id="exceptional"),
        pytest.param("4", "2/2/1", id="success"),
        pytest.param("0", "1/3/1", id="failure"),
        pytest.param("0 --dramatic", "1/3/1 dying", id="dramatic failure"),
    ],
)
def test_each_outcome_has_its_effect_after_a_minute_for_each_wound(play, roll, after):
    play(f"""
        injure Bo 1 aggravated
        injure Bo 3 lethal
        injure Bo 1 bashing
        treat first-aid Bo --by Ana --successes {roll}
        = Bo {after}
        = clock 5m
    """)


@pytest.mark.parametrize(("successes", "after"), [(4, "2/0/0"), (5, "2/0/0 glowing-health")])
def test_with_no_lethal_one_bashing_heals(play, successes, after):
    play(f"""
        injure Bo 3 bashing
        treat first-aid Bo --by Ana --successes {successes}
        = Bo {after}
    """)


def test_an_exceptional_success_on_one_lethal_converts_it_and_no_more(play):
    play("""
        injure Bo 1 lethal
        injure Bo 1 bashing
        treat first-aid Bo --by Ana --successes 5
        = Bo 2/0/0 glowing-health
    """)


def test_a_repeat_is_allowed_and_marked(play):
    game, aid = play("injure Bo 3 lethal"), "treat first-aid Bo --by Ana --successes 1"
    begun = [game.play(aid).events(TreatmentBegun)[0] for _ in range(2)]
    assert [event.repeat for event in begun] == [False, True]
    play("= Bo 2/1/0")
