"""What all events share."""

from typing import Annotated, TypeVar

from pydantic import Field

from ledger.domain.campaign import Campaign
from ledger.domain.character import Character
from ledger.domain.topics import Stored
from ledger.rules.time import END_OF_TIME
from ledger.rules.track import Track

K = TypeVar("K")
V = TypeVar("V")

CAMPAIGN = "campaign"


def stream_of(character: int) -> str:
    return f"character-{character}"


class Event(Stored):
    """Something that is stored. `entry` is the number of the entry that it belongs to."""

    entry: int

    @property
    def stream(self) -> str:
        """The id of the aggregate that this is stored on."""
        raise NotImplementedError


class GameEvent(Event):
    """Something that happened in the game, at the time `at` on the clock.

    Every other time in an event is a length in seconds. So a correction that only shifts an entry
    in time need not store its events again.
    """

    at: Annotated[int, Field(ge=0, le=END_OF_TIME)]

    @property
    def characters(self) -> tuple[int, ...]:
        """The character that it happened to and then, for a roll, the one who rolled."""
        return ()

    @property
    def track_after(self) -> Track | None:
        """The character's new track, if this event sets it."""
        return None


class CampaignEvent(GameEvent):
    """An event of the Campaign aggregate."""

    @property
    def stream(self) -> str:
        return CAMPAIGN

    def evolve(self, campaign: Campaign | None) -> Campaign:
        """The aggregate after this event. It is None before its first event."""
        if campaign is None:
            raise LookupError("the campaign has not started")
        return self.apply(campaign)

    def apply(self, campaign: Campaign) -> Campaign:
        return campaign


class CharacterEvent(GameEvent):
    """An event of the Character aggregate whose id is `character`."""

    character: int

    @property
    def stream(self) -> str:
        return stream_of(self.character)

    @property
    def characters(self) -> tuple[int, ...]:
        return (self.character,)

    def evolve(self, character: Character | None) -> Character | None:
        """The aggregate after this event. It is None while the character is not in the story."""
        if character is None:
            raise LookupError(f"character {self.character} was never added")
        return self.apply(character)

    def apply(self, character: Character) -> Character:
        return character


def without(mapping: dict[K, V], key: K) -> dict[K, V]:
    return {other: value for other, value in mapping.items() if other != key}
