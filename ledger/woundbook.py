"""A campaign, open for recording and reading."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Literal, Self, Unpack

from ledger.application import handlers, verifiable_dice
from ledger.application.orders import (
    CorrectionArguments,
    CorrectionOptions,
    Entries,
    Order,
    checked_entries,
    checked_note,
    checked_roll_id,
    identify,
    names_in,
)
from ledger.application.queries import audit, history, rolls
from ledger.application.queries.reader import CampaignReader
from ledger.application.queries.status import current_status, status_of
from ledger.application.repository import CampaignRepository
from ledger.application.results import Outcome
from ledger.application.validation_errors import checking_arguments
from ledger.application.verifiable_dice import DiceOutcome
from ledger.domain.campaign import FORMAT
from ledger.domain.character import Role
from ledger.domain.commands import Command, Dice
from ledger.domain.medic import Medic
from ledger.domain.procedures.campaign import Init
from ledger.domain.table_dice import Ask
from ledger.errors import Invalid
from ledger.rules.dice import Again
from ledger.rules.tables import Activity
from ledger.store.database import Location, as_path
from ledger.store.store import Progress, no_progress
from ledger.text.history import HistoryEntry, LogEntry
from ledger.text.rolls import RollRecord
from projections.luck import Luck
from projections.status import Status

# What only some commands need is imported when they run: start-up is most of a command's time.
if TYPE_CHECKING:
    from ledger.application.importing.handler import Imported
    from ledger.application.verification.verdict import Verdict
    from ledger.forecast.results import Forecast


class Woundbook:
    """Get one from `create`, `open` or `restore`, and close it. One thread uses it at a time."""

    def __init__(self, repository: CampaignRepository, short_names: bool = False) -> None:
        self._repository = repository
        self._short_names = short_names

    @classmethod
    @checking_arguments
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
        command, note = Init(title=title, start=start, format=FORMAT), checked_note(note)
        with CampaignRepository.creating(location, by) as repository:
            handlers.start_campaign(repository, command, note)
        return cls(repository)

    @classmethod
    @checking_arguments
    def open(cls, location: Location, *, by: str | None = None, short_names: bool = False) -> Self:
        """With `short_names`, a whole word of a name is enough if only one character has it."""
        return cls(CampaignRepository.open(location, by), short_names)

    @classmethod
    @checking_arguments
    def restore(
        cls, export: Location, location: Location, *, progress: Progress = no_progress
    ) -> Self:
        """Makes a new campaign from an export, with the same entries and receipts."""
        from ledger.application.copying import restore

        return cls(restore(export, location, progress))

    def close(self) -> None:
        self._repository.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _order(self, given: Order | Command) -> Order:
        order = given if isinstance(given, Order) else Order(command=given)
        return order.replace(short_names=True) if self._short_names else order

    def _reader(self) -> CampaignReader:
        return CampaignReader(self._repository, short_names=self._short_names)

    @property
    def label(self) -> str:
        """Where the campaign is, with no password in it."""
        return self._repository.label

    @property
    def receipt(self) -> str:
        """The receipt of the last entry."""
        return self._repository.head().receipt

    def on_commit(self, callback: Callable[[int], None]) -> None:
        """`callback(entry)` is called just before the entries up to `entry` are written."""
        self._repository.on_commit(callback)

    def on_progress(self, report: Progress) -> None:
        """Long work calls `report(done, total)` as it goes."""
        self._repository.on_progress(report)

    @checking_arguments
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
        return self._record([order], dry_run, ask, after)

    @checking_arguments
    def record_all(
        self,
        orders: Iterable[Order | Command],
        *,
        yes: bool = False,
        dry_run: bool = False,
        ask: Ask | None = None,
    ) -> Outcome:
        """Records an entry for each order, all or none."""
        return self._record(orders, dry_run, ask, yes=yes)

    def _record(
        self,
        given: Iterable[Order | Command],
        dry_run: bool,
        ask: Ask | None,
        after: int | None = None,
        yes: bool = False,
    ) -> Outcome:
        orders = list(map(self._order, given))
        handler = partial(handlers.record, self._repository, orders, dry_run, ask, after, yes)
        # Somebody who was asked, or who named an entry, has seen a state that a retry would change.
        return handler() if ask or after is not None else handlers.retrying(handler)

    @checking_arguments
    def import_files(
        self,
        *paths: str,
        role: Role | None = None,
        healing: str | None = None,
        ignore_columns: Sequence[str] = (),
        skip_existing: bool = False,
        encoding: str | None = None,
        note: str | None = None,
        dry_run: bool = False,
    ) -> "Imported":
        """Adds the characters of rosters, Foundry actors and other campaigns, all or none."""
        from ledger.application.importing.handler import ImportOptions, import_files

        options = ImportOptions(
            role=role,
            healing=healing,
            ignore_columns=tuple(ignore_columns),
            skip_existing=skip_existing,
            encoding=encoding,
        )
        return import_files(self._repository, paths, options, note, dry_run)

    @checking_arguments
    def undo(self, entry: Entries | None = None, **options: Unpack[CorrectionArguments]) -> Outcome:
        """Takes back the newest entry or, given numbers or ranges and a reason, old ones."""
        return self._undo_or_redo(entry, True, CorrectionOptions(**options))

    @checking_arguments
    def redo(self, entry: Entries | None = None, **options: Unpack[CorrectionArguments]) -> Outcome:
        """Restores what `undo` just took back or, given numbers and a reason, voided entries."""
        return self._undo_or_redo(entry, False, CorrectionOptions(**options))

    def _undo_or_redo(
        self, entries: Entries | None, undo: bool, options: CorrectionOptions
    ) -> Outcome:
        if entries is None:
            from ledger.application.undo_handlers import redo_last, undo_last

            return (undo_last if undo else redo_last)(self._repository, options)
        from ledger.application.correction_handlers import void_or_reinstate

        return void_or_reinstate(self._repository, checked_entries(entries), undo, options)

    @checking_arguments
    def amend(
        self, entry: int, order: Order | Command, **options: Unpack[CorrectionArguments]
    ) -> Outcome:
        """Replaces an entry's command, and decides the later entries again with their dice."""
        from ledger.application.correction_handlers import amend

        return amend(self._repository, entry, self._order(order), CorrectionOptions(**options))

    @checking_arguments
    def amend_roll(self, roll: str, dice: Dice, **options: Unpack[CorrectionArguments]) -> Outcome:
        """Replaces the dice of one roll, such as "89.9", and of no other."""
        from ledger.application.correction_handlers import amend_roll

        return amend_roll(
            self._repository, checked_roll_id(roll), dice, CorrectionOptions(**options)
        )

    @checking_arguments
    def insert(
        self, before: int, order: Order | Command, **options: Unpack[CorrectionArguments]
    ) -> Outcome:
        """Records what was forgotten, just before an entry."""
        from ledger.application.correction_handlers import insert

        return insert(self._repository, before, self._order(order), CorrectionOptions(**options))

    @checking_arguments
    def insert_at(
        self, time: int, order: Order | Command, **options: Unpack[CorrectionArguments]
    ) -> Outcome:
        """Records what was forgotten, at a time on the clock. No later entry moves in time."""
        from ledger.application.correction_handlers import insert_at

        return insert_at(self._repository, time, self._order(order), CorrectionOptions(**options))

    @checking_arguments
    def move(self, entry: int, before: int, **options: Unpack[CorrectionArguments]) -> Outcome:
        """Moves an entry, with its dice, to just before another."""
        from ledger.application.correction_handlers import move

        return move(self._repository, entry, before, CorrectionOptions(**options))

    @checking_arguments
    def commit_dice(self, *, note: str = "") -> DiceOutcome:
        """Makes a secret that the ledger's dice come from, and records its hash."""
        return verifiable_dice.commit(self._repository, checked_note(note))

    @checking_arguments
    def seed_dice(self, seed: str, *, note: str = "") -> DiceOutcome:
        """Records a word that a player picked after seeing the commitment."""
        return verifiable_dice.seed(self._repository, seed, checked_note(note))

    @checking_arguments
    def reveal_dice(self, *, note: str = "") -> DiceOutcome:
        """Records the secret, so that anyone can check the dice."""
        return verifiable_dice.reveal(self._repository, checked_note(note))

    def board(self) -> Status:
        """Everyone, as they stand now. It is quick to repeat, and leaves `death` empty."""
        return current_status(self._repository)

    @checking_arguments
    def status(
        self, name: str | None = None, *more: str, at: int | None = None, at_time: int | None = None
    ) -> Status:
        """Now; or as the table saw it after entry `at`; or in the corrected story at a time."""
        names = list(more) if name is None else [name, *more]
        return status_of(self._reader(), names, at, at_time)

    @checking_arguments
    def log(
        self, name: str | None = None, *, limit: int | None = 20, grep: str | None = None
    ) -> Iterator[LogEntry]:
        """The newest entries that match, oldest first."""
        return history.log(self._reader(), name, limit, grep)

    @checking_arguments
    def replay(
        self,
        name: str | None = None,
        *,
        first: int | None = None,
        last: int | None = None,
        as_recorded: bool = False,
    ) -> Iterator[HistoryEntry]:
        """The medical history, an entry at a time."""
        return history.replay(self._reader(), name, first, last, as_recorded)

    @checking_arguments
    def rolls(
        self, name: str | None = None, *, limit: int | None = None, grep: str | None = None
    ) -> Iterator[RollRecord]:
        """The newest rolls that match, the voided ones too, oldest first."""
        return rolls.rolls(self._reader(), name, limit, grep)

    @checking_arguments
    def luck(self, name: str | None = None) -> list[Luck]:
        """Successes against expectation, and the faces' fairness, by roller and source."""
        return rolls.luck(self._reader(), name)

    @checking_arguments
    def audit(self, roll_or_entry: str | int) -> "audit.Audit":
        return audit.audit(self._reader(), roll_or_entry)

    @checking_arguments
    def forecast(
        self,
        name: str,
        *,
        activity: Activity | None = None,
        medic: Medic | None = None,
        hours: int | None = None,
        again: Again = 10,
    ) -> "Forecast":
        """Estimates recovery, or rescue if Dying. The options say what to assume."""
        from ledger.forecast.forecast import forecast_in

        _, state = self._repository.load()
        find = partial(identify, names=names_in(state), short_names=self._short_names)
        return forecast_in(
            state, find(name), activity, medic and medic.resolved(find), hours, again
        )

    @checking_arguments
    def verify(self, receipts: Sequence[str] = (), *, rules: bool = False) -> "Verdict":
        from ledger.application.verification.verify import verify_campaign

        return verify_campaign(self._repository, receipts, rules)

    @staticmethod
    @checking_arguments
    def verify_file(
        path: Location,
        receipts: Sequence[str] = (),
        *,
        rules: bool = False,
        progress: Progress = no_progress,
    ) -> "Verdict":
        """Verifies an export, or a campaign file."""
        from ledger.application.verification.verify import verify_file

        return verify_file(path, receipts, rules, progress)

    def check_chain(self) -> None:
        """Raises Unavailable if any stored event was changed. It is much quicker than `verify`."""
        self._repository.check_chain()

    def rebuild(self) -> int:
        """Rebuilds the cached data from the events. Gives the number of events."""
        return self._repository.rebuild()

    @checking_arguments
    def export(self, path: Location, format: Literal["jsonl", "csv"] = "jsonl") -> str:
        """Writes a new file. Gives the receipt of its last entry."""
        from ledger.application import export_file, spreadsheet

        if format == "csv":
            return spreadsheet.write_spreadsheet(self._reader(), as_path(path))
        if format != "jsonl":
            raise Invalid(f"{format!r} is not a format.", "Choose jsonl or csv.")
        return export_file.write_export(self._repository, path)

    @checking_arguments
    def backup(self, location: Location) -> str:
        """Copies the campaign, safely while others write. Gives the copy's last receipt."""
        from ledger.application.copying import backup

        return backup(self._repository, location)


def reader_of(book: Woundbook) -> CampaignReader:
    """For the chart and the recap, which read more than the public API offers."""
    return book._reader()


def repository_of(book: Woundbook) -> CampaignRepository:
    """For the report and the prompt, which read more than the public API offers."""
    return book._repository
