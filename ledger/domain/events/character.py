"""Facts about a character's sheet, wounds and rolls."""

from typing import Any

from ledger.domain.character import Character, Exertion
from ledger.domain.events.base import CharacterEvent, GameEvent
from ledger.domain.rolls import Roll
from ledger.rules.sheet import Sheet
from ledger.rules.tables import Activity
from ledger.rules.track import Damage, Track


class TrackEvent(CharacterEvent):
    """A fact that leaves the track as `track`."""

    track: Track

    def changes(self, character: Character) -> dict[str, Any]:
        return {"track": self.track, "track_entry": self.entry}


class CharacterAdded(TrackEvent):
    name: str
    sheet: Sheet
    willpower: int
    activity: Activity

    def evolve(self, character: Character | None) -> Character:
        return Character(
            id=self.character,
            name=self.name,
            sheet=self.sheet,
            sheet_entry=self.entry,
            track=self.track,
            track_entry=self.entry,
            willpower=self.willpower,
            exertion=Exertion(self.activity, self.entry),
        )


class SheetEdited(TrackEvent):
    name: str
    sheet: Sheet
    willpower: int

    def changes(self, character: Character) -> dict[str, Any]:
        changes = super().changes(character) if self.track != character.track else {}
        if self.sheet != character.sheet:
            changes |= {"sheet": self.sheet, "sheet_entry": self.entry}
        return changes | {"name": self.name, "willpower": self.willpower}


class Injured(TrackEvent):
    amount: int
    type: Damage
    cause: str

    def changes(self, character: Character) -> dict[str, Any]:
        return super().changes(character) | {"first_aided": False}


class Healed(TrackEvent):
    amount: int
    type: Damage
    cause: str


class WoundsConverted(TrackEvent):
    amount: int
    was: Damage
    now: Damage
    cause: str
    new_damage: bool

    def changes(self, character: Character) -> dict[str, Any]:
        return super().changes(character) | ({"first_aided": False} if self.new_damage else {})


class Died(CharacterEvent):
    cause: str

    def changes(self, character: Character) -> dict[str, Any]:
        return {"dead": True, "conditions": {}, "gave_up": {}, "bleeds_at": None, "poison": None}


class ActivityChanged(CharacterEvent):
    activity: Activity

    def changes(self, character: Character) -> dict[str, Any]:
        return {"exertion": Exertion(self.activity, self.entry)}


class WillpowerChanged(CharacterEvent):
    by: int
    willpower: int

    def changes(self, character: Character) -> dict[str, Any]:
        return {"willpower": self.willpower}


class Rolled(CharacterEvent):
    """Stored on the patient, or on the roller of a free roll. Its effects follow as facts."""

    roll: Roll
    track: Track  # as the dice found it


class CharacterRestated(CharacterEvent):
    """Compensates: after a correction, this is how she stands. None if she was never added."""

    state: Character | None

    def evolve(self, character: Character | None) -> Character | None:
        return self.state


def concerned_in(event: GameEvent) -> list[int]:
    """The character whom a fact befell and, of a roll, the one who made it."""
    roller = event.roll.check.roller if type(event) is Rolled else None
    return [id for id in (vars(event).get("character"), roller) if isinstance(id, int)]
