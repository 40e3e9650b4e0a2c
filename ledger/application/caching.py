"""When snapshots and checkpoints are saved, and how a projection catches up from one.

A snapshot is the status projection, and so the state of every aggregate, after one entry.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import repeat
from typing import NamedTuple, TypeVar, cast

from pydantic import ValidationError

from ledger.domain.catalogue import EVENTS
from ledger.domain.events.base import Event, GameEvent
from ledger.domain.events.record import STORY
from ledger.errors import Unavailable
from ledger.store.caches import NewCache
from ledger.store.hash_chain import SEALS, EventRow
from ledger.store.store import Store
from projections.projection import Projection, Projector, RecordProjection, registered
from projections.status import StatusProjection

P = TypeVar("P", bound=Projection)
CorrectedHistory = Callable[[], Iterable[GameEvent]]  # as of the last entry that was fed

SNAPSHOT_EVERY = 100  # entries
CHECKPOINT_EVERY = 100  # events
LARGE = 100_000  # bytes. Caches are saved after so many, so that no command reads them again.


def project(store: Store[Event], kind: type[P], entry: int, history: CorrectedHistory) -> P:
    """A projection after an entry. It is saved if that took long, or if its cache was damaged."""
    start = _start_of(store, kind, entry)
    catch_up = _CatchUp(store, [start])
    catch_up.read(entry)
    projection = start.projector.result(history)
    if catch_up.bytes > LARGE or start.outdated or start.damaged:
        with suppress(Unavailable):
            if kind in registered() and store.can_write_now():
                catch_up.save(entry, history)
    return cast(P, projection)


def save_what_is_due(
    store: Store[Event], rows: Sequence[EventRow], events: Sequence[Event], positions: Sequence[int]
) -> None:
    """Follows the commit of `events`, which were stored as `rows` at these positions."""
    is_large = sum(len(row[3]) for row in rows) > LARGE
    if is_large or any(position % CHECKPOINT_EVERY == 0 for position in positions):
        last = events[-1].entry
        starts = [_start_of(store, kind, last) for kind in registered()]
        # Starting again would hold up the game, so that is left to the projection's next reader.
        catch_up = _CatchUp(store, [start for start in starts if not start.outdated])
        catch_up.read(events[0].entry - 1)
        catch_up.feed(zip(rows, events, strict=True))
        catch_up.save(last, lambda: ())


def rebuild(store: Store[Event], last: int, history: CorrectedHistory) -> int:
    """Replaces every cache, in one pass over the events. Returns the number of events."""
    catch_up = _CatchUp(store, [_Start(kind, Projector(kind())) for kind in registered()])
    catch_up.read(last)
    store.caches.clear()
    catch_up.save(last, history)
    return catch_up.events


class _Start(NamedTuple):
    """A projection as of `entry`.

    outdated: a later correction makes it start again.
    damaged: it would start later, if its cache were sound.
    """

    kind: type[Projection]
    projector: Projector
    entry: int = 0
    outdated: bool = False
    damaged: bool = False


def _start_of(store: Store[Event], kind: type[Projection], through: int) -> _Start:
    cache = store.caches.checkpoint(kind.checkpoint)
    damaged = cache is not None and cache.json is None
    if kind is StatusProjection and (cache is None or damaged or cache.entry > through):
        cache = store.caches.snapshot(through)
        damaged |= cache is not None and cache.json is None
    projection, entry = kind(), 0
    if cache and cache.json and cache.name == kind.checkpoint and cache.entry <= through:
        with suppress(ValidationError):
            projection, entry = kind.from_stored(cache.json), cache.entry
    ends = () if issubclass(kind, RecordProjection) else (entry or 1, through)
    corrections = {store.version_at(STORY, store.position_of(end)) for end in ends}
    return _Start(kind, Projector(projection), entry, len(corrections) > 1, damaged)


class _CatchUp:
    """Feeds each projection the events that it lacks, and takes snapshots on the way."""

    def __init__(self, store: Store[Event], starts: Sequence[_Start]) -> None:
        self.events = self.bytes = 0  # fed so far
        self._store, self._starts = store, starts
        self._readers = {
            topic: [start for start in starts if model in start.projector.reads]
            for topic, model in EVENTS.items()
        }
        self._status = next((start for start in starts if start.kind is StatusProjection), None)
        self._snapshots: list[NewCache] = []

    def read(self, through: int) -> None:
        first = min(start.entry for start in self._starts)
        self.feed(zip(self._store.rows(first, through), repeat(None)))

    def feed(self, rows: Iterable[tuple[EventRow, Event | None]]) -> None:
        """Takes whole entries. An event that is not given is decoded only if it is needed."""
        size = 0
        for row, given in rows:
            self.events += 1
            size += len(row[3])
            if (readers := self._readers.get(row[2])) != []:  # `decode` refuses an unknown topic
                event = given or self._store.decode(row)
                for start in readers or ():
                    if event.entry > start.entry:
                        start.projector.feed(event)
            if row[0] == SEALS:
                if size > LARGE or row[1] % SNAPSHOT_EVERY == 0:
                    self._take_snapshot(row)
                self.bytes, size = self.bytes + size, 0

    def _take_snapshot(self, seal: EventRow) -> None:
        if self._status and seal[1] > self._status.entry:
            self._snapshots.append(_cache_of(self._status, seal, lambda: ()))

    def save(self, entry: int, history: CorrectedHistory) -> None:
        """Saves the snapshots and, unless the campaign has gone past `entry`, the checkpoints."""
        seal = self._store.last_seal()
        current = self._starts if seal[1] == entry else []
        checkpoints = [_cache_of(start, seal, history) for start in current]
        self._store.caches.save(checkpoints, self._snapshots)


def _cache_of(start: _Start, seal: EventRow, history: CorrectedHistory) -> NewCache:
    json = start.projector.result(history).model_dump_json()
    return NewCache.of(start.kind.checkpoint, seal, json)
