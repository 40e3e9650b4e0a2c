"""Runs every check in one pass over a campaign or an export."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain
from typing import cast

from ledger.application.export_file import ExportFile, is_database
from ledger.application.repository import CampaignRepository
from ledger.application.verification.dice import DiceCheck
from ledger.application.verification.history import HistoryCheck, Replay
from ledger.application.verification.storage import CacheCheck, RowCheck, parse_receipt
from ledger.application.verification.verdict import Verdict
from ledger.domain.catalogue import EVENTS
from ledger.domain.events.base import Event
from ledger.domain.events.record import STORY, Sealed
from ledger.domain.verifiable_dice import DICE, DiceThrown
from ledger.errors import Unavailable
from ledger.locations import Location, as_path
from ledger.store.rows import EventRow, TableMapper
from ledger.store.store import Progress
from projections.corrections import CorrectionIndex
from projections.projection import registered
from projections.story import Story

_CHECKS = ("the chain", "gaps", "schemas", "the story")


def verify_file(
    path: Location, receipts: Sequence[str], rules: bool, progress: Progress
) -> Verdict:
    """Verifies an export or a campaign's file, whichever it is."""
    if not is_database(path):
        return verify_export(ExportFile.open(path, progress), receipts, rules)
    with closing(CampaignRepository.open(as_path(path))) as repository:
        repository.store.progress = progress
        return verify_campaign(repository, receipts, rules)


def verify_campaign(
    repository: CampaignRepository, receipts: Sequence[str], rules: bool
) -> Verdict:
    verdict = Verdict([*_CHECKS, *["the rules"] * rules, "snapshots", "checkpoints"])
    store, replay = repository.store, Replay(registered())
    caches = CacheCheck(verdict, repository, replay)
    end = store.end()
    ahead = chain(store.unchecked_rows_of(STORY, end), store.unchecked_rows_of(DICE, end))
    for seal in _check(verdict, receipts, replay, rules, ahead, store.unchecked_rows(None, end)):
        caches.check(seal)
    caches.finish()
    # Commands find entries through the database's index, which the pass did not use.
    if problem := store.database.first_problem():
        verdict.fault(None, "database", "the file's own structure is damaged", "ok", problem)
    return verdict


def verify_export(export: ExportFile, receipts: Sequence[str] = (), rules: bool = False) -> Verdict:
    verdict, replay = Verdict([*_CHECKS, *["the rules"] * rules]), Replay([CorrectionIndex])
    for _ in _check(verdict, receipts, replay, rules, export.rows(), export.rows()):
        pass  # an export has no caches to check
    for number in export.unreadable:
        what = f"line {number} cannot be read"
        verdict.fault(None, "export", what, "one event", "something else")
    if verdict.receipt != export.receipt:
        what = "it does not end where its first line says"
        verdict.fault(None, "export", what, export.receipt, verdict.receipt or "no entry")
    return verdict


def _check(
    verdict: Verdict,
    receipts: Sequence[str],
    replay: Replay,
    rules: bool,
    ahead: Iterable[EventRow],
    rows: Iterable[EventRow],
) -> Iterator[Sealed]:
    """Checks `rows`, and yields each seal once the replay has reached it.

    Later corrections and reveals bear on earlier entries, so those in `ahead` are read first.
    """
    mapper, row_check = TableMapper(EVENTS), RowCheck(verdict, map(parse_receipt, receipts))
    later: dict[str, list[Event]] = {STORY: [], DICE: []}
    for id, _, topic, payload in ahead:
        if id in later and topic != DiceThrown.topic:
            with suppress(Unavailable):  # RowCheck reports it
                later[id].append(mapper.decode(topic, payload))
    history = HistoryCheck(verdict, replay, Story.of(later[STORY]), rules)
    dice = DiceCheck.of(verdict, later[DICE], later[STORY])
    verdict.checks += ["the dice"] if later[DICE] else []
    for entry in row_check.entries(rows):
        history.apply(entry)
        dice.check(entry)
        yield entry.seal
    history.finish()
    dice.finish()
    row_check.check_receipts(cast(CorrectionIndex, replay.projectors[CorrectionIndex].projection))
