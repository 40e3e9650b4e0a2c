"""What the store needs from a database."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

from eventsourcing.persistence import AggregateRecorder, InfrastructureFactory

from ledger.errors import Unavailable

LOCK_SECONDS = 5  # how long to wait for another program's lock
LIBRARY_SETTINGS = {
    "CREATE_TABLE": "n",  # only a new campaign gets tables
    "ORIGINATOR_ID_TYPE": "text",
}


class Database(ABC):
    """The tables of one campaign, which docs/format.md lists."""

    label: str  # names the campaign in messages, and never holds a password
    writable: bool
    factory: InfrastructureFactory[Any]  # the library's back end for these tables
    schema: str  # the qualifier of every table's name
    position_column: str  # orders all events
    bytes_type: str

    @abstractmethod
    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """Runs one statement. Write ? for each parameter, and {schema}. before a table's name."""

    @abstractmethod
    def tables(self) -> set[str]:
        """The names of the tables that exist."""

    @abstractmethod
    def translating_errors(self) -> AbstractContextManager[None]:
        """Wraps each use of the database. Errors of the driver or library become `Unavailable`."""

    @abstractmethod
    def forbid_changes(self) -> None:
        """Makes the database itself refuse to update or delete an event."""

    @abstractmethod
    def discard(self) -> None:
        """Closes and removes a campaign whose creation did not finish."""

    @abstractmethod
    def close(self) -> None: ...

    def upgrade(self) -> None:  # noqa: B027
        """Changes how an earlier release set the database up, if that is possible at once."""

    @abstractmethod
    def prepare_to_write(self) -> None:
        """Makes sure that the next write is allowed, and will last."""

    def create_table(self, recorder: AggregateRecorder) -> None:
        with self.translating_errors():
            recorder.create_table()  # type: ignore[attr-defined]  # both back ends have it

    def first_problem(self) -> str | None:
        """What the database finds wrong with its own pages and indexes, if it can check them."""
        return None

    def busy(self) -> bool:
        """Whether a write would have to wait now."""
        return False


def replaced(label: str) -> Unavailable:
    return Unavailable(
        f"{label} was moved, replaced or deleted while it was open.",
        "Nothing was recorded. Open the campaign again.",
    )


def not_writable(label: str) -> Unavailable:
    return Unavailable(
        f"{label} is read-only for you, so nothing was changed.",
        "Get the right to write to it, or work on a backup of it.",
    )
