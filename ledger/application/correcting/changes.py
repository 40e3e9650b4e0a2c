"""What a correction changes, before and after. The fields are the JSON keys."""

from dataclasses import dataclass, field
from typing import Any

from ledger.domain.world import World
from projections.party import Party
from projections.status import CharacterStatus, character_status


@dataclass
class Changes:
    headline: str
    deaths: list[str]
    revivals: list[str]
    characters: list[tuple[CharacterStatus | None, CharacterStatus | None]]
    clock: tuple[int, int]
    settings: dict[str, tuple[str | int, str | int]]
    entries: list[dict[str, Any]] = field(default_factory=list)  # later ones that differ
    rolls: list[dict[str, Any]] = field(default_factory=list)
    unused_rolls: list[dict[str, Any]] = field(default_factory=list)
    stops_at: int | None = None  # the entry that needs a die not yet thrown; the rest is as of then
    drift: "Changes | None" = None  # what newer rules change by themselves

    @classmethod
    def between(cls, before: World, after: World, headline: str) -> "Changes":
        old, new = Party.of(before), Party.of(after)
        characters = []
        for id in old.cast() | new.cast():
            was, now = (character_status(p, id) if id in p.charts else None for p in (old, new))
            if was != now:
                characters.append((was, now))
        rules = before.campaign.settings.named(), after.campaign.settings.named()
        return cls(
            headline,
            [now.name for was, now in characters if now and now.dead and not (was and was.dead)],
            [now.name for was, now in characters if was and was.dead and now and not now.dead],
            characters,
            (before.campaign.clock, after.campaign.clock),
            {key: (was, rules[1][key]) for key, was in rules[0].items() if was != rules[1][key]},
        )
