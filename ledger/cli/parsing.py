"""Lines, durations, times and dice, as people type them."""

import re
import shlex
from datetime import datetime

from ledger.api import Dice, Invalid
from ledger.domain.text import hyphenated
from ledger.rules.time import DAY, END_OF_TIME, HOUR, MINUTE, TURN, WEEK, YEAR

_UNITS = {
    name: seconds
    for names, seconds in (
        ("s sec secs second seconds", 1),
        ("t turn turns", TURN),
        ("m min mins minute minutes", MINUTE),
        ("h hr hrs hour hours", HOUR),
        ("d day days", DAY),
        ("w wk wks week weeks", WEEK),
        ("y yr yrs year years", YEAR),
    )
    for name in names.split()
}
_PART = r"([0-9]{1,15})\s*([a-z]+)[\s,]*(?:and\s+)?"
_DURATIONS = 'Give whole numbers with units: 90s, 15m, 1h30m, 2d, 1w, "3 days" or "2 turns".'
_VALUES = "Give faces (8,3,10,7), a count of successes (2s), or dramatic."

LONGEST_LINE = 20_000
# A word processor curls quotation marks. In a line that also has straight ones, they are text.
_CURLED = str.maketrans("\u201c\u201d", '""')
_QUOTE = re.compile(r"""["]|(?<!\w)'""")
_PIECES = re.compile(
    r"""\\.|"(?:[^"\\]|\\.)*"|(?P<apostrophe>(?<=\w)')|'[^']*'|(?P<comment>(?<!\S)\#.*)"""
)


def split(line: str) -> list[str]:
    """Words as a shell would read them, except that O'Neil needs no quotes."""
    if len(line) > LONGEST_LINE:
        raise Invalid(f"It is longer than {LONGEST_LINE:,} characters.", "Give one command a line.")
    line = (line if _QUOTE.search(line) else line.translate(_CURLED)).replace("\u00a0", " ")
    try:
        return shlex.split(_PIECES.sub(_for_the_shell, line))
    except ValueError:
        raise Invalid("A quotation is not closed.", 'Close it: note "like this".') from None


def _for_the_shell(piece: re.Match[str]) -> str:
    return {"apostrophe": r"\'", "comment": ""}.get(piece.lastgroup or "", piece[0])


def duration(text: str) -> int:
    words = text.strip().lower()
    if re.fullmatch(r"[0-9:]+", words):
        raise Invalid(f"{_shown(text)} is ambiguous: it has no unit.", _DURATIONS)
    parts = re.findall(_PART, words) if re.fullmatch(f"(?:{_PART})+", words[:200]) else []
    if not parts or len(words) > 200 or any(unit not in _UNITS for _, unit in parts):
        raise Invalid(f"{_shown(text)} is not a duration.", _DURATIONS)
    seconds = sum(int(count) * _UNITS[unit] for count, unit in parts)
    if seconds > END_OF_TIME:
        raise Invalid(f"{_shown(text)} is past the clock's 1,000 years.", "Give a shorter time.")
    return seconds


def date(text: str) -> datetime:
    try:
        parsed = datetime.fromisoformat(re.sub(r"\s+(\d):", r" 0\1:", text.strip()))
    except ValueError:
        parsed = None
    if parsed is None or parsed.tzinfo or parsed.microsecond:
        raise Invalid(
            f"{_shown(text)} is not a story date.",
            'Write the year first, with no time zone: "2014-03-02 21:00".',
        )
    return parsed


def time(text: str, start: datetime | None) -> int:
    """A time on the clock: a duration from the start, or a story date."""
    if not re.match(r"\s*[0-9]+[-/.][0-9]+[-/.]", text) and not (start and ":" in text):
        return duration(text)
    if start is None:
        raise Invalid(
            "This campaign has no story dates: it began without --start.",
            "Give a duration from the start, such as 3d12h.",
        )
    seconds = int((date(text) - start).total_seconds())
    if not 0 <= seconds <= END_OF_TIME:
        side = "before" if seconds < 0 else "over 1,000 years after"
        raise Invalid(
            f"{_shown(text)} is {side} the story's start, {start:%Y-%m-%d %H:%M}.",
            "Give a later date." if seconds < 0 else "Give an earlier date.",
        )
    return seconds


def faces(text: str) -> tuple[int, ...]:
    words = text.replace(",", " ").split()
    for word in words or [text]:
        if not re.fullmatch(r"10|[0-9]", word):
            raise Invalid(
                f"{_shown(word)} is not a face of a ten-sided die.",
                "Give faces from 1 to 10 (0 means 10), with commas or spaces: 8,3,10,7.",
            )
    if len(words) > 1000:
        raise Invalid("A roll has 1,000 faces at most.", "Check the dice.")
    return tuple(int(word) or 10 for word in words)


def dice(text: str) -> Dice:
    """A roll's result: its faces, a count of successes (2s), or dramatic."""
    words = text.strip().lower()
    if words == "dramatic":
        return Dice(successes=0, dramatic=True)
    if count := re.fullmatch(r"([0-9]{1,9})\s*s(?:uccess(?:es)?)?", words):
        if int(count[1]) > 100:
            raise Invalid("A roll has 100 successes at most.", "Check the count.")
        return Dice(successes=int(count[1]))
    if re.search("[a-z]", words):
        raise Invalid(f"{_shown(text)} is not a roll's result.", _VALUES)
    return Dice(faces=faces(words))


def own_dice(typed: str | None, successes: int | None, dramatic: bool) -> Dice | None:
    """The options --dice, --successes and --dramatic, or None if none was given."""
    if typed is None and successes is None and not dramatic:
        return None
    return Dice(faces=() if typed is None else faces(typed), successes=successes, dramatic=dramatic)


def supplied_roll(text: str) -> Dice:
    """PATIENT:PURPOSE=VALUE. A name may hold any character, so it is read from the right."""
    roll, _, value = text.rpartition("=")
    patient, _, purpose = roll.rpartition(":")
    if not patient.strip() or hyphenated(purpose) not in ("healing", "care", "resistance"):
        raise Invalid(
            f"--roll {_shown(text)} is not PATIENT:PURPOSE=VALUE.",
            "PURPOSE is healing, care or resistance: --roll Bo:healing=8,3,10,4.",
        )
    return dice(value).replace(character=patient, purpose=hyphenated(purpose))


def _shown(text: str) -> str:
    return repr(text if len(text) <= 40 else f"{text[:37]}...")
