"""The page's outcome tables, on the decider alone: given events, when a command, then events."""

import pytest

from ledger.domain.commands import Dice
from ledger.domain.decider import decide
from ledger.domain.events.campaign import CampaignStarted, CharacterJoined
from ledger.domain.events.character import (
    CharacterAdded,
    Died,
    Healed,
    Injured,
    WoundsConverted,
)
from ledger.domain.events.conditions import (
    BleedingScheduled,
    ConditionGained,
    ConditionResolved,
    DoseSpared,
    PoisonTaken,
)
from ledger.domain.events.healing import CareBegun, IntervalStarted
from ledger.domain.events.treatment import EmergencyBarChanged
from ledger.domain.events.treatment import TestEnded as Ended
from ledger.domain.events.treatment import TestProgressed as Progressed
from ledger.domain.medic import Medic
from ledger.domain.procedures.damage import Injure
from ledger.domain.procedures.natural_healing import Recover
from ledger.domain.procedures.treatment import Treat
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import TableDice
from ledger.rules.settings import Settings
from ledger.rules.sheet import Sheet
from ledger.rules.time import DAY, MINUTE
from ledger.rules.track import Track

BO = 2
ON_BO = {"entry": 2, "at": 0, "character": BO}
DOCTOR = Medic(staff="doctor", pool=5)
DICE = {
    "exceptional": Dice(successes=5),
    "success": Dice(successes=2),
    "failure": Dice(successes=0),
    "dramatic": Dice(successes=0, dramatic=True),
}
# The events that the tables speak of, and the fields that matter. Timers are tested elsewhere.
EFFECTS = {
    Injured: ("amount", "type"),
    Healed: ("amount", "type"),
    WoundsConverted: ("amount", "was", "now"),
    ConditionGained: ("condition",),
    ConditionResolved: ("condition",),
    Progressed: ("successes", "target"),
    Ended: ("short",),
    EmergencyBarChanged: ("barred",),
    DoseSpared: (),
    Died: (),
}
GLOWING = (ConditionGained, "glowing-health")
BLEEDS = (WoundsConverted, 1, "lethal", "aggravated")


def given(*events, **wounds):
    """Bo, with Stamina 3, 8 boxes and these wounds, and then `events`."""
    track, sheet, state = Track(8, **wounds), Sheet(stamina=3), CampaignState()
    for event in (
        CampaignStarted(entry=1, at=0, format=1, title="", start=None, settings=Settings()),
        CharacterAdded(**ON_BO, name="Bo", sheet=sheet, track=track, willpower=4, activity="light"),
        CharacterJoined(entry=2, at=0, joined=BO),
        *events,
    ):
        state.apply(event)
    return state


def when(state, command, *dice):
    """The effects of the command, in order. There is no thrower, so every die must be given."""
    decision = decide(state, 3, command, TableDice(3, dice, None), confirmed=True)
    assert decision.pending is None
    return [
        (type(event), *(getattr(event, field) for field in EFFECTS[type(event)]))
        for event in decision.events
        if type(event) in EFFECTS
    ]


def treat(kind):
    return Treat(character=BO, kind=kind, medic=DOCTOR)


def dice_for(purpose, outcome):
    return DICE[outcome].replace(character=BO, purpose=purpose)


def has(condition):
    return ConditionGained(**ON_BO, condition=condition)


def table(**rows):
    return pytest.mark.parametrize(("outcome", "then"), rows.items(), ids=rows)


@table(
    exceptional=[(Healed, 5, "lethal"), GLOWING],
    success=[(Healed, 2, "lethal")],
    failure=[],
    dramatic=[(ConditionGained, "health-crisis")],
)
def test_natural_healing(outcome, then):
    state = given(IntervalStarted(**ON_BO, type="lethal", due_in=DAY), lethal=6)
    assert when(state, Recover(character=BO), dice_for("healing", outcome)) == then


@table(exceptional=[GLOWING], success=[], failure=[], dramatic=[BLEEDS])
def test_extended_care(outcome, then):
    timer = IntervalStarted(**ON_BO, type="lethal", due_in=DAY)
    state = given(timer, CareBegun(**ON_BO, medic=DOCTOR, hours=None), lethal=3)
    dice = dice_for("care", outcome), dice_for("healing", "failure")
    assert when(state, Recover(character=BO), *dice) == then


@table(
    exceptional=[(WoundsConverted, 2, "lethal", "bashing"), GLOWING],
    success=[(WoundsConverted, 1, "lethal", "bashing")],
    failure=[],
    dramatic=[(ConditionGained, "dying")],
)
def test_first_aid(outcome, then):
    assert when(given(lethal=3), treat("first-aid"), DICE[outcome]) == then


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
def test_emergency_care(outcome, then):
    assert when(given(lethal=2, aggravated=2), treat("emergency"), DICE[outcome]) == then


@table(
    exceptional=[(Progressed, 5, 8)],
    success=[(Progressed, 2, 8), BLEEDS],
    failure=[(Progressed, 0, 8), BLEEDS],
    dramatic=[(Died,), (Ended, None)],
)
def test_aid_for_dying(outcome, then):
    bleeding = BleedingScheduled(**ON_BO, due_in=MINUTE, spared=False)
    assert when(given(has("dying"), bleeding, lethal=8), treat("dying"), DICE[outcome]) == then


@table(
    exceptional=[(Progressed, 5, 3), (DoseSpared,), (ConditionResolved, "poisoned"), (Ended, None)],
    success=[(Progressed, 2, 3), (Injured, 1, "lethal")],
    failure=[(Progressed, 0, 3), (Injured, 1, "lethal")],
    dramatic=[(Died,), (Ended, None)],
)
def test_aid_for_poison(outcome, then):
    poison = PoisonTaken(**ON_BO, severity="grave", every=MINUTE, wears_off=None)
    dice = DICE[outcome], dice_for("resistance", "failure")
    assert when(given(has("poisoned"), poison, lethal=3), treat("poison"), *dice) == then


@table(
    exceptional=[(Progressed, 5, 5), (ConditionResolved, "health-crisis"), (Ended, None)],
    success=[(Progressed, 2, 5)],
    failure=[(Progressed, 0, 5)],
    dramatic=[(Ended, "dramatic-failure")],
)
def test_crisis_treatment(outcome, then):
    assert when(given(has("health-crisis"), lethal=3), treat("crisis"), DICE[outcome]) == then


def test_deciding_leaves_the_given_state_as_it_was():
    state = given(lethal=7)
    then = when(state, Injure(character=BO, amount=1, type="lethal"))
    assert then == [(Injured, 1, "lethal"), (ConditionGained, "dying")]
    assert state == given(lethal=7)
