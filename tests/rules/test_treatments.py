import pytest
from pydantic import ValidationError

NEEDS = {
    "first-aid": "injure Bo 2 lethal",
    "dying": "injure Bo 2 lethal\ncondition add Bo dying",
    "poison": "poison Bo moderate",
    "emergency": "injure Bo 2 lethal",
    "crisis": "condition add Bo health-crisis",
}
FIELD = {
    "--with first-aid-kit": 1,
    "--with field-kit": 2,
    "--with facility": 3,
    "--penalty insufficient-tools": -1,
    "--penalty no-tools": -2,
    "--penalty bad-weather": -2,
    "--penalty noise": -1,
    "--penalty jostling": -2,
    "--penalty danger": -4,
}
WARD = {
    "--with basic-facility": 1,
    "--with typical-facility": 2,
    "--with cutting-edge-facility": 3,
    "--penalty home-care": -1,
    "--penalty no-tools": -1,
    "--penalty third-world": -2,
    "--penalty wilderness": -3,
}


def pool(game, kind, medic):
    """The pool of a treatment, or of a carer. The game stays as it was."""
    if kind == "care":
        script = f"injure Bo 1 lethal\ncare begin Bo {medic}\nadvance 1d"
    else:
        script = f"{NEEDS[kind]}\ntreat {kind} Bo {medic}"
    purpose, dice = game.fork().play(script).rolled("purpose", "pool")[0]
    assert purpose == kind
    return dice


@pytest.fixture
def ward(play):
    return play("")


@pytest.mark.parametrize(
    ("kind", "dice", "takes"),
    [
        ("first-aid", 5, "2m"),
        ("dying", 5, "1m"),
        ("poison", 5, "1m"),
        ("emergency", 6, "30m"),
        ("crisis", 7, "1d"),
    ],
)
def test_each_kind_has_its_attribute_and_its_length(play, kind, dice, takes):
    game = play(f"{NEEDS[kind]}\ntreat {kind} Bo --by Ana\n= clock {takes}")
    assert game.rolled("pool")[0] == (dice,)


@pytest.mark.parametrize("kind", [*NEEDS, "care"])
def test_each_piece_of_equipment_and_each_penalty_has_its_dice(ward, kind):
    expected = WARD if kind in ("care", "crisis") else FIELD
    assert {
        words: pool(ward, kind, f"--staff doctor {words}") - 5 for words in expected
    } == expected


@pytest.mark.parametrize(
    "line",
    [
        "treat first-aid Bo --with basic-facility",
        "treat emergency Bo --penalty wilderness",
        "treat crisis Bo --with field-kit",
        "care begin Bo --penalty noise",
    ],
)
def test_equipment_and_penalties_keep_to_their_own_kinds(play, line):
    with pytest.raises(ValidationError, match="does not apply"):
        play(f"injure Bo 1 lethal\n{line} --by Ana")


@pytest.mark.parametrize(
    ("medic", "dice"),
    [
        ("--staff nurses", 4),
        ("--staff doctor", 5),
        ("--staff hospital", 6),
        ("--staff specialist", 7),
        ("--staff specialist --pool 8", 8),
        pytest.param("--by Ana --specialty", 6, id="a specialty adds 1"),
        pytest.param("--by Bo", 2 - 3 - 2, id="unskilled is -3 and oneself -2"),
        pytest.param(
            "--by Ana --penalty no-tools --penalty no-tools", 3, id="a penalty counts once"
        ),
        pytest.param("--by Ana --penalty no-tools --penalty bad-weather", 1, id="penalties add up"),
        pytest.param(
            "--by Ana --penalty danger --penalty noise --penalty jostling",
            1,
            id="only the worst distraction",
        ),
        pytest.param("--by Ana --penalty noise --modifier -2", 2, id="a modifier adds to them"),
    ],
)
def test_the_medics_pool(ward, medic, dice):
    assert pool(ward, "first-aid", medic) == dice


@pytest.mark.parametrize("kind", ["first-aid", "poison", "emergency", "crisis", "care"])
def test_treating_oneself_is_always_two_dice_harder(play, kind):
    game = play("edit Bo --stamina 6 --medicine 3")
    assert pool(game, kind, "--by Bo") == 3


@pytest.mark.parametrize("wish", ["--willpower", "--boon willpower"])
def test_staff_have_no_willpower(play, wish):
    play(f"""
        injure Bo 1 lethal
        ! treat emergency Bo --staff doctor {wish}
        treat emergency Bo --by Ana {wish}
    """)


@pytest.mark.parametrize(
    ("state", "kinds"),
    [
        ("", ""),
        ("injure Bo 1 bashing", "first-aid"),
        ("injure Bo 1 lethal", "first-aid emergency"),
        ("injure Bo 1 aggravated", "emergency"),
        ("injure Bo 8 lethal", "dying"),
        ("poison Bo grave", "poison"),
        ("injure Bo 1 lethal\ncondition add Bo health-crisis", "crisis"),
        (
            "injure Bo 8 lethal\npoison Bo grave\ncondition add Bo health-crisis",
            "dying poison crisis",
        ),
    ],
)
def test_who_qualifies_for_what(play, state, kinds):
    game = play(state)
    for kind in NEEDS:
        game.fork().play(f"{'' if kind in kinds.split() else '!'} treat {kind} Bo --by Ana --begin")
