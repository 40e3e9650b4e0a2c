"""What a player asks for besides the board: an answer, the forecast and the chart.

Each opens the campaign for itself, in another thread than the poll, so none delays an update.
"""

import time
from functools import partial
from typing import NamedTuple

from pydantic import ValidationError

from ledger.errors import Invalid, Unavailable, WoundbookError
from ledger.forecast.results import Forecast
from ledger.locations import Location
from ledger.players.data import Answered, Chart
from ledger.server.watcher import Link, Worker
from ledger.text.dice import read_dice
from ledger.text.errors import as_invalid
from ledger.woundbook import Woundbook

RESULT_SECONDS = 10  # how long an answer's result waits for the page that follows the redirect


class _Result(NamedTuple):
    id: str
    answered: Answered
    ends: float


class Actions:
    """No error of these methods holds anything private."""

    def __init__(self, location: Location) -> None:
        self._location = location
        self._writer, self._reader = Worker(), Worker()
        self._results: dict[Link, _Result] = {}
        self._chart: Chart | None = None

    async def answer(self, link: Link, name: str, form: dict[str, str]) -> None:
        await self._writer.do(partial(self._answer, link, name, form))

    def take_result(self, link: Link) -> Answered | None:
        """That of the answer that was just given with this link. It is given once."""
        result = self._results.pop(link, None)
        return result.answered if result and time.monotonic() < result.ends else None

    def _answer(self, link: Link, name: str, form: dict[str, str]) -> None:
        id, typed = form.get("roll"), form.get("dice", "").strip()
        if not id:
            raise Invalid("The form does not say which roll it is for.", "Load the page again.")
        if not typed and "typed" in form:
            raise Invalid("No dice were typed.", "Give the faces, such as 8 3 10 7, or tap Roll.")
        earlier = self._results.get(link)
        if earlier and earlier.id == id and self._is_last(earlier.answered):
            return  # a double tap, which is shown the result of the first
        try:
            dice = read_dice(typed) if typed else None
            with self._open(by=f"{name}'s player") as book:
                player = book.players.player(link.character)
                answered = player.answer(dice, id=id, seed=None if dice else form.get("seed"))
        except ValidationError as error:
            raise as_invalid(error) from None
        self._results[link] = _Result(id, answered, time.monotonic() + RESULT_SECONDS)

    def _is_last(self, answered: Answered) -> bool:
        with self._open() as book:
            return book.players.player().view().receipt == answered.receipt

    async def forecast(self, link: Link) -> Forecast:
        return await self._reader.do(partial(self._forecast, link))

    def _forecast(self, link: Link) -> Forecast:
        with self._open() as book:
            return book.players.player(link.character).forecast()

    async def chart(self, receipt: str) -> Chart:
        """A long campaign's takes seconds, so it is made once for each entry."""
        return await self._reader.do(partial(self._chart_at, receipt))

    def _chart_at(self, receipt: str) -> Chart:
        if self._chart is None or self._chart.receipt != receipt:
            with self._open() as book:
                self._chart = book.players.player().chart()
        return self._chart

    def _open(self, by: str | None = None) -> Woundbook:
        try:
            return Woundbook.open(self._location, by=by)
        except WoundbookError:  # it says where the campaign is
            raise Unavailable("The campaign cannot be read now.", "Tell the Storyteller.") from None

    def close(self) -> None:
        for worker in (self._writer, self._reader):
            worker.shutdown(wait=False, cancel_futures=True)
