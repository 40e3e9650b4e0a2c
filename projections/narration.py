"""A fact, as a sentence. Bookkeeping facts, such as timers, have none."""

from collections.abc import Callable
from typing import Any

from ledger.domain.events import campaign, character, conditions, healing, treatment
from ledger.domain.events.base import Fact
from ledger.domain.hindrances import worded
from ledger.domain.rolls import Roll, Roller
from ledger.domain.text import counted, titled
from ledger.rules.tables import DYING, EMERGENCY_FASTER, HEALTH_CRISIS, POISONED, TREATMENTS
from ledger.rules.time import spell
from projections.spelling import Namer

_CAUSES = {
    "poison": " from the poison",
    "bleeding": " from bleeding",
    "mishap": " in a medical mishap",
    "lowered-health": " that no longer fit the track",
    "storyteller": " by the Storyteller's word",
    "botched-aid": " under botched aid",
    "wounds": ": every box is aggravated",
    "wore-off": ": it wore off",
    "used": ": its dice are used",
}
_GAINED = {DYING: "is Dying", HEALTH_CRISIS: "enters a Health Crisis", POISONED: None}
_RESOLVED = {
    DYING: "is stable, and no longer Dying",
    HEALTH_CRISIS: "is out of the Health Crisis",
    POISONED: "is no longer Poisoned",
}


def sentence(fact: Fact, name: Namer) -> str | None:
    teller = _TELLERS[type(fact)]
    words = teller(fact, name(getattr(fact, "character", "")), name) if teller else None
    return f"{words}." if words and type(fact) is not campaign.Noted else words


def result(roll: Roll) -> str:
    """2 successes."""
    if not roll.successes:
        return roll.outcome.replace("-", " ")
    exceptional = ", exceptional" if roll.outcome == "exceptional" else ""
    return counted(roll.successes, "success", "successes") + exceptional


def subject(medic: Roller, name: Namer) -> str:
    return f"The {medic}" if isinstance(medic, str) else name(medic)


def _does(medic: Roller, verb: str, name: Namer) -> str:
    plural = medic == "nurses"
    return f"{subject(medic, name)} {verb}{'' if plural else 'es' if verb[-1] == 's' else 's'}"


def treatment_title(kind: str) -> str:
    return TREATMENTS[kind].title if kind in TREATMENTS else kind


def _why(fact: Any) -> str:
    return _CAUSES.get(fact.cause, "")


def _gained(fact: conditions.ConditionGained, her: str, name: Namer) -> str | None:
    words = _GAINED.get(fact.condition, f"gains {titled(fact.condition)}")
    return words and f"{her} {words}"


def _willpower(fact: character.WillpowerChanged, her: str, name: Namer) -> str:
    if not fact.by:
        return f"{her}'s Willpower is full already, at {fact.willpower}"
    verb = "spends" if fact.by < 0 else "regains"
    return f"{her} {verb} {abs(fact.by)} Willpower, and has {fact.willpower}"


def _poison(fact: conditions.PoisonTaken, her: str, name: Namer) -> str:
    ends = f", until {fact.wears_off} successes" if fact.wears_off else ""
    return f"{her} is Poisoned: {fact.severity}, a dose every {spell(fact.every)}{ends}"


def _begun(fact: treatment.TreatmentBegun, her: str, name: Namer) -> str:
    check = fact.check
    words = (
        f"{_does(check.roller, 'begin', name)} {treatment_title(check.purpose)} on {her}: "
        f"{check.pool.describe()}, in {spell(fact.takes)}"
    )
    if fact.repeat:
        words += ". It is a repeat for this injury, which `rules first-aid once-per-injury` forbids"
    return words


def _care(fact: healing.CareBegun, her: str, name: Namer) -> str:
    hours = f", {counted(fact.hours, 'hour')} a day" if fact.hours else ""
    return f"{_does(fact.medic.roller, 'begin', name)} extended care of {her}{hours}"


def _pace(fact: treatment.EmergencyPaceChanged, her: str, name: Namer) -> str:
    if fact.faster_for is None:
        return f"Emergency care on {her} is back to its usual pace"
    return (
        f"{_does(fact.faster_for, 'need', name)} only {spell(EMERGENCY_FASTER)} a roll on {her} now"
    )


def _restated(fact: character.CharacterRestated, her: str, name: Namer) -> str:
    if fact.state is None:
        return f"Compensated: {her} is out of the story"
    states = ["dead"] if fact.state.dead else [titled(c) for c in fact.state.conditions]
    return f"Compensated: {her} now stands so" + (f" ({', '.join(states)})" if states else "")


_TELLERS: dict[type[Fact], Callable[[Any, str, Namer], str | None] | None] = {
    campaign.CampaignStarted: lambda f, her, name: f"{f.title or 'The campaign'} begins",
    campaign.CharacterJoined: None,
    campaign.ClockMoved: None,
    campaign.SettingChanged: lambda f, her, name: f"From now on, {f.setting} is {f.value}",
    campaign.Noted: lambda f, her, name: f.text,
    campaign.CampaignRestated: lambda f, her, name: f"Compensated: the clock is at {spell(f.at)}",
    character.CharacterAdded: lambda f, her, name: f"{f.name} joins, with {f.track.boxes} Health",
    character.SheetEdited: lambda f, her, name: f"{f.name}'s sheet changes",
    character.Injured: lambda f, her, name: f"{her} takes {f.amount} {f.type}{_why(f)}",
    character.Healed: lambda f, her, name: f"{her} heals {f.amount} {f.type}{_why(f)}",
    character.WoundsConverted: lambda f, her, name: (
        f"{her}: {f.amount} {f.was} turns {f.now}{_why(f)}"
    ),
    character.Died: lambda f, her, name: f"{her} dies{_why(f)}",
    character.ActivityChanged: lambda f, her, name: f"{her}'s activity is {f.activity}",
    character.WillpowerChanged: _willpower,
    character.Rolled: lambda f, her, name: f"{f.roll.check.title(name)}: {result(f.roll)}",
    character.CharacterRestated: _restated,
    conditions.ConditionGained: _gained,
    conditions.ConditionResolved: lambda f, her, name: (
        f"{her} {_RESOLVED.get(f.condition, f'loses {titled(f.condition)}')}{_why(f)}"
    ),
    conditions.BleedingScheduled: lambda f, her, name: f"{her} is spared a bleeding" * f.spared,
    conditions.PoisonTaken: _poison,
    conditions.DoseSpared: lambda f, her, name: f"{her} is spared a dose",
    conditions.DosePassed: None,
    healing.IntervalStarted: None,
    healing.IntervalPaused: None,
    healing.IntervalSpent: None,
    healing.IntervalCleared: None,
    healing.CareBegun: _care,
    healing.CareFellShort: lambda f, her, name: (
        f"{her}'s care adds no dice: {worded(f.cause, needed=f.needed)}"
    ),
    healing.CareEnded: lambda f, her, name: f"{her}'s care ends: {worded(f.cause)}",
    treatment.TreatmentBegun: _begun,
    treatment.TreatmentLanded: None,
    treatment.TreatmentCalledOff: lambda f, her, name: (
        f"The {treatment_title(f.kind)} on {her} is called off: {worded(f.cause)}"
    ),
    treatment.TestOpened: None,
    treatment.PressedOn: lambda f, her, name: f"{_does(f.medic, 'press', name)} on",
    treatment.TestProgressed: lambda f, her, name: (
        f"{her}'s {f.kind} test stands at {f.successes} of {f.target} successes"
    ),
    treatment.TestEnded: lambda f, her, name: (
        f.short and f"{her}'s {f.kind} test ends short, its successes lost: {worded(f.short)}"
    ),
    treatment.MedicGaveUp: lambda f, her, name: f"{name(f.medic)} gives up on {her}",
    treatment.EmergencyBarChanged: lambda f, her, name: (
        f"{her} is {'' if f.barred else 'no longer '}barred from emergency care"
    ),
    treatment.EmergencyPaceChanged: _pace,
}
