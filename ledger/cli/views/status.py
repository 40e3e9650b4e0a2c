"""The state of characters, and what happens to them next."""

from collections.abc import Callable, Iterator
from datetime import datetime

from ledger.cli.screen import boxes, say
from ledger.domain.text import counted, titled
from ledger.rules.tables import DYING, HEALTH_CRISIS, POISONED, care_hours_needed
from ledger.rules.time import format_duration, format_time
from projections.command_text import quoted
from projections.narration import treatment_title
from projections.status import CharacterStatus, Status


def show_status(status: Status, with_sheets: bool) -> None:
    clock = f"Clock {format_time(status.clock, status.start)}, entry {status.entry}"
    say(f"{status.title}. {clock}" if status.title else clock, bold=True)
    for character in status.characters:
        say()
        show_character(character, status.clock, status.start)
        if with_sheets:
            say(
                ", ".join(f"{titled(k)} {n}" for k, n in character.sheet.items() if n),
                2,
                dim=True,
            )
    if not status.characters:
        say("There are no characters yet. Add one: woundbook add Bo --stamina 3")


def show_character(character: CharacterStatus, clock: int, start: datetime | None) -> None:
    def soon(time: int) -> str:
        return f"in {format_duration(time - clock)}" if time > clock else "as the aid lands"

    state = "DEAD" if character.dead else character.track.describe()
    say(f"{character.name}  {boxes(character.track)}  {state}", bold=True)
    if character.dead:
        return
    say(", ".join(_standing(character)), 2)
    for danger in _dangers(character, soon):
        say(danger, 2, fg="red")
    if character.care and (character.care["hours"] or 24) < (
        needed := care_hours_needed(character.track)
    ):
        say(f"That care adds no dice: these wounds need {needed} hours a day.", 2, fg="yellow")
    for test in character.tests:
        tally = f"{test['successes']} of {test['target']} successes"
        say(f"{titled(test['kind'])} test ({test['medic']}): {tally}.", 2)
        if test["failed"]:
            stop = f"treat stop {quoted(character.name)} {test['kind']}"
            say(f"It failed. Treat again to press on (Frustrated), or `{stop}`.", 2, fg="yellow")
    for begun in character.treatments:
        what = f"{treatment_title(begun['kind'])} ({begun['medic']}, pool {begun['pool']})"
        say(f"Under way: {what}, landing {soon(begun['lands_at'])}.", 2)
    if (due := character.next_healing_at) is not None:
        when = f"{soon(due)} (at {format_time(due, start)})"
        say(f"Next healing roll: {character.healing_type}, {when}.", 2)


def conditions(character: CharacterStatus, skip: tuple[str, ...] = ()) -> list[str]:
    stacked = (item for item in character.conditions.items() if item[0] not in skip)
    return [titled(name) + (f" x{stacks}" if stacks > 1 else "") for name, stacks in stacked]


def care(character: CharacterStatus) -> str:
    if not character.care:
        return "no care"
    hours = (
        f" ({counted(character.care['hours'], 'hour')} a day)" if character.care["hours"] else ""
    )
    return f"care by {character.care['medic']}{hours}"


def _standing(character: CharacterStatus) -> Iterator[str]:
    yield f"Willpower {character.willpower}/{character.max_willpower}"
    if character.wound_penalty:
        yield f"wound penalty {character.wound_penalty}"
    yield "bed rest" if character.activity == "bed-rest" else f"{character.activity} activity"
    if character.track.marked:
        yield care(character)
    yield from conditions(character, skip=(DYING, POISONED, HEALTH_CRISIS))
    if character.barred:
        yield "barred from emergency care"


def _dangers(character: CharacterStatus, soon: Callable[[int], str]) -> Iterator[str]:
    if character.bleeds_at is not None and character.dies_at is not None:
        bleeds, dies = soon(character.bleeds_at), soon(character.dies_at)
        yield f"DYING: bleeds {bleeds}, and dies {dies} without help."
    if poison := character.poison:
        needed = poison["wears_off"]
        resisted = f", resisted {poison['resisted']} of {needed}" if needed else ""
        yield f"Poisoned ({poison['severity']}): next dose {soon(poison['due'])}{resisted}."
    if HEALTH_CRISIS in character.conditions:
        yield "Health Crisis: nothing heals until `treat crisis` ends it."
    if character.track.full and character.bashing:
        yield "Full track: roll Stamina each turn to stay conscious."
