import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.rules.sheet import LIGHTEST_FIRST, Track


@pytest.mark.parametrize(
    ("bashing", "lethal", "type", "after"),
    [
        (3, 4, "bashing", "4/4/0"),
        (3, 4, "lethal", "3/5/0"),
        (3, 4, "aggravated", "3/4/1"),
        (4, 4, "bashing", "3/5/0"),
        (4, 4, "lethal", "3/5/0"),
        (4, 4, "aggravated", "3/4/1"),
        (1, 7, "bashing", "0/8/0 dying"),
        (1, 7, "aggravated", "0/7/1 dying"),
    ],
)
def test_a_point_fills_an_empty_box_or_else_upgrades_a_bashing(play, bashing, lethal, type, after):
    play(f"""
        injure Bo {lethal} lethal
        injure Bo {bashing} bashing
        injure Bo 1 {type}
        = Bo {after}
    """)


@pytest.mark.parametrize("type", LIGHTEST_FIRST)
def test_on_a_full_track_with_no_bashing_any_point_aggravates_a_lethal(play, type):
    play(f"""
        injure Bo 8 lethal
        injure Bo 1 {type}
        = Bo 0/7/1 dying
    """)


WOUNDS = st.lists(st.tuples(st.integers(1, 12), st.sampled_from(LIGHTEST_FIRST)), max_size=8)


def with_a_pencil(marks, type):
    """One point on a paper track, sorted worst-first, where 3 is aggravated and 0 is empty."""
    point, last = LIGHTEST_FIRST.index(type) + 1, marks[-1]
    return sorted([*marks[:-1], min(3, max(point, last + 1))], reverse=True)


@given(st.integers(2, 20), WOUNDS)
def test_damage_lands_as_it_would_on_paper_one_point_at_a_time(boxes, wounds):
    track, marks = Track(boxes), [0] * boxes
    for amount, type in wounds:
        track = track.land(amount, type)
        for _ in range(amount):
            marks = with_a_pencil(marks, type)
        assert track == (boxes, *map(marks.count, (1, 2, 3)))
        assert track.draw() == "".join(f"[{' /X*'[mark]}]" for mark in marks)


@given(st.integers(2, 60), WOUNDS, st.integers(2, 60))
def test_the_track_stays_valid_through_damage_resizing_and_bleeding(boxes, wounds, new_boxes):
    track = Track(boxes)
    for amount, type in wounds:
        track = track.land(amount, type)
    kept, lifted = track.resize(new_boxes)
    assert [kept.of(t) + lifted.of(t) for t in LIGHTEST_FIRST] == list(track[1:])
    assert kept.marked == min(track.marked, new_boxes)
    for _ in range(kept.bleedings_to_death()):
        assert not kept.fatal
        kept = kept.bleed()
        assert min(kept) >= 0 and kept.marked <= kept.boxes == new_boxes
    assert kept.fatal


def test_death_ends_conditions_and_all_treatment_and_care_given_or_received(play):
    game = play("""
        injure Bo 2 lethal
        injure Ana 1 lethal
        poison Ana grave
        condition add Ana blinded
        care begin Bo --by Ana
        care begin Ana --by Bo
        treat first-aid Bo --by Ana --begin
        treat first-aid Ana --by Bo --begin
        injure Ana 7 aggravated
        = Ana 0/0/7 dead
    """)
    assert [(list(game[name].treatments), game[name].care) for name in ("Bo", "Ana")] == [
        ([], None)
    ] * 2


@pytest.mark.parametrize(
    "entry",
    [
        "heal Bo 1 aggravated",
        "edit Bo --size 6",
        "activity Bo light",
        "poison Bo grave",
        "condition add Bo cold",
        "willpower Bo --gain 1",
        "roll Bo 3 --reflexive",
        "recover Bo",
        "treat emergency Bo --by Ana",
        "care begin Bo --by Ana",
    ],
)
def test_the_dead_take_no_further_entries(play, entry):
    play(f"""
        injure Bo 8 aggravated
        ! {entry}
    """)


@pytest.mark.parametrize(("marked", "penalty"), [(5, 0), (6, -1), (7, -2), (8, -3)])
def test_the_last_three_boxes_give_a_wound_penalty(play, marked, penalty):
    play(f"""
        injure Bo {marked} bashing
        = penalty Bo {penalty}
    """)


def test_wounds_that_no_longer_fit_land_again_as_new_damage(play):
    play("""
        injure Bo 8 bashing
        edit Bo --size 3
        = Bo 4/2/0
    """)


def test_the_lightest_are_lifted_off(play):
    play("""
        injure Bo 1 aggravated
        injure Bo 5 lethal
        injure Bo 1 bashing
        edit Bo --size 2
        = Bo 0/2/3 dying
    """)


def test_lowering_health_onto_wounds_that_fit_is_no_new_damage(play):
    play("""
        injure Bo 7 lethal
        edit Bo --size 4
        = Bo 0/7/0
    """)


def test_lowering_health_can_kill(play):
    play("""
        injure Bo 6 aggravated
        edit Bo --size 1
        = Bo 0/0/4 dead
    """)


def test_heal_works_whatever_the_conditions_and_ends_dying(play):
    play("""
        injure Bo 8 lethal
        condition add Bo health-crisis
        heal Bo 1 lethal
        = Bo 0/7/0 health-crisis
    """)


def test_heal_is_refused_if_there_are_not_that_many(play):
    play("""
        injure Bo 2 lethal
        ! heal Bo 3 lethal
        ! heal Bo 1 bashing
        heal Bo 2 lethal
        = Bo 0/0/0
    """)
