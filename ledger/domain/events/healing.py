"""Events about the intervals between healing rolls, and about Extended Medical Care."""

from ledger.domain.character import Care, Character, Exertion, Healing, Interval
from ledger.domain.events.base import CharacterEvent, without
from ledger.domain.medic import Medic
from ledger.rules.track import Damage


class IntervalStarted(CharacterEvent, topic="interval-started.v1"):
    """The timer for this `type` of damage started or resumed. Its roll is in `due_in` seconds."""

    type: Damage
    due_in: int

    def apply(self, character: Character) -> Character:
        due = self.at + self.due_in
        healing = Healing(type=self.type, since=self.at, due=due, exertion=character.exertion)
        return character.replace(healing=healing)


class IntervalPaused(CharacterEvent, topic="interval-paused.v1"):
    """The timer for this `type` of damage stopped. The other fields are as in Interval."""

    type: Damage
    rolls: int
    served: int
    hardest: Exertion | None

    def apply(self, character: Character) -> Character:
        paused = Interval(rolls=self.rolls, served=self.served, hardest=self.hardest)
        return character.replace(healing=None, intervals={**character.intervals, self.type: paused})


class IntervalSpent(CharacterEvent, topic="interval-spent.v1"):
    """The timer for this `type` of damage ran out. `rolls` counts the roll that is now due."""

    type: Damage
    rolls: int

    def apply(self, character: Character) -> Character:
        intervals = {**character.intervals, self.type: Interval(rolls=self.rolls)}
        return character.replace(healing=None, intervals=intervals)


class IntervalCleared(CharacterEvent, topic="interval-cleared.v1"):
    """No damage of this `type` is left, so its next wound starts from the shortest interval."""

    type: Damage

    def apply(self, character: Character) -> Character:
        running = character.healing
        return character.replace(
            healing=None if running and running.type == self.type else running,
            intervals=without(character.intervals, self.type),
        )


class RegenerationTimed(CharacterEvent, topic="regeneration-timed.v1"):
    """A bashing next heals by itself in `due_in` seconds. With None, there is none to heal."""

    due_in: int | None

    def apply(self, character: Character) -> Character:
        return character.replace(regenerates_at=self.due_in and self.at + self.due_in)


class CareBegun(CharacterEvent, topic="care-begun.v1"):
    """`medic` began or took over the care, for `hours` a day (None: as many as are needed)."""

    medic: Medic
    hours: int | None

    def apply(self, character: Character) -> Character:
        since = character.care.since if character.care else self.at
        care = Care(medic=self.medic, hours=self.hours, since=since, entry=self.entry)
        return character.replace(care=care)


class CareFellShort(CharacterEvent, topic="care-fell-short.v1"):
    """The character is in care, but it gives no roll before this healing roll.

    cause: a code from ledger/domain/causes.py.
    needed: the seconds of care that were needed, if too little time was the cause.
    """

    cause: str
    needed: int | None


class CareEnded(CharacterEvent, topic="care-ended.v1"):
    """The care ended. `cause` is a code from ledger/domain/causes.py."""

    cause: str

    def apply(self, character: Character) -> Character:
        return character.replace(care=None)
