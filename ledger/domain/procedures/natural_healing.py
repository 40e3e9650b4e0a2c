"""Natural healing: the Base Mechanic, and Quick Healer."""

from ledger.domain import commands
from ledger.domain.character import Character, Exertion, Healing, Interval
from ledger.domain.context import ClockTarget, DecisionContext
from ledger.domain.events.character import ActivityChanged
from ledger.domain.events.healing import (
    IntervalCleared,
    IntervalPaused,
    IntervalSpent,
    IntervalStarted,
)
from ledger.domain.procedures import care, conditions, damage
from ledger.domain.rolls import Check, Term
from ledger.errors import Refused
from ledger.rules import tables
from ledger.rules.track import LIGHTEST_FIRST, Damage


def roll(context: DecisionContext, id: int) -> None:
    """Makes the healing roll at the end of an interval."""
    healing = context[id].healing
    assert healing
    type, interval = healing.type, served(context[id], healing, context.now)
    context.emit(IntervalSpent(**context.on(id), type=type, rolls=interval.rolls + 1))
    care_dice = care.roll(context, id, type, length(type, interval.rolls))
    if context[id].down or not context[id].track.of(type):
        return
    check = _check(context, id, type, interval.hardest or healing.exertion, care_dice)
    result = context.roll(id, check)
    match result.outcome:
        case "exceptional":
            damage.remove(context, id, result.successes, type, "natural-healing")
            conditions.gain(context, id, tables.GLOWING_HEALTH)
        case "success":
            damage.remove(context, id, result.successes, type, "natural-healing")
        case "failure":
            pass  # the next interval is longer, whatever the result
        case "dramatic-failure":
            conditions.gain(context, id, tables.HEALTH_CRISIS)


def _check(
    context: DecisionContext, id: int, type: Damage, hardest: Exertion, care: list[Term]
) -> Check:
    character, (activity, entry) = context[id], hardest
    terms = [
        Term(name="stamina", dice=character.sheet.stamina, entry=character.sheet_entry),
        *care,
        Term(name=tables.activity_term(activity), dice=tables.ACTIVITY[activity], entry=entry),
    ]
    bonus, glowing = context.settings.glowing_bonus, character.conditions.get(tables.GLOWING_HEALTH)
    if bonus and glowing:
        terms.append(Term(name=tables.GLOWING_HEALTH, dice=bonus, entry=glowing[0]))
        conditions.resolve(context, id, tables.GLOWING_HEALTH, "used")
    return Check(
        purpose="healing",
        roller=id,
        patient=id,
        terms=tuple(terms),
        again=tables.QUICK_HEALER_AGAIN[character.sheet.quick_healer],
        healing=type,
    )


def length(type: Damage, rolls: int) -> int:
    return tables.interval(tables.HEALING_INTERVALS[type], rolls)


def served(character: Character, healing: Healing, now: int) -> Interval:
    """The running interval, with the time since it last started counted in."""
    interval = character.intervals.get(healing.type) or Interval()
    if now == healing.since:
        return interval
    exertions = [e for e in (interval.hardest, healing.exertion) if e]
    hardest = min(exertions, key=lambda exertion: tables.ACTIVITY[exertion.activity])
    return interval.replace(served=interval.served + now - healing.since, hardest=hardest)


def reschedule(context: DecisionContext, id: int) -> None:
    """Keeps the healing timer on the type that is healing now, at the present activity."""
    character = context[id]
    for type in LIGHTEST_FIRST:
        timed = character.healing and character.healing.type == type
        if (timed or type in character.intervals) and not character.track.of(type):
            context.emit(IntervalCleared(**context.on(id), type=type))
    character = context[id]
    paused = character.down or character.in_crisis
    wanted = None if paused else context.settings.healing_type(character.track)
    if running := character.healing:
        if (running.type, running.exertion) == (wanted, character.exertion):
            return
        interval = served(character, running, context.now)
        context.emit(IntervalPaused(**context.on(id), type=running.type, **dict(interval)))
    if wanted:
        interval = context[id].intervals.get(wanted) or Interval()
        due_in = max(0, length(wanted, interval.rolls) - interval.served)
        context.emit(IntervalStarted(**context.on(id), type=wanted, due_in=due_in))


def set_activity(context: DecisionContext, command: commands.SetActivity) -> None:
    named = list(dict.fromkeys(command.characters))
    if not context.is_new:  # it still holds for those who are left
        living = {character.id for character in context.state.everyone() if not character.dead}
        named = [who for who in named if who in living] or named
    for character in [context.living(who) for who in named]:
        context.emit(ActivityChanged(**context.on(character.id), activity=command.activity))


def recover(context: DecisionContext, command: commands.Recover) -> ClockTarget:
    character = context.living(command.character)
    if character.dying:
        raise Refused(
            f"{character.name} is Dying, so nothing heals.", "Treat that first.", "treat-dying"
        )
    if character.in_crisis:
        raise Refused(
            f"{character.name} is in a Health Crisis, so nothing heals.",
            "Treat that first.",
            "treat-crisis",
        )
    if not character.healing:
        raise Refused(
            f"{character.name} has no wound to heal.",
            "To pass time, advance the clock.",
            "use-advance",
        )

    def until() -> int | None:
        healing = context[character.id].healing
        return healing.due if healing and (command.fully or not spent()) else None

    def spent() -> bool:
        return any(type(e) is IntervalSpent and e.character == character.id for e in context.events)

    def cut_short() -> str | None:
        unfinished = context[character.id].track.marked and (command.fully or not spent())
        return context.stop_reason if unfinished else None

    return ClockTarget(until, cut_short, open_ended=command.fully)
