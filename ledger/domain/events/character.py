"""Facts about a character's sheet, wounds and rolls."""

from typing import Any

from ledger.domain.character import Character, Exertion
from ledger.domain.events.base import CharacterFact, Fact
from ledger.domain.rolls import Roll
from ledger.rules.sheet import Sheet
from ledger.rules.tables import Activity
from ledger.rules.track import Damage, Track


class TrackFact(CharacterFact):
    """A fact that leaves the track as `track`."""

    track: Track

    def changes(self, her: Character) -> dict[str, Any]:
        return {"track": self.track, "track_entry": self.entry}


class CharacterAdded(TrackFact):
    name: str
    sheet: Sheet
    willpower: int
    activity: Activity

    def evolve(self, her: Character | None) -> Character:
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


class SheetEdited(TrackFact):
    name: str
    sheet: Sheet
    willpower: int

    def changes(self, her: Character) -> dict[str, Any]:
        changes = super().changes(her) if self.track != her.track else {}
        if self.sheet != her.sheet:
            changes |= {"sheet": self.sheet, "sheet_entry": self.entry}
        return changes | {"name": self.name, "willpower": self.willpower}


class Injured(TrackFact):
    amount: int
    type: Damage
    cause: str

    def changes(self, her: Character) -> dict[str, Any]:
        return super().changes(her) | {"first_aided": False}


class Healed(TrackFact):
    amount: int
    type: Damage
    cause: str


class WoundsConverted(TrackFact):
    amount: int
    was: Damage
    now: Damage
    cause: str
    new_damage: bool

    def changes(self, her: Character) -> dict[str, Any]:
        return super().changes(her) | ({"first_aided": False} if self.new_damage else {})


class Died(CharacterFact):
    cause: str

    def changes(self, her: Character) -> dict[str, Any]:
        return {"dead": True, "conditions": {}, "gave_up": {}, "bleeds_at": None, "poison": None}


class ActivityChanged(CharacterFact):
    activity: Activity

    def changes(self, her: Character) -> dict[str, Any]:
        return {"exertion": Exertion(self.activity, self.entry)}


class WillpowerChanged(CharacterFact):
    by: int
    willpower: int

    def changes(self, her: Character) -> dict[str, Any]:
        return {"willpower": self.willpower}


class Rolled(CharacterFact):
    """Stored on the patient, or on the roller of a free roll. Its effects follow as facts."""

    roll: Roll
    track: Track  # as the dice found it


class CharacterRestated(CharacterFact):
    """Compensates: after a correction, this is how she stands. None if she was never added."""

    state: Character | None

    def evolve(self, her: Character | None) -> Character | None:
        return self.state


def concerned_in(fact: Fact) -> list[int]:
    """The character whom a fact befell and, of a roll, the one who made it."""
    roller = fact.roll.check.roller if type(fact) is Rolled else None
    return [id for id in (vars(fact).get("character"), roller) if isinstance(id, int)]
