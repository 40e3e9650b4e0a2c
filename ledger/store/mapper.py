"""Events to rows and back, through a closed table of names.

The library's own mapper imports whatever module a stored topic names, and campaign files get
passed around.
"""

from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from eventsourcing.persistence import Mapper, StoredEvent
from pydantic import BaseModel, ValidationError

from ledger.errors import Damaged, Unavailable

E = TypeVar("E", bound=BaseModel)


class Envelope(NamedTuple):
    """An event at its place in an aggregate's sequence."""

    originator_id: str
    originator_version: int
    event: Any


class UnknownEvent(Unavailable):
    def __init__(self, topic: str) -> None:
        super().__init__(
            f"The campaign holds an event of an unknown kind, {topic!r:.80}.",
            "If a newer Woundbook wrote it, upgrade. If not, run `woundbook verify`.",
        )


class TableMapper(Mapper[str], Generic[E]):
    def __init__(self, table: Mapping[str, type[E]]) -> None:
        self.table = table
        self.topics = {model: topic for topic, model in table.items()}

    def encode(self, event: E) -> tuple[str, bytes]:
        if not event.__pydantic_complete__:
            event.model_rebuild()
        return self.topics[type(event)], event.__pydantic_serializer__.to_json(event)

    def decode(self, topic: str, payload: bytes) -> E:
        if topic not in self.table:
            raise UnknownEvent(topic)
        try:
            event: E = self.table[topic].__pydantic_validator__.validate_json(payload)
        except ValidationError as error:
            fault = error.errors()[0]
            where = ".".join(map(str, fault["loc"])) or "payload"
            raise Damaged(
                f"A stored {topic} event is unreadable ({where}: {fault['msg']})."
            ) from None
        return event

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        stream, version, event = domain_event
        return StoredEvent(stream, version, *self.encode(event))

    def to_domain_event(self, stored_event: StoredEvent) -> Envelope:
        event = self.decode(stored_event.topic, stored_event.state)
        return Envelope(str(stored_event.originator_id), stored_event.originator_version, event)
