"""When and why each dead character died."""

from typing import NamedTuple

from ledger.domain.events.base import Event
from ledger.domain.events.character import Died, Injured, Rolled, WoundsConverted
from projections.projection import Projection


class Death(NamedTuple):
    """How a character died.

    cause: the code of the death or, for a death from wounds, of the last damage.
    roll: the id of the roll that it followed at once, if there was one.
    """

    entry: int
    at: int
    cause: str
    roll: str | None


class LastRoll(NamedTuple):
    id: str
    entry: int
    at: int


class Deaths(Projection):
    """A compensating event says only that a character is dead, so this reads the corrected history.

    All three fields are by character id.
    """

    checkpoint = "deaths.v1"
    reads = frozenset({Rolled, Injured, WoundsConverted, Died})

    deaths: dict[int, Death] = {}
    last_roll: dict[int, LastRoll] = {}
    last_damage: dict[int, str] = {}

    def apply(self, event: Event) -> None:
        match event:
            case Rolled():
                self.last_roll[event.character] = LastRoll(event.roll.id, event.entry, event.at)
            case Injured() | WoundsConverted():
                self.last_damage[event.character] = event.cause
            case Died(character=id, entry=entry, at=at, cause=cause):
                if cause == "wounds":
                    cause = self.last_damage.get(id, cause)
                last = self.last_roll.get(id)
                roll = last.id if last and (last.entry, last.at) == (entry, at) else None
                self.deaths[id] = Death(entry, at, cause, roll)
