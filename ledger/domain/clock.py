"""The clock. Everything that takes time is a timer on it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ledger.domain.context import ClockTarget, DecisionContext
from ledger.domain.events.campaign import ClockMoved
from ledger.domain.procedures import (
    care,
    conditions,
    dying,
    emergency,
    knockout,
    natural_healing,
    poison,
    regeneration,
    treatment,
)
from ledger.domain.slot import Span
from ledger.domain.state import CampaignState
from ledger.errors import Refused
from ledger.rules.time import END_OF_TIME, MINUTE, format_duration

MOST_ROLLS = 2000
NEVER = 2 * END_OF_TIME


class Timer(NamedTuple):
    """At the time `due`, `fire(context, character)` runs. Ties go to the lowest `rank`."""

    due: int
    rank: tuple[int, ...]
    fire: Callable[[DecisionContext, int], None]
    character: int


def _timers(state: CampaignState, turn_ends: Sequence[int] = ()) -> Iterator[Timer]:
    if turn_ends:
        yield Timer(turn_ends[-1], (2,), knockout.end_turn, 0)
    for place, character in enumerate(state.everyone()):
        id = character.id
        for kind, begun in character.treatments.items():
            yield Timer(begun.lands_at, (0, begun.order), partial(treatment.land, kind=kind), id)
        if character.bleeds_at is not None and not dying.bleeding_waits(character):
            yield Timer(character.bleeds_at, (1, place, 0), dying.bleed, id)
        if character.poison and not poison.dose_waits(character):
            yield Timer(character.poison.due, (1, place, 1), poison.dose, id)
        if character.regenerates_at is not None:
            yield Timer(character.regenerates_at, (1, place, 2), regeneration.heal, id)
        if character.healing:
            yield Timer(character.healing.due, (1, place, 3), natural_healing.roll, id)
        for condition, end in character.condition_ends.items():
            expire = partial(conditions.resolve, condition=condition, cause="expired")
            if not conditions.end_waits(character, condition):
                yield Timer(end, (1, place, 4), expire, id)


def next_due(state: CampaignState) -> int | None:
    return min((timer.due for timer in _timers(state)), default=None)


def fire_due_timers(context: DecisionContext) -> int:
    """Fires every timer that is due now. Gives the time of the next one."""
    while True:
        _review_changed(context)
        timers = _timers(context.state, context.turn_ends)
        timer = min(timers, key=lambda t: (max(t.due, context.now), t.rank), default=None)
        if timer is None or timer.due > context.now:
            return timer.due if timer else NEVER
        timer.fire(context, timer.character)


def _review_changed(context: DecisionContext) -> None:
    """Works out what follows from any change to a character, so that no procedure has to."""
    changed = list(context.changed)
    if any(context[id].unable for id in changed):
        changed = list(context.state.campaign.roster)  # that character may be anybody's medic
    for id in changed:
        treatment.review(context, id)
        emergency.review(context, id)
        care.review(context, id)
        regeneration.review(context, id)
        natural_healing.reschedule(context, id)
    context.changed.clear()


def warning(context: DecisionContext, target: ClockTarget) -> str | None:
    """Why moving the clock needs confirmation, if it does."""
    seconds = (target.until() or context.now) - context.now
    dying = [one for one in context.state.everyone() if one.dying and one.role == "pc"]
    if dying and (seconds > MINUTE or target.open_ended):
        names = ", ".join(character.name for character in dying)
        return f"This moves the clock {format_duration(seconds)} with someone Dying: {names}."
    unaided = [
        character.name
        for character in dying
        if character.id != target.patient and "dying" not in character.treatments
    ]
    if unaided and target.patient is not None:
        return (
            f"This moves the clock with someone else Dying and unaided: {', '.join(unaided)}. "
            "To let several medics work in the same minute, begin each treatment first."
        )
    return None


def run(context: DecisionContext, target: ClockTarget, due: int) -> str | None:
    """Moves the clock for a new command. Gives the reason if it stopped early."""
    while (end := target.until()) is not None:
        if context.stop_reason:
            return context.stop_reason
        if context.rolls >= MOST_ROLLS:
            return f"{MOST_ROLLS:,} rolls are the most for one command."
        due = _move(context, min(end, due), end)
    return target.cut_short()


def run_again(context: DecisionContext, target: ClockTarget | None, span: Span, due: int) -> None:
    """Moves the clock as far as the original entry did, or further until its treatment lands."""
    least = context.now + span.seconds
    while (end := max(least, (span.landed and target and target.until()) or 0)) > context.now:
        due = _move(context, min(end, due), end)


def record_movement(context: DecisionContext) -> None:
    if seconds := context.now - context.state.campaign.clock:
        context.emit(ClockMoved(**context.on_campaign(), seconds=seconds))


def past_the_end() -> Refused:
    return Refused("The clock ends at 1,000 years.", "Move it less far.")


def _move(context: DecisionContext, to: int, end: int) -> int:
    if end > END_OF_TIME:
        raise past_the_end()
    context.now = to
    return fire_due_timers(context)
