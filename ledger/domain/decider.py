"""The decider: a state, a command and a source of dice give events. It changes nothing.

It runs the command's own rule, and then the clock. Everything that takes time is a timer on that.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ledger.domain.commands import GameCommand
from ledger.domain.events.base import GameEvent
from ledger.domain.events.campaign import ClockMoved
from ledger.domain.procedures import (
    care,
    conditions,
    damage,
    dying,
    emergency,
    knockout,
    natural_healing,
    poison,
    treatment,
)
from ledger.domain.slot import Span
from ledger.domain.state import CampaignState, ClockTarget, DecisionContext, DiceSource
from ledger.domain.table_dice import DiceNeeded, DiceRefused, PendingRoll
from ledger.domain.text import format_duration
from ledger.errors import Refused
from ledger.rules.time import END_OF_TIME, MINUTE

MOST_ROLLS = 2000
NEVER = 2 * END_OF_TIME


class Decision(NamedTuple):
    """What a command leads to.

    state: the state after `events`.
    stopped: why the clock stopped early.
    refusal: why an old command is impossible in the corrected history. Its time still passes.
    warning: why the command needs confirmation. Without that, the clock has not moved.
    pending: the roll at which a dry run stopped.
    notices: what the table should know about the command. They are not stored.
    """

    state: CampaignState
    events: tuple[GameEvent, ...]
    stopped: str | None = None
    refusal: str | None = None
    warning: str | None = None
    pending: PendingRoll | None = None
    notices: tuple[str, ...] = ()


def decide(
    state: CampaignState,
    entry: int,
    command: GameCommand,
    dice: DiceSource,
    confirmed: bool = False,
) -> Decision:
    """Decides a new command, which will be entry number `entry`. Raises Refused."""
    context = DecisionContext(state, entry, dice)
    stopped = warning = pending = None
    try:
        target = command.decide(context)
        damage.report_healing_costs(context)
        due = _fire_due_timers(context)
        warning = _warning(context, target) if target else None
        if target and (confirmed or not warning):
            stopped = _run_clock(context, target, due)
    except DiceNeeded as needed:
        pending = needed.pending
    _record_movement(context)
    events, notices = tuple(context.events), tuple(context.notices)
    return Decision(context.state, events, stopped, None, warning, pending, notices)


def decide_again(
    state: CampaignState, entry: int, command: GameCommand, span: Span, dice: DiceSource
) -> Decision:
    """Decides an old command in a corrected history. `span` is the time that it first took."""
    context = DecisionContext(state, entry, dice, is_new=False)
    target = refusal = pending = None
    try:
        try:
            target = command.decide(context)
        except DiceRefused:
            raise  # the fault of the correction, not of the old command
        except Refused as error:
            refusal = error.cause
        _run_clock_again(context, target, span, _fire_due_timers(context))
    except DiceNeeded as needed:
        pending = needed.pending
    _record_movement(context)
    return Decision(context.state, tuple(context.events), refusal=refusal, pending=pending)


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
            yield Timer(character.regenerates_at, (1, place, 2), natural_healing.regenerate, id)
        if character.healing:
            yield Timer(character.healing.due, (1, place, 3), natural_healing.roll, id)
        for condition, end in character.condition_ends.items():
            expire = partial(conditions.resolve, condition=condition, cause="expired")
            if not conditions.end_waits(character, condition):
                yield Timer(end, (1, place, 4), expire, id)


def next_due(state: CampaignState) -> int | None:
    return min((timer.due for timer in _timers(state)), default=None)


def _fire_due_timers(context: DecisionContext) -> int:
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
        if context[id].barred or context[id].faster_for is not None:
            emergency.review(context, id)
        if given := context[id].care:
            care.review(context, id, given)
        natural_healing.reschedule(context, id)
    context.changed.clear()


def _warning(context: DecisionContext, target: ClockTarget) -> str | None:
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


def _run_clock(context: DecisionContext, target: ClockTarget, due: int) -> str | None:
    """Moves the clock for a new command. Gives the reason if it stopped early."""
    while (end := target.until()) is not None:
        if context.stop_reason:
            return context.stop_reason
        if context.rolls >= MOST_ROLLS:
            return f"{MOST_ROLLS:,} rolls are the most for one command."
        due = _move(context, min(end, due), end)
    return target.cut_short()


def _run_clock_again(
    context: DecisionContext, target: ClockTarget | None, span: Span, due: int
) -> None:
    """Moves the clock as far as the original entry did, or further until its treatment lands."""
    least = context.now + span.seconds
    while (end := max(least, (span.landed and target and target.until()) or 0)) > context.now:
        due = _move(context, min(end, due), end)


def _record_movement(context: DecisionContext) -> None:
    if seconds := context.now - context.state.campaign.clock:
        context.emit(ClockMoved(**context.on_campaign(), seconds=seconds))


def past_the_end() -> Refused:
    return Refused("The clock ends at 1,000 years.", "Move it less far.")


def _move(context: DecisionContext, to: int, end: int) -> int:
    if end > END_OF_TIME:
        raise past_the_end()
    context.now = to
    return _fire_due_timers(context)
