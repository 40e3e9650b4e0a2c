"""Restores and backups: a new campaign made of the very same rows."""

from collections.abc import Iterable
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from ledger.application.export_file import ExportFile
from ledger.application.repository import CampaignRepository
from ledger.application.verification.verify import verify_export
from ledger.domain.text import counted
from ledger.errors import Damaged, Refused
from ledger.store.database import Location
from ledger.store.hash_chain import EventRow
from ledger.store.mapper import UnknownEvent
from ledger.store.store import PAGE, Progress


def restore(path: Path, location: Location, progress: Progress) -> CampaignRepository:
    export = ExportFile(path, progress)
    with CampaignRepository.creating(location) as repository:
        if faults := verify_export(export).faults:
            raise Refused(
                f"{path} is broken, so nothing was restored. {faults[0].heading}.",
                f"`woundbook verify {path}` lists its {counted(len(faults), 'fault')}.",
            )
        _fill(repository, export.rows(), progress)
    return repository


def backup(repository: CampaignRepository, location: Location) -> str:
    """Rows up to a seal never change, so writers need not wait."""
    head = repository.head()
    with CampaignRepository.creating(location) as copy:
        _fill(copy, repository.store.rows(0, head.entry), repository.store.progress)
    with closing(copy.store):
        return copy.head().receipt


def _fill(repository: CampaignRepository, rows: Iterable[EventRow], progress: Progress) -> None:
    repository.store.progress, rows = progress, iter(rows)
    while page := list(islice(rows, PAGE)):
        repository.store.append(page)
    with suppress(Damaged, UnknownEvent):  # a damaged campaign is worth a backup too
        repository.caching.rebuild(repository.head())
