"""Game time, in whole seconds."""

from datetime import datetime, timedelta

TURN = 3
MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY
MONTH = 30 * DAY  # in a story with no dates
YEAR = 365 * DAY + 6 * HOUR
END_OF_TIME = 1000 * YEAR  # the clock's limit


def format_duration(seconds: int) -> str:
    """A duration as `advance` would accept it: 1d15m."""
    words = ""
    for unit, length in (("d", DAY), ("h", HOUR), ("m", MINUTE), ("s", 1)):
        count, seconds = divmod(seconds, length)
        if count:
            words += f"{count}{unit}"
    return words or "0s"


def format_time(clock: int, start: datetime | None) -> str:
    """A time on the clock: a story date, if the story has dates."""
    if start is None:
        return format_duration(clock)
    date = start + timedelta(seconds=clock)
    return date.isoformat(" ", "seconds" if date.second else "minutes")
