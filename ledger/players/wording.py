"""Times, summaries and right-to-left text, as the chart and the recap show them."""

import re
from datetime import datetime, timedelta

from ledger.domain.text import format_duration
from ledger.rules.time import DAY, HOUR, MINUTE

_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_WORD = rf"(?:{_LETTER}[-'.\u200c\u200d]?)*{_LETTER}\d*"
# Words in a right-to-left script. Unless they are isolated, a number beside them changes sides.
RIGHT_TO_LEFT = re.compile(rf"{_WORD}(?: {_WORD}| \({_WORD}(?: {_WORD})*\))*")


def isolated_text(text: str) -> str:
    """With Unicode's isolate characters, for where there can be no HTML tag."""
    return RIGHT_TO_LEFT.sub("\u2068\\g<0>\u2069", text)


def spaced(text: str) -> str:
    """3d4h as 3d 4h."""
    return re.sub(r"(?<=[dhm])(?=\d)", " ", text)


def duration(seconds: int) -> str:
    return spaced(format_duration(seconds))


def in_one_unit(seconds: int) -> str:
    """3d, or ~3d if that is rounded."""
    unit = next((unit for unit in (DAY, HOUR, MINUTE) if seconds >= unit), 1)
    return f"{'~' if seconds % unit else ''}{format_duration(round(seconds / unit) * unit)}"


def day_and_hour(clock: int, start: datetime | None) -> tuple[str, str]:
    """A story date or, with none, the time since the start."""
    if start is None:
        days, rest = divmod(clock, DAY)
        if days:
            return f"{days}d", duration(rest) if rest else ""
        return duration(rest) if rest else "start", ""
    date = start + timedelta(seconds=clock)
    return f"{date.day} {date:%b} {date.year}", f"{date:%H:%M:%S}".removesuffix(":00")


def when(clock: int, start: datetime | None) -> str:
    return (", " if start else " ").join(filter(None, day_and_hour(clock, start)))
