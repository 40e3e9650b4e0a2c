"""The event store: an `eventsourcing` application that saves whole, sealed entries."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, Generic, NamedTuple

from eventsourcing.application import AggregateNotFoundError, Application, Repository
from eventsourcing.persistence import (
    AggregateRecorder,
    EventStore,
    InfrastructureFactory,
    IntegrityError,
    Notification,
    StoredEvent,
)
from eventsourcing.utils import Environment, EnvType

from ledger.errors import Damaged, Invalid, Raced, Unavailable
from ledger.store.database import Database, Location, is_url
from ledger.store.hash_chain import (
    NO_HASH,
    SEALS,
    EventRow,
    checked,
    entry_hash,
    hash_in,
    with_hash,
)
from ledger.store.mapper import E, Envelope, TableMapper
from ledger.store.sqlite import SQLiteFile

PAGE = 2000  # rows read at a time. A writer waits for no more than one page.
_CREATE_SECRETS = "CREATE TABLE IF NOT EXISTS {schema}.dice_secrets (commitment TEXT, secret TEXT)"

Progress = Callable[[int, int], None]  # is given the work done and the total


def no_progress(done: int, total: int) -> None:
    """Ignores progress."""


def connect(location: Location, create: bool = False, read_only: bool = False) -> Database:
    """Opens the database for a file name or a URL."""
    if not is_url(location):
        return SQLiteFile.open(location, create, read_only)
    if not str(location).startswith(("postgresql://", "postgres://")):
        raise Invalid("A campaign's URL begins with postgresql://.", "For a file, give its path.")
    try:
        from ledger.store.postgres import PostgresSchema  # psycopg is optional, and slow to load
    except ImportError:
        raise Unavailable(
            "PostgreSQL support is not installed.",
            "Install Woundbook with its extra: `pipx install --force '.[postgres]'` in the clone.",
        ) from None
    database = PostgresSchema.open(str(location), create)
    database.writable = database.writable and not read_only
    return database


def raced(why: str) -> Raced:
    hint = "Look at the log, then give the command again."
    return Raced(f"{why}, so nothing was recorded.", hint, "raced")


class Checkpoint(NamedTuple):
    """A saved projection: the last entry in it, that entry's hash, and its JSON."""

    entry: int
    seal: str
    state: bytes


class LoadedAggregate(NamedTuple):
    """An aggregate, in the shape that the library's repository expects."""

    id: str
    version: int
    state: Any


class Store(Application[str], Generic[E]):
    """A position is a notification id: an event's place in the whole campaign.

    Snapshots and checkpoints are caches. Deleting them loses nothing.
    """

    log_section_size = PAGE
    mapper: TableMapper[E]
    snapshots: EventStore[str]

    def __init__(
        self,
        database: Database,
        tables: set[str],
        events: Mapping[str, type[E]],
        snapshots: Mapping[str, type[E]],
    ) -> None:
        self.database, self._tables = database, tables
        self.mapper, self._snapshot_mapper = TableMapper(events), TableMapper(snapshots)
        self.progress: Progress = no_progress
        self.has_unreadable_snapshot = False
        with database.translating_errors():
            super().__init__()

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        # Not the shell's: a stray CIPHER_KEY or SQLITE_DBNAME there must change nothing.
        return Environment(name, {})

    def construct_factory(self, env: Environment) -> InfrastructureFactory[Any]:
        return self.database.factory

    def construct_mapper(self) -> TableMapper[E]:
        return self.mapper

    def construct_snapshot_store(self) -> EventStore[str]:
        recorder = self.factory.aggregate_recorder(purpose="snapshots")
        return self.factory.event_store(mapper=self._snapshot_mapper, recorder=recorder)

    @property
    def label(self) -> str:
        return self.database.label

    def close(self) -> None:
        self.database.close()

    # Writing

    def create_tables(self) -> None:
        self._prepare_to_write()
        self._create_table_of(self.recorder)
        self.database.forbid_changes()
        self.database.query(_CREATE_SECRETS)
        self._create_cache_tables()

    def _create_table_of(self, recorder: AggregateRecorder) -> None:
        with self.database.translating_errors():
            recorder.create_table()  # type: ignore[attr-defined]  # both back ends have it

    def seal(
        self, previous: str, entries: Iterable[Sequence[tuple[str, E]]], first: int
    ) -> Iterator[EventRow]:
        """The rows of the entries numbered from `first`, chained to the hash `previous`.

        An entry is its events, each with its aggregate's id. The last is a seal with a blank hash.
        """
        versions = {SEALS: first - 1}
        for entry in entries:
            rows: list[EventRow] = []
            for id, event in entry:
                if id not in versions:
                    last = self._select(self.recorder, id, desc=True, limit=1)
                    versions[id] = last[0][1] if last else 0
                versions[id] += 1
                rows.append((id, versions[id], *self.mapper.encode(event)))
            seal = rows.pop()
            assert hash_in(seal[3]) == NO_HASH
            previous = entry_hash(previous, rows, seal)
            yield from rows
            yield (*seal[:3], with_hash(seal[3], previous))

    def append(self, rows: Sequence[EventRow]) -> list[Notification]:
        """Stores all the rows or none.

        Two writers would give their seals the same version, so only one of them can succeed.
        """
        self._prepare_to_write()
        events: list[Any] = [StoredEvent(*row) for row in rows]
        with self.database.translating_errors(), suppress(IntegrityError):
            return [recording.notification for recording in self.save(*events)]
        # After a lost reply the library inserts again, and collides with its first attempt.
        if self.row(SEALS, rows[-1][1]) != rows[-1]:
            raise raced("Someone else recorded an entry first")
        return []

    def copy_in(self, rows: Iterator[EventRow]) -> None:
        """Stores rows that are sealed already, a page at a time."""
        while page := list(islice(rows, PAGE)):
            self.append(page)

    def _prepare_to_write(self) -> None:
        if not self.database.writable:
            raise Unavailable(
                f"{self.label} is read-only for you, so nothing was changed.",
                "Get the right to write to it, or work on a backup of it.",
            )
        self.database.prepare_to_write()

    def mark_complete(self, format: int) -> None:
        """The last step in creating a campaign."""
        self.database.query(f"CREATE TABLE {{schema}}.woundbook AS SELECT {format:d} AS format")

    def can_write_now(self) -> bool:
        return self.database.writable and not self.database.busy()

    # Reading

    def check_chain(self) -> None:
        """Hashes every event, and decodes none."""
        last = deque(checked(self.rows(), 0, NO_HASH), maxlen=1)
        if not last or last[0][0] != SEALS:
            raise Damaged(f"{self.label} does not end with a sealed entry.")

    def decode(self, row: EventRow) -> E:
        return self.mapper.decode(row[2], row[3])

    def load(self, id: str, position: int) -> Any:
        """An aggregate's state at a position, from its nearest snapshot. None if it has none."""
        version = self.version_at(id, position)
        with suppress(Unavailable):
            return self._get(self.repository, id, version)
        state = self._get(Repository(self.events), id, version)
        self.has_unreadable_snapshot = True
        return state

    def _get(self, repository: Repository[str], id: str, version: int) -> Any:
        with self._reading(), suppress(AggregateNotFoundError):
            found: LoadedAggregate = repository.get(id, version=version, projector_func=_evolve)
            return found.state
        return None

    def row(self, id: str, version: int) -> EventRow | None:
        return next(iter(self._select(self.recorder, id, gt=version - 1, lte=version)), None)

    def hash_of(self, entry: int) -> str | None:
        row = self.row(SEALS, entry)
        return hash_in(row[3]) if row else None

    def rows_of(self, id: str, position: int) -> Iterator[EventRow]:
        """One aggregate's rows, up to a position."""
        return self._pages(self.recorder, id, self.version_at(id, position), PAGE)

    def last_row(self) -> EventRow | None:
        end = self.end()
        return next(self.rows_between(end - 1, end), None)

    def end(self) -> int:
        """The last position. Entries are stored whole, so it is that of a seal."""
        with self.database.translating_errors():
            return self.recorder.max_notification_id() or 0

    def rows(self, after: int = 0, through: int | None = None) -> Iterator[EventRow]:
        """The rows of the entries in this range, in the order stored."""
        end = self.end() if through is None else self.position_of(through)
        return self.rows_between(self.position_of(after) if after else None, end)

    def rows_between(self, start: int | None, end: int) -> Iterator[EventRow]:
        """The rows after one position and up to another, from the notification log."""
        log, done = self.notification_log, start
        while done is None or done < end:
            with self._reading():
                page = log.select(done, PAGE, stop=end, inclusive_of_start=False)
            yield from map(_as_row, page)
            done = page[-1].id if len(page) == PAGE else end
            self.progress(done - (start or 0), end - (start or 0))

    def _pages(
        self, recorder: AggregateRecorder, id: str, last: int | None, size: int
    ) -> Iterator[EventRow]:
        after = None
        while True:
            rows = self._select(recorder, id, gt=after, lte=last, limit=size)
            yield from rows
            if len(rows) < size or rows[-1][1] <= (after or 0):
                return
            after = rows[-1][1]

    def _select(self, recorder: AggregateRecorder, id: str, **range: Any) -> list[EventRow]:
        with self._reading():
            return list(map(_as_row, recorder.select_events(id, **range)))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with self.database.translating_errors():
                yield
        except (TypeError, LookupError):  # the library trusts the columns and their types
            raise Damaged(f"A table of {self.label} is malformed.") from None

    # The library cannot convert between versions and positions, so these two use SQL.

    def position_of(self, entry: int) -> int:
        """The position of an entry's seal."""
        rows = self.database.query(
            f"SELECT {self.database.position_column} FROM {{schema}}.stored_events "
            "WHERE originator_id = ? AND originator_version = ?",
            [SEALS, entry],
        )
        if not rows:
            raise Damaged(f"Entry {entry} is missing.")
        return int(rows[0][0])

    def version_at(self, id: str, position: int) -> int:
        """How many events an aggregate had at a position."""
        rows = self.database.query(
            "SELECT originator_version FROM {schema}.stored_events WHERE originator_id = ? AND "
            f"{self.database.position_column} <= ? ORDER BY originator_version DESC LIMIT 1",
            [id, position],
        )
        return rows[0][0] if rows and type(rows[0][0]) is int else 0

    # The secrets of verifiable dice. They lie beside the record, so that no export holds them.

    def secrets(self) -> dict[str, str]:
        """By their commitments."""
        if "dice_secrets" not in self.database.tables():  # another process may have just made it
            return {}
        rows = self.database.query("SELECT commitment, secret FROM {schema}.dice_secrets")
        return {str(commitment): str(secret) for commitment, secret in rows}

    def put_secret(self, commitment: str, secret: str) -> None:
        self._prepare_to_write()
        if "dice_secrets" not in self.database.tables():
            self.database.query(_CREATE_SECRETS)
        self.database.query("INSERT INTO {schema}.dice_secrets VALUES (?, ?)", [commitment, secret])

    # Caches

    def _create_cache_tables(self) -> None:
        if "checkpoints" not in self._tables:
            self.database.query(
                "CREATE TABLE IF NOT EXISTS {schema}.checkpoints (name TEXT PRIMARY KEY, "
                f"entry BIGINT NOT NULL, seal TEXT NOT NULL, "
                f"state {self.database.bytes_type} NOT NULL)"
            )
        if "stored_snapshots" not in self._tables:
            self._create_table_of(self.snapshots.recorder)
        self._tables |= {"checkpoints", "stored_snapshots"}

    def clear_caches(self) -> None:
        self._prepare_to_write()
        self._create_cache_tables()
        self.database.query("DELETE FROM {schema}.checkpoints")
        self.database.query("DELETE FROM {schema}.stored_snapshots")
        self.has_unreadable_snapshot = False

    def checkpoint(self, name: str) -> Checkpoint | None:
        if "checkpoints" not in self._tables:
            return None
        rows = self.database.query(
            "SELECT entry, seal, state FROM {schema}.checkpoints WHERE name = ?", [name]
        )
        return Checkpoint(*rows[0]) if rows and isinstance(rows[0][0], int) else None

    def put_checkpoints(self, entry: int, hash: str, states: Mapping[str, bytes]) -> None:
        self._prepare_to_write()
        self._create_cache_tables()
        values = ", ".join(["(?, ?, ?, ?)"] * len(states))
        self.database.query(
            f"INSERT INTO {{schema}}.checkpoints VALUES {values} ON CONFLICT (name) DO UPDATE SET "
            "entry = excluded.entry, seal = excluded.seal, state = excluded.state",
            [value for name, state in states.items() for value in (name, entry, hash, state)],
        )

    def put_snapshots(self, snapshots: Sequence[Envelope]) -> None:
        with self.database.translating_errors():
            try:
                self.snapshots.put(snapshots)
            except IntegrityError:  # another process has stored one of them
                for snapshot in snapshots:
                    with suppress(IntegrityError):
                        self.snapshots.put([snapshot])

    def all_snapshots(self) -> dict[str, Iterator[EventRow]]:
        """For each aggregate that has snapshots, their rows, oldest first."""
        if "stored_snapshots" not in self._tables:
            return {}
        ids = self.database.query("SELECT DISTINCT originator_id FROM {schema}.stored_snapshots")
        return {str(id): self._pages(self.snapshots.recorder, id, None, 50) for (id,) in ids}


def _as_row(event: StoredEvent) -> EventRow:
    """SQLite lets a damaged row hold a value of any type. Such a value counts as blank."""
    id, version = event.originator_id, event.originator_version
    return (
        id if type(id) is str else "",
        version if type(version) is int else 0,
        event.topic if type(event.topic) is str else "",
        event.state if type(event.state) is bytes else b"",
    )


def _evolve(aggregate: LoadedAggregate | None, envelopes: Iterable[Any]) -> LoadedAggregate | None:
    for id, version, event in envelopes:
        # The library accepts a gap, and would build a state that never existed.
        if aggregate and version != aggregate.version + 1:
            raise Damaged(f"Event {aggregate.version + 1} of {id} is missing.")
        try:
            aggregate = LoadedAggregate(id, version, event.evolve(aggregate and aggregate.state))
        except (LookupError, AttributeError, ValueError) as error:
            raise Damaged(f"Event {version} of {id} does not follow from those before.") from error
    return aggregate
