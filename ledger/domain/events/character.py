"""Events about a character's sheet, wounds and rolls.

A `cause` is a short code, such as `natural-healing`, which projections turn into words.
"""

from ledger.domain.character import Character, Exertion, HealingMode, Role
from ledger.domain.events.base import CharacterEvent
from ledger.domain.rolls import Roll
from ledger.rules.armor import Armor, Attack
from ledger.rules.sheet import Sheet
from ledger.rules.tables import Activity
from ledger.rules.track import Damage, Track


class TrackEvent(CharacterEvent):
    """An event that leaves the character's track as `track`."""

    track: Track

    @property
    def track_after(self) -> Track:
        return self.track

    def apply(self, character: Character) -> Character:
        return character.replace(track=self.track, track_entry=self.entry)


class CharacterAdded(TrackEvent, topic="character-added.v1"):
    """A character's first event. `willpower` is the points that the character starts with."""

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


class SheetEdited(TrackEvent, topic="sheet-edited.v1"):
    """The name or the sheet changed. Each field holds its new value, changed or not."""

    name: str
    sheet: Sheet
    willpower: int

    def apply(self, character: Character) -> Character:
        if self.track != character.track:
            character = super().apply(character)
        if self.sheet != character.sheet:
            character = character.replace(sheet=self.sheet, sheet_entry=self.entry)
        return character.replace(name=self.name, willpower=self.willpower)


class FormChanged(SheetEdited, topic="form-changed.v1"):
    """The character took the shape `form`. None is the creature's first shape."""

    form: str | None

    def apply(self, character: Character) -> Character:
        return super().apply(character).replace(form=self.form)


class ArmorChanged(CharacterEvent, topic="armor-changed.v1"):
    """The character wears this `armor` from now on."""

    armor: Armor

    def apply(self, character: Character) -> Character:
        return character.replace(armor=self.armor)


class Hit(CharacterEvent, topic="hit.v1"):
    """A hit as it was called, which armor or the creature's nature may reduce. Injuries follow.

    armor, counted: as it is worn, and what counts of it against this `attack` and `piercing`.
    resisted: the creature takes the lethal that gets through as bashing.
    marks: the wounds that are left. Its number of boxes is 0.
    """

    amount: int
    type: Damage
    attack: Attack
    piercing: int
    armor: Armor
    counted: Armor
    resisted: bool
    marks: Track


class Injured(TrackEvent, topic="injured.v1"):
    """The character took `amount` points of this `type` of damage."""

    amount: int
    type: Damage
    cause: str

    def apply(self, character: Character) -> Character:
        return character.replace(track=self.track, track_entry=self.entry, first_aided=False)


class Healed(TrackEvent, topic="healed.v1"):
    """`amount` points of this `type` of damage were removed."""

    amount: int
    type: Damage
    cause: str


class WoundsConverted(TrackEvent, topic="wounds-converted.v1"):
    """`amount` points of the type `was` became the type `now`.

    new_damage: it counts as a new injury, as a medical mishap does.
    """

    amount: int
    was: Damage
    now: Damage
    cause: str
    new_damage: bool

    def apply(self, character: Character) -> Character:
        character = super().apply(character)
        return character.replace(first_aided=False) if self.new_damage else character


class Died(CharacterEvent, topic="died.v1"):
    """The character died, which ends every Condition."""

    cause: str

    def apply(self, character: Character) -> Character:
        return character.replace(
            dead=True,
            conditions={},
            condition_ends={},
            condition_tags={},
            gave_up={},
            bleeds_at=None,
            poison=None,
        )


class RoleChanged(CharacterEvent, topic="role-changed.v1"):
    """The character has this `role` from now on. Every character starts as a `pc`."""

    role: Role

    def apply(self, character: Character) -> Character:
        return character.replace(role=self.role)


class HealingModeChanged(CharacterEvent, topic="healing-mode-changed.v1"):
    """The character heals in this `mode` from now on. Every character starts as `natural`."""

    mode: HealingMode

    def apply(self, character: Character) -> Character:
        return character.replace(healing_mode=self.mode)


class ActivityChanged(CharacterEvent, topic="activity-changed.v1"):
    """The character's activity level is `activity` from now on."""

    activity: Activity

    def apply(self, character: Character) -> Character:
        return character.replace(exertion=Exertion(self.activity, self.entry))


class WillpowerChanged(CharacterEvent, topic="willpower-changed.v1"):
    """Willpower changed `by` so many points, which leaves `willpower`."""

    by: int
    willpower: int

    def apply(self, character: Character) -> Character:
        return character.replace(willpower=self.willpower)


class Rolled(CharacterEvent, topic="rolled.v1"):
    """A roll was made. Its effects follow as other events.

    It is stored on the patient or, for a free roll, on the roller. `track` is that character's
    track just before the roll.
    """

    roll: Roll
    track: Track

    @property
    def characters(self) -> tuple[int, ...]:
        roller = self.roll.check.roller
        by_another = isinstance(roller, int) and roller != self.character
        return (self.character, int(roller)) if by_another else (self.character,)


class CharacterRestated(CharacterEvent, topic="character-restated.v1"):
    """A compensating event: `state` is the whole character after a correction.

    It is None if the correction takes the character out of the story.
    """

    state: Character | None

    @property
    def track_after(self) -> Track | None:
        return self.state.track if self.state else None

    def evolve(self, character: Character | None) -> Character | None:
        return self.state
