"""Facts of the Campaign aggregate: the clock, the settings and the roster."""

from typing import Any

from ledger.domain.campaign import Campaign, StoryDate
from ledger.domain.events.base import CampaignFact
from ledger.rules.settings import Settings


class CampaignStarted(CampaignFact):
    format: int
    title: str
    start: StoryDate | None
    settings: Settings

    def evolve(self, campaign: Campaign | None) -> Campaign:
        return Campaign(title=self.title, start=self.start, settings=self.settings)


class CharacterJoined(CampaignFact):
    joined: int

    def changes(self, campaign: Campaign) -> dict[str, Any]:
        return {"roster": (*campaign.roster, self.joined)}


class ClockMoved(CampaignFact):
    """Closes an entry that took time. `at` is where the clock came to rest."""

    seconds: int

    def changes(self, campaign: Campaign) -> dict[str, Any]:
        return {"clock": self.at}


class SettingChanged(CampaignFact):
    setting: str
    value: int | str

    def changes(self, campaign: Campaign) -> dict[str, Any]:
        return {"settings": campaign.settings.changed(self.setting, self.value)}


class Noted(CampaignFact):
    text: str


class CampaignRestated(CampaignFact):
    """Compensates: after a correction, this is how the campaign stands."""

    state: Campaign

    def evolve(self, campaign: Campaign | None) -> Campaign:
        return self.state
