"""The base classes of projections, the registry, and how projections are fed."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict

import projections
from ledger.domain.catalogue import EVENTS
from ledger.domain.events.base import Event, GameEvent
from ledger.domain.events.record import StoryEvent
from ledger.rules.model import STORED

_CORRECTION_EVENTS = frozenset(kind for kind in EVENTS.values() if issubclass(kind, StoryEvent))


class Projection(BaseModel):
    """A read model that is fed the corrected history, as if no mistake had ever been made.

    checkpoint: the name that it is saved under, such as "damage-taken.v1". Raise the version when
        the fields or `apply` change, so that the old checkpoint is ignored.
    reads: the types of event that `apply` is given. Naming only those it needs makes it faster.
    """

    model_config = ConfigDict(extra="forbid", defer_build=True)

    checkpoint: ClassVar[str]
    reads: ClassVar[frozenset[type[Event]]] = frozenset(
        kind for kind in EVENTS.values() if issubclass(kind, GameEvent)
    )

    @classmethod
    def __pydantic_init_subclass__(cls, **settings: object) -> None:
        """A base class in `reads` stands for all its kinds of event."""
        cls.reads = frozenset(kind for kind in EVENTS.values() if issubclass(kind, (*cls.reads,)))

    @classmethod
    def from_stored(cls, checkpoint: bytes) -> Self:
        return cls.model_validate_json(checkpoint, context=STORED)

    def apply(self, event: Event) -> None:
        raise NotImplementedError


class RecordProjection(Projection):
    """A read model that is fed the events as they were stored, mistakes and corrections included.

    It must handle the compensating events itself. In return, it never has to start again.
    """


def registered() -> list[type[Projection]]:
    """The registry: every projection that a module of this package defines."""
    found = pkgutil.iter_modules(projections.__path__, "projections.")
    kinds = [
        kind
        for module in (importlib.import_module(info.name) for info in found)
        for kind in vars(module).values()
        if isinstance(kind, type) and kind.__module__ == module.__name__ != __name__
        if issubclass(kind, Projection)
    ]
    names = [getattr(kind, "checkpoint", None) for kind in kinds]
    for kind, name in zip(kinds, names, strict=True):
        if name is None or names.count(name) > 1:
            raise TypeError(f"{kind.__name__} needs a `checkpoint` name of its own")
    return kinds


class Projector:
    """Feeds stored events to one projection, which may be empty or come from a checkpoint.

    reads: the types of event that `feed` needs. Others need not be decoded.
    """

    def __init__(self, projection: Projection) -> None:
        self._projection = projection
        self._restarts_at = (
            frozenset() if isinstance(projection, RecordProjection) else _CORRECTION_EVENTS
        )
        self._outdated = False
        self.reads = projection.reads | self._restarts_at

    def feed(self, event: Event) -> None:
        """Takes the next event, in the order stored."""
        if type(event) in self._restarts_at:
            self._outdated = True
        elif type(event) in self.reads and not self._outdated:
            self._projection.apply(event)

    def result(self, corrected_history: Callable[[], Iterable[GameEvent]]) -> Projection:
        """The projection after the entries fed so far.

        If a correction was among them, it starts again from `corrected_history()`, which must give
        the corrected history as of the last of those entries.
        """
        if self._outdated:
            self._projection, self._outdated = type(self._projection)(), False
            for event in corrected_history():
                self.feed(event)
        return self._projection
