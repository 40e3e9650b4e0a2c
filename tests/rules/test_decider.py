"""The page's outcome tables: given a campaign, when a roll has this outcome, then these events."""

import pytest

from ledger.domain.events.character import (
    ConditionGained,
    ConditionResolved,
    Died,
    DoseSpared,
    EmergencyBarChanged,
    Healed,
    Injured,
    WoundsConverted,
)
from ledger.domain.events.character import TestEnded as Ended
from ledger.domain.events.character import TestProgressed as Progressed

SUCCESSES = {"exceptional": "5", "success": "2", "failure": "0", "dramatic": "0 --dramatic"}
GLOWING = (ConditionGained, "glowing-health")
BLEEDS = (WoundsConverted, 1, "lethal", "aggravated")


def treat(kind, outcome):
    return f"treat {kind} Bo --staff doctor --successes {SUCCESSES[outcome]}"


def table(**rows):
    return pytest.mark.parametrize(("outcome", "then"), rows.items(), ids=rows)


@table(
    exceptional=[(Healed, 5, "lethal"), GLOWING],
    success=[(Healed, 2, "lethal")],
    failure=[],
    dramatic=[(ConditionGained, "health-crisis")],
)
def test_natural_healing(play, outcome, then):
    assert play("injure Bo 6L").when(f"recover Bo --successes {SUCCESSES[outcome]}") == then


@table(exceptional=[GLOWING], success=[], failure=[], dramatic=[BLEEDS])
def test_extended_care(play, outcome, then):
    game = play("injure Bo 3L\ncare begin Bo --staff doctor")
    care = outcome if outcome == "dramatic" else f"{SUCCESSES[outcome]}s"
    assert game.when(f"recover Bo --roll Bo:care={care} --successes 0") == then


@table(
    exceptional=[(WoundsConverted, 2, "lethal", "bashing"), GLOWING],
    success=[(WoundsConverted, 1, "lethal", "bashing")],
    failure=[],
    dramatic=[(ConditionGained, "dying")],
)
def test_first_aid(play, outcome, then):
    assert play("injure Bo 3L").when(treat("first-aid", outcome)) == then


@table(
    exceptional=[
        (WoundsConverted, 2, "aggravated", "lethal"),
        (WoundsConverted, 1, "lethal", "bashing"),
        GLOWING,
    ],
    success=[(WoundsConverted, 1, "aggravated", "lethal")],
    failure=[(ConditionGained, "health-crisis")],
    dramatic=[(ConditionGained, "dying"), (EmergencyBarChanged, True)],
)
def test_emergency_care(play, outcome, then):
    assert play("injure Bo 2L 2a").when(treat("emergency", outcome)) == then


@table(
    exceptional=[(Progressed, 5, 8)],
    success=[(Progressed, 2, 8), BLEEDS],
    failure=[(Progressed, 0, 8), BLEEDS],
    dramatic=[(Died, "botched-aid"), (Ended, None)],
)
def test_aid_for_dying(play, outcome, then):
    assert play("injure Bo 8L").when(treat("dying", outcome)) == then


@table(
    exceptional=[(Progressed, 5, 3), (DoseSpared,), (ConditionResolved, "poisoned"), (Ended, None)],
    success=[(Progressed, 2, 3), (Injured, 1, "lethal")],
    failure=[(Progressed, 0, 3), (Injured, 1, "lethal")],
    dramatic=[(Died, "botched-aid"), (Ended, None)],
)
def test_aid_for_poison(play, outcome, then):
    game = play("injure Bo 3L\npoison Bo grave")
    assert game.when(treat("poison", outcome) + " --roll Bo:resistance=0s") == then


@table(
    exceptional=[(Progressed, 5, 5), (ConditionResolved, "health-crisis"), (Ended, None)],
    success=[(Progressed, 2, 5)],
    failure=[(Progressed, 0, 5)],
    dramatic=[(Ended, "dramatic-failure")],
)
def test_crisis_treatment(play, outcome, then):
    game = play("injure Bo 3L\ncondition add Bo health-crisis")
    assert game.when(treat("crisis", outcome)) == then


def test_deciding_leaves_the_given_state_as_it_was(play):
    game = play("injure Bo 7L")
    given, copy = game.state, game.state.copy()
    assert game.when("injure Bo 1L") == [(Injured, 1, "lethal"), (ConditionGained, "dying")]
    assert given == copy != game.state
