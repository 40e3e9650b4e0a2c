"""The details of a character: the state, and what happens next."""

from collections.abc import Iterator
from datetime import datetime

from ledger.cli.screen import boxes, say
from ledger.cli.views.board import heading, stacked
from ledger.domain.table_dice import last_chance
from ledger.domain.text import counted, titled
from ledger.rules.dice import format_pool
from ledger.rules.tables import DANGERS, DYING, HEALTH_CRISIS, care_hours_needed
from ledger.rules.time import format_duration, format_time
from ledger.text.events import treatment_title
from ledger.text.lines import quoted
from projections.status import CharacterStatus, DeathStatus, Status

_ROLES = {"pc": "", "npc": " (NPC)", "retired": " (retired)"}


def show_details(status: Status) -> None:
    say(heading(status), bold=True)
    for character in status.characters:
        say()
        show_character(character, status.clock, status.start)
        traits = (f"{titled(trait)} {dots}" for trait, dots in character.sheet.items() if dots)
        say(", ".join(traits), 2, dim=True)


def show_character(character: CharacterStatus, clock: int, start: datetime | None) -> None:
    state = "DEAD" if character.dead else character.track.describe()
    say(f"{character.name}{_ROLES[character.role]}  {boxes(character.track)}  {state}", bold=True)
    if character.death:
        say(_death(character.death, start), 2)
    if character.dead:
        return
    say(", ".join(_standing(character, clock)), 2)
    for danger in _dangers(character, clock):
        say(danger, 2, fg="red")
    _show_treatment(character, clock)
    show_advice(character)
    if (due := character.next_healing_at) is not None:
        when = f"{_until(due, clock)} (at {format_time(due, start)})"
        say(f"Next healing roll: {character.healing_type}, {when}, {_pool(character)}.", 2)


def conditions(character: CharacterStatus, skip: tuple[str, ...] = ()) -> list[str]:
    return [stacked(name, n) for name, n in character.conditions.items() if name not in skip]


def activity(character: CharacterStatus) -> str:
    return "bed rest" if character.activity == "bed-rest" else f"{character.activity} activity"


def care(character: CharacterStatus) -> str:
    if not character.care:
        return "no care"
    medic, hours = character.care["medic"], character.care["hours"]
    return f"care by {medic} ({counted(hours, 'hour')} a day)" if hours else f"care by {medic}"


def _until(time: int, clock: int) -> str:
    return f"in {format_duration(time - clock)}" if time > clock else "as the aid lands"


def _pool(character: CharacterStatus) -> str:
    pool = format_pool(character.next_healing_pool or 0)
    return f"{pool} before care" if character.care else pool


def _death(death: DeathStatus, start: datetime | None) -> str:
    source = f"entry {death['entry']}" + (f", roll {death['roll']}" if death["roll"] else "")
    return f"Died at {format_time(death['clock'], start)}: {death['text']} ({source})."


def _standing(character: CharacterStatus, clock: int) -> Iterator[str]:
    yield f"Willpower {character.willpower}/{character.max_willpower}"
    if character.wound_penalty:
        yield f"wound penalty {character.wound_penalty}"
    yield activity(character)
    if character.healing_mode == "manual":
        yield "manual healing"
    elif character.track.marked:
        yield care(character)
    for name, stacks in character.conditions.items():
        if (ends := character.condition_ends.get(name)) is not None:
            yield f"{titled(name)} for {format_duration(ends - clock)}"
        elif name not in DANGERS:
            yield stacked(name, stacks)
    if character.barred:
        yield "barred from emergency care"


def _dangers(character: CharacterStatus, clock: int) -> Iterator[str]:
    if character.bleeds_at is not None and character.dies_at is not None:
        bleeds, dies = _until(character.bleeds_at, clock), _until(character.dies_at, clock)
        yield f"DYING: bleeds {bleeds}, and dies {dies} without help."
    if poison := character.poison:
        needed = poison["wears_off"]
        resisted = f", resisted {poison['resisted']} of {needed}" if needed else ""
        dose = _until(poison["due"], clock)
        yield f"Poisoned ({poison['severity']}): next dose {dose}{resisted}."
    if HEALTH_CRISIS in character.conditions:
        yield "Health Crisis: nothing heals until `treat crisis` ends it."


def _show_treatment(character: CharacterStatus, clock: int) -> None:
    for test in character.tests:
        tally = f"{test['successes']} of {test['target']} successes"
        say(f"{titled(test['kind'])} test ({test['medic']}): {tally}.", 2)
    for begun in character.treatments:
        what = f"{treatment_title(begun['kind'])} ({begun['medic']}, pool {begun['pool']})"
        say(f"Under way: {what}, landing {_until(begun['lands_at'], clock)}.", 2)


def show_advice(character: CharacterStatus) -> None:
    """What the table must do or decide, which the board has no room for."""
    if character.track.full and character.bashing and not character.dead:
        say("Full track: roll Stamina each turn to stay conscious.", 2, fg="red")
    if DYING in character.conditions and (warning := last_chance(character.name, character.track)):
        say(warning, 2, fg="red")
    needed = care_hours_needed(character.track)
    if character.care and (character.care["hours"] or 24) < needed:
        say(f"That care adds no dice: these wounds need {needed} hours a day.", 2, fg="yellow")
    for test in character.tests:
        if test["failed"]:
            stop = f"treat stop {quoted(character.name)} {test['kind']}"
            say(f"It failed. Treat again to press on (Frustrated), or `{stop}`.", 2, fg="yellow")
