"""When snapshots and checkpoints are saved, and how a projection catches up from its checkpoint."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar, cast

from eventsourcing.persistence import Notification
from pydantic import ValidationError

from ledger.domain.events.base import CAMPAIGN, Event, stream_of
from ledger.domain.events.campaign import CampaignRestated
from ledger.domain.events.character import CharacterRestated
from ledger.domain.events.record import Sealed
from ledger.domain.events.topics import EVENTS
from ledger.domain.state import CampaignState
from ledger.errors import Unavailable
from ledger.store.hash_chain import SEALS
from ledger.store.mapper import Envelope
from ledger.store.store import Store
from projections.projection import Projection, Projector, RecordProjection, registered
from projections.story import CorrectedEntry

P = TypeVar("P", bound=Projection)
CorrectedHistory = Callable[[], Iterable[CorrectedEntry]]  # as of the last entry that was fed

SNAPSHOT_EVERY = 32  # events of one aggregate
CHECKPOINT_EVERY = 100  # events of the whole campaign


class Replay:
    """Builds the state and some projections from the first event on, with no cache."""

    def __init__(self, kinds: Iterable[type[Projection]]) -> None:
        self.state = CampaignState()
        self.projectors = {kind: Projector(kind()) for kind in kinds}
        self._readers = {
            model: [each for each in self.projectors.values() if model in each.reads]
            for model in EVENTS.values()
        }

    def apply(self, event: Event) -> None:
        self.state.apply(event)
        for projector in self._readers[type(event)]:
            projector.feed(event)

    def projection(self, kind: type[P], history: CorrectedHistory) -> P:
        return cast(P, self.projectors[kind].result(history))


def project(store: Store[Event], kind: type[P], seal: Sealed, history: CorrectedHistory) -> P:
    """A projection as of a seal. If that took long, it is saved for the next reader."""
    [projector], rows = _catch_up(store, [kind], seal.entry)
    slow = rows > 2 * CHECKPOINT_EVERY
    projection = projector.result(history)
    with suppress(Unavailable):
        is_last = slow and store.row(SEALS, seal.entry + 1) is None
        if is_last and kind in registered() and store.can_write_now():
            _save(store, [projection], seal)
    return cast(P, projection)


def save_what_is_due(
    store: Store[Event], saved: Sequence[Notification], seal: Sealed, state: CampaignState
) -> None:
    """Follows a commit. `state` is the state after the events that it saved."""
    versions = {str(event.originator_id): event.originator_version for event in saved}
    due = {str(e.originator_id) for e in saved if e.originator_version % SNAPSHOT_EVERY == 0}
    if due:
        store.put_snapshots(_snapshots(state, due, versions, seal.entry))
    if any(event.id % CHECKPOINT_EVERY == 0 for event in saved):
        # The others may have to start again after a correction, so their readers save them.
        kinds = [kind for kind in registered() if issubclass(kind, RecordProjection)]
        projectors, _ = _catch_up(store, kinds, seal.entry)
        _save(store, [projector.result(tuple) for projector in projectors], seal)


def rebuild(store: Store[Event], head: Sealed, history: CorrectedHistory) -> int:
    """Replaces every cache, in one pass over the events. Returns the number of events."""
    store.clear_caches()
    replay = Replay(registered())
    versions: dict[str, int] = {}
    due: set[str] = set()
    snapshots: list[Envelope] = []
    for row in store.rows(0, head.entry):
        id, version = row[:2]
        versions[id] = version
        if id != SEALS:
            replay.apply(store.decode(row))
            if version % SNAPSHOT_EVERY == 0:
                due.add(id)
        elif due:
            snapshots += _snapshots(replay.state, due, versions, version)
            due.clear()
            if len(snapshots) > 500:
                store.put_snapshots(snapshots)
                snapshots.clear()
    store.put_snapshots(snapshots)
    _save(store, [projector.result(history) for projector in replay.projectors.values()], head)
    return sum(versions.values())


def _catch_up(
    store: Store[Event], kinds: Iterable[type[Projection]], through: int
) -> tuple[list[Projector], int]:
    """Feeds each projection the events after its checkpoint. Also returns the rows read."""
    starts = dict(_from_checkpoint(store, kind, through) for kind in kinds)
    needed = {model for projector in starts for model in projector.reads}
    skipped = {topic for topic, model in EVENTS.items() if model not in needed}
    rows = 0
    for row in store.rows(min(starts.values()), through):
        rows += 1
        if row[2] not in skipped:
            event = store.decode(row)
            for projector, start in starts.items():
                if event.entry > start:
                    projector.feed(event)
    return list(starts), rows


def _from_checkpoint(
    store: Store[Event], kind: type[Projection], through: int
) -> tuple[Projector, int]:
    """The saved projection and its entry, or else an empty one and 0."""
    found = store.checkpoint(kind.checkpoint)
    if found and found.entry <= through and store.hash_of(found.entry) == found.seal:
        with suppress(ValidationError):
            return Projector(kind.from_stored(found.state)), found.entry
    return Projector(kind()), 0


def _save(store: Store[Event], projections: Iterable[Projection], seal: Sealed) -> None:
    states = {each.checkpoint: each.model_dump_json().encode() for each in projections}
    store.put_checkpoints(seal.entry, seal.hash, states)


def snapshot_of(state: CampaignState, id: str, entry: int) -> Event | None:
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
    snapshots = {id: snapshot_of(state, id, entry) for id in sorted(ids)}
    return [Envelope(id, versions[id], snapshot) for id, snapshot in snapshots.items() if snapshot]
