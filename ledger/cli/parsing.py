"""Lines, durations, times and dice, as people type or paste them."""

import re
import shlex
from contextlib import suppress
from datetime import datetime

from ledger.domain.commands import MOST_FACES, Advance, AdvanceByCalendar, Dice
from ledger.domain.text import counted, hyphenated
from ledger.errors import Invalid
from ledger.rules.time import DAY, END_OF_TIME, HOUR, MINUTE, MONTH, TURN, WEEK, YEAR

LONGEST_LINE = 20_000
LONGEST_TIME = 200

# A word processor curls quotation marks. In a line that also has straight ones, they are text.
_CURLED = str.maketrans("\u201c\u201d", '""')
_QUOTE = r"""["]|(?<!\w)'"""
_PIECES = r"""\\.|"(?:[^"\\]|\\.)*"|(?P<apostrophe>(?<=\w)')|'[^']*'"""

_UNITS = {
    name: seconds
    for names, seconds in (
        ("s sec secs second seconds", 1),
        ("t turn turns round rounds", TURN),
        ("m min mins minute minutes", MINUTE),
        ("h hr hrs hour hours", HOUR),
        ("d day days", DAY),
        ("w wk wks week weeks", WEEK),
        ("mo mos month months", MONTH),
        ("y yr yrs year years", YEAR),
    )
    for name in names.split()
}
_PART = r"([0-9]{1,15})\s*([a-z]+)[\s,]*(?:and\s+)?"
_DURATION_HINT = 'Give whole numbers with units: 90s, 15m, 1h30m, 2d, 1w, 2mo or "2 turns".'

_TIME_OF_DAY = r"[0-9]{1,2}(?:(?::[0-9]{2}){1,2}|(?::[0-9]{2}){0,2}\s*[ap]\.?m\.?)"
_DATE = r"[0-9][-/.][0-9]+[-/.]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_YEAR_FIRST = r"[0-9]{4}([-/. ]?)[0-9]{1,2}\1[0-9]"
_DATE_HINT = 'Write it as "2014-03-04 21:30" or "March 4, 2014 9:30 pm".'
# What the parser lacks comes from a default, so a part that differs between these two is missing.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 15))

_EMPHASIS = r"[*~_`!]"
_RETHROWS = r"(?:(?<=[0-9])|(?<=10) (?=\([0-9>]+\)))(?:[(\[][0-9\s,>(\[]+[)\]]+)+"


def split(line: str, in_file: bool = False) -> list[str]:
    """Words as a shell would read them, except that O'Neil needs no quotes.

    In a file, # starts a comment. A typed line has one only as a whole, since #4 names an entry.
    """
    if len(line) > LONGEST_LINE:
        raise Invalid(f"It is longer than {LONGEST_LINE:,} characters.", "Give one command a line.")
    line = (line if re.search(_QUOTE, line) else line.translate(_CURLED)).replace("\u00a0", " ")
    try:
        comment = r"(?<!\S)#.*" if in_file else r"^\s*#.*"
        return shlex.split(re.sub(f"{_PIECES}|(?P<comment>{comment})", _for_the_shell, line))
    except ValueError:
        raise Invalid("A quotation is not closed.", 'Close it: note "like this".') from None


def _for_the_shell(piece: re.Match[str]) -> str:
    return {"apostrophe": r"\'", "comment": ""}.get(piece.lastgroup or "", piece[0])


def duration(text: str) -> int:
    """In seconds. With no calendar, a month is 30 days and a year 365 and a quarter."""
    return sum(count * unit for count, unit in _parts(text))


def advance(text: str) -> Advance | AdvanceByCalendar:
    """Moves the clock by a duration. With story dates, years and months follow the calendar."""
    parts = _parts(text)
    years, months = (sum(n for n, unit in parts if unit == length) for length in (YEAR, MONTH))
    seconds = sum(count * unit for count, unit in parts if unit < MONTH)
    if years or months:
        return AdvanceByCalendar(years=years, months=months, seconds=seconds)
    return Advance(seconds=seconds)


def duration_warnings(text: str) -> list[str]:
    """Other programs take a capital M for a month."""
    return [
        f"{count}M is read as {counted(int(count), 'minute')}. A month is 1mo."
        for count in re.findall(r"(?<![0-9])([0-9]{1,15})\s*M(?![A-Za-z])", text)
    ]


def _parts(text: str) -> list[tuple[int, int]]:
    """The count and the unit, in seconds, of each part of a duration."""
    words = text.strip().lower()
    if re.fullmatch(r"[0-9:]+", words):
        raise Invalid(f"{_shown(text)} is ambiguous: it has no unit.", _DURATION_HINT)
    readable = len(words) <= LONGEST_TIME and re.fullmatch(f"(?:{_PART})+", words)
    named = re.findall(_PART, words) if readable else []
    if not named or any(unit not in _UNITS for _, unit in named):
        raise Invalid(f"{_shown(text)} is not a duration.", _DURATION_HINT)
    parts = [(int(count), _UNITS[unit]) for count, unit in named]
    if sum(count * unit for count, unit in parts) > END_OF_TIME:
        raise Invalid(f"{_shown(text)} is past the clock's 1,000 years.", "Give a shorter time.")
    return parts


def is_date(text: str) -> bool:
    """Whether it was meant as a date or a time of day, and not as a duration."""
    return bool(re.search(f"{_DATE}|{_TIME_OF_DAY}", _standard_time(text)))


def time_of_day(text: str) -> int | None:
    """The seconds after midnight, or None unless the text is only a time, such as 06:00 or 9pm."""
    if not re.fullmatch(_TIME_OF_DAY, words := _standard_time(text)):
        return None
    if (parsed := _parse_date(words, _DEFAULTS[0])) is None:
        raise Invalid(f"{_shown(text)} is not a time of day.", "Write it as 21:30 or 9:30pm.")
    return (parsed - _DEFAULTS[0]).seconds


def date(text: str) -> datetime:
    """A story date. It must give its year, month and day, and may give a time."""
    with suppress(ValueError):  # the usual form needs no slow import
        iso = datetime.fromisoformat(text.strip())
        if not (iso.tzinfo or iso.microsecond):
            return iso
    words = _standard_time(text)
    parsed, other_default = (_parse_date(words, default) for default in _DEFAULTS)
    if parsed is None or other_default is None:
        cause = "is not a story date"
    elif not re.search(_YEAR_FIRST, words) and parsed != _parse_date(words, _DEFAULTS[0], True):
        cause = "is ambiguous: the day could be first, or the month"
    elif parsed != other_default:
        parts = ("year", "month", "day")
        missing = [part for part in parts if getattr(parsed, part) != getattr(other_default, part)]
        cause = f"has no {' or '.join(missing)}"
    elif f"{parsed.year:03}" not in words:  # the century would come from the real clock
        cause = "does not give its year in full"
    else:
        return parsed
    raise Invalid(f"{_shown(text)} {cause}.", _DATE_HINT)


def _standard_time(text: str) -> str:
    """Rewrites the times that the parser would refuse or misread."""
    words = text.strip().lower().replace("midnight", "00:00")
    words = re.sub(r"\b(?:12\s*)?noon", "12:00", words)
    return re.sub(r"(?<![0-9.])([0-9]{1,2})\.([0-9]{2}\s*[ap]\.?m)", r"\1:\2", words)


def _parse_date(words: str, default: datetime, day_first: bool = False) -> datetime | None:
    from dateutil.parser import parse

    if len(words) > LONGEST_TIME:
        return None
    try:
        parsed = parse(words, default=default, dayfirst=day_first, tzinfos=_refuse_time_zone)
    except (ValueError, ArithmeticError):
        return None
    return None if parsed.microsecond else parsed


def _refuse_time_zone(name: str | None, offset: int | None) -> None:
    if name or offset is not None:
        raise Invalid("A story date has no time zone.", _DATE_HINT)


def time(text: str, start: datetime | None) -> int:
    """A time on the clock: a story date, or a duration from the start."""
    if start is None:
        if is_date(text):
            raise Invalid(
                "This campaign has no story dates: it began without --start.",
                "Give a duration from the start, such as 3d12h.",
            )
        return duration(text)
    if is_date(text):
        seconds = int((date(text) - start).total_seconds())
    elif isinstance(length := advance(text), AdvanceByCalendar):
        seconds = length.seconds_from(start)
    else:
        seconds = length.seconds
    if not 0 <= seconds <= END_OF_TIME:
        side = "before" if seconds < 0 else "over 1,000 years after"
        raise Invalid(
            f"{_shown(text)} is {side} the story's start, {start:%Y-%m-%d %H:%M}.",
            "Give a later date." if seconds < 0 else "Give an earlier date.",
        )
    return seconds


def faces(text: str) -> Dice:
    """Faces, with each rethrow either after the pool or beside its die: 8 10>9 3, or 8 10(9) 3."""
    if len(text) > LONGEST_LINE or len(re.findall("[0-9]+", text)) > MOST_FACES:
        raise Invalid(f"A roll has {MOST_FACES:,} faces at most.", "Check the dice.")
    words = re.sub(f"{_EMPHASIS}(?=[0-9])", " ", text)
    words = re.sub(r"(?<=[(\[]) +", "", re.sub(_EMPHASIS, "", words))
    words = re.sub(_RETHROWS, lambda found: re.sub("[^0-9]+(?=[0-9])", ">", found[0]), words)
    words = re.sub(r"[][(){},]", " ", words)
    words = ">".join(part.strip() for part in re.split("-?>|\u2192", words))
    thrown = tuple(tuple(map(_face, die.split(">"))) for die in words.split() or [text])
    if any(len(die) > 1 for die in thrown):
        return Dice(thrown=thrown)
    return Dice(faces=tuple(face for [face] in thrown))


def _face(word: str) -> int:
    if not re.fullmatch(r"10|[0-9]", word):
        raise Invalid(
            f"{_shown(word)} is not a face of a ten-sided die.",
            "Give only the faces, from 1 to 10 (0 means 10), with commas or spaces: 8,3,10,7.",
        )
    return int(word) or 10


def dice(text: str) -> Dice:
    """A roll's result: its faces, a count of successes (2s), or dramatic."""
    words = re.sub(_EMPHASIS, "", text).strip().lower()
    if words == "dramatic":
        return Dice(successes=0, dramatic=True)
    if count := re.fullmatch(r"([0-9]{1,9})\s*s(?:uccess(?:es)?)?", words):
        if int(count[1]) > 100:
            raise Invalid("A roll has 100 successes at most.", "Check the count.")
        return Dice(successes=int(count[1]))
    if re.search("[a-z]", words):
        raise Invalid(
            f"{_shown(text)} is not a roll's result.",
            "Give faces (8,3,10,7), a count of successes (2s), or dramatic.",
        )
    return faces(text)


def own_dice(typed: str | None, successes: int | None, dramatic: bool) -> Dice | None:
    """The options --dice, --successes and --dramatic, or None if none was given."""
    if typed is None and successes is None and not dramatic:
        return None
    given = Dice() if typed is None else faces(typed)
    return Dice(faces=given.faces, thrown=given.thrown, successes=successes, dramatic=dramatic)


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
