"""Restores and backups: a new campaign made of the very same rows."""

from collections.abc import Iterable
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from ledger.application.export_file import ExportFile
from ledger.application.journal import Journal
from ledger.application.verifying.verify import verify_export
from ledger.domain.text import counted
from ledger.errors import Damaged, Refused
from ledger.store.chain import Row
from ledger.store.database import Location
from ledger.store.mapper import UnknownEvent
from ledger.store.store import PAGE, Progress


def restore(path: Path, location: Location, progress: Progress) -> Journal:
    export = ExportFile(path, progress)
    with Journal.creating(location) as journal:
        if faults := verify_export(export).faults:
            raise Refused(
                f"{path} is broken, so nothing was restored. {faults[0].heading}.",
                f"`woundbook verify {path}` lists its {counted(len(faults), 'fault')}.",
            )
        _fill(journal, export.rows(), progress)
    return journal


def backup(journal: Journal, location: Location) -> str:
    """Rows up to a seal never change, so writers need not wait."""
    head = journal.head()
    with Journal.creating(location) as copy:
        _fill(copy, journal.store.rows(0, head.entry), journal.store.progress)
    with closing(copy.store):
        return copy.head().receipt


def _fill(journal: Journal, rows: Iterable[Row], progress: Progress) -> None:
    journal.store.progress, rows = progress, iter(rows)
    while page := list(islice(rows, PAGE)):
        journal.store.append(page)
    with suppress(Damaged, UnknownEvent):  # a damaged campaign is worth a backup too
        journal.caching.rebuild(journal.head())
