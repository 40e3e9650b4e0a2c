"""When and why each dead character died."""

from collections.abc import Iterable, Iterator
from typing import TypedDict

from ledger.domain.causes import cause_of_death
from ledger.domain.events.base import Event, GameEvent
from ledger.domain.events.character import Died, Injured, Rolled, WoundsConverted
from ledger.domain.events.record import SlotRetold
from projections.projection import RecordProjection


class Death(TypedDict):
    """How a character died.

    cause, text: of the death or, for a death from wounds, of the last damage. A code, and words.
    roll: the id of the roll that it followed at once, if there was one.
    """

    entry: int
    clock: int
    cause: str
    text: str
    roll: str | None


def deaths_in(events: Iterable[GameEvent]) -> Iterator[tuple[int, Death]]:
    """Each death among the events of one command, with its character's id."""
    rolls: dict[tuple[int, int], str] = {}
    damage: dict[int, str] = {}
    for event in events:
        match event:
            case Rolled():
                rolls[event.character, event.at] = event.roll.id
            case Injured() | WoundsConverted():
                damage[event.character] = event.cause
            case Died(character=id, entry=entry, at=at, cause=cause):
                cause = damage.get(id, cause) if cause == "wounds" else cause
                text, roll = cause_of_death(cause), rolls.get((id, at))
                yield id, Death(entry=entry, clock=at, cause=cause, text=text, roll=roll)


class DeathIndex(RecordProjection):
    """A compensating event says only that a character is dead, so this says where to look.

    slots: by character id, each slot that has ever held that character's death.
    """

    checkpoint = "deaths.v2"
    reads = frozenset({Died, SlotRetold})

    slots: dict[int, set[int]] = {}

    def apply(self, event: Event) -> None:
        if type(event) is Died:
            self.slots.setdefault(event.character, set()).add(event.entry)
        elif type(event) is SlotRetold:
            for died in (fact for fact in event.slot.facts if type(fact) is Died):
                self.slots.setdefault(died.character, set()).add(event.slot.number)
