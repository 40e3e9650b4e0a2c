"""What the store needs of a database, beyond what `eventsourcing` gives."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

from eventsourcing.persistence import InfrastructureFactory

Location = str | os.PathLike[str]

LOCK_SECONDS = 5  # how long to wait for another program's lock


class Database(ABC):
    """One campaign's tables: stored_events, stored_snapshots, checkpoints and woundbook."""

    label: str  # names the campaign in messages, and never holds a password
    writable = True
    env: dict[str, str]  # the settings of the library's back end
    position: str  # the column that orders all events
    row: str  # the columns of a `Row`
    blob: str

    @abstractmethod
    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """Runs one statement, with ? for each parameter."""

    @abstractmethod
    def tables(self) -> set[str]: ...

    @abstractmethod
    def explained(self) -> AbstractContextManager[None]:
        """Turns the driver's errors, and the library's, into `Unavailable`."""

    @abstractmethod
    def forbid_changes(self) -> None:
        """Makes the database itself refuse to update or delete an event."""

    @abstractmethod
    def discard(self) -> None:
        """Removes a campaign whose creation did not finish."""

    @abstractmethod
    def close(self) -> None: ...

    def prepare(self, factory: InfrastructureFactory[Any]) -> None:  # noqa: B027
        """Sets what the library's settings cannot say."""

    def busy(self) -> bool:
        """Whether a write would have to wait now."""
        return False


def is_url(location: Location) -> bool:
    return isinstance(location, str) and bool(re.match(r"[A-Za-z][\w+]+://", location))


def without_password(text: str) -> str:
    """For a message that quotes what was typed, which may be a URL in the wrong place."""
    return re.sub(r"(?is)(postgres[\w+]*:/+|password=)[^\s'\"]*(?:[^\n]*@\S*)?", r"\1...", text)
