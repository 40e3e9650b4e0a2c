"""The state of all the aggregates of one campaign."""

from collections.abc import Iterable

from ledger.domain.campaign import Campaign
from ledger.domain.character import Character
from ledger.domain.events.base import CampaignEvent, CharacterEvent, Event, GameEvent
from ledger.domain.events.campaign import CampaignRestated
from ledger.domain.events.character import CharacterRestated
from ledger.domain.rolls import Roller
from ledger.errors import Damaged
from ledger.rules.settings import Settings


def evolve(campaign: Campaign, characters: dict[int, Character], event: Event) -> Campaign:
    """Applies an event to its aggregate. It changes `characters`, and gives the campaign."""
    try:
        if isinstance(event, CampaignEvent):
            return event.evolve(campaign)
        if isinstance(event, CharacterEvent):
            if character := event.evolve(characters.get(event.character)):
                characters[event.character] = character
            else:
                characters.pop(event.character, None)
    except (LookupError, ValueError) as error:
        raise Damaged(f"Entry {event.entry} does not follow from those before it.") from error
    return campaign


class CampaignState:
    """The Campaign aggregate, and each Character aggregate by its id."""

    def __init__(
        self, campaign: Campaign | None = None, characters: Iterable[Character] = ()
    ) -> None:
        self.campaign = campaign or Campaign(settings=Settings())
        self.characters = {character.id: character for character in characters}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, CampaignState):
            return NotImplemented
        return (self.campaign, self.characters) == (other.campaign, other.characters)

    def copy(self) -> "CampaignState":
        return CampaignState(self.campaign, self.characters.values())

    def everyone(self) -> list[Character]:
        """The characters, in the order added."""
        return [self.characters[id] for id in self.campaign.roster]

    def name(self, roller: Roller) -> str:
        return roller if isinstance(roller, str) else self.characters[roller].name

    def apply(self, event: Event) -> None:
        self.campaign = evolve(self.campaign, self.characters, event)

    def compensation(self, corrected: "CampaignState", entry: int) -> list[GameEvent]:
        """The events that turn this state into the corrected one."""
        at = corrected.campaign.clock
        events: list[GameEvent] = []
        if self.campaign != corrected.campaign:
            events.append(CampaignRestated(entry=entry, at=at, state=corrected.campaign))
        for id in sorted(self.characters.keys() | corrected.characters.keys()):
            state = corrected.characters.get(id)
            if state != self.characters.get(id):
                events.append(CharacterRestated(entry=entry, at=at, character=id, state=state))
        return events
