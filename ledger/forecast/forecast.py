"""One character's forecast: the plans side by side and, for the Dying, the chance of a rescue."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ledger.domain.character import Care, Character
from ledger.domain.commands import BeginCare, SetActivity, Treat
from ledger.domain.context import DecisionContext
from ledger.domain.events.base import without
from ledger.domain.medic import Medic
from ledger.domain.procedures import actions, dying, extended_test
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import TableDice
from ledger.domain.text import counted
from ledger.errors import Refused
from ledger.forecast.distribution import TimeDistribution, TooMuchWork
from ledger.forecast.recovery import Recovery, solve
from ledger.forecast.rescue import Rescue
from ledger.forecast.results import Dying, Forecast, Plan, format_pool
from ledger.rules import tables
from ledger.rules.time import MINUTE

HOME_CARE = Medic(staff="nurses", penalties=("home-care",))
HOSPITAL = Medic(staff="hospital", equipment="typical-facility")


class Regimen(NamedTuple):
    """What a plan assumes."""

    activity: tables.Activity
    care: Care | None


def forecast_in(
    state: CampaignState,
    id: int,
    activity: tables.Activity | None = None,
    medic: Medic | None = None,
    hours: int | None = None,
) -> Forecast:
    """The options add a what-if plan. `medic`, named by id, gives care or, to the Dying, aid."""
    patient = state.characters[id]
    result = Forecast(patient.name, state.campaign.clock)
    if patient.dead:
        result.remarks = [f"{patient.name} is dead."]
        return result
    result.in_crisis = patient.in_crisis
    if patient.dying:
        result.dying, medic = _dying(state, patient, medic), None
    regimens = _regimens(state, patient, activity, medic, hours)
    result.remarks = list(remarks_on_patient(patient))
    if not patient.track.marked:
        result.mean_seconds, result.median_seconds, result.p90_seconds = 0.0, 0, 0
        return result
    result.plans = [_plan(state, patient, name, regimen) for name, regimen in regimens.items()]
    result.remarks += dict.fromkeys(_remarks_on_care(state, patient, regimens.values()))
    result.remarks += _remarks_on_plans(result.plans)
    first = result.plans[0]
    result.mean_seconds = first.mean_seconds
    result.median_seconds, result.p90_seconds = first.median_seconds, first.p90_seconds
    result.crisis_chance = first.crisis_chance
    result.fatal_mishap_chance = first.fatal_mishap_chance
    return result


def _dying(state: CampaignState, patient: Character, medic: Medic | None) -> Dying:
    now, bleedings = state.campaign.clock, patient.track.bleedings_to_death()
    seconds = max(0, (patient.bleeds_at or now) - now + (bleedings - 1) * MINUTE)
    minutes = -(-seconds // MINUTE)
    if medic is None:
        return Dying(seconds, minutes)
    medic = _checked_medic(state, Treat(character=patient.id, kind="dying", medic=medic))
    extended_test.check_medic(_dry_run(state), patient.id, dying.TEST, medic.roller)
    rescue = Rescue(state, patient, medic)
    return Dying(seconds, minutes, state.name(medic.roller), rescue.next_pool(), rescue.chance())


def _regimens(
    state: CampaignState,
    patient: Character,
    activity: tables.Activity | None,
    medic: Medic | None,
    hours: int | None,
) -> dict[str, Regimen]:
    """The what-if, checked as its commands would be, and the plans that every forecast has."""

    def care_by(medic: Medic, hours: int | None = None) -> Care:
        since = patient.care.since if patient.care else state.campaign.clock  # care has no break
        return Care(medic=medic.filled_in(), hours=hours, since=since, entry=0)

    present = Regimen(patient.exertion.activity, patient.care)
    usual = {
        "present plan": present,
        "bed rest": Regimen("bed-rest", None),
        "home care": Regimen("bed-rest", care_by(HOME_CARE)),
        "hospital": Regimen("bed-rest", care_by(HOSPITAL)),
        "staying active": Regimen("strenuous", None),
    }
    if activity is None and medic is None and hours is None:
        return usual
    change = SetActivity(characters=(patient.id,), activity=activity or present.activity)
    care = present.care
    if medic:
        begin = BeginCare(character=patient.id, medic=medic, hours=hours)
        care = care_by(_checked_medic(state, begin), begin.hours)
    elif hours is not None and care:
        care = care_by(care.medic, BeginCare(character=0, medic=care.medic, hours=hours).hours)
    elif hours is not None:
        cause = f"{patient.name} is not in care, so the hours have no medic to apply to."
        if patient.dying:
            raise Refused(cause, "Leave out the hours for a Dying character.")
        raise Refused(cause, "Name a medic.", "no-medic")
    return {"what-if": Regimen(change.activity, care), **usual}


def _checked_medic(state: CampaignState, command: BeginCare | Treat) -> Medic:
    if command.medic.by is not None:
        actions.actor(_dry_run(state), command.medic.by)
    return command.medic.filled_in()


def _dry_run(state: CampaignState) -> DecisionContext:
    return DecisionContext(state, 0, TableDice(0, (), None))


def _plan(state: CampaignState, patient: Character, name: str, regimen: Regimen) -> Plan:
    activity, care = regimen
    medic = actions.character_of(state, care.medic) if care else None
    if medic and medic.down and medic.id != patient.id:
        care = None
    # Nothing heals until a Health Crisis ends, and then its pain no longer affects self-care.
    patient = patient.replace(conditions=without(patient.conditions, tables.HEALTH_CRISIS))
    recovery = Recovery(state, patient, activity, care)
    start = solve(recovery)
    assumes = _assumptions(state, regimen, recovery.usual_care_pool())
    try:
        times = TimeDistribution.of(start, recovery.settings.healing_order == "worst-first")
        median, p90 = times.quantile(0.5), times.quantile(0.9)
        curve = times.curve(median, p90)
    except TooMuchWork:
        return Plan(name, assumes, start.mean, None, None, start.crisis, start.fatal_mishap, [])
    return Plan(name, assumes, start.mean, median, p90, start.crisis, start.fatal_mishap, curve)


def _assumptions(state: CampaignState, regimen: Regimen, pool: int | None) -> str:
    """Such as "bed rest, care by Ana (3 dice, 8 hours a day)"."""
    activity, care = tables.activity_term(regimen.activity).replace("-", " "), regimen.care
    if care is None:
        return f"{activity}, no care"
    details = ["no roll yet" if pool is None else format_pool(pool)]
    if care.hours:
        details.append(f"{counted(care.hours, 'hour')} a day")
    return f"{activity}, care by {state.name(care.medic.roller)} ({', '.join(details)})"


def remarks_on_patient(patient: Character) -> Iterator[str]:
    if not patient.track.marked:
        yield f"{patient.name} has no wound to heal."
    elif patient.dying:
        yield f"{patient.name} is Dying. Times assume a rescue now, and no more bleeding."
    if patient.in_crisis:
        yield (
            f"{patient.name} is in a Health Crisis, and nothing heals until it is treated. "
            "Times run from when it ends, and the risk shown is of a second one."
        )
    if patient.poison:
        yield f"{patient.name} is Poisoned. Damage from later doses is left out."
    if others := [tables.TREATMENTS[kind].title for kind in patient.treatments if kind != "dying"]:
        yield f"Treatment under way is left out: {', '.join(others)}."


def _remarks_on_care(
    state: CampaignState, patient: Character, regimens: Iterable[Regimen]
) -> Iterator[str]:
    needed = tables.care_hours_needed(patient.track)
    for care in (regimen.care for regimen in regimens if regimen.care):
        if care.hours and care.hours < needed:
            yield (
                f"These wounds need {needed} hours of care a day, so {care.hours} count only once "
                "enough has healed."
            )
        medic = actions.character_of(state, care.medic)
        if medic and medic.id != patient.id:
            if medic.down:
                yield f"{medic.name} cannot act, so that care is left out."
            else:
                yield f"{medic.name}'s pool stays as it is now: a medic's own healing is left out."


def _remarks_on_plans(plans: list[Plan]) -> Iterator[str]:
    if any(plan.median_seconds is None for plan in plans):
        yield "Mishaps make too many paths to compute each median and 90% time."
    yield "Every plan assumes no new wound or treatment, and no failure taken as dramatic."
