"""Runs every check in one pass over the record, of a campaign or of an export."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

from ledger.application.caching import folds_for
from ledger.application.export_file import ExportFile
from ledger.application.repository import CampaignRepository
from ledger.application.verification.caches import CacheCheck
from ledger.application.verification.receipts import Receipt, check_receipt
from ledger.application.verification.record import RecordCheck
from ledger.application.verification.rules import check_rules
from ledger.application.verification.story import StoryCheck
from ledger.application.verification.verdict import Verdict
from ledger.domain.corrections import Correction
from ledger.domain.events.record import STORY
from ledger.domain.state import CampaignState
from ledger.errors import Damaged
from ledger.store.hash_chain import EventRow
from ledger.store.store import Progress
from projections.corrections import CorrectionIndex
from projections.status import StatusProjection
from projections.story import as_typed


def verify_campaign(
    repository: CampaignRepository, receipts: Sequence[str], rules: bool
) -> Verdict:
    verification, store = Verification(receipts, rules), repository.store
    verdict = verification.verdict
    verdict.checks += ["snapshots", "checkpoints"]
    caches, end = CacheCheck(verdict, repository.caching), store.end()
    verification.run(store.between(None, end), store.stream(STORY, end=end), caches)
    caches.finish()
    if verdict.ok:
        _check_loading(verdict, repository, verification.state)
    return verdict


def _check_loading(
    verdict: Verdict, repository: CampaignRepository, replayed: CampaignState
) -> None:
    """Commands find their events through the database's index, which the pass did not use."""
    what = "what commands load differs from a fresh fold"
    try:
        head, loaded = repository.load()
    except Damaged as error:
        verdict.fault(verdict.entries, "fold", what, "the same state", error)
    else:
        if head.entry == verdict.entries:  # else another writer has gone on
            verdict.compare(head.entry, "fold", what, vars(replayed), vars(loaded))


def verify_file(path: Path, receipts: Sequence[str], rules: bool, progress: Progress) -> Verdict:
    if not ExportFile.is_database(path):
        return verify_export(ExportFile(path, progress), receipts, rules)
    repository = CampaignRepository.open(path)
    with closing(repository.store):
        repository.store.progress = progress
        return verify_campaign(repository, receipts, rules)


def verify_export(export: ExportFile, receipts: Sequence[str] = (), rules: bool = False) -> Verdict:
    verification = Verification(receipts, rules)
    verdict = verification.verdict
    verification.run(export.rows(), [row for row in export.rows() if row[0] == STORY], None)
    for number in export.unreadable:
        what = f"line {number} cannot be read"
        verdict.fault(None, "export", what, "one event", "something else")
    if verdict.receipt != export.receipt:
        what = "it does not end where its first line says"
        verdict.fault(None, "export", what, export.receipt, verdict.receipt or "no entry")
    return verdict


class Verification:
    def __init__(self, receipts: Sequence[str], rules: bool) -> None:
        self.receipts, self.rules = [Receipt.read(text) for text in receipts], rules
        self.verdict = Verdict(
            ["the chain", "gaps", "schemas", "the story", *["the rules"] * rules]
        )
        self.state = CampaignState()

    def run(
        self, rows: Iterable[EventRow], story_rows: Iterable[EventRow], caches: CacheCheck | None
    ) -> None:
        verdict, state, marks = self.verdict, self.state, CorrectionIndex()
        record = RecordCheck(verdict, (receipt.entry for receipt in self.receipts))
        story = StoryCheck(verdict, state, story_rows, self.rules)
        projections = (StatusProjection(), marks)
        folds, number = folds_for(state, projections), 0
        for entry in record.entries(rows):
            seal, number = entry.seal, entry.seal.entry
            if self.rules and not isinstance(seal.command, Correction):
                check_rules(verdict, state, as_typed(entry), "as it was recorded")
            story.tell(entry)
            for event in entry.events:
                try:
                    for fold in folds[type(event)]:
                        fold(event)
                except Exception as error:  # a forged event can fail in any way
                    what = "an event does not follow from those before it"
                    verdict.fault(number, "fold", what, "an event that applies", error)
            if seal.clock != state.campaign.clock:
                what = "its seal does not show the clock as its events leave it"
                verdict.fault(number, "fold", what, state.campaign.clock, seal.clock)
            if caches:
                caches.after(seal, record.versions, state, projections)
        story.finish(number)
        for receipt in self.receipts:
            check_receipt(verdict, receipt, record, marks)
