"""A campaign as one schema of a PostgreSQL database."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import unquote

import psycopg
from eventsourcing.persistence import InfrastructureFactory, PersistenceError
from eventsourcing.postgres import PostgresFactory
from psycopg.conninfo import conninfo_to_dict

from ledger.errors import Invalid, Refused, Unavailable
from ledger.store.database import LOCK_SECONDS, Database, without_password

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


class PostgresSchema(Database):
    position = "notification_id"
    blob = "bytea"
    row = "originator_id, originator_version, coalesce(topic, ''), coalesce(state, '')"

    def __init__(self, url: str, create: bool) -> None:
        campaign, self.settings = _parse(url)
        # The library does not always quote a schema, and $ is the only other sign that needs none.
        self.schema = _PREFIX + campaign.replace("-", "$")
        self.label = f'PostgreSQL campaign "{campaign}"'
        self._hint = "Check the URL's host, port, database, user and password."
        # The library's pool would retry a wrong password for half a minute; this fails at once.
        with self.explained():
            self.connection = psycopg.connect(**self.settings, autocommit=True)
        self._hint = "Check the server. Then see in `woundbook log` whether anything was recorded."
        try:
            self.query(f"SET search_path = {self.schema}; SET lock_timeout = '{LOCK_SECONDS}s'")
            self._claim() if create else self._find()
        except BaseException:
            self.close()
            raise
        info = self.connection.info
        self.env = {
            "PERSISTENCE_MODULE": "eventsourcing.postgres",
            "POSTGRES_DBNAME": info.dbname,
            "POSTGRES_HOST": info.host,
            "POSTGRES_PORT": str(info.port),
            "POSTGRES_USER": info.user,
            "POSTGRES_PASSWORD": info.password,
            "POSTGRES_SCHEMA": self.schema,
            "POSTGRES_POOL_SIZE": "1",
            "POSTGRES_MAX_OVERFLOW": "0",
            "POSTGRES_CONNECT_TIMEOUT": "1",  # for each attempt, once the first connection is made
            "POSTGRES_IDLE_IN_TRANSACTION_SESSION_TIMEOUT": "60",
        }

    def _claim(self) -> None:
        with self.explained():
            try:
                self.connection.execute(f"CREATE SCHEMA {self.schema}".encode())
            except (psycopg.errors.DuplicateSchema, psycopg.errors.UniqueViolation):
                raise Refused(
                    f"There is a {self.label} already, and Woundbook never overwrites one.",
                    "Choose another name with ?campaign=NAME.",
                ) from None

    def _find(self) -> None:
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
                "Start one with `woundbook init`, or name another with ?campaign=NAME.",
            )
        if not usable[self.schema]:
            raise Unavailable(
                f"Cannot use {self.label}: permission denied for schema {self.schema}.",
                _HINTS["permission denied"],
            )
        [(self.writable,)] = self.query(
            "SELECT current_setting('transaction_read_only') = 'off' "
            "AND has_table_privilege(to_regclass('stored_events'), 'INSERT')"
        )

    def prepare(self, factory: InfrastructureFactory[Any]) -> None:
        assert isinstance(factory, PostgresFactory)
        datastore, arguments = factory.datastore, factory.datastore.pool.kwargs
        assert isinstance(arguments, dict)
        arguments.update(self.settings | arguments)  # the rest of the URL, such as sslmode
        datastore.pool.open(wait=True, timeout=2 * CONNECT_SECONDS)
        # The library's setting is in whole seconds, and covers only the insertion of events.
        datastore.lock_timeout = wait = LOCK_SECONDS / _ATTEMPTS  # type: ignore[assignment]
        with datastore.cursor() as cursor:
            cursor.execute(f"SET lock_timeout = '{wait}s'".encode())

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with self.explained():
            cursor = self.connection.execute(sql.replace("?", "%s").encode(), parameters or None)
            return cursor.fetchall() if cursor.description else []

    def tables(self) -> set[str]:
        rows = self.query("SELECT tablename FROM pg_tables WHERE schemaname = ?", [self.schema])
        return {name for (name,) in rows}

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (psycopg.Error, PersistenceError, UnicodeError) as error:
            why = " ".join(str(error).partition("\n")[0].split()).rpartition("failed: ")[2]
            why = without_password(why.removeprefix("FATAL: ").rstrip("."))
            hint = next((hint for words, hint in _HINTS.items() if words in why), self._hint)
            raise Unavailable(f"Cannot use {self.label}: {why}.", hint) from None

    def forbid_changes(self) -> None:
        self.query(
            "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS "
            "$$ BEGIN RAISE EXCEPTION 'a stored event is never changed'; END $$; "
            "CREATE TRIGGER no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON stored_events "
            "FOR EACH STATEMENT EXECUTE FUNCTION refuse()"
        )

    def discard(self) -> None:
        with suppress(Unavailable):
            self.query(f"DROP SCHEMA {self.schema} CASCADE")
        self.close()

    def close(self) -> None:
        self.connection.close()


def _parse(url: str) -> tuple[str, dict[str, Any]]:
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
    if settings is None or not re.fullmatch(r"[\d,]*", str(settings.get("port", ""))):
        raise Invalid("That PostgreSQL URL cannot be read.", _FORM)
    campaign = (names or ["campaign"])[-1].lower()
    if not re.fullmatch(r"[a-z0-9_-]{1,50}", campaign):
        raise Invalid("A campaign's name in a URL is up to 50 letters, digits, - and _.", _FORM)
    return campaign, {"connect_timeout": CONNECT_SECONDS, **settings, "client_encoding": "utf8"}
