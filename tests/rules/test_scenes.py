"""Scenes, and the Tilts that a Health Crisis keeps."""

import pytest

from ledger.domain.events.campaign import SceneBegun
from ledger.domain.events.character import ConditionResolved, RoleChanged


def test_a_scene_ends_the_tilts_given_for_it_and_takes_no_time(play):
    game = play("""
        condition add Bo beaten-down --for scene
        condition add Bo stunned --for 1y
        condition add Ana blinded
        advance 1w
    """)
    assert game.when("scene") == [(ConditionResolved, "beaten-down")]
    play("= clock 1w")


@pytest.mark.parametrize(
    ("line", "title", "public"), [("scene", "", False), ("scene Docks --public", "Docks", True)]
)
def test_a_scene_has_a_title_that_is_private_unless_shared(game, line, title, public):
    [begun] = game.play(line).events(SceneBegun)
    assert (begun.title, begun.public) == (title, public)


@pytest.mark.parametrize(("option", "retired"), [("", ["Thug1"]), ("--clear", ["Thug1", "Thug2"])])
def test_a_scene_retires_dead_npcs_or_all_and_never_a_pc(play, option, retired):
    game = play(f"add Thug --count 2 --npc\nkill Thug1\nkill Bo\nscene {option}")
    changes = [(game.state.name(event.character), event.role) for event in game.events(RoleChanged)]
    assert changes == [(name, "retired") for name in retired]


@pytest.mark.parametrize("ends", [("scene", "1h"), ("1h", "scene")])
@pytest.mark.parametrize("waits", [("scene", "advance 1h"), ("advance 1h", "scene")])
def test_with_both_a_time_and_a_scene_a_tilt_waits_for_both(play, ends, waits):
    game = play("\n".join(f"condition add Bo stunned --for {end}" for end in ends))
    assert [game.when(line) for line in waits] == [[], [(ConditionResolved, "stunned")]]


@pytest.mark.parametrize("ends", [("--for scene", ""), ("", "--for scene")])
def test_a_tilt_that_was_also_given_with_no_end_outlasts_the_scene(play, ends):
    assert play("\n".join(f"condition add Bo stunned {end}" for end in ends)).when("scene") == []


@pytest.mark.parametrize("tilt", ["arm-wrack", "leg-wrack", "blinded", "deafened"])
def test_a_tilt_that_is_an_injury_does_not_run_out_in_a_health_crisis(play, tilt):
    play(f"""
        condition add Bo {tilt} --for 1h
        condition add Bo stunned --for 1h
        condition add Bo health-crisis
        advance 1d
        = Bo 0/0/0 health-crisis {tilt}
        ! advance next
        condition resolve Bo health-crisis
        = Bo 0/0/0
    """)


def test_nor_does_it_end_with_the_scene_but_it_can_be_resolved(play):
    play("""
        condition add Bo leg-wrack --for scene
        condition add Bo blinded --for scene
        condition add Bo health-crisis
        scene
        condition resolve Bo blinded
        condition resolve Bo health-crisis
        = Bo 0/0/0 leg-wrack
        scene
        = Bo 0/0/0
    """)
