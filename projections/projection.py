"""A read model that can be saved as a checkpoint, and caught up from there."""

from typing import ClassVar

from pydantic import BaseModel, ConfigDict

from ledger.domain.events.base import Event


class Projection(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    # Change the version whenever the fields or the fold change: the old checkpoint is then ignored.
    checkpoint: ClassVar[str]
    reads: ClassVar[frozenset[type[Event]]]

    def apply(self, event: Event) -> None:
        """Takes one event of a type in `reads`."""
        raise NotImplementedError
