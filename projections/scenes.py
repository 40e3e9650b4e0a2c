"""Where each scene begins."""

from collections.abc import Iterator

from ledger.domain.events.base import Event
from ledger.domain.events.campaign import SceneBegun
from ledger.domain.events.record import SlotRetold
from projections.projection import RecordProjection
from projections.story import Story


class SceneIndex(RecordProjection):
    """It follows the record, so that an `undo` does not make it read the whole campaign again.

    typed: the title of each scene, by the entry that began it as typed.
    retold: each slot in which a correction has ever stored the start of a scene.
    """

    checkpoint = "scenes.v2"
    reads = frozenset({SceneBegun, SlotRetold})

    typed: dict[int, str] = {}
    retold: set[int] = set()

    def apply(self, event: Event) -> None:
        if type(event) is SceneBegun:
            self.typed[event.entry] = event.title
        elif type(event) is SlotRetold and SceneBegun in map(type, event.slot.facts):
            self.retold.add(event.slot.number)

    def begun_in(self, story: Story) -> Iterator[tuple[int, str]]:
        """The entry and the title of each scene after the first, in the corrected story's order."""
        for number in sorted({*self.typed, *self.retold}, key=story.positions.__getitem__):
            if slot := story.slot(number):
                facts = () if slot.voided else slot.facts
                yield from ((number, fact.title) for fact in facts if type(fact) is SceneBegun)
            elif number in self.typed and number not in story.index.undone:
                yield number, self.typed[number]
