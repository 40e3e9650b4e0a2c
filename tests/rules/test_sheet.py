import pytest
from pydantic import ValidationError


def test_a_trait_left_out_is_2_with_medicine_0_and_size_5(game):
    character = game.play("add Cy")["Cy"]
    attributes = ["stamina", "dexterity", "wits", "intelligence", "resolve", "composure"]
    others = {
        "medicine": 0,
        "size": 5,
        "extra_health": 0,
        "quick_healer": 0,
        "iron_stamina": 0,
        "primal_urge": 0,
        "extra_willpower": 0,
    }
    assert dict(character.sheet) == dict.fromkeys(attributes, 2) | others


@pytest.mark.parametrize(
    ("trait", "least", "most"),
    [
        *(
            (name, 1, 10)
            for name in ("stamina", "dexterity", "wits", "intelligence", "resolve", "composure")
        ),
        ("medicine", 0, 10),
        ("size", 1, 30),
        ("extra-health", 0, 20),
    ],
)
def test_each_trait_has_its_range(game, trait, least, most):
    game.play(f"add Low --{trait} {least}\nadd High --{trait} {most}")
    for line in (f"add Cy --{trait} {least - 1}", f"edit Low --{trait} {most + 1}"):
        with pytest.raises(ValidationError):
            game.play(line)


def test_health_is_stamina_and_size_and_extra_health(game):
    assert game.play("add Cy --stamina 4 --size 6 --extra-health 3")["Cy"].track.boxes == 13


def test_willpower_starts_at_resolve_and_composure_and_never_exceeds_it(play):
    play("""
        add Cy --resolve 3 --composure 4
        = willpower Cy 7
        willpower Cy --spend 2
        willpower Cy --gain 3
        = willpower Cy 7
        edit Cy --resolve 1
        = willpower Cy 5
    """)


def test_willpower_cannot_be_overspent(play):
    play("""
        ! willpower Bo --spend 5
        willpower Bo --spend 4
        ! roll Bo 3 --willpower
    """)


def test_an_edit_grants_no_willpower(play):
    play("""
        edit Bo --resolve 5
        = willpower Bo 4
    """)


def test_quick_healer_needs_stamina_3_also_after_an_edit(play):
    play("""
        ! edit Ana --quick-healer 2
        edit Bo --quick-healer 4
        ! edit Bo --stamina 2
        edit Bo --stamina 2 --quick-healer 0
    """)


@pytest.mark.parametrize("dots", [1, 3, 5])
def test_quick_healer_is_2_or_4_dots(game, dots):
    with pytest.raises(ValidationError):
        game.play(f"add Cy --stamina 3 --quick-healer {dots}")
