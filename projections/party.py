"""The projection behind `status`: the campaign, and a chart for each character."""

from typing import Any

from pydantic import Field

from ledger.domain.campaign import Campaign
from ledger.domain.events import campaign
from ledger.domain.events.base import CampaignFact, Event
from ledger.domain.events.character import CharacterAdded, CharacterRestated, SheetEdited
from ledger.domain.rolls import Roller
from ledger.domain.world import World
from ledger.errors import Damaged
from ledger.rules.settings import Settings
from projections import conditions, health
from projections.chart import Chart
from projections.projection import Projection

_FOLDS = dict.fromkeys(health.READS, health.apply) | dict.fromkeys(
    conditions.READS, conditions.apply
)


class Party(Projection):
    checkpoint = "party.v1"
    reads = frozenset(
        {
            *_FOLDS,
            *(CharacterAdded, CharacterRestated),
            *(campaign.CampaignStarted, campaign.CharacterJoined, campaign.ClockMoved),
            *(campaign.SettingChanged, campaign.CampaignRestated),
        }
    )

    campaign: Campaign = Field(default_factory=lambda: Campaign(settings=Settings()))
    charts: dict[int, Chart] = {}
    names: dict[int, str] = {}  # of everyone ever added, since the log still speaks of them

    @classmethod
    def of(cls, world: World, names: dict[int, str] | None = None) -> "Party":
        return cls.model_construct(
            campaign=world.campaign,
            charts={id: Chart.of(her) for id, her in world.characters.items()},
            names=(names or {}) | {id: her.name for id, her in world.characters.items()},
        )

    def name(self, roller: Roller) -> str:
        return roller if isinstance(roller, str) else self.names.get(roller, f"#{roller}")

    def cast(self) -> dict[int, str]:
        """The names of those who are in the story, in the order added."""
        return {id: self.name(id) for id in self.campaign.roster if id in self.charts}

    def apply(self, event: Any) -> None:
        try:
            if fold := _FOLDS.get(type(event)):
                fold(self.charts[event.character], event)
                if type(event) is SheetEdited:
                    self.names[event.character] = event.name
            else:
                self._apply_to_roster(event)
        except (LookupError, ValueError) as error:
            raise Damaged(f"Entry {event.entry} does not follow from those before it.") from error

    def _apply_to_roster(self, event: Event) -> None:
        match event:
            case CampaignFact():
                self.campaign = event.evolve(self.campaign)
            case CharacterAdded(character=id):
                self.charts[id] = Chart(event.sheet, event.track, event.willpower, event.activity)
                self.names[id] = event.name
            case CharacterRestated(character=id, state=state) if state:
                self.charts[id], self.names[id] = Chart.of(state), state.name
            case CharacterRestated(character=id):
                del self.charts[id]
