"""Converts events to rows and back, through a closed table of names.

The library's own mapper imports whatever module a stored topic names, and campaign files get
passed around.
"""

from collections.abc import Mapping
from typing import Any, Generic, Protocol, Self, TypeVar, cast

from eventsourcing.persistence import Mapper, StoredEvent
from pydantic import ValidationError

from ledger.errors import Damaged, Invalid, Unavailable


class Storable(Protocol):
    """An event, as the store sees it."""

    def model_dump_json(self) -> str: ...

    @classmethod
    def from_stored(cls, payload: bytes) -> Self: ...


E = TypeVar("E", bound=Storable)


class UnknownEvent(Unavailable):
    def __init__(self, topic: str) -> None:
        super().__init__(
            f"The campaign holds an event of an unknown kind, {topic!r:.80}.",
            "If a newer Woundbook wrote it, upgrade. If not, verify the campaign.",
            "unknown-event",
        )


class TableMapper(Mapper[str], Generic[E]):
    def __init__(self, table: Mapping[str, type[E]]) -> None:
        self.table = table
        self.topics = {model: topic for topic, model in table.items()}

    def encode(self, event: E) -> tuple[str, bytes]:
        """The topic and payload. A stored event is never changed, so it is read back first."""
        topic = self.topics[type(event)]
        try:
            payload = event.model_dump_json().encode()
            self.table[topic].from_stored(payload)
        except ValueError as error:
            why = _first_problem(error) if isinstance(error, ValidationError) else error
            raise Invalid(
                f"Nothing was recorded, because a {topic} event could not be read back ({why}).",
                "Check the command's values.",
            ) from None
        return topic, payload

    def decode(self, topic: str, payload: bytes) -> E:
        if topic not in self.table:
            raise UnknownEvent(topic)
        try:
            return self.table[topic].from_stored(payload)
        except ValidationError as error:
            why = _first_problem(error)
            raise Damaged(f"A stored {topic} event is unreadable ({why}).") from None

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        """The store saves rows that it has sealed, because the hash covers their very bytes."""
        return cast(StoredEvent, domain_event)

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        return self.decode(stored_event.topic, stored_event.state)


def _first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    return f"{'.'.join(map(str, problem['loc'])) or 'payload'}: {problem['msg']}"
