"""Runs every check in one pass over the record, of a campaign or of an export."""

import re
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from ledger.application.caching import folds_for
from ledger.application.export_file import ExportFile
from ledger.application.journal import Journal
from ledger.application.verifying.caches import CacheCheck
from ledger.application.verifying.record import RecordCheck
from ledger.application.verifying.rules import check_rules
from ledger.application.verifying.verdict import Verdict
from ledger.domain.corrections import Correction
from ledger.domain.events.base import Event
from ledger.domain.events.record import STORY, Entry
from ledger.domain.events.table import EVENTS
from ledger.domain.world import World
from ledger.errors import Damaged, Invalid, Unavailable
from ledger.store.chain import SEALS, Row
from ledger.store.mapper import TableMapper
from ledger.store.store import Progress
from projections.marks import Marks
from projections.party import Party
from projections.story import Story, as_typed


def verify_campaign(journal: Journal, receipts: Sequence[str], rules: bool) -> Verdict:
    verification = Verification(receipts, rules)
    verification.verdict.checks += ["snapshots", "checkpoints"]
    caches, last = CacheCheck(verification.verdict, journal.caching), None
    with suppress(Damaged):
        last = journal.store.last_seal()[1]
    story = _story(journal.store.stream(STORY), last)
    verdict = verification.run(journal.store.rows(0, last), story, caches)
    caches.finish()
    return verdict


def verify_file(path: Path, receipts: Sequence[str], rules: bool, progress: Progress) -> Verdict:
    if not ExportFile.is_database(path):
        return verify_export(ExportFile(path, progress), receipts, rules)
    journal = Journal.open(path)
    with closing(journal.store):
        journal.store.progress = progress
        return verify_campaign(journal, receipts, rules)


def verify_export(export: ExportFile, receipts: Sequence[str] = (), rules: bool = False) -> Verdict:
    verification = Verification(receipts, rules)
    story = _story((row for row in export.rows() if row[0] == STORY), None)
    verdict = verification.run(export.rows(), story, None)
    for number in export.unreadable:
        verdict.fault(
            None, "export", f"line {number} cannot be read", "one event", "something else"
        )
    if verdict.receipt != export.receipt:
        what = "it does not end where its first line says"
        verdict.fault(None, "export", what, export.receipt, verdict.receipt)
    return verdict


def _story(rows: Iterable[Row], through: int | None) -> Story | None:
    decode, events = TableMapper(EVENTS).decode, []
    for row in rows:
        with suppress(Unavailable):  # the main pass reports it
            events.append(decode(*row[2:]))
    events = [event for event in events if through is None or event.entry <= through]
    return Story(events) if events else None


class Verification:
    def __init__(self, receipts: Sequence[str], rules: bool) -> None:
        self.receipts, self.rules = [_parse(receipt) for receipt in receipts], rules
        self.verdict = Verdict(
            ["the chain", "gaps", "schemas", "the story", *["the rules"] * rules]
        )
        self.record = RecordCheck(self.verdict, (entry for entry, _ in self.receipts))
        self.recorded, self.told, self.marks = World(), World(), Marks()

    def run(self, rows: Iterable[Row], story: Story | None, caches: CacheCheck | None) -> Verdict:
        projections = (Party(), self.marks)
        folds, entry = folds_for(self.recorded, projections), None
        for entry in self.record.entries(rows):
            if self.rules and not isinstance(entry.seal.command, Correction):
                check_rules(self.verdict, self.recorded, as_typed(entry), "as it was recorded")
            for event in entry.events:
                try:
                    for fold in folds[type(event)]:
                        fold(event)
                except Damaged as error:
                    self._does_not_follow(event, error)
            if entry.seal.clock != (clock := self.recorded.campaign.clock):
                self.verdict.fault(
                    entry.seal.entry, "fold", "its seal's clock", clock, entry.seal.clock
                )
            if caches:
                caches.after(entry.seal, self.record.versions, self.recorded, projections)
            if story:
                self._tell(story, entry)
        if story and entry:
            what = "the corrected story and the record lead to different states"
            self.verdict.compare(
                entry.seal.entry, "story", what, vars(self.told), vars(self.recorded)
            )
        self._check_receipts()
        return self.verdict

    def _tell(self, story: Story, entry: Entry) -> None:
        for passage in story.passages_at(entry):
            if self.rules:
                check_rules(self.verdict, self.told, passage, "in the corrected story")
            for fact in passage.facts:
                try:
                    self.told.apply(fact)
                except Damaged as error:
                    self._does_not_follow(fact, error)

    def _does_not_follow(self, event: Event, error: Damaged) -> None:
        what = "an event does not follow from those before it"
        self.verdict.fault(event.entry, "fold", what, "an event that applies", error.cause)

    def _check_receipts(self) -> None:
        for entry, kept in self.receipts:
            hash = self.record.hashes[entry]
            genuine = hash is not None and hash.startswith(kept)
            if hash is None:
                found = f"a record that ends at entry {self.record.versions.get(SEALS, 0)}"
                what = "the entry is missing, so the record was cut or is another campaign's"
                self.verdict.fault(entry, "receipt", what, f"{entry}-{kept}", found)
            elif not genuine:
                what = "this entry, or one before it, is not as it was when the receipt was given"
                self.verdict.fault(
                    entry, "receipt", what, f"{entry}-{kept}", f"{entry}-{hash[:32]}"
                )
            corrected = self._corrections_of(entry) if genuine else None
            self.verdict.receipts.append(
                {"entry": entry, "genuine": genuine, "corrected": corrected}
            )

    def _corrections_of(self, entry: int) -> str | None:
        ways = {
            "voided": self.marks.voided,
            "made impossible": self.marks.impossible,
            "amended": self.marks.amended,
            "decided again": self.marks.retold,
        }
        for way, marked in ways.items():
            if mark := marked(entry):
                return f"{way} by entry {mark.by}"
        return None


def _parse(receipt: str) -> tuple[int, str]:
    found = re.fullmatch(
        r"(?:receipt\s+)?#?([0-9]{1,18})-([0-9a-f]{32,64})\.?", receipt.strip().lower()
    )
    if not found:
        raise Invalid(
            f"{receipt[:90]!r} is not a whole receipt.",
            "A receipt is an entry's number, a hyphen, and 32 letters and digits.",
        )
    return int(found[1]), found[2]
