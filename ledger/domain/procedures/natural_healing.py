"""Natural healing: the Base Mechanic, and Quick Healer."""

from ledger.domain import commands
from ledger.domain.character import Character, Exertion, Healing, Interval
from ledger.domain.events.character import ActivityChanged
from ledger.domain.events.healing import (
    IntervalCleared,
    IntervalPaused,
    IntervalSpent,
    IntervalStarted,
)
from ledger.domain.procedures import care, conditions, damage
from ledger.domain.rolls import Check, Term
from ledger.domain.scene import Scene, Wait
from ledger.errors import Refused
from ledger.rules import tables
from ledger.rules.track import LIGHTEST_FIRST, Damage


def roll(scene: Scene, id: int) -> None:
    """An interval has been served."""
    healing = scene[id].healing
    assert healing
    type, interval = healing.type, served(scene[id], healing, scene.now)
    scene.emit(IntervalSpent(**scene.on(id), type=type, rolls=interval.rolls + 1))
    care_dice = care.roll(scene, id, type, length(type, interval.rolls))
    if scene[id].down or not scene[id].track.of(type):
        return
    check = _check(scene, id, type, interval.hardest or healing.exertion, care_dice)
    result = scene.roll(id, check)
    match result.outcome:
        case "exceptional":
            damage.remove(scene, id, result.successes, type, "natural-healing")
            conditions.gain(scene, id, tables.GLOWING_HEALTH)
        case "success":
            damage.remove(scene, id, result.successes, type, "natural-healing")
        case "failure":
            pass  # the doubled interval is the setback
        case "dramatic-failure":
            conditions.gain(scene, id, tables.HEALTH_CRISIS)


def _check(scene: Scene, id: int, type: Damage, hardest: Exertion, care: list[Term]) -> Check:
    her, (activity, entry) = scene[id], hardest
    terms = [
        Term(name="stamina", dice=her.sheet.stamina, entry=her.sheet_entry),
        *care,
        Term(name=tables.activity_term(activity), dice=tables.ACTIVITY[activity], entry=entry),
    ]
    bonus, glowing = scene.settings.glowing_bonus, her.conditions.get(tables.GLOWING_HEALTH)
    if bonus and glowing:
        terms.append(Term(name=tables.GLOWING_HEALTH, dice=bonus, entry=glowing[0]))
        conditions.resolve(scene, id, tables.GLOWING_HEALTH, "used")
    return Check(
        purpose="healing",
        roller=id,
        patient=id,
        terms=tuple(terms),
        again=tables.QUICK_HEALER_AGAIN[her.sheet.quick_healer],
        healing=type,
    )


def length(type: Damage, rolls: int) -> int:
    return tables.interval(tables.HEALING_INTERVALS[type], rolls)


def served(her: Character, healing: Healing, now: int) -> Interval:
    """Her running interval, with the time since it last started counted in."""
    interval = her.intervals.get(healing.type) or Interval()
    if now == healing.since:
        return interval
    exertions = [e for e in (interval.hardest, healing.exertion) if e]
    hardest = min(exertions, key=lambda exertion: tables.ACTIVITY[exertion.activity])
    return interval.but(served=interval.served + now - healing.since, hardest=hardest)


def reschedule(scene: Scene, id: int) -> None:
    """Keeps her timer on the type that is healing now, at the activity that she keeps now."""
    her = scene[id]
    for type in LIGHTEST_FIRST:
        counting = type in her.intervals or (her.healing and her.healing.type == type)
        if counting and not her.track.of(type):
            scene.emit(IntervalCleared(**scene.on(id), type=type))
    her = scene[id]
    wanted = None if her.down or her.in_crisis else scene.settings.healing_type(her.track)
    if running := her.healing:
        if (running.type, running.exertion) == (wanted, her.exertion):
            return
        interval = served(her, running, scene.now)
        scene.emit(IntervalPaused(**scene.on(id), type=running.type, **dict(interval)))
    if wanted:
        interval = scene[id].intervals.get(wanted) or Interval()
        due_in = max(0, length(wanted, interval.rolls) - interval.served)
        scene.emit(IntervalStarted(**scene.on(id), type=wanted, due_in=due_in))


def set_activity(scene: Scene, command: commands.SetActivity) -> None:
    for her in [scene.living(who) for who in dict.fromkeys(command.characters)]:
        scene.emit(ActivityChanged(**scene.on(her.id), activity=command.activity))


def recover(scene: Scene, command: commands.Recover) -> Wait:
    her = scene.living(command.character)
    if her.dying:
        raise Refused(f"{her.name} is Dying, so nothing heals.", "Use `woundbook treat dying`.")
    if her.in_crisis:
        raise Refused(
            f"{her.name} is in a Health Crisis, so nothing heals.", "Use `woundbook treat crisis`."
        )
    if not her.healing:
        raise Refused(f"{her.name} has no wound to heal.", "To pass time, use `woundbook advance`.")

    def until() -> int | None:
        healing = scene[her.id].healing
        return healing.due if healing and (command.fully or not spent()) else None

    def spent() -> bool:
        return any(type(f) is IntervalSpent and f.character == her.id for f in scene.facts)

    def cut_short() -> str | None:
        return (
            scene.alarm if scene[her.id].track.marked and (command.fully or not spent()) else None
        )

    return Wait(until, cut_short, open_ended=command.fully)
