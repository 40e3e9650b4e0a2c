"""What all events share."""

from typing import Annotated, Any

from pydantic import Field

from ledger.domain.campaign import Campaign
from ledger.domain.character import Character
from ledger.rules.model import Frozen
from ledger.rules.time import END_OF_TIME

CAMPAIGN = "campaign"


def stream_of(character: int) -> str:
    return f"character-{character}"


class Event(Frozen):
    entry: int  # its slot in the story

    @property
    def stream(self) -> str:
        """The id of the aggregate that this is stored on."""
        raise NotImplementedError


class GameEvent(Event):
    """Something that happened in the game.

    `at` is the only instant in a fact; every other time is a length. So a correction that
    only shifts a slot in time need not store it again.
    """

    at: Annotated[int, Field(ge=0, le=END_OF_TIME)]


class CampaignEvent(GameEvent):
    @property
    def stream(self) -> str:
        return CAMPAIGN

    def evolve(self, campaign: Campaign | None) -> Campaign:
        if campaign is None:
            raise LookupError("the campaign has not started")
        return campaign.replace(**self.changes(campaign))

    def changes(self, campaign: Campaign) -> dict[str, Any]:
        return {}


class CharacterEvent(GameEvent):
    character: int

    @property
    def stream(self) -> str:
        return stream_of(self.character)

    def evolve(self, character: Character | None) -> Character | None:
        if character is None:
            raise LookupError(f"character {self.character} was never added")
        changes = self.changes(character)
        return character.replace(**changes) if changes else character

    def changes(self, character: Character) -> dict[str, Any]:
        return {}


def without(mapping: dict[Any, Any], key: object) -> dict[Any, Any]:
    return {other: value for other, value in mapping.items() if other != key}
