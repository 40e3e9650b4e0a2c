"""The state of the Campaign aggregate. Compensating events store it, so it is a format."""

from typing import Annotated

from pydantic import AfterValidator, NaiveDatetime

from ledger.rules.model import Frozen
from ledger.rules.settings import Settings

FORMAT = 1
MOST_CHARACTERS = 500


def _leaves_room(start: NaiveDatetime) -> NaiveDatetime:
    if start.year >= 8999:
        raise ValueError("must be before the year 8999, to leave the clock its 1,000 years")
    return start


StoryDate = Annotated[NaiveDatetime, AfterValidator(_leaves_room)]


class Campaign(Frozen):
    title: str = ""
    start: StoryDate | None = None
    clock: int = 0
    settings: Settings
    roster: tuple[int, ...] = ()  # character ids, in the order added
