"""`Woundbook.players`: all that the Storyteller gives to the players, through one filter."""

from collections.abc import Callable
from pathlib import Path

from ledger.application.orders import checking_arguments
from ledger.application.queries.owed import OpenWait
from ledger.application.queries.reader import CampaignReader
from ledger.application.repository import CampaignRepository
from ledger.application.results import Outcome
from ledger.locations import Location, as_path
from ledger.players import live
from ledger.players.build import build_report
from ledger.players.data import Chart, Recap, ReportData, View
from ledger.players.player import Player
from ledger.players.recap import last_game, recap_messages
from ledger.players.story import Story
from ledger.players.visibility import PLAYERS, Selection, choose, party_in
from projections.status import StatusProjection

MOST_ENTRIES = 10_000  # in a chart. Of a longer campaign, it has the newest.


@checking_arguments
class Players:
    """The Storyteller calls these, and may see their errors. Give a player a `player(NAME)`.

    With no `names`, a recap or a chart holds the player characters. `notes` shares every note
    and reason. `everyone` is for the Storyteller's own use, and leaves nothing out.
    """

    def __init__(
        self,
        repository: CampaignRepository,
        short_names: bool,
        open_wait: Callable[[], OpenWait | None],
        answer: Callable[..., Outcome],
    ) -> None:
        self._repository, self._short_names = repository, short_names
        self._open_wait, self._answer = open_wait, answer
        self._view: View | None = None

    def characters(self) -> dict[int, str]:
        """The player characters' names, by ids that a rename does not change."""
        return party_in(self._repository.load()[1].everyone())

    def player(self, character: str | int | None = None) -> Player:
        """What one player character's player may see and do. With None, the whole table."""
        return Player(self, character)

    def recap(
        self,
        *names: str,
        everyone: bool = False,
        notes: bool = False,
        first: int | None = None,
        last: int | None = None,
    ) -> Recap:
        """With no `first` entry, it begins after the last gap of six real hours."""
        self._repository.store.check_chain()
        story = self._story(Selection(names, everyone, notes))
        reader = story.reader
        first = last_game(reader) if first is None else reader.seal(first).entry
        last = reader.head.entry if last is None else reader.seal(last).entry
        report = build_report(story, self._open_wait(), first, last)
        return Recap(recap_messages(report), first, report.receipt, _names(report))

    def chart(self, *names: str, everyone: bool = False, notes: bool = False) -> Chart:
        from ledger.players.page import page_of

        report = self._charted(Selection(names, everyone, notes))
        return Chart(page_of(report), report.first_entry, report.receipt, _names(report))

    def _charted(self, selection: Selection) -> ReportData:
        self._repository.store.check_chain()
        story = self._story(selection)
        last = story.reader.head.entry
        report = build_report(story, self._open_wait(), max(1, last - MOST_ENTRIES + 1), last)
        for character in report.characters:
            character.forecast = story.visibility.forecast(story.now, character.id)
        return report

    def write_chart(
        self, path: Location, *names: str, everyone: bool = False, notes: bool = False
    ) -> Chart:
        """It may replace an earlier chart, and no other file."""
        from ledger.players.page import check_place, write_page

        check_place(file := Path(as_path(path)))
        chart = self.chart(*names, everyone=everyone, notes=notes)
        write_page(file, chart.html, private=everyone)
        return chart

    def _story(self, selection: Selection = PLAYERS) -> Story:
        head, state = self._repository.load()
        # Only the projection has the names of those whose `add` is voided.
        current = None if selection.everyone or selection.names else StatusProjection.of(state)
        reader = CampaignReader(self._repository, head, current, self._short_names)
        return Story(reader, choose(reader, selection))

    def _table_view(self) -> View:
        """Every player's view is made from it, so it is made once for each entry."""
        if self._view is None or self._view.receipt != self._repository.head().receipt:
            self._view = live.table_view(self._story(), self._open_wait())
        return self._view


def _names(report: ReportData) -> list[str]:
    return [character.summary.name for character in report.characters]
