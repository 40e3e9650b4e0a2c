"""Checks what is stored: the hash chain, gaps, schemas, receipts and the caches."""

import re
from collections.abc import Iterable, Iterator, Mapping

from pydantic import ValidationError

from ledger.application.caching import Replay, snapshot_of
from ledger.application.repository import CampaignRepository
from ledger.application.verification.verdict import Verdict
from ledger.domain.catalogue import EVENTS, SNAPSHOTS
from ledger.domain.events.base import Event
from ledger.domain.events.record import Entry, Sealed
from ledger.errors import Damaged, Invalid, Unavailable
from ledger.store.hash_chain import NO_HASH, SEALS, EventRow, entry_hash, hash_in
from ledger.store.mapper import TableMapper, UnknownEvent
from ledger.store.store import Checkpoint
from projections.corrections import CorrectionIndex
from projections.projection import Projection

_PASTED_RECEIPT = re.compile(r"(?:receipt\s+)?#?([0-9]{1,18})-([0-9a-f]{32,64})\.?")


def parse_receipt(text: str) -> tuple[int, str]:
    """An entry's number, and at least the first half of its hash."""
    if found := _PASTED_RECEIPT.fullmatch(str(text).strip().lower()):
        return int(found[1]), found[2]
    raise Invalid(
        f"{str(text)[:90]!r} is not a whole receipt.",
        "A receipt is an entry's number, a hyphen, and 32 letters and digits.",
    )


class RowCheck:
    """Checks the rows as it reads them, and afterwards the receipts that players kept.

    versions: each aggregate's last version so far.
    """

    def __init__(self, verdict: Verdict, receipts: Iterable[tuple[int, str]]) -> None:
        self.versions: dict[str, int] = {}
        self._verdict, self._receipts = verdict, list(receipts)
        self._hashes: dict[int, str | None] = {entry: None for entry, _ in self._receipts}
        self._mapper = TableMapper(EVENTS)
        self._stated = self._computed = NO_HASH

    def entries(self, rows: Iterable[EventRow]) -> Iterator[Entry]:
        """Each entry, with those of its events that can be read."""
        unsealed: list[EventRow] = []
        for row in rows:
            if row[0] != SEALS:
                unsealed.append(row)
                continue
            if entry := self._entry(unsealed, row):
                yield entry
            unsealed = []
        last = self.versions.get(SEALS, 0)
        if unsealed or not last:
            self._verdict.events += len(unsealed)
            what, found = "the record does not end with a seal", f"{len(unsealed)} unsealed events"
            self._verdict.fault(last + 1, "chain", what, "a seal", found)

    def _entry(self, rows: list[EventRow], seal_row: EventRow) -> Entry | None:
        verdict, versions, number = self._verdict, self.versions, seal_row[1]
        verdict.entries += 1
        verdict.events += len(rows) + 1
        self._check_chain(rows, seal_row)
        events: list[Event] = []
        for id, version, topic, payload in (*rows, seal_row):
            if version != (expected := versions.get(id, 0) + 1):
                what = f"the events of {id} are not in sequence"
                verdict.fault(number, "gap", what, f"version {expected}", f"version {version}")
            versions[id] = version
            try:
                event = self._mapper.decode(topic, payload)
            except Unavailable as error:
                what = f"event {version} of {id} cannot be read"
                verdict.fault(number, "schema", what, "an event that this release knows", error)
                continue
            if event.stream == id and event.entry == number:
                events.append(event)
            else:
                expected_at = f"entry {event.entry}, on {event.stream}"
                found_at = f"entry {number}, on {id}"
                verdict.fault(number, "schema", f"a {topic} is out of place", expected_at, found_at)
        seal = events.pop() if events else None
        return Entry(seal, events) if type(seal) is Sealed else None

    def _check_chain(self, rows: list[EventRow], seal: EventRow) -> None:
        # Each link is checked against the hash stated before it, so that one fault shows once.
        stated, hash = hash_in(seal[3]), entry_hash(self._stated, rows, seal)
        if hash != stated:
            what = "it is not what was sealed, or does not follow the entry before it"
            self._verdict.fault(seal[1], "chain", what, f"hash {stated}", f"hash {hash}")
        # A receipt covers everything up to its entry, so it is checked against the computed chain.
        unbroken = self._computed == self._stated
        self._computed = hash if unbroken else entry_hash(self._computed, rows, seal)
        self._stated = stated
        self._verdict.receipt = f"{seal[1]}-{stated[:32]}"
        if seal[1] in self._hashes:
            self._hashes[seal[1]] = self._computed

    def check_receipts(self, corrections: CorrectionIndex) -> None:
        """To be called once every row has been read."""
        verdict = self._verdict
        for entry, kept_hash in self._receipts:
            kept, hash = f"{entry}-{kept_hash}", self._hashes[entry]
            genuine = hash is not None and hash.startswith(kept_hash)
            if hash is None:
                what = "the entry is missing, so the record was cut or is another campaign's"
                found = f"a record that ends at entry {self.versions.get(SEALS, 0)}"
                verdict.fault(entry, "receipt", what, kept, found)
            elif not genuine:
                what = "this entry, or one before it, has changed since the receipt was given"
                verdict.fault(entry, "receipt", what, kept, f"{entry}-{hash[: len(kept_hash)]}")
            corrected = _correction_of(entry, corrections) if genuine else None
            verdict.receipts.append({"entry": entry, "genuine": genuine, "corrected": corrected})


def _correction_of(entry: int, corrections: CorrectionIndex) -> str | None:
    lookups = {
        "voided": corrections.voided,
        "made impossible": corrections.impossible,
        "amended": corrections.amended,
        "decided again": corrections.retold,
    }
    for verb, lookup in lookups.items():
        if mark := lookup(entry):
            return f"{verb} by entry {mark.by}"
    return None


class CacheCheck:
    """Compares each snapshot and checkpoint with a replay, when the replay reaches its entry."""

    def __init__(self, verdict: Verdict, repository: CampaignRepository) -> None:
        self._verdict, self._repository, self._store = verdict, repository, repository.store
        self._checkpoints: dict[type[Projection], Checkpoint] = {}
        self._snapshots: dict[str, Iterator[EventRow]] = {}
        self._next: dict[str, EventRow] = {}  # each aggregate's oldest unchecked snapshot

    def start(self, kinds: Iterable[type[Projection]]) -> None:
        """Call this before finding the record's end, so that no checkpoint is newer than that."""
        for kind in kinds:
            if checkpoint := self._store.checkpoint(kind.checkpoint):
                self._checkpoints[kind] = checkpoint
        self._snapshots = self._store.all_snapshots()
        for id in self._snapshots:
            self._take_next_snapshot(id)

    def _take_next_snapshot(self, id: str) -> None:
        self._next.pop(id, None)
        if row := next(self._snapshots[id], None):
            self._next[id] = row

    def check(self, seal: Sealed, versions: Mapping[str, int], replay: Replay) -> None:
        """To be called after the replay has applied each entry."""
        for id in [id for id, row in self._next.items() if row[1] <= versions.get(id, -1)]:
            while (row := self._next.get(id)) and row[1] <= versions[id]:
                self._check_snapshot(row, seal.entry, versions[id], replay)
                self._take_next_snapshot(id)
        for kind in [kind for kind, each in self._checkpoints.items() if each.entry == seal.entry]:
            self._check_checkpoint(kind, seal, replay)

    def _check_snapshot(self, row: EventRow, entry: int, version: int, replay: Replay) -> None:
        what = f"snapshot {row[1]} of {row[0]} differs from the events"
        try:
            stored: object = TableMapper(SNAPSHOTS).decode(*row[2:])
        except UnknownEvent:
            return  # another release's, which is never used
        except Damaged as error:
            stored = error.cause
        self._verdict.compare(entry, "snapshot", f"{what} in its version", version, row[1])
        self._verdict.compare(
            entry, "snapshot", what, snapshot_of(replay.state, row[0], entry), stored
        )

    def _check_checkpoint(self, kind: type[Projection], seal: Sealed, replay: Replay) -> None:
        checkpoint = self._checkpoints.pop(kind)
        what = f"{kind.checkpoint} differs from the events"
        try:
            stored = kind.from_stored(checkpoint.state)
            replayed = replay.projection(kind, lambda: self._repository.corrected_events(seal))
        except (ValidationError, Unavailable):
            self._verdict.fault(seal.entry, "checkpoint", what, "a projection", "unreadable data")
        else:
            expected, found = (seal.hash, replayed), (checkpoint.seal, stored)
            self._verdict.compare(seal.entry, "checkpoint", what, expected, found)

    def finish(self) -> None:
        """Whatever is left sums up events that are not there."""
        for kind, checkpoint in self._checkpoints.items():
            what = f"{kind.checkpoint} is of an entry that is not here"
            self._verdict.fault(checkpoint.entry, "checkpoint", what, "that entry", "none")
        for id, row in self._next.items():
            if not self._store.row(id, row[1]):  # else another writer has just saved it
                what = f"a snapshot of {id} is ahead of its events"
                self._verdict.fault(None, "snapshot", what, f"event {row[1]}", "none")
