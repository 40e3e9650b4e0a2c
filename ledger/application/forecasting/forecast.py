"""A forecast for one character: her plans side by side, and her rescue if she is Dying."""

from ledger.application.forecasting import remarks
from ledger.application.forecasting.chain import solve
from ledger.application.forecasting.course import Course
from ledger.application.forecasting.legs import TooTangled
from ledger.application.forecasting.prognosis import Dying, Forecast, Plan
from ledger.application.forecasting.regimen import Regimen, care_from, usual_regimens
from ledger.application.forecasting.rescue import Rescue
from ledger.application.forecasting.timeline import Timeline
from ledger.application.journal import Journal
from ledger.application.orders import Order, as_stored, cast_of, identify
from ledger.domain.character import Character
from ledger.domain.commands import BeginCare, SetActivity, Treat
from ledger.domain.events.base import without
from ledger.domain.medic import Medic, Who
from ledger.domain.procedures import actions, dying, extended_test
from ledger.domain.scene import Scene
from ledger.domain.table_dice import TableDice
from ledger.domain.world import World
from ledger.errors import Refused
from ledger.rules.tables import HEALTH_CRISIS, Activity
from ledger.rules.time import MINUTE

__all__ = ["Dying", "Forecast", "Plan", "forecast", "forecast_in"]


def forecast(
    journal: Journal,
    name: Who,
    activity: Activity | None = None,
    medic: Medic | None = None,
    hours: int | None = None,
) -> Forecast:
    return forecast_in(journal.load()[1], name, activity, medic, hours)


def forecast_in(
    world: World,
    name: Who,
    activity: Activity | None = None,
    medic: Medic | None = None,
    hours: int | None = None,
) -> Forecast:
    """`medic` gives aid if she is Dying, and care if she is not."""
    her, now = world.characters[identify(name, cast_of(world))], world.campaign.clock
    if her.dead:
        return Forecast(
            her.name, now, None, None, None, 0.0, 0.0, [], None, [f"{her.name} is dead."]
        )
    peril = _dying(world, her, medic) if her.dying else None
    regimens = usual_regimens(her, now)
    if what_if := _what_if(world, her, activity, None if peril else medic, hours):
        regimens = {"what-if": what_if, **regimens}
    said = list(remarks.on_patient(her))
    if not her.track.marked:
        said.insert(0, f"{her.name} has no wound to heal.")
        return Forecast(her.name, now, 0.0, 0, 0, 0.0, 0.0, [], peril, said, her.in_crisis)
    said += dict.fromkeys(remarks.on_care(world, her, regimens.values()))
    plans = [_plan(world, her, *named) for named in regimens.items()]
    if any(plan.median_seconds is None for plan in plans):
        said.append("Mishaps make too many paths to work out each median and 90% time.")
    said.append("Every plan assumes no new wound or treatment, and no failure taken as dramatic.")
    first = plans[0]
    times = (first.mean_seconds, first.median_seconds, first.p90_seconds)
    risks = (first.crisis_chance, first.fatal_mishap_chance)
    return Forecast(her.name, now, *times, *risks, plans, peril, said, her.in_crisis)


def _plan(world: World, her: Character, name: str, regimen: Regimen) -> Plan:
    # Nothing heals until a crisis ends, and then its pain no longer spoils her care of herself.
    course = Course(world, her.but(conditions=without(her.conditions, HEALTH_CRISIS)), regimen)
    start = solve(course)
    stacks = 0 if course.vents else course.start.stacks
    assumes = remarks.assumptions(world, regimen, course.care_pool(her.track, stacks))
    try:
        timeline = Timeline(start, world.campaign.settings.healing_order == "worst-first")
        median, p90 = timeline.quantile(0.5), timeline.quantile(0.9)
        curve = timeline.curve(median, p90)
    except TooTangled:
        return Plan(name, assumes, start.mean, None, None, start.crisis, start.fatal_mishap, [])
    return Plan(name, assumes, start.mean, median, p90, start.crisis, start.fatal_mishap, curve)


def _what_if(
    world: World, her: Character, activity: Activity | None, medic: Medic | None, hours: int | None
) -> Regimen | None:
    """Her present plan, with what is given changed. It is checked as the commands would be."""
    if activity is None and medic is None and hours is None:
        return None
    activity = SetActivity(
        characters=(her.id,), activity=activity or her.exertion.activity
    ).activity
    care = her.care
    if medic:
        medic = _fit(world, BeginCare(character=her.id, medic=medic, hours=hours))
        care = care_from(her, medic, hours, world.campaign.clock)
    elif hours is not None:
        if care is None:
            hint = "Leave it out for the Dying." if her.dying else "Add --by or --staff."
            raise Refused(f"{her.name} is not in care, so --hours has nobody to apply to.", hint)
        care = care.but(hours=BeginCare(character=her.id, medic=care.medic, hours=hours).hours)
    return Regimen(activity, care)


def _dying(world: World, her: Character, medic: Medic | None) -> Dying:
    now, bleedings = world.campaign.clock, her.track.bleedings_to_death()
    seconds = max(0, (her.bleeds_at or now) - now + (bleedings - 1) * MINUTE)
    minutes = -(-seconds // MINUTE)
    if medic is None:
        return Dying(seconds, minutes)
    medic = _fit(world, Treat(character=her.id, kind="dying", medic=medic))
    extended_test.check_medic(_rehearsal(world), her.id, dying.TEST, medic.roller)
    rescue = Rescue(world, her, medic)
    return Dying(seconds, minutes, world.name(medic.roller), rescue.next_pool(), rescue.chance())


def _fit(world: World, command: BeginCare | Treat) -> Medic:
    """The command's medic as it would be stored, unless she cannot act."""
    stored, _ = as_stored(Order(command=command), world, cast_of(world))
    assert isinstance(stored, BeginCare | Treat)
    if stored.medic.by is not None:
        actions.actor(_rehearsal(world), stored.medic.by)
    return stored.medic


def _rehearsal(world: World) -> Scene:
    return Scene(world, 0, TableDice(0, (), None))
