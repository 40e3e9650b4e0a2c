"""When snapshots and checkpoints are saved, and how a projection catches up from its checkpoint."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar, cast

from pydantic import ValidationError

from ledger.domain.events.base import CAMPAIGN, Event, stream_of
from ledger.domain.events.campaign import CampaignRestated
from ledger.domain.events.character import CharacterRestated
from ledger.domain.events.record import STORY, Sealed
from ledger.domain.events.topics import EVENTS
from ledger.domain.state import CampaignState
from ledger.errors import Unavailable
from ledger.store.hash_chain import SEALS, EventRow, hash_in
from ledger.store.mapper import Envelope
from ledger.store.store import Checkpoint, Store
from projections.projection import Projection, Projector, RecordProjection, registered
from projections.story import CorrectedEntry

P = TypeVar("P", bound=Projection)
CorrectedHistory = Callable[[int], Iterable[CorrectedEntry]]  # as of the given entry

SNAPSHOT_EVERY = 32  # events of one aggregate
CHECKPOINT_EVERY = 100  # events of the whole campaign


class Replay:
    """Builds the state and some projections from the first event on, with no cache."""

    def __init__(self, kinds: Iterable[type[Projection]]) -> None:
        self.state = CampaignState()
        self._projectors = {kind: Projector(kind()) for kind in kinds}
        self._readers = {
            model: [each for each in self._projectors.values() if model in each.reads]
            for model in EVENTS.values()
        }

    def apply(self, event: Event) -> None:
        self.state.apply(event)
        for projector in self._readers[type(event)]:
            projector.feed(event)

    def projection(self, kind: type[P], entry: int, history: CorrectedHistory) -> P:
        """`entry` is the last that was applied."""
        return cast(P, self._projectors[kind].result(lambda: history(entry)))

    def snapshot(self, id: str, entry: int) -> Event | None:
        return _snapshot(self.state, id, entry)


class Caches:
    """Keeps one campaign's snapshots and checkpoints up to date."""

    def __init__(self, store: Store[Event]) -> None:
        self._store = store

    def holds_seal(self, entry: int, hash: str) -> bool:
        row = self._store.row(SEALS, entry)
        return row is not None and hash_in(row[3]) == hash

    def project(self, kind: type[P], seal: Sealed, history: CorrectedHistory) -> P:
        """A projection as of a seal. If that took long, it is saved for the next reader."""
        projection, after = self._from_checkpoint(kind, seal.entry)
        slow = self._must_start_again(kind, after, seal.entry)
        projection, rows = self._catch_up(projection, after, seal.entry, history)
        if slow or rows > 2 * CHECKPOINT_EVERY:
            with suppress(Unavailable):
                is_last = self._store.row(SEALS, seal.entry + 1) is None
                if is_last and kind in registered() and self._store.can_write_now():
                    self._save([projection], seal)
        return projection

    def _from_checkpoint(self, kind: type[P], through: int) -> tuple[P, int]:
        """The saved projection and its entry, or else an empty one and 0."""
        found = self._store.checkpoint(kind.checkpoint)
        if found and found.entry <= through and self.holds_seal(found.entry, found.seal):
            with suppress(ValidationError):
                return kind.from_stored(found.state), found.entry
        return kind(), 0

    def _must_start_again(self, kind: type[Projection], after: int, through: int) -> bool:
        """Whether it is fed the corrected history, and a correction lies in this range."""
        if issubclass(kind, RecordProjection):
            return False
        before, now = (
            self._store.version_at(STORY, self._store.position_of(entry)) if entry else 0
            for entry in (after, through)
        )
        return before != now

    def _catch_up(
        self, projection: P, after: int, through: int, history: CorrectedHistory
    ) -> tuple[P, int]:
        """The projection as of `through`, and the number of rows read."""
        projector, rows = Projector(projection), 0
        unread = {topic for topic, model in EVENTS.items() if model not in projector.reads}
        for row in self._store.rows(after, through):
            rows += 1
            if row[2] not in unread:
                projector.feed(self._store.decode(row))
        return cast(P, projector.result(lambda: history(through))), rows

    def _save(self, projections: Iterable[Projection], seal: Sealed) -> None:
        self._store.put_checkpoints(
            [
                Checkpoint(each.checkpoint, seal.entry, seal.hash, each.model_dump_json().encode())
                for each in projections
            ]
        )

    def save_what_is_due(
        self, rows: Sequence[EventRow], positions: Sequence[int], seal: Sealed, state: CampaignState
    ) -> None:
        """Follows the commit of these rows. `state` is the state after them."""
        versions = {row[0]: row[1] for row in rows}
        due = {row[0] for row in rows if row[1] % SNAPSHOT_EVERY == 0}
        if snapshots := _snapshots(state, due, versions, seal.entry):
            self._store.put_snapshots(snapshots)
        if any(position % CHECKPOINT_EVERY == 0 for position in positions):
            saved = [self._from_checkpoint(kind, seal.entry) for kind in registered()]
            # Starting again would hold up the game, so that is left to the next reader.
            caught_up = [
                self._catch_up(projection, after, seal.entry, lambda _: ())[0]
                for projection, after in saved
                if not self._must_start_again(type(projection), after, seal.entry)
            ]
            self._save(caught_up, seal)

    def rebuild(self, head: Sealed, history: CorrectedHistory) -> int:
        """Replaces every cache, in one pass over the events. Returns the number of events."""
        self._store.clear_caches()
        kinds = registered()
        replay = Replay(kinds)
        versions: dict[str, int] = {}
        due: set[str] = set()
        snapshots: list[Envelope] = []
        for row in self._store.rows(0, head.entry):
            id, version = row[:2]
            versions[id] = version
            if id != SEALS:
                replay.apply(self._store.decode(row))
                if version % SNAPSHOT_EVERY == 0:
                    due.add(id)
            elif due:
                snapshots += _snapshots(replay.state, due, versions, version)
                due.clear()
                if len(snapshots) > 500:
                    self._store.put_snapshots(snapshots)
                    snapshots.clear()
        self._store.put_snapshots(snapshots)
        self._save([replay.projection(kind, head.entry, history) for kind in kinds], head)
        return sum(versions.values())


def _snapshot(state: CampaignState, id: str, entry: int) -> Event | None:
    """One aggregate's state at the end of an entry. The seals and the story have none."""
    at = state.campaign.clock
    if id == CAMPAIGN:
        return CampaignRestated(entry=entry, at=at, state=state.campaign)
    number = id.rpartition("-")[2]
    if not (number.isdecimal() and id == stream_of(int(number))):
        return None
    character = state.characters.get(int(number))
    return CharacterRestated(entry=entry, at=at, character=int(number), state=character)


def _snapshots(
    state: CampaignState, ids: set[str], versions: Mapping[str, int], entry: int
) -> list[Envelope]:
    snapshots = {id: _snapshot(state, id, entry) for id in sorted(ids)}
    return [Envelope(id, versions[id], snapshot) for id, snapshot in snapshots.items() if snapshot]
