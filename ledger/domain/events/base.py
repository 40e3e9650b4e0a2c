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


class Fact(Event):
    """Something that happened in the game.

    `at` is the only instant in a fact; every other time is a length. So a correction that
    only shifts a slot in time need not store it again.
    """

    at: Annotated[int, Field(ge=0, le=END_OF_TIME)]


class CampaignFact(Fact):
    @property
    def stream(self) -> str:
        return CAMPAIGN

    def evolve(self, campaign: Campaign | None) -> Campaign:
        if campaign is None:
            raise LookupError("the campaign has not started")
        return campaign.but(**self.changes(campaign))

    def changes(self, campaign: Campaign) -> dict[str, Any]:
        return {}


class CharacterFact(Fact):
    character: int

    @property
    def stream(self) -> str:
        return stream_of(self.character)

    def evolve(self, her: Character | None) -> Character | None:
        if her is None:
            raise LookupError(f"character {self.character} was never added")
        changes = self.changes(her)
        return her.but(**changes) if changes else her

    def changes(self, her: Character) -> dict[str, Any]:
        return {}


def without(mapping: dict[Any, Any], key: object) -> dict[Any, Any]:
    return {other: value for other, value in mapping.items() if other != key}
