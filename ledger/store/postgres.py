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
from ledger.store.database import Database

CONNECT_SECONDS = 4
_FORM = (
    "Write it as postgresql://USER@HOST:PORT/DATABASE?campaign=NAME, "
    "with any @ / ? % in a password percent-encoded."
)


class PostgresSchema(Database):
    position = "notification_id"
    blob = "bytea"
    row = "originator_id, originator_version, coalesce(topic, ''), coalesce(state, '')"

    def __init__(self, url: str, create: bool) -> None:
        campaign, self.settings = _parse(url)
        self.schema = f"woundbook_{campaign.replace('-', '_')}"
        self.label = f"campaign {campaign} on PostgreSQL"
        # The library's pool would retry a wrong password for half a minute; this fails at once.
        with self.explained():
            self.connection = psycopg.connect(**self.settings, autocommit=True)
        try:
            self.query(f"SET search_path = {self.schema}; SET lock_timeout = '5s'")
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
            "POSTGRES_CONNECT_TIMEOUT": "1",  # the library makes ten attempts at each of these
            "POSTGRES_LOCK_TIMEOUT": "1",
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
        names = self.query(
            "SELECT nspname FROM pg_namespace WHERE starts_with(nspname, 'woundbook_')"
        )
        if (self.schema,) not in names:
            others = ", ".join(sorted(name.removeprefix("woundbook_") for (name,) in names))
            raise Unavailable(
                f"There is no {self.label}. That database holds: {others or 'none'}.",
                "Start one with `woundbook init`, or name another with ?campaign=NAME.",
            )

    def prepare(self, factory: InfrastructureFactory[Any]) -> None:
        # The library has no setting for the rest of a URL, such as sslmode.
        assert isinstance(factory, PostgresFactory)
        arguments = factory.datastore.pool.kwargs
        assert isinstance(arguments, dict)
        arguments.update(self.settings | arguments)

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
        except (psycopg.Error, PersistenceError) as error:
            why = " ".join(str(error).partition("\n")[0].split()).rpartition("failed: ")[2]
            hint = (
                "Another program holds a lock on it. Close that, and try again."
                if "lock timeout" in why
                else "Check the URL's host, port, database, user and password."
            )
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
    return campaign, {"connect_timeout": CONNECT_SECONDS, **settings}
