"""Times and chances, as a page shows them."""

import re
from datetime import datetime, timedelta

from ledger.rules.time import DAY, spell


def duration(seconds: float, units: int = 2) -> str:
    """A duration in its largest units: 3d 4h."""
    return " ".join(re.findall(r"\d+\D", spell(round(seconds)))[:units])


def rough_duration(seconds: int) -> str:
    """In one unit, with a + if there is more: 3d+."""
    words = duration(seconds, 1)
    return words if words == spell(seconds) else f"{words}+"


def day_and_hour(clock: int, start: datetime | None) -> tuple[str, str]:
    """A story date or, with none, the time since the start."""
    if start is None:
        days, rest = divmod(clock, DAY)
        if days:
            return f"{days}d", duration(rest, 3) if rest else ""
        return duration(rest, 3) if rest else "start", ""
    date = start + timedelta(seconds=clock)
    return f"{date.day} {date:%b} {date.year}", f"{date:%H:%M:%S}".removesuffix(":00")


def when(clock: int, start: datetime | None) -> str:
    return (", " if start else " ").join(filter(None, day_and_hour(clock, start)))


def percent(chance: float) -> str:
    if 0 < chance < 0.001:
        return "under 0.1%"
    return "over 99.9%" if 0.999 < chance < 1 else f"{chance:.1%}".replace(".0%", "%")
