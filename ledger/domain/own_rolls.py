"""The pools of a patient's own rolls. The decider makes these rolls, and projections show them."""

from collections.abc import Sequence

from ledger.domain.character import Character, Exertion, Healing, Interval
from ledger.domain.rolls import Check, Term
from ledger.domain.text import hyphenated
from ledger.rules import tables
from ledger.rules.settings import Settings


def served(character: Character, healing: Healing, now: int, settings: Settings) -> Interval:
    """The running interval, with the time since it last started counted in."""
    interval = character.intervals.get(healing.type) or Interval()
    if now == healing.since:
        return interval
    interval = interval.replace(served=interval.served + now - healing.since)
    grace = tables.grace(character.creature.interval(healing.type, 0))
    if settings.activity == "grace" and not interval.rolls and interval.served <= grace:
        return interval
    exertions = [e for e in (interval.hardest, healing.exertion) if e]
    return interval.replace(hardest=min(exertions, key=lambda e: tables.ACTIVITY[e.activity]))


def counted_activity(character: Character, healing: Healing, settings: Settings) -> Exertion:
    """The activity that counts for the next healing roll, if it does not change again."""
    hardest = served(character, healing, healing.due, settings).hardest
    return hardest if hardest and settings.activity != "current" else healing.exertion


def healing_check(
    character: Character,
    healing: Healing,
    exertion: Exertion,
    settings: Settings,
    care: Sequence[Term] = (),
) -> Check:
    activity, entry = exertion
    terms = [
        *_traits(character, *character.creature.healing_dice(character.sheet)),
        *care,
        Term(name=tables.activity_term(activity), dice=tables.ACTIVITY[activity], entry=entry),
    ]
    bonus, glowing = settings.glowing_bonus, character.conditions.get(tables.GLOWING_HEALTH)
    if bonus and glowing:
        secret = character.hides(tables.GLOWING_HEALTH)
        terms.append(Term(name=tables.GLOWING_HEALTH, dice=bonus, entry=glowing[0], secret=secret))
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
    terms = _traits(character, "stamina", "resolve")
    activity, entry = character.exertion
    if penalty := tables.POISON_EXERTION.get(activity):
        terms.append(Term(name=tables.activity_term(activity), dice=penalty, entry=entry))
    return Check(
        purpose="resistance",
        roller=character.id,
        patient=character.id,
        terms=tuple(terms),
        secret=character.hides(tables.POISONED),
    )


def knockout_check(character: Character, settings: Settings) -> Check | None:
    """The roll to stay conscious, for one who must make it each turn."""
    at_risk = character.track.full and character.track.bashing and character.creature.living
    if not at_risk or character.unable or settings.knockouts == "off":
        return None
    terms, id = tuple(_traits(character, "stamina")), character.id
    return Check(purpose="knockout", roller=id, patient=id, terms=terms, healing="bashing")


def _traits(character: Character, *traits: str) -> list[Term]:
    sheet, entry = character.sheet, character.sheet_entry
    return [Term(name=hyphenated(trait), dice=sheet.dots(trait), entry=entry) for trait in traits]
