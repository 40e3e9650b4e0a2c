"""Restores and backups: a new campaign that holds exactly the same rows."""

from contextlib import closing

from ledger.application.export_file import ExportFile
from ledger.application.repository import CampaignRepository
from ledger.application.verification.verify import verify_export
from ledger.domain.text import counted
from ledger.errors import Refused
from ledger.store.database import Location
from ledger.store.store import Progress


def restore(path: Location, location: Location, progress: Progress) -> CampaignRepository:
    export = ExportFile.open(path, progress)
    with CampaignRepository.creating(location) as repository:
        if faults := verify_export(export).faults:
            raise Refused(
                f"{path} is broken, so nothing was restored. {faults[0].heading}.",
                f"Verify it to list its {counted(len(faults), 'fault')}.",
            )
        repository.copy_in(export.rows(), progress)
    return repository


def backup(repository: CampaignRepository, location: Location) -> str:
    """Returns the copy's last receipt. Rows up to a seal never change, so writers need not wait."""
    head = repository.head()
    with CampaignRepository.creating(location) as copy:
        copy.copy_in(repository.rows(head.entry), repository.report_progress)
        for commitment, secret in repository.secrets().items():
            copy.keep_secret(commitment, secret)
    with closing(copy):
        return copy.head().receipt
