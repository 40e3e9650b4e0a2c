"""How the party stands, with names for ids. The fields are the keys of `status --json`."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ledger.rules.time import MINUTE
from ledger.rules.track import Track
from projections.party import Party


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


def status(party: Party, entry: int, only: Iterable[int] | None = None) -> Status:
    campaign = party.campaign
    wanted = set(campaign.roster if only is None else only)
    characters = [character_status(party, id) for id in party.cast() if id in wanted]
    return Status(
        entry, campaign.clock, characters, campaign.title, campaign.start, campaign.settings.named()
    )


def character_status(party: Party, id: int) -> CharacterStatus:
    chart = party.charts[id]
    healing_type, next_healing_at = chart.healing or (None, None)
    dies_at = None
    if chart.bleeds_at is not None:
        dies_at = chart.bleeds_at + (chart.track.bleedings_to_death() - 1) * MINUTE

    def by_kind(items: dict[str, Any]) -> list[dict[str, Any]]:
        return [
            {"kind": kind, **item._asdict(), "medic": party.name(item.medic)}
            for kind, item in sorted(items.items())
        ]

    return CharacterStatus(
        party.name(id),
        *chart.track,
        willpower=chart.willpower,
        wound_penalty=party.campaign.settings.wound_penalty(chart.track),
        activity=chart.activity,
        dead=chart.dead,
        conditions=dict(sorted(chart.conditions.items())),
        next_healing_at=next_healing_at,
        healing_type=healing_type,
        bleeds_at=chart.bleeds_at,
        dies_at=dies_at,
        poison=chart.poison._asdict() if chart.poison else None,
        care={"medic": party.name(chart.care[0]), "hours": chart.care[1]} if chart.care else None,
        tests=by_kind(chart.tests),
        treatments=by_kind(chart.treatments),
        barred=chart.barred,
        max_willpower=chart.sheet.willpower,
        sheet=dict(chart.sheet),
    )
