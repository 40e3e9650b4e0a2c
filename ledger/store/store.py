"""The event store: an `eventsourcing` application that appends whole, sealed entries."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, NamedTuple

from eventsourcing.application import AggregateNotFoundError, Application
from eventsourcing.persistence import EventStore, InfrastructureFactory, IntegrityError, StoredEvent
from eventsourcing.utils import Environment, EnvType

from ledger.errors import Damaged, Raced, Unavailable
from ledger.store.database import Database
from ledger.store.hash_chain import NO_HASH, SEALS, EventRow, entry_hash, hash_in, with_hash
from ledger.store.mapper import E, Envelope, TableMapper

PAGE = 4000

Progress = Callable[[int, int], None]  # so much done, of so much


def no_progress(done: int, total: int) -> None:
    """The progress of work that nobody watches."""


class LoadedAggregate(NamedTuple):
    """An aggregate, in the shape that the library's repository wants."""

    id: str
    version: int
    state: Any


class Store(Application[str], Generic[E]):
    name = "stored"  # gives the tables the same names in both databases
    mapper: TableMapper[E]
    snapshots: EventStore[str] | None

    def __init__(
        self, database: Database, events: Mapping[str, type[E]], snapshots: Mapping[str, type[E]]
    ) -> None:
        self.database = database
        self.mapper = TableMapper(events)
        self.snapshot_mapper = TableMapper(snapshots)
        self.progress: Progress = no_progress
        self.tables = database.tables()
        with database.explained():
            super().__init__()

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        # Not the shell's: a stray CIPHER_KEY or SQLITE_DBNAME there must change nothing.
        snapshots = "stored_snapshots" in self.tables or not self.tables
        settings = {
            "CREATE_TABLE": "n" if self.tables else "y",
            "IS_SNAPSHOTTING_ENABLED": "y" if snapshots else "n",
            "ORIGINATOR_ID_TYPE": "text",
        }
        return Environment(name, self.database.env | settings)

    def construct_factory(self, env: Environment) -> InfrastructureFactory[Any]:
        factory = super().construct_factory(env)
        self.database.prepare(factory)
        return factory

    def construct_mapper(self) -> TableMapper[E]:
        return self.mapper

    def construct_snapshot_store(self) -> EventStore[str]:
        recorder = self.factory.aggregate_recorder(purpose="snapshots")
        return self.factory.event_store(mapper=self.snapshot_mapper, recorder=recorder)

    def close(self) -> None:
        super().close()
        self.database.close()

    def last_seal(self) -> EventRow:
        columns, position = self.database.row, self.database.position
        rows = self.database.query(
            f"SELECT {columns} FROM stored_events ORDER BY {position} DESC LIMIT 1"
        )
        if not rows or rows[0][0] != SEALS:
            raise Damaged(f"{self.database.label} does not end with a sealed entry.")
        row: EventRow = rows[0]
        return row

    def seal(
        self, previous: str, entries: Iterable[Sequence[tuple[str, E]]], number: int
    ) -> Iterator[EventRow]:
        """The rows of entries from `number` on. Each is events by aggregate id, its seal last."""
        versions = {SEALS: number - 1}
        for entry in entries:
            rows: list[EventRow] = []
            for stream, event in entry:
                if stream not in versions:
                    versions[stream] = self._version(stream)
                versions[stream] += 1
                rows.append((stream, versions[stream], *self.mapper.encode(event)))
            seal = rows.pop()
            assert hash_in(seal[3]) == NO_HASH, "a seal comes with a blank hash"
            previous = entry_hash(previous, rows, seal)
            yield from rows
            yield (*seal[:3], with_hash(seal[3], previous))

    def append(self, rows: Sequence[EventRow]) -> Sequence[int]:
        """Stores all the rows or none. A seal's version is the lock on the whole campaign."""
        self.check_writable()
        with self.database.explained():
            try:
                return self.recorder.insert_events([StoredEvent(*row) for row in rows]) or ()
            except IntegrityError:
                # After a lost reply the library inserts again, and collides with its first try.
                if any(found == rows[-1] for found in self.stream(SEALS, rows[-1][1])):
                    return ()
                raise Raced(
                    "Someone else recorded an entry first, so nothing was recorded.",
                    "Look at `woundbook log`, then give the command again.",
                ) from None

    def check_writable(self) -> None:
        if not self.database.writable:
            raise Unavailable(
                f"{self.database.label} is read-only for you, so nothing was changed.",
                "Get the right to write to it, or work on a copy: `woundbook backup FILE`.",
            )

    def _version(self, stream: str) -> int:
        rows = self.database.query(
            f"SELECT {self.database.row} FROM stored_events WHERE originator_id = ? "
            "ORDER BY originator_version DESC LIMIT 1",
            [stream],
        )
        return int(rows[0][1]) if rows else 0

    def stream(self, id: str, version: int | None = None, end: int = 2**63 - 1) -> list[EventRow]:
        """One aggregate's rows up to a position, or just the one with this version."""
        sql = f"SELECT {self.database.row} FROM stored_events WHERE originator_id = ?"
        if version is not None:
            return self.database.query(f"{sql} AND originator_version = ?", [id, version])
        sql += f" AND {self.database.position} <= ? ORDER BY originator_version"
        return self.database.query(sql, [id, end])

    def load(self, id: str, version: int | None = None) -> Any:
        """An aggregate's state, from its nearest snapshot. None before its first event."""
        with self.database.explained():
            try:
                aggregate: LoadedAggregate = self.repository.get(
                    id, version=version, projector_func=_fold
                )
            except AggregateNotFoundError:
                return None
            except (TypeError, LookupError):  # the library trusts the columns and their types
                raise Damaged(f"A stored event of {id} is malformed.") from None
        return aggregate.state

    def rows(self, after: int = 0, through: int | None = None) -> Iterator[EventRow]:
        """The rows of the entries in this range, in the order stored."""
        end = self.end() if through is None else self.position_of(through)
        return self.between(self.position_of(after) if after else None, end)

    def end(self) -> int:
        """The position of the last row. Entries are stored whole, so it is a seal's."""
        sql = f"SELECT coalesce(max({self.database.position}), 0) FROM stored_events"
        return int(self.database.query(sql)[0][0])

    def between(self, start: int | None, end: int) -> Iterator[EventRow]:
        """The rows after one position and up to another, a page at a time."""
        # The library's notification log would do, but wrapping a row costs more than reading it.
        columns, position = self.database.row, self.database.position
        if start is None:
            [(start,)] = self.database.query(
                f"SELECT coalesce(min({position}), 1) - 1 FROM stored_events"
            )
        done = start
        while done < end:
            [(stop,)] = self.database.query(
                f"SELECT max(p) FROM (SELECT {position} AS p FROM stored_events "
                f"WHERE {position} > ? ORDER BY {position} LIMIT {PAGE}) AS page",
                [done],
            )
            stop = min(stop, end)
            yield from self.database.query(
                f"SELECT {columns} FROM stored_events WHERE {position} > ? AND {position} <= ? "
                f"ORDER BY {position}",
                [done, stop],
            )
            done = stop
            self.progress(done - start, end - start)

    def version_at(self, id: str, position: int) -> int:
        rows = self.database.query(
            f"SELECT {self.database.row} FROM stored_events WHERE originator_id = ? "
            f"AND {self.database.position} <= ? ORDER BY originator_version DESC LIMIT 1",
            [id, position],
        )
        return int(rows[0][1]) if rows else 0

    def position_of(self, entry: int) -> int:
        rows = self.database.query(
            f"SELECT {self.database.position} FROM stored_events "
            "WHERE originator_id = ? AND originator_version = ?",
            [SEALS, entry],
        )
        if not rows:
            raise Damaged(f"Entry {entry} is missing.")
        position: int = rows[0][0]
        return position


def _fold(aggregate: LoadedAggregate | None, envelopes: Iterable[Any]) -> LoadedAggregate | None:
    envelope: Envelope
    for envelope in envelopes:
        id, version, event = envelope
        # The library accepts a gap, and would fold a state that never was.
        if aggregate and version != aggregate.version + 1:
            raise Damaged(f"Event {aggregate.version + 1} of {id} is missing.")
        try:
            aggregate = LoadedAggregate(id, version, event.evolve(aggregate and aggregate.state))
        except (LookupError, AttributeError, ValueError) as error:
            raise Damaged(f"Event {version} of {id} does not follow from those before.") from error
    return aggregate
