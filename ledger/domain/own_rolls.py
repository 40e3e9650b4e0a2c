"""The pools of a patient's own rolls. The decider makes these rolls, and projections show them."""

from collections.abc import Sequence

from ledger.domain.character import Character, Exertion, Healing, Interval
from ledger.domain.rolls import Check, Term
from ledger.rules import tables
from ledger.rules.settings import Settings


def served(character: Character, healing: Healing, now: int) -> Interval:
    """The running interval, with the time since it last started counted in."""
    interval = character.intervals.get(healing.type) or Interval()
    if now == healing.since:
        return interval
    exertions = [e for e in (interval.hardest, healing.exertion) if e]
    hardest = min(exertions, key=lambda exertion: tables.ACTIVITY[exertion.activity])
    return interval.replace(served=interval.served + now - healing.since, hardest=hardest)


def counted_activity(character: Character, healing: Healing, settings: Settings) -> Exertion:
    """The activity that counts for the next healing roll, if it does not change again."""
    hardest = served(character, healing, healing.due).hardest
    return hardest if hardest and settings.activity == "hardest" else healing.exertion


def healing_check(
    character: Character,
    healing: Healing,
    exertion: Exertion,
    settings: Settings,
    care: Sequence[Term] = (),
) -> Check:
    activity, entry = exertion
    terms = [
        Term(name="stamina", dice=character.sheet.stamina, entry=character.sheet_entry),
        *care,
        Term(name=tables.activity_term(activity), dice=tables.ACTIVITY[activity], entry=entry),
    ]
    bonus, glowing = settings.glowing_bonus, character.conditions.get(tables.GLOWING_HEALTH)
    if bonus and glowing:
        terms.append(Term(name=tables.GLOWING_HEALTH, dice=bonus, entry=glowing[0]))
    return Check(
        purpose="healing",
        roller=character.id,
        patient=character.id,
        terms=tuple(terms),
        again=tables.QUICK_HEALER_AGAIN[character.sheet.quick_healer],
        healing=healing.type,
    )


def next_healing_check(character: Character, settings: Settings) -> Check | None:
    """The next healing roll, before care dice, if nothing changes until then."""
    if (healing := character.healing) is None:
        return None
    if character.condition_ends.get(tables.GLOWING_HEALTH, healing.due) < healing.due:
        character = character.replace(conditions={})
    exertion = counted_activity(character, healing, settings)
    return healing_check(character, healing, exertion, settings)


def resistance_check(character: Character) -> Check:
    """The roll against a dose of poison."""
    terms = [
        Term(name="stamina", dice=character.sheet.stamina, entry=character.sheet_entry),
        Term(name="resolve", dice=character.sheet.resolve, entry=character.sheet_entry),
    ]
    activity, entry = character.exertion
    if penalty := tables.POISON_EXERTION.get(activity):
        terms.append(Term(name=tables.activity_term(activity), dice=penalty, entry=entry))
    return Check(
        purpose="resistance", roller=character.id, patient=character.id, terms=tuple(terms)
    )
