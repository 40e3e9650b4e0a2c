"""A forecast for one character: her plans side by side, and her rescue if she is Dying."""

from ledger.application.orders import Order, as_stored, identify, names_in
from ledger.application.repository import CampaignRepository
from ledger.domain.character import Character
from ledger.domain.commands import BeginCare, SetActivity, Treat
from ledger.domain.context import DecisionContext
from ledger.domain.events.base import without
from ledger.domain.medic import Medic, Who
from ledger.domain.procedures import actions, dying, extended_test
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import TableDice
from ledger.errors import Refused
from ledger.forecast import remarks
from ledger.forecast.course import Course
from ledger.forecast.legs import TooTangled
from ledger.forecast.markov_chain import solve
from ledger.forecast.regimen import Regimen, care_from, usual_regimens
from ledger.forecast.rescue import Rescue
from ledger.forecast.results import Dying, Forecast, Plan
from ledger.forecast.time_distribution import TimeDistribution
from ledger.rules.tables import HEALTH_CRISIS, Activity
from ledger.rules.time import MINUTE

__all__ = ["Dying", "Forecast", "Plan", "forecast", "forecast_in"]


def forecast(
    repository: CampaignRepository,
    name: Who,
    activity: Activity | None = None,
    medic: Medic | None = None,
    hours: int | None = None,
) -> Forecast:
    return forecast_in(repository.load()[1], name, activity, medic, hours)


def forecast_in(
    state: CampaignState,
    name: Who,
    activity: Activity | None = None,
    medic: Medic | None = None,
    hours: int | None = None,
) -> Forecast:
    """`medic` gives aid if she is Dying, and care if she is not."""
    character, now = state.characters[identify(name, names_in(state))], state.campaign.clock
    if character.dead:
        return Forecast(
            character.name,
            now,
            None,
            None,
            None,
            0.0,
            0.0,
            [],
            None,
            [f"{character.name} is dead."],
        )
    peril = _dying(state, character, medic) if character.dying else None
    regimens = usual_regimens(character, now)
    if what_if := _what_if(state, character, activity, None if peril else medic, hours):
        regimens = {"what-if": what_if, **regimens}
    said = list(remarks.on_patient(character))
    if not character.track.marked:
        said.insert(0, f"{character.name} has no wound to heal.")
        return Forecast(
            character.name, now, 0.0, 0, 0, 0.0, 0.0, [], peril, said, character.in_crisis
        )
    said += dict.fromkeys(remarks.on_care(state, character, regimens.values()))
    plans = [_plan(state, character, *named) for named in regimens.items()]
    if any(plan.median_seconds is None for plan in plans):
        said.append("Mishaps make too many paths to work out each median and 90% time.")
    said.append("Every plan assumes no new wound or treatment, and no failure taken as dramatic.")
    first = plans[0]
    times = (first.mean_seconds, first.median_seconds, first.p90_seconds)
    risks = (first.crisis_chance, first.fatal_mishap_chance)
    return Forecast(character.name, now, *times, *risks, plans, peril, said, character.in_crisis)


def _plan(state: CampaignState, character: Character, name: str, regimen: Regimen) -> Plan:
    # Nothing heals until a crisis ends, and then its pain no longer spoils her care of herself.
    course = Course(
        state, character.replace(conditions=without(character.conditions, HEALTH_CRISIS)), regimen
    )
    start = solve(course)
    stacks = 0 if course.vents else course.start.stacks
    assumes = remarks.assumptions(state, regimen, course.care_pool(character.track, stacks))
    try:
        timeline = TimeDistribution(start, state.campaign.settings.healing_order == "worst-first")
        median, p90 = timeline.quantile(0.5), timeline.quantile(0.9)
        curve = timeline.curve(median, p90)
    except TooTangled:
        return Plan(name, assumes, start.mean, None, None, start.crisis, start.fatal_mishap, [])
    return Plan(name, assumes, start.mean, median, p90, start.crisis, start.fatal_mishap, curve)


def _what_if(
    state: CampaignState,
    character: Character,
    activity: Activity | None,
    medic: Medic | None,
    hours: int | None,
) -> Regimen | None:
    """Her present plan, with what is given changed. It is checked as the commands would be."""
    if activity is None and medic is None and hours is None:
        return None
    activity = SetActivity(
        characters=(character.id,), activity=activity or character.exertion.activity
    ).activity
    care = character.care
    if medic:
        medic = _fit(state, BeginCare(character=character.id, medic=medic, hours=hours))
        care = care_from(character, medic, hours, state.campaign.clock)
    elif hours is not None:
        if care is None:
            hint = "Leave it out for the Dying." if character.dying else "Add --by or --staff."
            raise Refused(
                f"{character.name} is not in care, so --hours has nobody to apply to.", hint
            )
        care = care.replace(
            hours=BeginCare(character=character.id, medic=care.medic, hours=hours).hours
        )
    return Regimen(activity, care)


def _dying(state: CampaignState, character: Character, medic: Medic | None) -> Dying:
    now, bleedings = state.campaign.clock, character.track.bleedings_to_death()
    seconds = max(0, (character.bleeds_at or now) - now + (bleedings - 1) * MINUTE)
    minutes = -(-seconds // MINUTE)
    if medic is None:
        return Dying(seconds, minutes)
    medic = _fit(state, Treat(character=character.id, kind="dying", medic=medic))
    extended_test.check_medic(_rehearsal(state), character.id, dying.TEST, medic.roller)
    rescue = Rescue(state, character, medic)
    return Dying(seconds, minutes, state.name(medic.roller), rescue.next_pool(), rescue.chance())


def _fit(state: CampaignState, command: BeginCare | Treat) -> Medic:
    """The command's medic as it would be stored, unless she cannot act."""
    stored, _ = as_stored(Order(command=command), state, names_in(state))
    assert isinstance(stored, BeginCare | Treat)
    if stored.medic.by is not None:
        actions.actor(_rehearsal(state), stored.medic.by)
    return stored.medic


def _rehearsal(state: CampaignState) -> DecisionContext:
    return DecisionContext(state, 0, TableDice(0, (), None))
