"""The clock. Everything that takes time is a timer on it."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ledger.domain.context import ClockTarget, DecisionContext
from ledger.domain.events.campaign import ClockMoved
from ledger.domain.procedures import dying, natural_healing, poison, treatment
from ledger.domain.procedures.aftermath import aftermath
from ledger.domain.slot import Span
from ledger.domain.state import CampaignState
from ledger.errors import Refused
from ledger.rules.time import END_OF_TIME, MINUTE, format_duration

MOST_ROLLS = 2000


class Timer(NamedTuple):
    due: int
    rank: tuple[int, ...]  # the order within one instant
    fire: Callable[..., None]
    arguments: tuple[Any, ...]


def _timers(state: CampaignState) -> Iterator[Timer]:
    for place, character in enumerate(state.everyone()):
        for kind, begun in character.treatments.items():
            yield Timer(begun.lands_at, (0, begun.order), treatment.land, (character.id, kind))
        if character.bleeds_at is not None and not dying.bleeding_waits(character):
            yield Timer(character.bleeds_at, (1, place, 0), dying.bleed, (character.id,))
        if character.poison and not poison.dose_waits(character):
            yield Timer(character.poison.due, (1, place, 1), poison.dose, (character.id,))
        if character.healing:
            yield Timer(character.healing.due, (1, place, 2), natural_healing.roll, (character.id,))


def next_due(state: CampaignState) -> int | None:
    return min((timer.due for timer in _timers(state)), default=None)


def settle(context: DecisionContext) -> int:
    """Fires whatever is due at the present instant. Gives the time of the next timer."""
    while True:
        aftermath(context)
        timers = _timers(context.state)
        timer = min(timers, key=lambda t: (max(t.due, context.now), t.rank), default=None)
        if timer is None or timer.due > context.now:
            return timer.due if timer else 2 * END_OF_TIME
        timer.fire(context, *timer.arguments)


def warning(context: DecisionContext, wait: ClockTarget) -> str | None:
    """Why this wait needs confirmation, if it does."""
    seconds = (wait.until() or context.now) - context.now
    dying = [character for character in context.state.everyone() if character.dying]
    if dying and (seconds > MINUTE or wait.open_ended):
        names = ", ".join(character.name for character in dying)
        return f"This moves the clock {format_duration(seconds)} with someone Dying: {names}."
    unaided = [
        character.name
        for character in dying
        if character.id != wait.patient and not character.treatments.get("dying")
    ]
    if unaided and wait.patient is not None:
        return (
            f"This moves the clock with someone else Dying and unaided: {', '.join(unaided)}. "
            "(`treat --begin` lets several medics work in the same minute.)"
        )
    return None


def run(context: DecisionContext, wait: ClockTarget, due: int) -> None:
    """Moves the clock for a command as it is typed, stopping early for an emergency."""
    while (target := wait.until()) is not None:
        if context.rolls >= MOST_ROLLS:
            context.alarm = context.alarm or f"{MOST_ROLLS:,} rolls are the most for one command."
        if context.alarm:
            context.stopped = context.alarm
            return
        due = _step(context, min(target, due), target)
    context.stopped = wait.cut_short()


def run_again(context: DecisionContext, wait: ClockTarget | None, span: Span, due: int) -> None:
    """The calendar stands: as far as when it was typed, or until its treatment lands."""
    end = context.now + span.seconds
    while (target := max(end, (span.landed and wait and wait.until()) or 0)) > context.now:
        due = _step(context, min(target, due), target)


def come_to_rest(context: DecisionContext) -> None:
    if seconds := context.now - context.state.campaign.clock:
        context.emit(ClockMoved(**context.stamp(), seconds=seconds))


def _step(context: DecisionContext, to: int, target: int) -> int:
    if target > END_OF_TIME:
        raise Refused("The clock ends at 1,000 years.", "Move it less far.")
    context.now = to
    return settle(context)
