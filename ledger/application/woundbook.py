"""A campaign, open for recording and reading."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from ledger.application import recording
from ledger.application.complaints import values_checked
from ledger.application.journal import Journal
from ledger.application.orders import Order, as_order, checked_note
from ledger.application.outcome import Outcome
from ledger.application.reading.reader import Reader
from ledger.application.reading.status import status_of
from ledger.domain import corrections
from ledger.domain.commands import Command, Dice, Init
from ledger.domain.medic import Medic
from ledger.domain.table_dice import Ask
from ledger.domain.world import World
from ledger.errors import Invalid
from ledger.rules.tables import Activity
from ledger.store.database import Location
from ledger.store.store import Progress, quietly
from projections.history import Chapter, LogEntry
from projections.rolls import RollRecord
from projections.status import Status

# What only some commands need is imported when they run: start-up is most of a command's time.
if TYPE_CHECKING:
    from ledger.application.casebook import Casebook
    from ledger.application.forecasting.forecast import Forecast
    from ledger.application.reading.audit import Audit
    from ledger.application.verifying.verdict import Verdict
    from projections.luck import Luck


class Woundbook:
    """Get one from `create`, `open` or `restore`, and close it. One thread uses it at a time."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    @classmethod
    @values_checked()
    def create(
        cls,
        location: Location,
        *,
        title: str | None = None,
        start: datetime | None = None,
        note: str | None = None,
        by: str | None = None,
    ) -> Self:
        """Starts a campaign in a new file, or at a PostgreSQL URL. `by` signs its entries."""
        order = Order(command=Init(title=title, start=start), note=note)
        with Journal.creating(location, by) as journal:
            recording.Batch(journal, None, World()).play([order])
        return cls(journal)

    @classmethod
    def open(cls, location: Location, *, by: str | None = None) -> Self:
        return cls(Journal.open(location, by))

    @classmethod
    def restore(
        cls, export: Path | str, location: Location, *, progress: Progress = quietly
    ) -> Self:
        """Starts a campaign that is the exported one, receipts and all."""
        from ledger.application.copying import restore

        return cls(restore(Path(export), location, progress))

    def close(self) -> None:
        self._journal.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def label(self) -> str:
        """Where the campaign is, with no password in it."""
        return self._journal.store.database.label

    def on_progress(self, report: Progress) -> None:
        """Long work calls `report(done, total)` as it goes."""
        self._journal.store.progress = report

    @values_checked()
    def record(
        self,
        command: Command,
        *dice: Dice,
        note: str | None = None,
        yes: bool = False,
        dry_run: bool = False,
        ask: Ask | None = None,
        after: int | None = None,
    ) -> Outcome:
        """Records one entry. With `after`, only if that entry is still the last."""
        order = Order(command=command, dice=dice, note=note, yes=yes)
        return recording.record(self._journal, [order], dry_run, ask, after)

    @values_checked()
    def record_all(
        self,
        orders: Iterable[Order | Command],
        *,
        yes: bool = False,
        dry_run: bool = False,
        ask: Ask | None = None,
    ) -> Outcome:
        """Records an entry for each order, all or none."""
        return recording.record(self._journal, list(map(as_order, orders)), dry_run, ask, yes=yes)

    def undo(
        self,
        entry: int | None = None,
        *,
        reason: str = "",
        note: str = "",
        yes: bool = False,
        dry_run: bool = False,
        after: int | None = None,
    ) -> Outcome:
        """Takes back the newest entry that stands or, given a number and a reason, an old one."""
        if entry is None:
            return self._step("undo", reason, note, dry_run, after)
        return self._patch(corrections.Void, entry, reason, None, note, yes, dry_run, None, after)

    def redo(
        self,
        entry: int | None = None,
        *,
        reason: str = "",
        note: str = "",
        yes: bool = False,
        dry_run: bool = False,
        after: int | None = None,
    ) -> Outcome:
        """Brings back what `undo` just took or, given a number and a reason, any voided entry."""
        if entry is None:
            return self._step("redo", reason, note, dry_run, after)
        kind = corrections.Reinstate
        return self._patch(kind, entry, reason, None, note, yes, dry_run, None, after)

    def amend(
        self,
        entry: int,
        order: Order | Command,
        *,
        reason: str,
        note: str = "",
        yes: bool = False,
        dry_run: bool = False,
        ask: Ask | None = None,
        after: int | None = None,
    ) -> Outcome:
        """Replaces an entry's command, and decides the later entries again with their dice."""
        return self._patch(corrections.Amend, entry, reason, order, note, yes, dry_run, ask, after)

    def insert(
        self,
        before: int,
        order: Order | Command,
        *,
        reason: str,
        note: str = "",
        yes: bool = False,
        dry_run: bool = False,
        ask: Ask | None = None,
        after: int | None = None,
    ) -> Outcome:
        """Records what was forgotten, in its place in the story."""
        return self._patch(
            corrections.Insert, before, reason, order, note, yes, dry_run, ask, after
        )

    @values_checked()
    def _step(self, way: str, reason: str, note: str, dry_run: bool, after: int | None) -> Outcome:
        from ledger.application.correcting import steps

        step = steps.undo if way == "undo" else steps.redo
        head, world = recording.load_unchanged(self._journal, after)
        return step(self._journal, head, world, reason, checked_note(note), dry_run)

    @values_checked()
    def _patch(
        self,
        kind: type[corrections.Patch],
        entry: int,
        reason: str,
        given: Order | Command | None,
        note: str,
        yes: bool,
        dry_run: bool,
        ask: Ask | None,
        after: int | None,
    ) -> Outcome:
        from ledger.application.correcting.patching import Patching

        note, order = checked_note(note), None if given is None else as_order(given)
        head, world = recording.load_unchanged(self._journal, after)
        patching = Patching(self._journal, head, world, kind, entry, reason, order)
        return patching.run(note, yes or bool(order and order.yes), dry_run, ask)

    def status(
        self, name: str | None = None, *, at: int | None = None, at_time: int | None = None
    ) -> Status:
        """Now; or as the table saw it after entry `at`; or in the corrected story at a time."""
        if at is not None and at_time is not None:
            raise Invalid("--at and --at-time ask for different views.", "Give one of them.")
        return status_of(Reader(self._journal), name, at, at_time)

    def log(
        self, name: str | None = None, *, limit: int | None = 20, grep: str | None = None
    ) -> Iterator[LogEntry]:
        """The newest entries that match, oldest first."""
        from ledger.application.reading.log import log

        if limit is not None and limit < 1:
            raise Invalid(f"A limit of {limit} lists nothing.", "Give 1 or more, or None for all.")
        return log(Reader(self._journal), name, limit, grep)

    def replay(
        self,
        name: str | None = None,
        *,
        first: int | None = None,
        last: int | None = None,
        as_recorded: bool = False,
    ) -> Iterator[Chapter]:
        """The medical history, an entry at a time."""
        from ledger.application.reading.replay import replay

        return replay(Reader(self._journal), name, first, last, as_recorded)

    def rolls(self, name: str | None = None) -> Iterator[RollRecord]:
        """Every roll that was recorded, the voided ones too."""
        from ledger.application.reading.rolls import rolls

        return rolls(Reader(self._journal), name)

    def luck(self, name: str | None = None) -> "list[Luck]":
        """Successes against expectation, and the faces' fairness, by roller and source."""
        from projections.luck import luck

        return luck(self.rolls(name))

    def audit(self, roll_or_entry: str | int) -> "Audit":
        from ledger.application.reading.audit import audit

        return audit(Reader(self._journal), roll_or_entry)

    @values_checked()
    def forecast(
        self,
        name: str,
        *,
        activity: Activity | None = None,
        medic: Medic | None = None,
        hours: int | None = None,
    ) -> "Forecast":
        """Her chances, exactly. The options are a what-if: `medic` gives care, or aids her."""
        from ledger.application.forecasting.forecast import forecast

        return forecast(self._journal, name, activity, medic, hours)

    def verify(self, receipts: Sequence[str] = (), *, rules: bool = False) -> "Verdict":
        from ledger.application.verifying.verify import verify_campaign

        return verify_campaign(self._journal, receipts, rules)

    @staticmethod
    def verify_file(
        path: Path | str,
        receipts: Sequence[str] = (),
        *,
        rules: bool = False,
        progress: Progress = quietly,
    ) -> "Verdict":
        """Verifies an export, or a campaign file."""
        from ledger.application.verifying.verify import verify_file

        return verify_file(Path(path), receipts, rules, progress)

    def rebuild(self) -> int:
        """Folds the snapshots and checkpoints again from nothing. Gives the number of events."""
        return self._journal.caching.rebuild(self._journal.head())

    def export(self, path: Path | str, format: Literal["jsonl", "csv"] = "jsonl") -> str:
        """Writes a new file. Gives the receipt of its last entry."""
        from ledger.application import export_file, spreadsheet

        if format == "csv":
            return spreadsheet.write_spreadsheet(Reader(self._journal), Path(path))
        if format != "jsonl":
            raise Invalid(f"{format!r} is no format.", "Choose jsonl or csv.")
        return export_file.write_export(self._journal, Path(path))

    def backup(self, location: Location) -> str:
        """Copies the campaign, safely while others write. Gives the copy's last receipt."""
        from ledger.application.copying import backup

        return backup(self._journal, location)


def casebook_of(book: Woundbook, names: Sequence[str]) -> "Casebook":
    """All that a report shows. Its shape follows the page, so it is no part of the public API."""
    from ledger.application.casebook import casebook

    return casebook(book._journal, names)
