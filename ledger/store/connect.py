"""Chooses the database for a file name or a URL."""

from ledger.errors import Invalid, Unavailable
from ledger.store.database import Database, Location, is_url
from ledger.store.sqlite import SQLiteFile


def connect(location: Location, create: bool = False) -> Database:
    if not is_url(location):
        return SQLiteFile(location, create)
    if not str(location).startswith(("postgresql://", "postgres://")):
        raise Invalid("A campaign's URL begins with postgresql://.", "For a file, give its path.")
    try:
        from ledger.store.postgres import PostgresSchema  # psycopg is optional, and slow to load
    except ImportError:
        raise Unavailable(
            "PostgreSQL support is not installed.",
            "Install Woundbook with its extra: `pipx install --force '.[postgres]'` in the clone.",
        ) from None
    return PostgresSchema(str(location), create)
