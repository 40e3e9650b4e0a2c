"""Events about Conditions, and the timers of Dying and Poisoned."""

from ledger.domain.character import Character, ConditionTag, Poison
from ledger.domain.events.base import CharacterEvent, without
from ledger.rules.model import added
from ledger.rules.tables import DYING, POISONED, Severity


class ConditionGained(CharacterEvent, topic="condition-gained.v1"):
    """The character gained one stack of `condition`, which has these `tags`."""

    condition: str
    tags: tuple[ConditionTag, ...] = added(())

    def apply(self, character: Character) -> Character:
        stacks = (*character.conditions.get(self.condition, ()), self.entry)
        character = _with_tags(character, self.condition, self.tags)
        return character.replace(conditions={**character.conditions, self.condition: stacks})


class ConditionTagged(CharacterEvent, topic="condition-tagged.v1"):
    """A `condition` that the character has already has these `tags` from now on."""

    condition: str
    tags: tuple[ConditionTag, ...]

    def apply(self, character: Character) -> Character:
        return _with_tags(character, self.condition, self.tags)


def _with_tags(character: Character, condition: str, tags: tuple[ConditionTag, ...]) -> Character:
    others = without(character.condition_tags, condition)
    return character.replace(condition_tags=others | {condition: tags} if tags else others)


class ConditionTimed(CharacterEvent, topic="condition-timed.v1"):
    """`condition` ends by itself in `due_in` seconds. With None, it no longer does."""

    condition: str
    due_in: int | None

    def apply(self, character: Character) -> Character:
        ends = without(character.condition_ends, self.condition)
        if self.due_in is not None:
            ends[self.condition] = self.at + self.due_in
        return character.replace(condition_ends=ends)


class ConditionResolved(CharacterEvent, topic="condition-resolved.v1"):
    """Every stack of `condition` ended, and so did its timer. `cause` is a code for why."""

    condition: str
    cause: str

    def apply(self, character: Character) -> Character:
        return character.replace(
            conditions=without(character.conditions, self.condition),
            condition_ends=without(character.condition_ends, self.condition),
            condition_tags=without(character.condition_tags, self.condition),
            gave_up=without(character.gave_up, self.condition),
            bleeds_at=None if self.condition == DYING else character.bleeds_at,
            poison=None if self.condition == POISONED else character.poison,
        )


class BleedingScheduled(CharacterEvent, topic="bleeding-scheduled.v1"):
    """A Dying character next bleeds in `due_in` seconds.

    spared: the bleeding that was due now did not happen.
    """

    due_in: int
    spared: bool

    def apply(self, character: Character) -> Character:
        return character.replace(bleeds_at=self.at + self.due_in)


class PoisonTaken(CharacterEvent, topic="poison-taken.v1"):
    """The character was poisoned. The fields are as in Poison."""

    severity: Severity
    every: int
    wears_off: int | None

    def apply(self, character: Character) -> Character:
        due = self.at + self.every
        poison = Poison(severity=self.severity, every=self.every, wears_off=self.wears_off, due=due)
        return character.replace(poison=poison)


class DoseSpared(CharacterEvent, topic="dose-spared.v1"):
    """The next dose of poison will pass without a roll."""

    def apply(self, character: Character) -> Character:
        return character.replace(poison=character.poison and character.poison.replace(spared=True))


class DosePassed(CharacterEvent, topic="dose-passed.v1"):
    """A dose of poison was resisted, suffered or spared.

    resisted: the successes against this poison so far.
    due_in: the seconds until the next dose.
    """

    resisted: int
    due_in: int

    def apply(self, character: Character) -> Character:
        poison = character.poison and character.poison.replace(
            due=self.at + self.due_in, resisted=self.resisted, spared=False
        )
        return character.replace(poison=poison)
