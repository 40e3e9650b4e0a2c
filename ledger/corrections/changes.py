"""What a correction changes: the story before and after, compared entry by entry."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ledger.domain.events.character import Died, Healed, Injured, WoundsConverted
from ledger.domain.events.record import RollRef
from ledger.domain.rolls import Roll, entry_of
from ledger.domain.slot import Slot
from ledger.domain.state import CampaignState
from ledger.rules.dice import in_typed_order
from ledger.rules.track import Track
from projections.command_text import NameLookup, format_command
from projections.narration import result
from projections.status import CharacterStatus, StatusProjection, character_status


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
    def between(cls, before: CampaignState, after: CampaignState, headline: str) -> "Changes":
        old, new = StatusProjection.of(before), StatusProjection.of(after)
        characters = []
        for id in old.cast() | new.cast():
            was, now = (character_status(p, id) if id in p.characters else None for p in (old, new))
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


class Comparison:
    def __init__(self, before: Sequence[Slot], after: Sequence[Slot]) -> None:
        self.pairs = [(old, new) for old, new in zip(before, after, strict=True) if old is not new]
        self.old_rolls = _standing(old for old, _ in self.pairs)
        self.new_rolls = _standing(new for _, new in self.pairs)
        self.fresh = [roll for id, roll in self.new_rolls.items() if id not in self.old_rolls]

    def replaced(self, entry: int) -> dict[str, str]:
        return {r.replaces: r.id for r in self.fresh if r.replaces and entry_of(r.id) == entry}

    def restored(self, entry: int) -> tuple[str, ...]:
        return tuple(roll.id for roll in self.fresh if entry_of(roll.id) != entry)

    def voided(self, entry: int) -> tuple[RollRef, ...]:
        gone = self.old_rolls.keys() - self.new_rolls.keys() - self.replaced(entry).keys()
        return tuple(RollRef.to(roll) for id, roll in self.old_rolls.items() if id in gone)

    def refusals(self) -> dict[int, str | None]:
        return {new.number: new.refusal for old, new in self.pairs if old.refusal != new.refusal}

    def entries(self, skip: int | None, name: NameLookup) -> list[dict[str, Any]]:
        """The slots whose rolls or wounds differ, or that have become impossible or possible."""
        entries = []
        for old, new in self.pairs:
            was, now = _wounds(old), _wounds(new)
            if new.voided:
                continue
            if new.refusal and (old.voided or not old.refusal):
                change = "impossible"
            elif new.number == skip:
                continue
            elif old.refusal and not new.refusal:
                change = "revived"
            elif was != now or _ids(old) != _ids(new):
                change = "changed"
            else:
                continue
            tracks = [
                {"character": name(id), "before": _last(old, id), "after": _last(new, id)}
                for id in was | now
                if was.get(id) != now.get(id)
            ]
            entries.append(
                {
                    "entry": new.number,
                    "command": format_command(new.wording.command, (), name),
                    "change": change,
                    "refusal": new.refusal,
                    "tracks": tracks,
                }
            )
        return entries

    def rolls(self, entry: int, name: NameLookup) -> list[dict[str, Any]]:
        """The rolls that changed, or are new."""
        return [
            {
                "title": roll.check.title(name),
                "before": _summary(old)
                if (old := self.old_rolls.get(roll.replaces or ""))
                else None,
                "after": _summary(roll),
            }
            for roll in self.fresh
            if entry_of(roll.id) == entry
        ]

    def unused(self, entry: int, name: NameLookup) -> list[dict[str, Any]]:
        rolls = (self.old_rolls[roll.id] for roll in self.voided(entry))
        return [{"title": roll.check.title(name), **_summary(roll)} for roll in rolls]


def _standing(slots: Iterable[Slot]) -> dict[str, Roll]:
    return {roll.id: roll for slot in slots if not slot.voided for roll in slot.rolls()}


def _ids(slot: Slot) -> set[str]:
    return {roll.id for roll in slot.rolls()}


def _wounds(slot: Slot) -> dict[int, list[tuple[int, ...]]]:
    """Each character's wounds after each change to them, with () for her death."""
    wounds: dict[int, list[tuple[int, ...]]] = {}
    for event in slot.facts:
        if type(event) in (Injured, Healed, WoundsConverted, Died):
            fields = vars(event)
            wounds.setdefault(fields["character"], []).append(fields.get("track", ())[1:])
    return wounds


def _last(slot: Slot, id: int) -> Track | None:
    tracks = [vars(f).get("track") for f in slot.facts if vars(f).get("character") == id]
    return next(filter(None, reversed(tracks)), None)


def _summary(roll: Roll) -> dict[str, Any]:
    return {
        "id": roll.id,
        "pool": roll.check.pool.size,
        "faces": list(in_typed_order(roll.throw.dice)),
        "successes": roll.successes,
        "result": result(roll),
    }
