"""Commands that move the clock."""

from datetime import datetime, timedelta
from typing import Annotated

from ledger.domain.commands import Command, GameCommand, Seconds
from ledger.domain.decider import next_due, past_the_end
from ledger.domain.events.campaign import DateSet
from ledger.domain.procedures.campaign import StoryDate
from ledger.domain.state import CampaignState, ClockTarget, DecisionContext
from ledger.domain.syntax import Parameter
from ledger.domain.text import format_duration
from ledger.errors import Refused
from ledger.rules.model import between
from ledger.rules.time import DAY, MONTH, TURN, YEAR

MOST_TURNS = 2400


class Advance(GameCommand, topic="advance.v1", verb="advance"):
    """Moves the clock forward by `seconds`."""

    seconds: Annotated[Seconds, Parameter("duration", "DURATION")]

    @property
    def takes_time(self) -> bool:
        return True

    def decide(self, context: DecisionContext) -> ClockTarget:
        return ClockTarget.at(context, context.now + self.seconds)


class AdvanceTo(GameCommand):
    """Moves the clock to a time, or else to the next timer. It is stored as an Advance.

    clock: a time on the clock.
    time_of_day: seconds after midnight. The clock moves to the next time that it shows this.
    """

    clock: Seconds | None = None
    time_of_day: Annotated[int, between(0, DAY - 1)] | None = None

    def check_input(self) -> None:
        if self.clock is not None and self.time_of_day is not None:
            raise ValueError("give a time or a time of day, not both")

    def in_state(self, state: CampaignState) -> Advance:
        return Advance(seconds=self._seconds(state))

    def _seconds(self, state: CampaignState) -> int:
        now, target = state.campaign.clock, self.clock
        if self.time_of_day is not None:
            if state.campaign.start is None:
                raise Refused(
                    "The story has no date, so it has no time of day.",
                    "Set the date first, or advance the clock by a duration.",
                    "no-date",
                )
            date = state.campaign.start + timedelta(seconds=now)
            shown = (date - datetime.min).seconds
            return (self.time_of_day - shown) % DAY or DAY
        if target is None and (target := next_due(state)) is None:
            raise Refused("No timer is running.", "Advance the clock by a duration.", "no-timer")
        if target < now:
            raise Refused(
                f"That is {format_duration(now - target)} ago, and the clock never runs back.",
                "To take an advance back, undo it.",
                "clock-back",
            )
        return target - now


class AdvanceByCalendar(GameCommand):
    """Moves the clock by years and months, and then by seconds. It is stored as an Advance.

    In a story with no dates, a month is 30 days and a year is 365.25.
    """

    years: Annotated[int, between(0, 1000)] = 0
    months: Annotated[int, between(0, 12_000)] = 0
    seconds: Seconds = 0

    def in_state(self, state: CampaignState) -> Advance:
        campaign = state.campaign
        now = campaign.start and campaign.start + timedelta(seconds=campaign.clock)
        try:
            seconds = self.seconds_from(now)
        except ValueError:
            raise past_the_end() from None
        return Advance(seconds=seconds)

    def seconds_from(self, date: datetime | None) -> int:
        """Its length, starting on that story date. Raises ValueError past the year 9999."""
        if date is None:
            return self.years * YEAR + self.months * MONTH + self.seconds
        from dateutil.relativedelta import relativedelta

        later = date + relativedelta(years=self.years, months=self.months)
        return (later - date) // timedelta(seconds=1) + self.seconds


class Turn(GameCommand, topic="turn.v1", verb="turn"):
    """Moves the clock by `turns` of a fight. Unlike an Advance, it makes the knockout rolls."""

    turns: Annotated[int, between(0, MOST_TURNS), Parameter("number", "N")] = 1

    @property
    def takes_time(self) -> bool:
        return True

    @property
    def seconds(self) -> int:
        return self.turns * TURN

    def decide(self, context: DecisionContext) -> ClockTarget:
        return PartOfTurn(elapsed=0, seconds=self.seconds).decide(context)


class PartOfTurn(GameCommand, verb="turn"):
    """So many `seconds` of a Turn that began `elapsed` seconds ago. It is never stored."""

    elapsed: int
    seconds: int

    def decide(self, context: DecisionContext) -> ClockTarget:
        first, end = context.now + TURN - self.elapsed % TURN, context.now + self.seconds
        context.turn_ends = list(reversed(range(first, end + 1, TURN)))
        return ClockTarget.at(context, end)


def rest_of(command: Command, seconds: int, *, elapsed: int) -> GameCommand:
    """What goes on for `seconds` more, in a command that was interrupted `elapsed` seconds in."""
    if isinstance(command, Turn):
        return PartOfTurn(elapsed=elapsed, seconds=seconds)
    return Advance(seconds=seconds)


class SetDate(GameCommand, topic="date.v1", verb="date"):
    """Says what the story's `date` is now. The clock does not move."""

    date: Annotated[StoryDate, Parameter("date", "DATE")]

    def decide(self, context: DecisionContext) -> None:
        if self.date - datetime.min < timedelta(seconds=context.now):
            raise Refused("The story would begin before the year 1.", "Give a later date.")
        context.emit(DateSet(**context.on_campaign(), date=self.date))
