"""A campaign as one SQLite file."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from eventsourcing.persistence import PersistenceError

from ledger.errors import Refused, Unavailable
from ledger.store.database import LOCK_SECONDS, Database, Location, without_password

_HINTS = {
    "locked": "Another program is writing to it. Close that, and try again.",
    "full": "Free some space, and try again. Nothing was recorded.",
    "I/O error": "The disk may be full or failing. Nothing was recorded.",
    "not a database": "It is no Woundbook campaign. Check the name, or `restore` an export.",
    "decode": "The file is damaged. Go back to a backup or an export.",
    "malformed": "The file is damaged. Go back to a backup or an export.",
}


class SQLiteFile(Database):
    position = "rowid"
    blob = "BLOB"
    # SQLite lets a forged row hold any type, or none. A key of the wrong type hides its row from
    # a look-up, so it must not be cast into one that passes for the original.
    row = (
        "CASE typeof(originator_id) WHEN 'text' THEN originator_id ELSE '' END, "
        "CASE typeof(originator_version) WHEN 'integer' THEN originator_version ELSE 0 END, "
        "CAST(coalesce(topic, '') AS TEXT), CAST(coalesce(state, '') AS BLOB)"
    )

    def __init__(self, location: Location, create: bool) -> None:
        self.label = without_password(os.fspath(location))
        with self.explained():
            self.path = Path(os.path.realpath(location))
            if create:
                claim(Path(location))
            elif not self.path.is_file():
                raise Unavailable(
                    f"There is no campaign at {self.label}.",
                    "Start one with `woundbook init`, or name another with -f.",
                )
            self.writable = os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)
            uri = f"{self.path.as_uri()}?{self._mode()}"
            self.connection = sqlite3.connect(
                uri, timeout=LOCK_SECONDS, uri=True, isolation_level=None, check_same_thread=False
            )
        self.env = {
            "PERSISTENCE_MODULE": "eventsourcing.sqlite",
            "SQLITE_DBNAME": uri,
            "SQLITE_LOCK_TIMEOUT": str(LOCK_SECONDS),
        }

    def _mode(self) -> str:
        if self.writable:
            return "mode=rw"
        # `immutable` needs no side files, but would not see entries still in the write-ahead log.
        return "mode=ro" if Path(f"{self.path}-wal").exists() else "mode=ro&immutable=1"

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with self.explained():
            return self.connection.execute(sql, parameters).fetchall()

    def tables(self) -> set[str]:
        schema = self.query("SELECT lower(type), name, sql FROM sqlite_master")
        tables = {name for type, name, _ in schema if type == "table"}
        # Views and triggers are programs, and a stranger's are not to be run.
        for type, name, sql in schema if "woundbook" in tables else ():
            if type not in ("table", "index") and sql not in _TRIGGERS:
                raise Unavailable(
                    f"{self.label} holds a {type} that Woundbook did not make, {name!r}.",
                    f"Woundbook will not run it. Drop that {type}, or ask for an export.",
                )
        return tables

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, PersistenceError, OSError, UnicodeError) as error:
            why = getattr(error, "strerror", None) or str(error)
            hints = (hint for words, hint in _HINTS.items() if words in why)
            hint = next(hints, "Check the file, and that you may use it and its folder.")
            raise Unavailable(f"Cannot use {self.label}: {why[:200]}.", hint) from error

    def forbid_changes(self) -> None:
        for trigger in _TRIGGERS:
            self.query(trigger)

    def busy(self) -> bool:
        self.query("PRAGMA busy_timeout = 0")
        try:
            self.connection.executescript("BEGIN IMMEDIATE; ROLLBACK")
        except sqlite3.OperationalError:
            return True
        finally:
            self.query(f"PRAGMA busy_timeout = {LOCK_SECONDS * 1000}")
        return False

    def discard(self) -> None:
        self.close()
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def close(self) -> None:
        self.connection.close()


def claim(path: Path) -> None:
    """Creates an empty file, where there was none."""
    if Path(f"{path}-wal").exists() and not path.exists():
        raise Refused(
            f"{path}-wal is left from another campaign, and may hold its last entries.",
            "Move it beside that campaign's file, or choose another name.",
        )
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        raise Refused(
            f"{path} exists already, and Woundbook never overwrites a campaign.",
            "Choose another name. For init, demo or restore, it goes first: woundbook -f NAME.",
        ) from None


_REFUSE = "BEGIN SELECT RAISE(ABORT, 'a stored event is never changed'); END"
_TRIGGERS = (
    f"CREATE TRIGGER no_update BEFORE UPDATE ON stored_events {_REFUSE}",
    f"CREATE TRIGGER no_delete BEFORE DELETE ON stored_events {_REFUSE}",
    # INSERT OR REPLACE deletes a row without firing the delete trigger.
    "CREATE TRIGGER no_replace BEFORE INSERT ON stored_events WHEN EXISTS (SELECT 1 FROM "
    "stored_events WHERE rowid = NEW.rowid OR (originator_id = NEW.originator_id AND "
    f"originator_version = NEW.originator_version)) {_REFUSE}",
)
