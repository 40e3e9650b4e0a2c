"""When snapshots and checkpoints are saved, and how a projection catches up from its checkpoint."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar, cast

from eventsourcing.persistence import Notification
from pydantic import ValidationError

from ledger.domain.catalogue import EVENTS
from ledger.domain.events.base import CAMPAIGN, Event, GameEvent, stream_of
from ledger.domain.events.campaign import CampaignRestated
from ledger.domain.events.character import CharacterRestated
from ledger.domain.events.record import STORY, Sealed
from ledger.domain.state import CampaignState
from ledger.errors import Unavailable
from ledger.store.hash_chain import SEALS
from ledger.store.mapper import Envelope
from ledger.store.store import Store
from projections.projection import Projection, Projector, RecordProjection, registered
from projections.status import StatusProjection

P = TypeVar("P", bound=Projection)
CorrectedHistory = Callable[[], Iterable[GameEvent]]  # as of the last entry that was fed

SNAPSHOT_EVERY = 32  # events of one aggregate
CHECKPOINT_EVERY = 100  # events of the whole campaign
CHECKPOINT_AFTER_BYTES = 100_000  # so that a large entry is not read again by every command


class Replay:
    """Builds the state and some projections from the first event on, with no cache.

    The state is read from the status projection, so that no event is applied twice.
    """

    def __init__(self, kinds: Iterable[type[Projection]]) -> None:
        self._status = StatusProjection()
        others = {kind: Projector(kind()) for kind in kinds if kind is not StatusProjection}
        self.projectors = others | {StatusProjection: Projector(self._status)}
        self._readers = {
            model: [each for each in others.values() if model in each.reads]
            for model in EVENTS.values()
        }

    @property
    def state(self) -> CampaignState:
        return CampaignState(self._status.campaign, self._status.characters.values())

    def apply(self, event: Event) -> None:
        self._status.apply(event)
        for projector in self._readers[type(event)]:
            projector.feed(event)

    def projection(self, kind: type[P], history: CorrectedHistory) -> P:
        return cast(P, self.projectors[kind].result(history))


def project(store: Store[Event], kind: type[P], seal: Sealed, history: CorrectedHistory) -> P:
    """A projection as of a seal. If that took long, it is saved for the next reader."""
    start = _start_of(store, kind, seal.entry)
    slow = _catch_up(store, [start], seal.entry) > CHECKPOINT_AFTER_BYTES or start.outdated
    projection = start.projector.result(history)
    with suppress(Unavailable):
        is_last = slow and store.row(SEALS, seal.entry + 1) is None
        if is_last and kind in registered() and store.can_write_now():
            _save(store, [projection], seal)
    return cast(P, projection)


def save_what_is_due(
    store: Store[Event],
    events: Sequence[Event],
    saved: Sequence[Notification],
    seal: Sealed,
    state: CampaignState,
) -> None:
    """Follows the commit of `events`, which were stored as `saved` and lead to `state`."""
    versions = {str(event.originator_id): event.originator_version for event in saved}
    due = {str(e.originator_id) for e in saved if e.originator_version % SNAPSHOT_EVERY == 0}
    if due:
        store.put_snapshots(_snapshots(state, due, versions, seal.entry))
    is_large = sum(len(event.state) for event in saved) > CHECKPOINT_AFTER_BYTES
    if is_large or any(event.id % CHECKPOINT_EVERY == 0 for event in saved):
        starts = [_start_of(store, kind, seal.entry) for kind in registered()]
        # Starting again would hold up the game, so that is left to the projection's next reader.
        starts = [start for start in starts if not start.outdated]
        _catch_up(store, starts, events[0].entry - 1)
        for event in events:
            _feed(starts, event)
        _save(store, [start.projector.result(lambda: ()) for start in starts], seal)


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


class _Start(NamedTuple):
    """A projection as of `entry`. It is `outdated` if a later correction makes it start again."""

    projector: Projector
    entry: int
    outdated: bool


def _start_of(store: Store[Event], kind: type[Projection], through: int) -> _Start:
    """From the projection's checkpoint, if this very chain holds its seal."""
    projection, entry, found = kind(), 0, store.checkpoint(kind.checkpoint)
    if found and found.entry <= through and store.hash_of(found.entry) == found.seal:
        with suppress(ValidationError):
            projection, entry = kind.from_stored(found.state), found.entry
    ends = () if issubclass(kind, RecordProjection) else (entry or 1, through)
    corrections = {store.version_at(STORY, store.position_of(end)) for end in ends}
    return _Start(Projector(projection), entry, outdated=len(corrections) > 1)


def _catch_up(store: Store[Event], starts: Sequence[_Start], through: int) -> int:
    """Feeds each projection the events that it lacks. Returns the number of bytes read."""
    needed = {model for start in starts for model in start.projector.reads}
    skipped = {topic for topic, model in EVENTS.items() if model not in needed}
    size, first = 0, min(start.entry for start in starts)
    for row in store.rows(first, through) if first < through else ():
        size += len(row[3])
        if row[2] not in skipped:
            _feed(starts, store.decode(row))
    return size


def _feed(starts: Sequence[_Start], event: Event) -> None:
    for start in starts:
        if event.entry > start.entry:
            start.projector.feed(event)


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
