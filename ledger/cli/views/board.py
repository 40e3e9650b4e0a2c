"""The board: the clock, then one line for each character."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ledger.cli.screen import cell_width, say, width
from ledger.domain.text import titled
from ledger.rules.tables import DANGERS, DYING
from ledger.rules.time import format_duration, format_time
from ledger.rules.track import WORST_FIRST, Track
from projections.status import CharacterStatus, Status


class Line(NamedTuple):
    text: str
    colour: str | None = None
    bold: bool = False


class _Columns(NamedTuple):
    """The widths of the names and of the tracks, in terminal cells."""

    name: int
    track: int

    @classmethod
    def of(cls, characters: Sequence[CharacterStatus], columns: int) -> "_Columns":
        """Near 80 columns, there is room for 15 letters and 11 boxes. A longer track is counts."""
        name = max((cell_width(character.name) for character in characters), default=0)
        room = columns * 3 // 7 if columns >= 60 else 0
        track = max((len(_track(character.track, room)) for character in characters), default=0)
        return cls(min(name, max(12, columns // 5)), track)


def show_board(status: Status, everyone: bool = False) -> None:
    characters = _in_order(status, everyone)
    say(heading(status), bold=True)
    show_lines(characters, status.clock)
    if left_out := len(status.characters) - len(characters):
        say(f"`status --all` adds {left_out:,} more, retired or dead.", dim=True)
    elif not characters:
        say("There are no characters yet. Add one: woundbook add Bo --stamina 3")


def show_lines(characters: Sequence[CharacterStatus], clock: int) -> None:
    """Leaves nothing out: a line that is too long is wrapped."""
    widths = _Columns.of(characters, width())
    for character in characters:
        text = _standing(character, character.name, widths) + ", ".join(_notes(character, clock))
        say(text.rstrip(), hang=widths.name + 1, fg=_colour(character))


def fitted_board(status: Status, columns: int, rows: int, spare: int) -> list[Line]:
    """A board of at most `rows` lines. NPCs are left out to keep `spare` of those lines free."""
    characters = _in_order(status, everyone=False)
    players = sum(character.role == "pc" for character in characters)
    room = min(rows, max(rows - spare, players + 2)) - 1
    shown, hidden = characters, []
    if len(characters) > room:
        by_need = sorted(characters, key=_need_to_be_seen, reverse=True)
        hidden = by_need[max(0, room - 1, min(room, players)) :]
        shown = [character for character in characters if character not in hidden]
    widths = _Columns.of(characters, columns)
    lines = [Line(_clipped(heading(status), columns), bold=True)]
    lines += [_fitted_line(character, status.clock, widths, columns) for character in shown]
    if hidden:
        names = ", ".join(f"{c.name} {_counts(c.track)}".strip() for c in hidden)
        lines.append(Line(_clipped(f"+{len(hidden)}: {names}", columns)))
    return lines[: max(0, rows)]


def heading(status: Status) -> str:
    clock = f"Clock {format_time(status.clock, status.start)}, entry {status.entry}"
    return f"{status.title}. {clock}" if status.title else clock


def stacked(condition: str, stacks: int) -> str:
    """Such as "Frustrated x2"."""
    return titled(condition) + (f" x{stacks}" if stacks > 1 else "")


def _in_order(status: Status, everyone: bool) -> list[CharacterStatus]:
    """Player characters come first. The retired and the dead NPCs are listed only on request."""
    listed = (
        character
        for character in status.characters
        if everyone or character.role == "pc" or (character.role == "npc" and not character.dead)
    )
    return sorted(listed, key=lambda character: ("pc", "npc", "retired").index(character.role))


def _need_to_be_seen(character: CharacterStatus) -> tuple[bool, ...]:
    return (
        character.role == "pc",
        _in_danger(character),
        bool(character.conditions),
        bool(character.track.marked),
    )


def _fitted_line(character: CharacterStatus, clock: int, widths: _Columns, columns: int) -> Line:
    name = character.name
    if cell_width(name) > widths.name:  # the end tells Thug1 from Thug2
        name = _clipped(name[:-2], widths.name - cell_width(name[-2:]), always=True) + name[-2:]
    standing, notes = _standing(character, name, widths), _notes(character, clock)
    text = standing + ", ".join(notes)
    for kept in range(len(notes) - 1, 0, -1):
        if cell_width(text) > columns:
            text = f"{standing}{', '.join(notes[:kept])} +{len(notes) - kept}"
    return Line(_clipped(text.rstrip(), columns), _colour(character))


def _standing(character: CharacterStatus, name: str, widths: _Columns) -> str:
    """The name, the track, the wound penalty and Willpower, in columns."""
    name += " " * (widths.name - cell_width(name))
    track = _track(character.track, widths.track).ljust(widths.track)
    if character.dead:
        return f"{name} {track} "
    willpower = f"{character.willpower}/{character.max_willpower}"
    return f"{name} {track} {character.wound_penalty or '':>2} WP {willpower}  "


def _notes(character: CharacterStatus, clock: int) -> list[str]:
    """The Conditions and the most urgent timer, the most important first."""
    if character.dead:
        return ["DEAD"]

    def left(time: int) -> str:
        two_largest_units = re.findall(r"\d+\D", format_duration(max(0, time - clock)))[:2]
        return "".join(two_largest_units)

    notes: list[str] = []
    for condition in sorted(character.conditions, key=DANGERS.__contains__, reverse=True):
        stacks, ends = character.conditions[condition], character.condition_ends.get(condition)
        note = stacked(condition, stacks)
        if condition == DYING and character.dies_at is not None:
            notes.insert(0, f"DYING: dies in {left(character.dies_at)}")
        else:
            notes.append(note if ends is None else f"{note} for {left(ends)}")
    if DYING not in character.conditions and (timer := min(_timers(character), default=None)):
        time, what = timer
        if all(time < ends for ends in character.condition_ends.values()):
            notes.append(f"{what} in {left(time)}")
    return ["retired", *notes] if character.role == "retired" else notes


def _timers(character: CharacterStatus) -> Iterator[tuple[int, str]]:
    if character.poison:
        yield character.poison["due"], "dose"
    for treatment in character.treatments:
        yield treatment["lands_at"], "treated"
    if character.next_healing_at is not None:
        yield character.next_healing_at, "healing"


def _in_danger(character: CharacterStatus) -> bool:
    return any(condition in character.conditions for condition in DANGERS)


def _colour(character: CharacterStatus) -> str | None:
    if _in_danger(character):
        return "red"
    return None if character.role == "pc" else "cyan"


def _track(track: Track, room: int) -> str:
    if 3 * track.boxes <= room:
        return track.draw()
    return f"{_counts(track) or 0} of {track.boxes}"


def _counts(track: Track) -> str:
    """As they are typed: 1A 3L 2B."""
    return " ".join(f"{track.of(type)}{type[0].upper()}" for type in WORST_FIRST if track.of(type))


def _clipped(text: str, cells: int, always: bool = False) -> str:
    """Cut to fit, with an ellipsis."""
    if cell_width(text) <= cells and not always:
        return text
    text = text[: 2 * cells]
    while text and cell_width(text) >= cells:
        text = text[:-1]
    return f"{text}…"
