"""A campaign as one schema of a PostgreSQL database.

A pooler in transaction mode may give each statement another server connection. So every statement
names its schema, no statement is prepared, and no setting outlasts its transaction.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, Self
from urllib.parse import unquote

import psycopg
from eventsourcing.persistence import ApplicationRecorder, PersistenceError
from eventsourcing.postgres import ConnectionPool, PostgresApplicationRecorder, PostgresFactory
from eventsourcing.utils import Environment
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, RowMaker, dict_row
from psycopg.sql import SQL

from ledger.errors import Invalid, Refused, Unavailable
from ledger.store.database import LIBRARY_SETTINGS, LOCK_SECONDS, Database, without_password

CONNECT_SECONDS = 4
_PREFIX = "woundbook_"
_ATTEMPTS = 10  # the library makes so many at each read and write, a fifth of a second apart
_FORM = (
    "Write it as postgresql://USER@HOST:PORT/DATABASE?campaign=NAME, "
    "with any @ / ? % in a password percent-encoded."
)
_HINTS = {
    "lock timeout": "Another program holds a lock on it. Close that, and try again.",
    "permission denied": "Ask the database's owner to grant you that right.",
    # The library can lose the error that came before this one.
    "pipeline aborted": "The server refused the entry. Check your rights, and the server's log.",
    "No space left": "Free some space on the server, and try again.",
}
_CHECK_URL = "Check the URL's host, port, database, user and password."
_CHECK_SERVER = "Check the server. Then see in the campaign's log whether anything was recorded."


class PostgresSchema(Database):
    """It keeps a connection beside the library's, whose pool hides why connecting fails."""

    factory: PostgresFactory
    position_column = "notification_id"
    bytes_type = "bytea"

    def __init__(self, connection: psycopg.Connection[Any], campaign: str, label: str) -> None:
        self.connection, self.label, self.writable = connection, label, True
        # The library does not always quote a schema, and $ is the only other sign that needs none.
        self.schema = _PREFIX + campaign.replace("-", "$")
        unused = {f"POSTGRES_{key}": "unused" for key in ("DBNAME", "HOST", "USER", "PASSWORD")}
        settings = {**LIBRARY_SETTINGS, **unused, "POSTGRES_SCHEMA": self.schema}
        self.factory = _Factory(Environment("stored", settings))  # the prefix of the tables' names

    @classmethod
    def open(cls, url: str, create: bool) -> Self:
        campaign, settings = _parse(url)
        label = f'PostgreSQL campaign "{campaign}"'
        arguments: dict[str, Any] = {
            **settings,
            "autocommit": True,
            "prepare_threshold": None,
            "cursor_factory": _CursorWithLockTimeout,
        }
        with _translating_errors(label, _CHECK_URL):
            database = cls(psycopg.connect(**arguments), campaign, label)
        try:
            database._connect_library(arguments)
            if create:
                database._create_schema()
            else:
                database._find_schema()
        except BaseException:
            database.close()
            raise
        return database

    def _connect_library(self, arguments: dict[str, Any]) -> None:
        """The library's own pool takes few of a URL's options, and changes session settings."""
        datastore = self.factory.datastore
        datastore.lock_timeout = LOCK_SECONDS / _ATTEMPTS  # type: ignore[assignment]
        datastore.pool = ConnectionPool(
            kwargs={**arguments, "row_factory": _rows_without_null_payloads},
            min_size=1,
            timeout=1,  # for each attempt, once the first connection is made
            open=False,
        )
        with self.translating_errors():
            datastore.pool.open(wait=True, timeout=2 * CONNECT_SECONDS)

    def _create_schema(self) -> None:
        with self.translating_errors():
            try:
                self.connection.execute(f"CREATE SCHEMA {self.schema}".encode())
            except (psycopg.errors.DuplicateSchema, psycopg.errors.UniqueViolation):
                raise Refused(
                    f"There is a {self.label} already, and Woundbook never overwrites one.",
                    "Choose another name with ?campaign=NAME.",
                ) from None

    def _find_schema(self) -> None:
        usable = dict(
            self.query(
                "SELECT nspname, has_schema_privilege(oid, 'USAGE') FROM pg_namespace "
                "WHERE starts_with(nspname, ?) ORDER BY nspname",
                [_PREFIX],
            )
        )
        if self.schema not in usable:
            others = ", ".join(name.removeprefix(_PREFIX).replace("$", "-") for name in usable)
            raise Unavailable(
                f"There is no {self.label}. That database holds: {others or 'none'}.",
                "Create it, or name another with ?campaign=NAME.",
                "no-hosted-campaign",
            )
        if not usable[self.schema]:
            raise Unavailable(
                f"Cannot use {self.label}: permission denied for schema {self.schema}.",
                _HINTS["permission denied"],
            )
        [(self.writable,)] = self.query(
            "SELECT current_setting('transaction_read_only') = 'off' "
            "AND has_table_privilege(to_regclass('{schema}.stored_events'), 'INSERT')"
        )

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        statement = sql.replace("{schema}", self.schema).replace("?", "%s")
        with self.translating_errors():
            cursor = self.connection.execute(statement.encode(), parameters or None)
            return cursor.fetchall() if cursor.description else []

    def tables(self) -> set[str]:
        # A player may be allowed to read everything but the secrets, and still makes backups.
        rows = self.query(
            "SELECT tablename FROM pg_tables WHERE schemaname = ? AND (tablename <> 'dice_secrets' "
            "OR has_table_privilege(to_regclass('{schema}.dice_secrets'), 'SELECT'))",
            [self.schema],
        )
        return {name for (name,) in rows}

    def translating_errors(self) -> AbstractContextManager[None]:
        return _translating_errors(self.label, _CHECK_SERVER)

    def forbid_changes(self) -> None:
        self.query(
            "CREATE FUNCTION {schema}.refuse() RETURNS trigger LANGUAGE plpgsql AS "
            "$$ BEGIN RAISE EXCEPTION 'a stored event is never changed'; END $$; "
            "CREATE TRIGGER no_change BEFORE UPDATE OR DELETE OR TRUNCATE "
            "ON {schema}.stored_events FOR EACH STATEMENT EXECUTE FUNCTION {schema}.refuse()"
        )

    def discard(self) -> None:
        with suppress(Unavailable):
            self.query("DROP SCHEMA {schema} CASCADE")
        self.close()

    def close(self) -> None:
        self.factory.close()
        self.connection.close()


class _Factory(PostgresFactory):
    def application_recorder(self) -> ApplicationRecorder:
        recorder = super().application_recorder()
        assert isinstance(recorder, PostgresApplicationRecorder)
        # A writer that goes silent while it holds the lock must not keep it for good.
        limit = SQL("SET LOCAL idle_in_transaction_session_timeout = '60s'")
        recorder.lock_table_statements.insert(0, limit)
        return recorder


class _CursorWithLockTimeout(psycopg.ClientCursor[Any]):
    """Sends a time limit along with each statement, in the same transaction."""

    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        if self.connection.info.pipeline_status:  # the library's write, which sets its own limit
            return super().execute(query, params)
        statement = query.decode() if isinstance(query, bytes) else query
        statement = SQL(statement) if isinstance(statement, str) else statement
        limit = SQL("SET LOCAL lock_timeout = {}; ").format(f"{LOCK_SECONDS / _ATTEMPTS}s")
        super().execute(limit + statement, params)
        self.nextset()
        return self


def _rows_without_null_payloads(cursor: psycopg.Cursor[Any]) -> RowMaker[DictRow]:
    """The library fails on a NULL payload, and `verify` must be able to list such a row."""
    make_row = dict_row(cursor)

    def make_row_without_null(values: Sequence[Any]) -> DictRow:
        row = make_row(values)
        return row | {"state": b""} if row.get("state", b"") is None else row

    return make_row_without_null


@contextmanager
def _translating_errors(label: str, usual_hint: str) -> Iterator[None]:
    try:
        yield
    except (psycopg.Error, PersistenceError, UnicodeError) as error:
        why = " ".join(str(error).partition("\n")[0].split()).rpartition("failed: ")[2]
        why = without_password(why.removeprefix("FATAL: ").rstrip("."))
        hint = next((hint for words, hint in _HINTS.items() if words in why), usual_hint)
        raise Unavailable(f"Cannot use {label}: {why}.", hint) from None


def _parse(url: str) -> tuple[str, dict[str, object]]:
    """The campaign's name, and the rest of the URL. No message quotes any part of it."""
    address, _, query = url.partition("?")
    options = [option for option in query.split("&") if option]
    names = [unquote(o.removeprefix("campaign=")) for o in options if o.startswith("campaign=")]
    rest = "&".join(option for option in options if not option.startswith("campaign="))
    # A stray @ or / would turn part of a password into a host or database, which errors quote.
    ambiguous = url.count("@") > 1 or ("@" in url and not re.match(r"\w+://[^/?@]*@", url))
    try:
        settings = None if ambiguous else conninfo_to_dict(f"{address}?{rest}".rstrip("?"))
    except (psycopg.Error, ValueError):
        settings = None
    if (
        settings is None
        or "\0" in url
        or not re.fullmatch(r"[\d,]*", str(settings.get("port", "")))
    ):
        raise Invalid("That PostgreSQL URL cannot be read.", _FORM)
    campaign = (names or ["campaign"])[-1].lower()
    if not re.fullmatch(r"[a-z0-9_-]{1,50}", campaign):
        raise Invalid("A campaign's name in a URL is up to 50 letters, digits, - and _.", _FORM)
    return campaign, {"connect_timeout": CONNECT_SECONDS, **settings, "client_encoding": "utf8"}
