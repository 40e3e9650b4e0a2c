"""The clock. Everything that takes time is a timer on it."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ledger.domain.events.campaign import ClockMoved
from ledger.domain.procedures import dying, natural_healing, poison, treatment
from ledger.domain.procedures.aftermath import aftermath
from ledger.domain.scene import Scene, Wait
from ledger.domain.slot import Span
from ledger.domain.world import World
from ledger.errors import Refused
from ledger.rules.time import END_OF_TIME, MINUTE, spell

MOST_ROLLS = 2000


class Timer(NamedTuple):
    due: int
    rank: tuple[int, ...]  # the order within one instant
    fire: Callable[..., None]
    arguments: tuple[Any, ...]


def _timers(world: World) -> Iterator[Timer]:
    for place, her in enumerate(world.everyone()):
        for kind, begun in her.treatments.items():
            yield Timer(begun.lands_at, (0, begun.order), treatment.land, (her.id, kind))
        if her.bleeds_at is not None and not dying.bleeding_waits(her):
            yield Timer(her.bleeds_at, (1, place, 0), dying.bleed, (her.id,))
        if her.poison and not poison.dose_waits(her):
            yield Timer(her.poison.due, (1, place, 1), poison.dose, (her.id,))
        if her.healing:
            yield Timer(her.healing.due, (1, place, 2), natural_healing.roll, (her.id,))


def next_due(world: World) -> int | None:
    return min((timer.due for timer in _timers(world)), default=None)


def settle(scene: Scene) -> int:
    """Fires whatever is due at the present instant. Gives the time of the next timer."""
    while True:
        aftermath(scene)
        timers = _timers(scene.world)
        timer = min(timers, key=lambda t: (max(t.due, scene.now), t.rank), default=None)
        if timer is None or timer.due > scene.now:
            return timer.due if timer else 2 * END_OF_TIME
        timer.fire(scene, *timer.arguments)


def warning(scene: Scene, wait: Wait) -> str | None:
    """Why this wait needs confirmation, if it does."""
    seconds = (wait.until() or scene.now) - scene.now
    dying = [her for her in scene.world.everyone() if her.dying]
    if dying and (seconds > MINUTE or wait.open_ended):
        names = ", ".join(her.name for her in dying)
        return f"This moves the clock {spell(seconds)} with someone Dying: {names}."
    unaided = [
        her.name for her in dying if her.id != wait.patient and not her.treatments.get("dying")
    ]
    if unaided and wait.patient is not None:
        return (
            f"This moves the clock with someone else Dying and unaided: {', '.join(unaided)}. "
            "(`treat --begin` lets several medics work in the same minute.)"
        )
    return None


def run(scene: Scene, wait: Wait, due: int) -> None:
    """Moves the clock for a command as it is typed, stopping early for an emergency."""
    while (target := wait.until()) is not None:
        if scene.rolls >= MOST_ROLLS:
            scene.alarm = scene.alarm or f"{MOST_ROLLS:,} rolls are the most for one command."
        if scene.alarm:
            scene.stopped = scene.alarm
            return
        due = _step(scene, min(target, due), target)
    scene.stopped = wait.cut_short()


def run_again(scene: Scene, wait: Wait | None, span: Span, due: int) -> None:
    """The calendar stands: as far as when it was typed, or until its treatment lands."""
    end = scene.now + span.seconds
    while (target := max(end, (span.landed and wait and wait.until()) or 0)) > scene.now:
        due = _step(scene, min(target, due), target)


def come_to_rest(scene: Scene) -> None:
    if seconds := scene.now - scene.world.campaign.clock:
        scene.emit(ClockMoved(**scene.stamp(), seconds=seconds))


def _step(scene: Scene, to: int, target: int) -> int:
    if target > END_OF_TIME:
        raise Refused("The clock ends at 1,000 years.", "Move it less far.")
    scene.now = to
    return settle(scene)
