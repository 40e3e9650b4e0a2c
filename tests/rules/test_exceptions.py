"""Iron Stamina, no 10-again, timed Conditions, manual healing, and player dice."""

import pytest

from ledger.rules.dice import NO_AGAIN, Pool
from ledger.rules.odds import outcomes


@pytest.mark.parametrize(
    ("dots", "marked", "penalty"), [(1, 8, -2), (3, 8, 0), (2, 6, 0), (3, 1, 0), (0, 7, -2)]
)
def test_iron_stamina_cancels_wound_penalty_and_gives_no_bonus(play, dots, marked, penalty):
    play(f"""
        edit Bo --iron-stamina {dots}
        injure Bo {marked} bashing
        = penalty Bo {penalty}
        roll Bo 5
        = pool {5 + penalty}
    """)


def test_iron_stamina_needs_stamina_or_resolve(play):
    play("""
        ! edit Ana --iron-stamina 1
        edit Ana --iron-stamina 1 --resolve 3
        ! edit Ana --resolve 2
    """)


def test_with_no_again_a_ten_is_not_thrown_again(play, game):
    game.faces = iter([10, 10, 3, 8, 8])
    assert play("roll Bo 3 --again none").rolled("again", "successes") == [(11, 2)]
    play("roll Bo 2 --again none --dice 10,1\n! roll Bo 2 --again none --dice 10,1,8")


def test_a_timed_condition_ends_by_itself(play):
    play("""
        condition add Bo Stunned --for 2t
        advance 5s
        = Bo 0/0/0 stunned
        advance 1s
        = Bo 0/0/0
    """)


@pytest.mark.parametrize(
    ("first", "second", "at_9s", "at_1m"),
    [
        ("--for 2t", "--for 10s", "stunned", ""),
        ("--for 10s", "--for 2t", "stunned", ""),
        ("--for 2t", "", "stunned", "stunned"),
        ("", "--for 2t", "stunned", "stunned"),
    ],
)
def test_adding_a_condition_again_keeps_the_later_end(play, first, second, at_9s, at_1m):
    play(f"""
        condition add Bo Stunned {first}
        condition add Bo Stunned {second}
        advance 9s
        = Bo 0/0/0 {at_9s}
        advance 51s
        = Bo 0/0/0 {at_1m}
    """)


def test_resolving_a_condition_ends_its_timer(play):
    play("""
        condition add Bo Stunned --for 2t
        condition resolve Bo Stunned
        condition add Bo Stunned
        advance 1m
        = Bo 0/0/0 stunned
    """)


@pytest.mark.parametrize("condition", ["dying", "poisoned", "health-crisis", "frustrated"])
def test_a_condition_with_rules_cannot_be_timed(play, condition):
    play(f"! condition add Bo {condition} --for 1m")


def test_manual_healing_has_no_rolls_and_no_dying_but_aggravated_kills(play):
    play("""
        edit Bo --healing manual
        injure Bo 8 lethal
        ! recover Bo
        advance 4w
        = Bo 0/8/0
        = next Bo none
        injure Bo 8 aggravated
        = Bo 0/0/8 dead
    """)


def test_natural_healing_goes_on_where_it_was_paused(play):
    play("""
        injure Bo 2 lethal
        advance 6h
        edit Bo --healing manual
        advance 1d
        edit Bo --healing natural
        = next Bo 2d
    """)


@pytest.mark.parametrize(("aggravated", "warned"), [(6, False), (7, True)])
def test_a_roll_that_only_an_exceptional_success_survives_is_warned_of(play, aggravated, warned):
    game = play(f"injure Bo {aggravated} aggravated\ninjure Bo {8 - aggravated} lethal")
    assert bool(game.play("treat dying Bo --by Ana --begin").last.notices) == warned


def test_with_player_dice_the_ledger_throws_only_for_others(play):
    game = play("""
        rules player-dice on
        add Thug --npc
        injure Thug 1 bashing
        advance 15m
        injure Bo 2 lethal
        treat first-aid Bo --staff nurses --successes 0
        treat first-aid Bo --by Thug --modifier 9 --begin
        treat stop Bo first-aid
        roll Thug 3
        ! treat first-aid Bo --by Ana
    """)
    assert game.refused("recover Bo").code == "player-dice"
    play("recover Bo --dice 8,8,1\n= Bo 0/0/0")


def test_with_no_rethrows_a_die_gives_one_success_at_most(game):
    game.play(
        "add Fay\n! roll Fay 2 --again none --successes 3\nroll Fay 2 --again none --successes 2"
    )
    assert outcomes(Pool(4, NO_AGAIN))["exceptional"] == 0
