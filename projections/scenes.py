"""Where each scene begins."""

from ledger.domain.events.base import Event
from ledger.domain.events.campaign import SceneBegun
from projections.projection import Projection


class Scenes(Projection):
    """`begun` has the entry and the title of each scene after the first, in the story's order."""

    checkpoint = "scenes.v1"
    reads = frozenset({SceneBegun})

    begun: list[tuple[int, str]] = []

    def apply(self, event: Event) -> None:
        if isinstance(event, SceneBegun):
            self.begun.append((event.entry, event.title))
