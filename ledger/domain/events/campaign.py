"""Facts of the Campaign aggregate: the clock, the settings and the roster."""

from typing import Any

from ledger.domain.campaign import Campaign, StoryDate
from ledger.domain.events.base import CampaignEvent
from ledger.rules.settings import Settings


class CampaignStarted(CampaignEvent):
    format: int
    title: str
    start: StoryDate | None
    settings: Settings

    def evolve(self, campaign: Campaign | None) -> Campaign:
        return Campaign(title=self.title, start=self.start, settings=self.settings)


class CharacterJoined(CampaignEvent):
    joined: int

    def changes(self, campaign: Campaign) -> dict[str, Any]:
        return {"roster": (*campaign.roster, self.joined)}


class ClockMoved(CampaignEvent):
    """Closes an entry that took time. `at` is where the clock came to rest."""

    seconds: int

    def changes(self, campaign: Campaign) -> dict[str, Any]:
        return {"clock": self.at}


class SettingChanged(CampaignEvent):
    setting: str
    value: int | str

    def changes(self, campaign: Campaign) -> dict[str, Any]:
        return {"settings": campaign.settings.changed(self.setting, self.value)}


class Noted(CampaignEvent):
    text: str


class CampaignRestated(CampaignEvent):
    """Compensates: after a correction, this is how the campaign stands."""

    state: Campaign

    def evolve(self, campaign: Campaign | None) -> Campaign:
        return self.state
