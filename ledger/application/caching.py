"""When snapshots and checkpoints are taken, and how projections catch up from them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from pydantic import ValidationError

from ledger.domain.events.base import CAMPAIGN, Event, stream_of
from ledger.domain.events.campaign import CampaignRestated
from ledger.domain.events.character import CharacterRestated
from ledger.domain.events.record import Sealed
from ledger.domain.events.topics import EVENTS
from ledger.domain.state import CampaignState
from ledger.errors import Unavailable
from ledger.store.caches import Caches, Checkpoint
from ledger.store.hash_chain import SEALS, EventRow, hash_in
from ledger.store.mapper import Envelope
from ledger.store.store import Store
from projections.corrections import CorrectionIndex
from projections.projection import Projection
from projections.status import StatusProjection

P = TypeVar("P", bound=Projection)

PROJECTIONS: tuple[type[Projection], ...] = (StatusProjection, CorrectionIndex)
SNAPSHOT_EVERY = 32  # events of one aggregate
CHECKPOINT_EVERY = 100  # events of the campaign


def snapshot(state: CampaignState, stream: str, entry: int) -> Event | None:
    """One aggregate's state at the end of an entry. The seals and the story have none."""
    at = state.campaign.clock
    if stream == CAMPAIGN:
        return CampaignRestated(entry=entry, at=at, state=state.campaign)
    id = stream.rpartition("-")[2]
    if not (id.isdecimal() and stream == stream_of(int(id))):
        return None
    character = state.characters.get(int(id))
    return CharacterRestated(entry=entry, at=at, character=int(id), state=character)


def folds_for(
    state: CampaignState, projections: Sequence[Projection]
) -> dict[type[Event], list[Callable[[Event], None]]]:
    """For each type of event, what it is to be folded into."""
    return {
        model: [state.apply, *(p.apply for p in projections if model in p.reads)]
        for model in EVENTS.values()
    }


class Caching:
    def __init__(self, store: Store[Event]) -> None:
        self.store = store
        self.caches = Caches(store)

    def project(self, kind: type[P], entry: int, hash: str) -> P:
        """A projection as of that seal: its checkpoint, caught up in memory."""
        projection, after = self.checkpointed(kind, entry)
        behind = self.catch_up(projection, after, entry)
        if behind > 2 * CHECKPOINT_EVERY and self._may_save(entry):
            with suppress(Unavailable):
                self.save(projection, entry, hash)
        return projection

    def checkpointed(self, kind: type[P], through: int) -> tuple[P, int]:
        """A checkpoint is used only if this very chain holds its seal."""
        found = self.caches.checkpoint(kind.checkpoint)
        if found and found.entry <= through:
            seals = [hash_in(row[3]) for row in self.store.stream(SEALS, found.entry)]
            with suppress(ValidationError):
                if seals == [found.seal]:
                    return kind.model_validate_json(found.state), found.entry
        return kind(), 0

    def catch_up(self, projection: Projection, after: int, through: int) -> int:
        """Gives the number of rows that it took."""
        skipped = {topic for topic, model in EVENTS.items() if model not in projection.reads}
        rows = 0
        for rows, (_, _, topic, payload) in enumerate(self.store.rows(after, through), 1):  # noqa: B007
            if topic not in skipped:
                projection.apply(self.store.mapper.decode(topic, payload))
        return rows

    def save(self, projection: Projection, entry: int, hash: str) -> None:
        self.caches.create_tables()
        state = projection.model_dump_json().encode()
        self.caches.put_checkpoint(Checkpoint(projection.checkpoint, entry, hash, state))

    def _may_save(self, entry: int) -> bool:
        database = self.store.database
        return entry == self.store.last_seal()[1] and database.writable and not database.busy()

    def refresh(
        self, rows: Sequence[EventRow], positions: Sequence[int], seal: Sealed, state: CampaignState
    ) -> None:
        """Takes whatever has fallen due with these new rows."""
        if self.caches.unreadable:
            self.rebuild(seal)
            return
        versions = {row[0]: row[1] for row in rows}
        due = {row[0] for row in rows if row[1] % SNAPSHOT_EVERY == 0}
        if snapshots := list(_snapshots(state, due, versions, seal.entry)):
            self.caches.create_tables()
            self.caches.put_snapshots(snapshots)
        if any(position % CHECKPOINT_EVERY == 0 for position in positions):
            for kind in PROJECTIONS:
                projection, after = self.checkpointed(kind, seal.entry)
                self.catch_up(projection, after, seal.entry)
                self.save(projection, seal.entry, seal.hash)

    def rebuild(self, head: Sealed) -> int:
        """Folds every cache again from nothing, in one pass. Gives the number of events."""
        self.caches.clear()
        state, projections = CampaignState(), [kind() for kind in PROJECTIONS]
        folds = folds_for(state, projections)
        decode, versions, due = self.store.mapper.decode, {}, set()
        snapshots: list[Envelope] = []
        for stream, version, topic, payload in self.store.rows(0, head.entry):
            versions[stream] = version
            if stream != SEALS:
                event = decode(topic, payload)
                for fold in folds[type(event)]:
                    fold(event)
                if version % SNAPSHOT_EVERY == 0:
                    due.add(stream)
            elif due:
                snapshots += _snapshots(state, due, versions, version)
                due.clear()
                if len(snapshots) > 500:
                    self.caches.put_snapshots(snapshots)
                    snapshots.clear()
        self.caches.put_snapshots(snapshots)
        for projection in projections:
            self.save(projection, head.entry, head.hash)
        self.caches.unreadable = False
        return sum(versions.values())


def _snapshots(
    state: CampaignState, streams: set[str], versions: dict[str, int], entry: int
) -> Iterator[Envelope]:
    for stream in sorted(streams):
        if taken := snapshot(state, stream, entry):
            yield Envelope(stream, versions[stream], taken)
