"""A fact, as a sentence. Bookkeeping facts, such as timers, have none."""

from collections.abc import Callable
from typing import Any

from ledger.domain.causes import describe_cause
from ledger.domain.events import campaign, character, conditions, healing, treatment
from ledger.domain.events.base import GameEvent
from ledger.domain.rolls import Roll, Roller
from ledger.domain.text import counted, titled
from ledger.rules.tables import DYING, EMERGENCY_FASTER, HEALTH_CRISIS, POISONED, TREATMENTS
from ledger.rules.time import format_duration
from projections.command_text import NameLookup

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


def sentence(event: GameEvent, name: NameLookup) -> str | None:
    teller = _TELLERS[type(event)]
    words = teller(event, name(getattr(event, "character", "")), name) if teller else None
    return f"{words}." if words and type(event) is not campaign.Noted else words


def result(roll: Roll) -> str:
    """2 successes."""
    if not roll.successes:
        return roll.outcome.replace("-", " ")
    exceptional = ", exceptional" if roll.outcome == "exceptional" else ""
    return counted(roll.successes, "success", "successes") + exceptional


def subject(medic: Roller, name: NameLookup) -> str:
    return f"The {medic}" if isinstance(medic, str) else name(medic)


def _does(medic: Roller, verb: str, name: NameLookup) -> str:
    plural = medic == "nurses"
    return f"{subject(medic, name)} {verb}{'' if plural else 'es' if verb[-1] == 's' else 's'}"


def treatment_title(kind: str) -> str:
    return TREATMENTS[kind].title if kind in TREATMENTS else kind


def _why(event: Any) -> str:
    return _CAUSES.get(event.cause, "")


def _gained(event: conditions.ConditionGained, who: str, name: NameLookup) -> str | None:
    words = _GAINED.get(event.condition, f"gains {titled(event.condition)}")
    return words and f"{who} {words}"


def _willpower(event: character.WillpowerChanged, who: str, name: NameLookup) -> str:
    if not event.by:
        return f"{who}'s Willpower is full already, at {event.willpower}"
    verb = "spends" if event.by < 0 else "regains"
    return f"{who} {verb} {abs(event.by)} Willpower, and has {event.willpower}"


def _poison(event: conditions.PoisonTaken, who: str, name: NameLookup) -> str:
    ends = f", until {event.wears_off} successes" if event.wears_off else ""
    return f"{who} is Poisoned: {event.severity}, a dose every {format_duration(event.every)}{ends}"


def _begun(event: treatment.TreatmentBegun, who: str, name: NameLookup) -> str:
    check = event.check
    words = (
        f"{_does(check.roller, 'begin', name)} {treatment_title(check.purpose)} on {who}: "
        f"{check.pool.describe()}, in {format_duration(event.takes)}"
    )
    if event.repeat:
        words += ". It is a repeat for this injury, which `rules first-aid once-per-injury` forbids"
    return words


def _care(event: healing.CareBegun, who: str, name: NameLookup) -> str:
    hours = f", {counted(event.hours, 'hour')} a day" if event.hours else ""
    return f"{_does(event.medic.roller, 'begin', name)} extended care of {who}{hours}"


def _pace(event: treatment.EmergencyPaceChanged, who: str, name: NameLookup) -> str:
    if event.faster_for is None:
        return f"Emergency care on {who} is back to its usual pace"
    return f"{_does(event.faster_for, 'need', name)} only {format_duration(EMERGENCY_FASTER)} a roll on {who} now"


def _restated(event: character.CharacterRestated, who: str, name: NameLookup) -> str:
    if event.state is None:
        return f"Compensated: {who} is out of the story"
    states = ["dead"] if event.state.dead else [titled(c) for c in event.state.conditions]
    return f"Compensated: {who} now stands so" + (f" ({', '.join(states)})" if states else "")


_TELLERS: dict[type[GameEvent], Callable[[Any, str, NameLookup], str | None] | None] = {
    campaign.CampaignStarted: lambda f, who, name: f"{f.title or 'The campaign'} begins",
    campaign.CharacterJoined: None,
    campaign.ClockMoved: None,
    campaign.SettingChanged: lambda f, who, name: f"From now on, {f.setting} is {f.value}",
    campaign.Noted: lambda f, who, name: f.text,
    campaign.CampaignRestated: lambda f, who, name: (
        f"Compensated: the clock is at {format_duration(f.at)}"
    ),
    character.CharacterAdded: lambda f, who, name: f"{f.name} joins, with {f.track.boxes} Health",
    character.SheetEdited: lambda f, who, name: f"{f.name}'s sheet changes",
    character.Injured: lambda f, who, name: f"{who} takes {f.amount} {f.type}{_why(f)}",
    character.Healed: lambda f, who, name: f"{who} heals {f.amount} {f.type}{_why(f)}",
    character.WoundsConverted: lambda f, who, name: (
        f"{who}: {f.amount} {f.was} turns {f.now}{_why(f)}"
    ),
    character.Died: lambda f, who, name: f"{who} dies{_why(f)}",
    character.ActivityChanged: lambda f, who, name: f"{who}'s activity is {f.activity}",
    character.WillpowerChanged: _willpower,
    character.Rolled: lambda f, who, name: f"{f.roll.check.title(name)}: {result(f.roll)}",
    character.CharacterRestated: _restated,
    conditions.ConditionGained: _gained,
    conditions.ConditionResolved: lambda f, who, name: (
        f"{who} {_RESOLVED.get(f.condition, f'loses {titled(f.condition)}')}{_why(f)}"
    ),
    conditions.BleedingScheduled: lambda f, who, name: f"{who} is spared a bleeding" * f.spared,
    conditions.PoisonTaken: _poison,
    conditions.DoseSpared: lambda f, who, name: f"{who} is spared a dose",
    conditions.DosePassed: None,
    healing.IntervalStarted: None,
    healing.IntervalPaused: None,
    healing.IntervalSpent: None,
    healing.IntervalCleared: None,
    healing.CareBegun: _care,
    healing.CareFellShort: lambda f, who, name: (
        f"{who}'s care adds no dice: {describe_cause(f.cause, needed=f.needed)}"
    ),
    healing.CareEnded: lambda f, who, name: f"{who}'s care ends: {describe_cause(f.cause)}",
    treatment.TreatmentBegun: _begun,
    treatment.TreatmentLanded: None,
    treatment.TreatmentCalledOff: lambda f, who, name: (
        f"The {treatment_title(f.kind)} on {who} is called off: {describe_cause(f.cause)}"
    ),
    treatment.TestOpened: None,
    treatment.PressedOn: lambda f, who, name: f"{_does(f.medic, 'press', name)} on",
    treatment.TestProgressed: lambda f, who, name: (
        f"{who}'s {f.kind} test stands at {f.successes} of {f.target} successes"
    ),
    treatment.TestEnded: lambda f, who, name: (
        f.short
        and f"{who}'s {f.kind} test ends short, its successes lost: {describe_cause(f.short)}"
    ),
    treatment.MedicGaveUp: lambda f, who, name: f"{name(f.medic)} gives up on {who}",
    treatment.EmergencyBarChanged: lambda f, who, name: (
        f"{who} is {'' if f.barred else 'no longer '}barred from emergency care"
    ),
    treatment.EmergencyPaceChanged: _pace,
}
