"""The projection behind `status`, and its result. The result's fields are the JSON keys."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import Field

from ledger.domain.campaign import Campaign
from ledger.domain.events import campaign
from ledger.domain.events.base import CampaignEvent, Event
from ledger.domain.events.character import CharacterAdded, CharacterRestated, SheetEdited
from ledger.domain.rolls import Roller
from ledger.domain.state import CampaignState
from ledger.errors import Damaged
from ledger.rules.settings import Settings
from ledger.rules.time import MINUTE
from ledger.rules.track import Track
from projections import conditions, health
from projections.character_view import CharacterView
from projections.projection import RecordProjection

_FOLDS = dict.fromkeys(health.READS, health.apply) | dict.fromkeys(
    conditions.READS, conditions.apply
)


class StatusProjection(RecordProjection):
    checkpoint = "status.v1"
    reads = frozenset(
        {
            *_FOLDS,
            *(CharacterAdded, CharacterRestated),
            *(campaign.CampaignStarted, campaign.CharacterJoined, campaign.ClockMoved),
            *(campaign.SettingChanged, campaign.CampaignRestated),
        }
    )

    campaign: Campaign = Field(default_factory=lambda: Campaign(settings=Settings()))
    characters: dict[int, CharacterView] = {}
    names: dict[int, str] = {}  # of everyone ever added, since the log still speaks of them

    @classmethod
    def of(cls, state: CampaignState, names: dict[int, str] | None = None) -> "StatusProjection":
        return cls.model_construct(
            campaign=state.campaign,
            characters={
                id: CharacterView.of(character) for id, character in state.characters.items()
            },
            names=(names or {})
            | {id: character.name for id, character in state.characters.items()},
        )

    def name(self, roller: Roller) -> str:
        return roller if isinstance(roller, str) else self.names.get(roller, f"#{roller}")

    def cast(self) -> dict[int, str]:
        """The names of those who are in the story, in the order added."""
        return {id: self.name(id) for id in self.campaign.roster if id in self.characters}

    def apply(self, event: Any) -> None:
        try:
            if fold := _FOLDS.get(type(event)):
                fold(self.characters[event.character], event)
                if type(event) is SheetEdited:
                    self.names[event.character] = event.name
            else:
                self._apply_to_roster(event)
        except (LookupError, ValueError) as error:
            raise Damaged(f"Entry {event.entry} does not follow from those before it.") from error

    def _apply_to_roster(self, event: Event) -> None:
        match event:
            case CampaignEvent():
                self.campaign = event.evolve(self.campaign)
            case CharacterAdded(character=id):
                self.characters[id] = CharacterView(
                    event.sheet, event.track, event.willpower, event.activity
                )
                self.names[id] = event.name
            case CharacterRestated(character=id, state=state) if state:
                self.characters[id], self.names[id] = CharacterView.of(state), state.name
            case CharacterRestated(character=id):
                del self.characters[id]


@dataclass(slots=True)
class CharacterStatus:
    name: str
    health: int
    bashing: int
    lethal: int
    aggravated: int
    willpower: int
    wound_penalty: int
    activity: str
    dead: bool
    conditions: dict[str, int]
    next_healing_at: int | None
    healing_type: str | None
    bleeds_at: int | None
    dies_at: int | None  # if she is Dying, and nobody helps
    poison: dict[str, Any] | None
    care: dict[str, Any] | None
    tests: list[dict[str, Any]]
    treatments: list[dict[str, Any]]
    barred: bool
    max_willpower: int
    sheet: dict[str, int]

    @property
    def track(self) -> Track:
        return Track(self.health, self.bashing, self.lethal, self.aggravated)


@dataclass(slots=True)
class Status:
    entry: int
    clock: int
    characters: list[CharacterStatus]
    title: str
    start: datetime | None
    settings: dict[str, str | int]


def status(party: StatusProjection, entry: int, only: Iterable[int] | None = None) -> Status:
    campaign = party.campaign
    wanted = set(campaign.roster if only is None else only)
    characters = [character_status(party, id) for id in party.cast() if id in wanted]
    return Status(
        entry, campaign.clock, characters, campaign.title, campaign.start, campaign.settings.named()
    )


def character_status(party: StatusProjection, id: int) -> CharacterStatus:
    character = party.characters[id]
    healing_type, next_healing_at = character.healing or (None, None)
    dies_at = None
    if character.bleeds_at is not None:
        dies_at = character.bleeds_at + (character.track.bleedings_to_death() - 1) * MINUTE

    def by_kind(items: dict[str, Any]) -> list[dict[str, Any]]:
        return [
            {"kind": kind, **item._asdict(), "medic": party.name(item.medic)}
            for kind, item in sorted(items.items())
        ]

    return CharacterStatus(
        party.name(id),
        *character.track,
        willpower=character.willpower,
        wound_penalty=party.campaign.settings.wound_penalty(character.track),
        activity=character.activity,
        dead=character.dead,
        conditions=dict(sorted(character.conditions.items())),
        next_healing_at=next_healing_at,
        healing_type=healing_type,
        bleeds_at=character.bleeds_at,
        dies_at=dies_at,
        poison=character.poison._asdict() if character.poison else None,
        care={"medic": party.name(character.care[0]), "hours": character.care[1]}
        if character.care
        else None,
        tests=by_kind(character.tests),
        treatments=by_kind(character.treatments),
        barred=character.barred,
        max_willpower=character.sheet.willpower,
        sheet=dict(character.sheet),
    )
