"""Compares two tellings of the story, slot by slot and roll by roll."""

from collections.abc import Iterable, Sequence
from typing import Any

from ledger.domain.events.character import Died, Healed, Injured, WoundsConverted
from ledger.domain.events.record import RollRef
from ledger.domain.rolls import Roll, entry_of
from ledger.domain.slot import Slot
from ledger.rules.dice import in_typed_order
from ledger.rules.track import Track
from projections.narration import result
from projections.spelling import Namer, spelled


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

    def entries(self, but: int | None, name: Namer) -> list[dict[str, Any]]:
        """The slots whose rolls or wounds differ, or that have become impossible or possible."""
        entries = []
        for old, new in self.pairs:
            was, now = _wounds(old), _wounds(new)
            if new.voided:
                continue
            if new.refusal and (old.voided or not old.refusal):
                change = "impossible"
            elif new.number == but:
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
                    "command": spelled(new.wording.command, (), name),
                    "change": change,
                    "refusal": new.refusal,
                    "tracks": tracks,
                }
            )
        return entries

    def rolls(self, entry: int, name: Namer) -> list[dict[str, Any]]:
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

    def unused(self, entry: int, name: Namer) -> list[dict[str, Any]]:
        rolls = (self.old_rolls[roll.id] for roll in self.voided(entry))
        return [{"title": roll.check.title(name), **_summary(roll)} for roll in rolls]


def _standing(slots: Iterable[Slot]) -> dict[str, Roll]:
    return {roll.id: roll for slot in slots if not slot.voided for roll in slot.rolls()}


def _ids(slot: Slot) -> set[str]:
    return {roll.id for roll in slot.rolls()}


def _wounds(slot: Slot) -> dict[int, list[tuple[int, ...]]]:
    """Each character's wounds after each change to them, with () for her death."""
    wounds: dict[int, list[tuple[int, ...]]] = {}
    for fact in slot.facts:
        if type(fact) in (Injured, Healed, WoundsConverted, Died):
            fields = vars(fact)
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
