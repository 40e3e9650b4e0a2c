"""A character at a glance, and what comes next for her."""

from collections.abc import Callable, Iterator
from datetime import datetime

from ledger.cli.screen import boxes, say
from ledger.domain.text import counted, titled
from ledger.rules.tables import DYING, HEALTH_CRISIS, POISONED, care_hours_needed
from ledger.rules.time import spell, when
from ledger.rules.track import WORST_FIRST, Track
from projections.narration import treatment_title
from projections.spelling import quoted
from projections.status import CharacterStatus, Status


def show_status(status: Status, with_sheets: bool) -> None:
    clock = f"Clock {when(status.clock, status.start)}, entry {status.entry}"
    say(f"{status.title}. {clock}" if status.title else clock, bold=True)
    for her in status.characters:
        say()
        show_character(her, status.clock, status.start)
        if with_sheets:
            say(
                ", ".join(f"{titled(k)} {n}" for k, n in her.sheet.items() if n),
                2,
                dim=True,
            )
    if not status.characters:
        say("Nobody is here yet. Bring in a character: woundbook add Bo --stamina 3")


def show_character(her: CharacterStatus, clock: int, start: datetime | None) -> None:
    def soon(time: int) -> str:
        return f"in {spell(time - clock)}" if time > clock else "as the aid lands"

    say(f"{her.name}  {boxes(her.track)}  {'DEAD' if her.dead else wounds(her.track)}", bold=True)
    if her.dead:
        return
    say(", ".join(_standing(her)), 2)
    for danger in _dangers(her, soon):
        say(danger, 2, fg="red")
    if her.care and (her.care["hours"] or 24) < (needed := care_hours_needed(her.track)):
        say(f"That care adds no dice: these wounds need {needed} hours a day.", 2, fg="yellow")
    for test in her.tests:
        tally = f"{test['successes']} of {test['target']} successes"
        say(f"{titled(test['kind'])} test ({test['medic']}): {tally}.", 2)
        if test["failed"]:
            stop = f"treat stop {quoted(her.name)} {test['kind']}"
            say(f"It failed. Treat again to press on (Frustrated), or `{stop}`.", 2, fg="yellow")
    for begun in her.treatments:
        what = f"{treatment_title(begun['kind'])} ({begun['medic']}, pool {begun['pool']})"
        say(f"Under way: {what}, landing {soon(begun['lands_at'])}.", 2)
    if (due := her.next_healing_at) is not None:
        say(f"Next healing roll: {her.healing_type}, {soon(due)} (at {when(due, start)}).", 2)


def wounds(track: Track) -> str:
    return (
        ", ".join(f"{track.of(type)} {type}" for type in WORST_FIRST if track.of(type)) or "unhurt"
    )


def conditions(her: CharacterStatus, but: tuple[str, ...] = ()) -> list[str]:
    stacked = (item for item in her.conditions.items() if item[0] not in but)
    return [titled(name) + (f" x{stacks}" if stacks > 1 else "") for name, stacks in stacked]


def care(her: CharacterStatus) -> str:
    if not her.care:
        return "no care"
    hours = f" ({counted(her.care['hours'], 'hour')} a day)" if her.care["hours"] else ""
    return f"care by {her.care['medic']}{hours}"


def _standing(her: CharacterStatus) -> Iterator[str]:
    yield f"Willpower {her.willpower}/{her.max_willpower}"
    if her.wound_penalty:
        yield f"wound penalty {her.wound_penalty}"
    yield "bed rest" if her.activity == "bed-rest" else f"{her.activity} activity"
    if her.track.marked:
        yield care(her)
    yield from conditions(her, but=(DYING, POISONED, HEALTH_CRISIS))
    if her.barred:
        yield "barred from emergency care"


def _dangers(her: CharacterStatus, soon: Callable[[int], str]) -> Iterator[str]:
    if her.bleeds_at is not None and her.dies_at is not None:
        yield f"DYING: bleeds {soon(her.bleeds_at)}, and dies {soon(her.dies_at)} without help."
    if poison := her.poison:
        needed = poison["wears_off"]
        resisted = f", resisted {poison['resisted']} of {needed}" if needed else ""
        yield f"Poisoned ({poison['severity']}): next dose {soon(poison['due'])}{resisted}."
    if HEALTH_CRISIS in her.conditions:
        yield "Health Crisis: nothing heals until `treat crisis` ends it."
    if her.track.full and her.bashing:
        yield "Full track: roll Stamina each turn to stay conscious."
