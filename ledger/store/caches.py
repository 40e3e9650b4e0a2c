"""Snapshots and checkpoints. Both only save time: deleting them loses nothing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from eventsourcing.persistence import IntegrityError

from ledger.errors import Unavailable
from ledger.store.hash_chain import EventRow
from ledger.store.mapper import Envelope
from ledger.store.store import Store


class Checkpoint(NamedTuple):
    name: str
    entry: int
    seal: str  # that entry's hash
    state: bytes


class Caches:
    def __init__(self, store: Store[Any]) -> None:
        self.store, self.database = store, store.database
        self.unreadable = False  # a snapshot was, so the next writer is to rebuild them

    def create_tables(self) -> None:
        if "checkpoints" not in self.store.tables:
            self.database.query(
                "CREATE TABLE IF NOT EXISTS checkpoints (name TEXT PRIMARY KEY, "
                f"entry BIGINT NOT NULL, seal TEXT NOT NULL, state {self.database.blob} NOT NULL)"
            )
        if self.store.snapshots is None:
            with self.database.explained():
                snapshots = self.store.construct_snapshot_store()
                snapshots.recorder.create_table()  # type: ignore[attr-defined]
            self.store.snapshots = self.store.repository.snapshot_store = snapshots
        self.store.tables |= {"checkpoints", "stored_snapshots"}

    def clear(self) -> None:
        self.store.check_writable()
        self.create_tables()
        self.database.query("DELETE FROM checkpoints")
        self.database.query("DELETE FROM stored_snapshots")

    def checkpoint(self, name: str) -> Checkpoint | None:
        if "checkpoints" not in self.store.tables:
            return None
        rows = self.database.query(
            "SELECT name, entry, seal, state FROM checkpoints WHERE name = ?", [name]
        )
        return Checkpoint(*rows[0]) if rows and isinstance(rows[0][1], int) else None

    def put_checkpoint(self, checkpoint: Checkpoint) -> None:
        self.database.query(
            "INSERT INTO checkpoints VALUES (?, ?, ?, ?) ON CONFLICT (name) DO UPDATE SET "
            "entry = excluded.entry, seal = excluded.seal, state = excluded.state",
            checkpoint,
        )

    def put_snapshots(self, snapshots: Sequence[Envelope]) -> None:
        assert self.store.snapshots
        with self.database.explained():
            try:
                self.store.snapshots.put(snapshots)
            except IntegrityError:
                # Another process took one of them first.
                for snapshot in snapshots:
                    with suppress(IntegrityError):
                        self.store.snapshots.put([snapshot])

    def snapshots(self, id: str) -> Iterator[EventRow]:
        """One aggregate's snapshots, oldest first."""
        after = -1
        while rows := self.database.query(
            f"SELECT {self.database.row} FROM stored_snapshots WHERE originator_id = ? "
            "AND originator_version > ? ORDER BY originator_version LIMIT 50",
            [id, after],
        ):
            yield from rows
            if rows[-1][1] <= after:
                return
            after = rows[-1][1]

    def snapshotted(self) -> list[str]:
        """The aggregates that have a snapshot."""
        if "stored_snapshots" not in self.store.tables:
            return []
        rows = self.database.query("SELECT DISTINCT originator_id FROM stored_snapshots")
        return [str(id) for (id,) in rows]

    def load(self, id: str, version: int | None = None) -> Any:
        """As `Store.load`, but a snapshot that cannot be read is done without."""
        try:
            return self.store.load(id, version)
        except Unavailable:
            repository = self.store.repository
            snapshots, repository.snapshot_store = repository.snapshot_store, None
            try:
                state = self.store.load(id, version)
            finally:
                repository.snapshot_store = snapshots
        self.unreadable = True
        return state
