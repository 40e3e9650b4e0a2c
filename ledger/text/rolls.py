"""Rolls as they are listed and audited. The fields are the JSON keys."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypedDict

from ledger.domain.events.character import Rolled
from ledger.domain.rolls import Check, NameLookup, Roll, Term, arithmetic
from ledger.domain.table_dice import PendingRoll
from ledger.domain.text import counted, format_duration
from ledger.rules import tables
from ledger.rules.dice import Die, in_typed_order
from ledger.rules.sheet import TRAITS
from ledger.rules.time import DAY
from ledger.text.dice import format_faces, result
from projections.corrections import CorrectionIndex


class PoolTerm(TypedDict):
    name: str
    dice: int
    entry: int


class ExplainedTerm(PoolTerm):
    title: str
    rule: str


class BriefRoll(TypedDict):
    """A roll that another result refers to. `dice` is empty for a called count."""

    id: str
    pool: int
    dice: list[Die]
    successes: int
    result: str


def brief_roll(roll: Roll) -> BriefRoll:
    return BriefRoll(
        id=roll.id,
        pool=roll.check.pool.size,
        dice=list(roll.throw.dice),
        successes=roll.successes,
        result=result(roll),
    )


@dataclass(slots=True)
class RollRecord:
    """A roll, and what corrections have done to it.

    entry: where it is in the story. For a correction's roll, that is not the entry in its id.
    typed: for each of the dice, how many of its faces were typed.
    rethrow_of: the voided roll that this is another try at.
    remarks: the corrections in words, with their authors and reasons.
    secret: the players' chart and recap leave it out.
    kept_as: the roll that recorded its dice ahead of time, as an answer does.
    proofs: once their secret is revealed, the texts whose hashes gave the ledger's dice.
    """

    id: str
    purpose: str
    roller: str
    patient: str | None
    clock: int
    pool: int
    again: int
    faces: list[int]
    successes: int
    outcome: str
    source: str
    voided: bool
    entry: int
    title: str
    arithmetic: str
    result: str
    rote: bool
    terms: list[PoolTerm]
    dice: list[Die]
    typed: list[int]
    voided_by: int | None
    replaced_by: str | None
    replaces: str | None
    rethrow_of: BriefRoll | None
    remarks: list[str]
    secret: bool
    kept_as: str | None
    proofs: list[str] = field(default_factory=list)


def roll_record(
    rolled: Rolled,
    name: NameLookup,
    corrections: CorrectionIndex,
    find: Callable[[str], Rolled],
    attribution: Callable[[int], str],
) -> RollRecord:
    roll = rolled.roll
    check, throw, pool = roll.check, roll.throw, roll.check.pool
    void = corrections.voided(roll.id)
    rethrow_of, remarks = None, []
    if earlier_id := corrections.rethrows.found.get(roll.id):
        earlier = find(earlier_id).roll
        rethrow_of = brief_roll(earlier)
        shown = format_faces(earlier.throw.dice) or "a called count"
        remarks.append(f"a rethrow of {earlier.id}, which was {shown}: {result(earlier)}")
    if roll.replaces:
        remarks.append(f"replaces {roll.replaces}")
    if void:
        fate = f"replaced with {void.detail}" if void.detail else "voided"
        remarks.append(f"{fate} {attribution(void.by)}")
    return RollRecord(
        id=roll.id,
        purpose=check.purpose,
        roller=name(check.roller),
        patient=None if check.patient is None else name(check.patient),
        clock=rolled.at,
        pool=pool.size,
        again=check.again,
        faces=list(in_typed_order(throw.dice)),
        successes=roll.successes,
        outcome=roll.outcome,
        source=throw.source,
        voided=void is not None,
        entry=rolled.entry,
        title=check.title(name),
        arithmetic=arithmetic(check.terms, pool),
        result=result(roll),
        rote=check.rote,
        terms=list(map(pool_term, check.terms)),
        dice=list(throw.dice),
        typed=[*throw.typed, *[0] * (len(throw.dice) - len(throw.typed))],
        voided_by=void.by if void else None,
        replaced_by=void.detail if void else None,
        replaces=roll.replaces,
        rethrow_of=rethrow_of,
        remarks=remarks,
        secret=check.secret,
        kept_as=roll.kept_as,
    )


_RULES = {
    **dict.fromkeys(TRAITS, "from the sheet"),
    **dict.fromkeys(tables.STAFF, "the staff's pool"),
    **dict.fromkeys(
        [*tables.FIELD.equipment, *tables.WARD.equipment], "equipment; one piece counts"
    ),
    **dict.fromkeys([*tables.FIELD.penalties, *tables.WARD.penalties], "a listed penalty"),
    **dict.fromkeys(tables.DISTRACTIONS, "the worst distraction"),
    **dict.fromkeys(map(tables.activity_term, tables.ACTIVITY), "the activity that counted"),
    "unskilled": "no dots in Medicine",
    "self-treatment": "the medic is the patient",
    "specialty": "a specialty adds a die",
    "modifier": "the Storyteller's modifier",
    "willpower": "a point spent before the roll",
    "wound-penalty": "wounds hinder actions",
    "iron-stamina": "each dot cancels a point of wound penalty",
    "primal-urge": "a werewolf adds it to healing",
    "pain": "Health Crisis: 6 less Stamina",
    "care": "the carer's successes, up to Stamina",
    "pool": "as the Storyteller named it",
    tables.FRUSTRATED: "one stack",
    tables.GLOWING_HEALTH: "the glowing-bonus setting",
}


def pool_term(term: Term) -> PoolTerm:
    return PoolTerm(name=term.name, dice=term.dice, entry=term.entry)


def explained_term(term: Term, check: Check) -> ExplainedTerm:
    exertion = check.purpose == "resistance" and term.name.endswith("-activity")
    rule = "exertion while Poisoned" if exertion else _RULES.get(term.name, "")
    return ExplainedTerm(**pool_term(term), title=term.title, rule=rule)


def owed_for(roll: PendingRoll, now: int) -> str:
    """What an owed roll is for, such as "healing, day 1" or "care for Luka"."""
    if roll.purpose == "care":
        return f"care for {roll.patient}"
    what = "healing" if roll.purpose == "healing" else roll.title.removeprefix(f"{roll.roller}, ")
    if (ahead := roll.clock - now) >= DAY:
        return f"{what}, day {-(-ahead // DAY)}"
    return f"{what}, in {format_duration(ahead)}" if ahead and not roll.check.begun else what


def owed_pool(roll: PendingRoll) -> str:
    """Its arithmetic without the terms that add nothing, and the dice that it has already."""
    words = arithmetic([term for term in roll.check.terms if term.dice], roll.check.pool)
    if not roll.recorded:
        return words
    more = counted(roll.lacks, "more die", "more dice")
    return f"{words}; it has {format_faces(roll.recorded.dice)}, and needs {more}"
