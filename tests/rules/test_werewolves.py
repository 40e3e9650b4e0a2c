import pytest

from ledger.domain.events.character import ConditionGained, ConditionResolved, Died, Healed, Injured
from tests.rules.game import durations

DYING = (ConditionGained, "dying")


@pytest.fixture
def play(game):
    """Rex has 8 Health in hishu, and 12 in gauru."""
    return game.play("add Rex --stamina 3 --healing werewolf --primal-urge 2").play


@pytest.mark.parametrize(
    "given",
    ["", "form Rex urhan", "condition add Rex dying", "condition add Rex health-crisis", "ko Rex"],
)
def test_a_bashing_heals_each_turn_with_no_roll(play, given):
    game = play(f"{given}\nadvance 1s\ninjure Rex 2b\nadvance 1s\ninjure Rex 1b\nadvance 1m")
    assert [(event.at, event.amount) for event in game.events(Healed)] == [(4, 1), (7, 1), (10, 1)]
    assert (game.rolled(), game["Rex"].regenerates_at) == ([], None)


def test_the_dead_do_not_regenerate(play):
    play("injure Rex 2b\nkill Rex\nturn\n= Rex 2/0/0 dead")


@pytest.mark.parametrize(
    ("type", "lengths"), [("lethal", "15m 15m 15m"), ("aggravated", "1w 2w 4w")]
)
def test_healing_rolls_add_primal_urge_and_only_lethal_is_faster(play, type, lengths):
    game = play(f"injure Rex 1 {type}")
    assert game.waits("recover Rex --successes 0", 3) == durations(lengths)
    assert game.rolled("healing", "pool") == [(type, 5)]


def test_bashing_does_not_pause_the_lethal_interval(play):
    play("injure Rex 1L 3b\n= next Rex 15m")


def test_recover_waits_for_the_next_roll_or_else_for_the_last_bashing(play):
    play("""
        ! recover Rex
        injure Rex 3b
        recover Rex
        = clock 9s
        = Rex 0/0/0
        injure Rex 2L 1b
        recover Rex --successes 1
        = Rex 0/1/0
        advance 14m59s
        injure Rex 2b
        recover Rex --fully --successes 1
        = clock 30m14s
        = Rex 0/0/0
    """)


def test_ordinary_poison_has_no_hold(play):
    game = play("! poison Rex grave\nadd Bo\npoison Bo grave")
    assert game.when("edit Bo --healing werewolf") == [(ConditionResolved, "poisoned")]


@pytest.mark.parametrize(
    ("shape", "stamina", "dexterity", "size"),
    [("dalu", 1, 0, 1), ("gauru", 2, 1, 2), ("urshul", 2, 2, 1), ("urhan", 1, 2, -1)],
)
def test_each_shape_changes_the_traits_and_health(play, shape, stamina, dexterity, size):
    own = play("")["Rex"].sheet
    rex = play(f"form Rex {shape}")["Rex"]
    assert rex.sheet == own.replace(stamina=3 + stamina, dexterity=2 + dexterity, size=5 + size)
    assert rex.track.boxes == 8 + stamina + size
    assert play(f"! form Rex {shape}\nform Rex hishu")["Rex"].sheet == own


def test_only_a_werewolf_has_shapes_and_it_starts_in_hishu(play):
    assert play("! form Rex hishu\nadd Bo").refused("form Bo gauru").code == "no-shape"


@pytest.mark.parametrize(
    ("wounds", "then", "track"),
    [
        ("7L", [], (0, 7, 0)),
        ("10b", [(Injured, 2, "bashing")], (6, 2, 0)),
        ("8L", [DYING], (0, 8, 0)),
        ("10L", [(Injured, 2, "lethal"), DYING], (0, 6, 2)),
        ("8a", [(Died, "wounds")], (0, 0, 8)),
    ],
)
def test_wounds_overflow_when_a_shape_loses_boxes(play, wounds, then, track):
    game = play(f"form Rex gauru\ninjure Rex {wounds}")
    assert game.when("form Rex hishu") == then
    assert game["Rex"].track == (8, *track)


def test_a_shape_with_the_same_boxes_leaves_a_stabilised_werewolf_stable(play):
    assert play("injure Rex 8L\ncondition resolve Rex dying").when("form Rex urhan") == []


def test_an_edit_in_a_shape_sets_the_own_traits(play):
    assert play("form Rex gauru\nedit Rex --stamina 4")["Rex"].sheet.stamina == 6
    assert play("form Rex hishu")["Rex"].sheet.stamina == 4


def test_primal_urge_is_1_at_least_and_only_for_a_werewolf(play):
    game = play("""
        ! edit Rex --primal-urge 0
        ! add Bo --primal-urge 1
        add Bo
        ! edit Bo --primal-urge 1
        edit Bo --healing werewolf
        add Cub --healing werewolf
    """)
    assert game["Bo"].sheet.primal_urge == game["Cub"].sheet.primal_urge == 1


def test_a_change_of_kind_changes_the_running_interval(play):
    play("""
        injure Rex 2L
        advance 5m
        edit Rex --healing natural
        = next Rex 1d
        advance 5m
        edit Rex --healing werewolf
        = next Rex 15m
    """)


def test_primal_urge_waits_with_no_effect_while_the_kind_is_another(play):
    play("""
        injure Rex 2L 2b
        edit Rex --healing manual
        advance 1h
        = Rex 2/2/0
        edit Rex --healing natural --wits 3
        recover Rex --successes 0
        = pool 3
        edit Rex --healing werewolf
        recover Rex --successes 0
        = pool 5
        = Rex 0/2/0
    """)


def test_a_change_of_kind_never_takes_a_shape_away(play):
    play("form Rex dalu\n! edit Rex --healing manual\nform Rex hishu\nedit Rex --healing manual")
