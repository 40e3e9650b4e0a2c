"""Commands that move the clock."""

from datetime import datetime, timedelta
from typing import Annotated

from ledger.domain import clock
from ledger.domain.commands import GameCommand, Seconds
from ledger.domain.context import ClockTarget, DecisionContext
from ledger.domain.state import CampaignState
from ledger.domain.syntax import Parameter
from ledger.errors import Refused
from ledger.rules.model import between
from ledger.rules.time import DAY, MONTH, YEAR, format_duration


class Advance(GameCommand, topic="advance.v1", verb="advance"):
    """Moves the clock forward by `seconds`."""

    seconds: Annotated[Seconds, Parameter("duration", "DURATION")]

    def decide(self, context: DecisionContext) -> ClockTarget:
        end = context.now + self.seconds
        return ClockTarget(lambda: end if context.now < end else None)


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
            date = (state.campaign.start or datetime.min) + timedelta(seconds=now)
            shown = (date - datetime.min).seconds
            return (self.time_of_day - shown) % DAY or DAY
        if target is None and (target := clock.next_due(state)) is None:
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
            raise clock.past_the_end() from None
        return Advance(seconds=seconds)

    def seconds_from(self, date: datetime | None) -> int:
        """Its length, starting on that story date. Raises ValueError past the year 9999."""
        if date is None:
            return self.years * YEAR + self.months * MONTH + self.seconds
        from dateutil.relativedelta import relativedelta

        later = date + relativedelta(years=self.years, months=self.months)
        return (later - date) // timedelta(seconds=1) + self.seconds
