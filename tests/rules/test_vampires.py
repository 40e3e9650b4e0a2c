import pytest

from ledger.domain.events.character import (
    ConditionGained,
    ConditionResolved,
    Died,
    Hit,
    Injured,
    TreatmentCalledOff,
)
from ledger.rules.tables import TREATMENTS

TORPOR = (ConditionGained, "torpor")


@pytest.fixture
def play(game):
    """Both have 7 Health."""
    return game.play("add Vic --healing vampire\nadd Bo").play


@pytest.mark.parametrize(
    ("hit", "then"),
    [
        ("3L gun", [(Injured, 3, "bashing")]),
        ("3L melee", [(Injured, 3, "bashing")]),
        ("3L direct", [(Injured, 3, "lethal")]),
        ("3a melee", [(Injured, 3, "aggravated")]),
        ("7L gun", [(Injured, 7, "bashing")]),
        ("14L gun", [(Injured, 14, "bashing"), TORPOR]),
        ("7L direct", [(Injured, 7, "lethal"), TORPOR]),
        ("7a", [(Injured, 7, "aggravated"), (Died, "final-death")]),
    ],
)
def test_what_a_hit_does(play, hit, then):
    assert play("").when(f"injure Vic {hit}") == then


def test_armor_counts_first(play):
    [hit] = play("edit Vic --armor kevlar\ninjure Vic 6L gun\n= Vic 5/0/0").events(Hit)
    assert hit.resisted


def test_there_is_no_healing_roll_and_no_bleeding(play):
    game = play("injure Vic 7L direct\n! recover Vic\n! condition add Vic dying")
    assert (game.when("advance 1y"), game.rolled()) == ([], [])


@pytest.mark.parametrize("kind", TREATMENTS)
def test_no_treatment_can_help_or_harm(play, kind):
    game = play("injure Vic 2L direct\npoison Vic grave\ncondition add Vic health-crisis")
    assert game.refused(f"treat {kind} Vic --staff doctor").code == "use-heal"


@pytest.mark.parametrize("fall", ["injure Vic 7L direct", "condition add Vic torpor"])
def test_in_torpor_there_is_no_action_until_it_is_resolved(play, fall):
    play(f"""
        {fall}
        heal Vic all
        ! roll Vic 3
        condition resolve Vic torpor
        roll Vic 3
    """)


def test_losing_the_empty_boxes_is_torpor_but_another_edit_does_not_renew_it(play):
    game = play("injure Vic 6L direct")
    assert game.when("edit Vic --size 4") == [TORPOR]
    assert play("condition resolve Vic torpor").when("edit Vic --wits 3") == []


@pytest.mark.parametrize(
    ("heal", "wounds", "vitae"),
    [
        ("1b", "1 bashing", 1),
        ("2b", "2 bashing", 1),
        ("1b 1b", "2 bashing", 1),
        ("3b", "3 bashing", 2),
        ("2L", "2 lethal", 2),
        ("1a", "1 aggravated", 5),
        ("all b 1L", "1 lethal, 3 bashing", 3),
        ("all", "1 aggravated, 2 lethal, 3 bashing", 9),
    ],
)
def test_a_heal_has_one_cost_for_each_vampire(play, heal, wounds, vitae):
    game = play(f"injure Vic Bo 1a 2L 3b direct\nheal Bo Vic {heal}")
    assert game.last.notices == (f"Healing {wounds} costs Vic {vitae} Vitae.",)


def test_a_lone_heal_has_its_cost_too(play):
    assert len(play("injure Vic 1b\nheal Vic 1b").last.notices) == 1


def test_becoming_a_vampire_turns_dying_into_torpor_and_back_ends_it(play):
    game = play("injure Bo 7L")
    assert game.when("edit Bo --healing vampire") == [(ConditionResolved, "dying"), TORPOR]
    assert game.when("edit Bo --healing manual") == [(ConditionResolved, "torpor")]
    assert game.when("edit Bo --healing vampire --size 6") == []


def test_becoming_a_vampire_calls_off_a_treatment(play):
    game = play("injure Bo 1L\ntreat first-aid Bo --staff doctor --begin")
    assert game.when("edit Bo --healing vampire") == [(TreatmentCalledOff, "not-living")]


def test_torpor_is_a_label_on_anyone_else_until_they_are_a_vampire(play):
    play("condition add Bo torpor\nroll Bo 3\nedit Bo --healing vampire\n! roll Bo 3")
