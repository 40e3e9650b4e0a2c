"""What is marked secret. tests/players checks that players do not see it."""

import pytest

from ledger.domain.events.character import Rolled


def secret_terms(game):
    return [t.name for event in game.events(Rolled) for t in event.roll.check.terms if t.secret]


@pytest.mark.parametrize("secret", [True, False])
def test_the_rolls_against_a_secret_poison_are_secret_and_no_others(play, secret):
    game = play(f"""
        injure Bo 2b
        advance 14m
        poison Bo grave {"--secret" * secret}
        treat poison Bo --by Ana --successes 1
    """)
    assert game.rolled("purpose", "secret") == [
        ("poison", secret),
        ("resistance", secret),
        ("healing", False),
    ]


def test_every_term_from_a_secret_condition_is_secret(play):
    game = play("""
        condition add Bo frustrated --secret
        condition add Bo frustrated --secret
        condition add Bo health-crisis
        roll Bo 9
    """)
    assert secret_terms(game) == ["frustrated"] * 2
    play("""
        rules glowing-bonus 1
        condition add Ana glowing-health --secret
        injure Ana 1b
        recover Ana
    """)
    assert secret_terms(game) == ["glowing-health"]


def test_a_stack_that_the_rules_add_keeps_the_secret(play):
    game = play("""
        injure Bo 8L
        treat dying Bo --by Ana --successes 0
        condition add Ana frustrated --secret
        treat dying Bo --by Ana --successes 1
    """)
    assert secret_terms(game) == ["frustrated"] * 2


@pytest.mark.parametrize("condition", ["cursed", "frustrated"])
@pytest.mark.parametrize(("first", "second"), [("--secret", ""), ("", "--secret")])
def test_a_condition_cannot_be_both_and_in_a_correction_it_is_secret(
    play, condition, first, second
):
    add = f"condition add Bo {condition}"
    assert play(f"{add} {first}\n! {add} {second}").again(f"{add} {second}")["Bo"].hides(condition)


def test_the_secret_ends_with_the_condition(play):
    game = play("condition add Bo cursed --secret\ncondition resolve Bo cursed")
    assert not game.play("condition add Bo cursed")["Bo"].hides("cursed")
