"""What a command may not say, and what it may not do to the campaign as it stands."""

import pytest
from pydantic import ValidationError

from ledger import api
from ledger.domain.campaign import MOST_CHARACTERS
from ledger.domain.procedures.campaign import Init

HIT = api.Injure(character="Bo", amount=1, type="lethal")
DOCTOR = api.Medic(staff="doctor")


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        (api.Add, {"name": "Bo", "first_number": 2}),
        (api.Add, {"name": "x" * 73, "count": 2}),
        (api.Edit, {"character": "Bo"}),
        (api.Treat, {"character": "Bo", "kind": "first-aid", "medic": DOCTOR, "boon": "faster"}),
        (api.AdvanceTo, {"clock": 1, "time_of_day": 1}),
        (api.Several, {"commands": [HIT] * 2001}),
        (api.Several, {"commands": [HIT, HIT.replace(character="Ana", amount=2)]}),
        (api.Several, {"commands": [HIT, HIT.replace(attack="gun")]}),
        (api.Several, {"commands": [api.KnockOut(character="Bo")] * 2}),
    ],
)
def test_fields_that_do_not_fit_together_are_invalid(kind, fields):
    with pytest.raises(ValidationError) as error:
        kind(**fields)
    assert [fault["loc"] for fault in error.value.errors()] == [()]


def test_the_longest_name_that_can_have_a_number(game):
    assert len(game.play(f"add {'x' * 72} --count 2").state.characters) == 2


@pytest.mark.parametrize(
    ("given", "line", "code"),
    [
        ("", "add BO", "name-taken"),
        ("", "edit Ana --name bo", "name-taken"),
        ("", "care end Bo", "status"),
        ("", "treat stop Bo first-aid", "status"),
        ("advance 999y", "advance 2y", ""),
        ("injure Bo 8L", "recover Bo", "treat-dying"),
        ("injure Bo 1L\ncondition add Bo health-crisis", "recover Bo", "treat-crisis"),
        ("injure Bo 1L\nedit Bo --healing manual", "recover Bo", "use-heal"),
    ],
)
def test_a_refusal_has_the_code_of_its_next_step(play, given, line, code):
    assert play(given).refused(line).code == code


def test_a_name_may_change_its_own_case(play):
    play("edit Bo --name BO\n= BO 0/0/0")


def test_a_campaign_begins_once(game):
    with pytest.raises(api.Refused):
        game.do(Init())


def test_a_campaign_has_a_limit_on_characters(game):
    game.play("add Thug --count 100\n" * (MOST_CHARACTERS // 100)).refused("add Bo")
    assert len(game.state.characters) == MOST_CHARACTERS


@pytest.mark.parametrize(
    ("given", "line", "told"),
    [
        ("injure Bo 1b", "heal Bo all lethal", True),
        ("injure Bo 1b", "heal Bo all", False),
        ("injure Bo 1b\nedit Bo --healing manual", "care begin Bo --by Ana", True),
        ("injure Bo 1b", "care begin Bo --by Ana", False),
        ("condition add Bo stunned", "condition add Bo stunned --for scene", True),
        ("condition add Bo stunned --for 1m", "condition add Bo stunned --for 1m", True),
        ("condition add Bo stunned --for 1m", "condition add Bo stunned --for 2m", False),
    ],
)
def test_a_command_that_has_no_effect_is_allowed_with_a_notice(play, given, line, told):
    assert bool(play(f"{given}\n{line}").last.notices) == told
