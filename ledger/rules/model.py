"""The base of every value that is stored or handed out."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    # A command needs few of the models, so each builds its validator on first use.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed, and not validated again."""
        copy = self.__copy__()
        copy.__dict__.update(changes)
        return copy
