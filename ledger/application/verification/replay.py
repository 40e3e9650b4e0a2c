"""The state and the projections as the events alone give them, with no cache."""

from collections.abc import Iterable
from typing import TypeVar, cast

from ledger.application.caching import CorrectedHistory
from ledger.domain.catalogue import EVENTS
from ledger.domain.events.base import Event
from ledger.domain.state import CampaignState
from projections.projection import Projection, Projector
from projections.status import StatusProjection

P = TypeVar("P", bound=Projection)


class Replay:
    """The state is read from the status projection, so that no event is applied twice."""

    def __init__(self, kinds: Iterable[type[Projection]]) -> None:
        self._status = StatusProjection()
        others = {kind: Projector(kind()) for kind in kinds if kind is not StatusProjection}
        self.projectors = others | {StatusProjection: Projector(self._status)}
        self._readers = {
            model: [each for each in others.values() if model in each.reads]
            for model in EVENTS.values()
        }

    @property
    def state(self) -> CampaignState:
        """It is valid until the next event. A copy for each entry would be slow with many NPCs."""
        state = CampaignState(self._status.campaign)
        state.characters = self._status.characters
        return state

    def apply(self, event: Event) -> None:
        self._status.apply(event)
        for projector in self._readers[type(event)]:
            projector.feed(event)

    def projection(self, kind: type[P], history: CorrectedHistory) -> P:
        return cast(P, self.projectors[kind].result(history))
