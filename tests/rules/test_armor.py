import pytest
from pydantic import ValidationError

from ledger.domain.events.character import Died, Hit, Injured
from ledger.rules.armor import Armor
from ledger.rules.sheet import Track


@pytest.mark.parametrize(
    ("text", "general", "ballistic"),
    [
        ("reinforced", 1, 0),
        ("Kevlar", 1, 3),
        ("flak", 2, 4),
        ("riot", 3, 5),
        ("leather", 2, 0),
        ("chain", 3, 1),
        ("plate", 4, 2),
        ("none", 0, 0),
        ("20/7", 20, 7),
    ],
)
def test_armor_is_a_name_or_two_ratings(text, general, ballistic):
    assert Armor.read(text) == Armor(general=general, ballistic=ballistic)


@pytest.mark.parametrize("text", ["3", "1/21", "-1/3", "1/2/3", "mithril", ""])
def test_nothing_else_is_armor(text):
    with pytest.raises(ValueError, match="general/ballistic"):
        Armor.read(text)


@pytest.mark.parametrize(
    ("armor", "hit", "marks"),
    [
        ("1/3", "4L gun", [(3, "bashing")]),
        ("1/3", "4L gun --piercing 1", [(1, "lethal"), (2, "bashing")]),
        ("3/5", "2L melee", [(1, "bashing")]),
        pytest.param("1/3", "4L melee", [(3, "lethal")], id="no ballistic in melee"),
        pytest.param("1/3", "4L direct", [(4, "lethal")], id="past armor"),
        pytest.param("2/1", "4L gun --piercing 2", [(3, "lethal")], id="ballistic, then general"),
        pytest.param("2/4", "4L melee --piercing 1", [(3, "lethal")], id="only general in melee"),
        pytest.param("1/1", "4L gun --piercing 9", [(4, "lethal")], id="never below none"),
        pytest.param("1/3", "2L gun", [(1, "bashing")], id="more ballistic than lethal"),
        pytest.param("1/3", "3b gun", [(2, "bashing")], id="bashing"),
        pytest.param("3/0", "2b melee", [], id="bashing can be stopped"),
        pytest.param("1/3", "3a gun", [(2, "aggravated")], id="no ballistic for aggravated"),
        pytest.param("3/0", "2a melee", [(1, "bashing")], id="aggravated leaves a bashing"),
        pytest.param("1/0", "2L 2b melee", [(1, "lethal"), (1, "bashing")], id="two attacks"),
        pytest.param("none", "4L gun --piercing 1", [(4, "lethal")], id="no armor"),
    ],
)
def test_what_a_hit_marks(game, armor, hit, marks):
    then = game.play(f"add Bo --armor {armor}").when(f"injure Bo {hit}")
    assert then == [(Injured, *mark) for mark in marks]


def test_the_hit_is_kept_as_called_with_its_arithmetic(play):
    [hit] = play("edit Bo --armor kevlar\ninjure Bo Ana 4L gun --piercing 1").events(Hit)
    assert (hit.amount, hit.type, hit.attack, hit.piercing) == (4, "lethal", "gun", 1)
    assert (str(hit.armor), str(hit.counted), hit.resisted) == ("1/3", "1/2", False)
    assert hit.marks == Track(0, bashing=2, lethal=1)


@pytest.mark.parametrize(
    ("options", "hit", "matters"),
    [
        ("--armor 1/0", "2b", True),
        ("--armor 0/3", "2L", True),
        ("--armor 0/3", "2b", False),
        ("--healing vampire", "2L", True),
        ("--healing vampire", "2a", False),
        ("--healing werewolf", "2L", False),
    ],
)
def test_a_bare_hit_is_refused_only_where_the_attack_matters(game, options, hit, matters):
    game.play(f"add Bo {options}")
    if matters:
        assert game.refused(f"injure Bo {hit}").code == "no-attack"
    else:
        assert game.play(f"injure Bo {hit}")["Bo"].track.marked == 2


def test_an_old_bare_hit_stays_as_typed_when_armor_is_amended_in(play):
    game = play("edit Bo --armor riot").again("injure Bo 4L")
    assert game.effects == [(Injured, 4, "lethal")]


def test_armor_stays_through_other_edits_until_it_is_taken_off(play):
    play("""
        edit Bo --armor leather
        edit Bo --wits 3
        injure Bo 3L melee
        = Bo 0/1/0
        edit Bo --armor none
        injure Bo 3L
        = Bo 0/4/0
    """)


@pytest.mark.parametrize("attack", ["", "direct"])
def test_only_a_gun_or_melee_hit_has_piercing(play, attack):
    with pytest.raises(ValidationError):
        play(f"injure Bo 2L {attack} --piercing 1")


def test_the_rest_of_a_fatal_hit_is_dropped(play):
    game = play("edit Ana --armor 0/1\ninjure Ana 6a 1L direct")
    assert game.when("injure Ana 3L gun") == [(Injured, 2, "lethal"), (Died, "wounds")]
