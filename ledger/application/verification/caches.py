"""Checks snapshots and checkpoints against a fresh fold."""

from collections.abc import Mapping, Sequence

from pydantic import ValidationError

from ledger.application.caching import PROJECTIONS, Caching, snapshot
from ledger.application.verification.verdict import Verdict
from ledger.domain.events.record import Sealed
from ledger.domain.state import CampaignState
from ledger.errors import Damaged
from ledger.store.hash_chain import EventRow
from ledger.store.mapper import UnknownEvent
from projections.projection import Projection


class CacheCheck:
    """Make it before reading the record, so that no cache that it holds is newer than that."""

    def __init__(self, verdict: Verdict, caching: Caching) -> None:
        self.verdict, self.store, caches = verdict, caching.store, caching.caches
        self.checkpoints = [
            found for kind in PROJECTIONS if (found := caches.checkpoint(kind.checkpoint))
        ]
        self.snapshots = {stream: caches.snapshots(stream) for stream in caches.snapshotted()}
        self.next = {
            stream: row for stream, rows in self.snapshots.items() if (row := next(rows, None))
        }

    def after(
        self,
        seal: Sealed,
        versions: Mapping[str, int],
        state: CampaignState,
        projections: Sequence[Projection],
    ) -> None:
        for stream in [s for s, row in self.next.items() if row[1] <= versions.get(s, -1)]:
            while (row := self.next.get(stream)) and row[1] <= versions[stream]:
                self._check_snapshot(row, seal.entry, versions[stream], state)
                if following := next(self.snapshots[stream], None):
                    self.next[stream] = following
                else:
                    del self.next[stream]
        for checkpoint in [c for c in self.checkpoints if c.entry == seal.entry]:
            self.checkpoints.remove(checkpoint)
            [fresh] = (p for p in projections if p.checkpoint == checkpoint.name)
            what = f"{checkpoint.name} differs from a fresh fold"
            try:
                stored: object = (checkpoint.seal, fresh.model_validate_json(checkpoint.state))
            except ValidationError:
                stored = "nothing that can be read"
            self.verdict.compare(seal.entry, "checkpoint", what, (seal.hash, fresh), stored)

    def _check_snapshot(
        self, row: EventRow, entry: int, version: int, state: CampaignState
    ) -> None:
        stream, what = row[0], f"snapshot {row[1]} of {row[0]} differs from a fresh fold"
        try:
            stored: object = self.store.snapshot_mapper.decode(*row[2:])
        except UnknownEvent:
            return  # another release's, which is never used
        except Damaged as error:
            stored = error.cause
        self.verdict.compare(entry, "snapshot", f"{what} in its version", version, row[1])
        self.verdict.compare(entry, "snapshot", what, snapshot(state, stream, entry), stored)

    def finish(self) -> None:
        """Whatever is left claims to sum up events that are not there."""
        for checkpoint in self.checkpoints:
            what = f"{checkpoint.name} is of an entry that is not here"
            self.verdict.fault(checkpoint.entry, "checkpoint", what, "that entry", "none")
        for stream, row in self.next.items():
            if not self.store.stream(stream, row[1]):  # else another writer has just taken it
                what = f"a snapshot of {stream} is ahead of its events"
                self.verdict.fault(None, "snapshot", what, f"event {row[1]}", "none")
