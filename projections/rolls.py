"""Rolls as they are listed and audited. The fields are the JSON keys."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ledger.domain.events.character import Rolled
from ledger.domain.rolls import Check, Term, arithmetic
from ledger.rules import tables
from ledger.rules.dice import Die, in_typed_order
from ledger.rules.sheet import Sheet
from projections.command_text import NameLookup
from projections.corrections import CorrectionIndex
from projections.narration import result


@dataclass(slots=True)
class RollRecord:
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
    entry: int  # its place in the story, which a correction's roll does not take from its id
    title: str
    arithmetic: str
    result: str
    rote: bool
    terms: list[dict[str, Any]]
    dice: list[Die]
    typed: list[int]  # for each die, how many of its faces were typed
    voided_by: int | None
    replaced_by: str | None
    replaces: str | None
    rethrow_of: dict[str, Any] | None
    remarks: list[str]  # the marks above in words: by whom, and why


def roll_record(
    rolled: Rolled,
    name: NameLookup,
    marks: CorrectionIndex,
    find: Callable[[str], Rolled],
    attribution: Callable[[int], str],
) -> RollRecord:
    roll = rolled.roll
    check, throw, pool = roll.check, roll.throw, roll.check.pool
    void = marks.voided(roll.id)
    rethrow_of, remarks = None, []
    if roll.id in marks.rethrows:
        earlier = find(marks.rethrows[roll.id]).roll
        faces = list(in_typed_order(earlier.throw.dice))
        rethrow_of = {"id": earlier.id, "faces": faces, "result": result(earlier)}
        shown = ",".join(map(str, faces)) or "a called count"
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
        terms=[dict(term) for term in check.terms],
        dice=list(throw.dice),
        typed=[*throw.typed, *[0] * (len(throw.dice) - len(throw.typed))],
        voided_by=void.by if void else None,
        replaced_by=void.detail if void else None,
        replaces=roll.replaces,
        rethrow_of=rethrow_of,
        remarks=remarks,
    )


_RULES = {
    **dict.fromkeys(Sheet.model_fields, "from the sheet"),
    **dict.fromkeys(tables.STAFF, "the staff's pool"),
    **dict.fromkeys(
        [*tables.FIELD.equipment, *tables.WARD.equipment], "equipment; one piece counts"
    ),
    **dict.fromkeys([*tables.FIELD.penalties, *tables.WARD.penalties], "a listed penalty"),
    **dict.fromkeys(tables.DISTRACTIONS, "the worst distraction"),
    **dict.fromkeys(map(tables.activity_term, tables.ACTIVITY), "the interval's hardest activity"),
    "unskilled": "no dots in Medicine",
    "self-treatment": "the medic is the patient",
    "specialty": "a specialty adds a die",
    "modifier": "the Storyteller's modifier",
    "willpower": "a point spent before the roll",
    "wound-penalty": "wounds weigh on actions",
    "pain": "Health Crisis: 6 less Stamina",
    "care": "the carer's successes, up to Stamina",
    "pool": "as the Storyteller named it",
    tables.FRUSTRATED: "one stack",
    tables.GLOWING_HEALTH: "the glowing-bonus setting",
}


def rule_of(term: Term, check: Check) -> str:
    if check.purpose == "resistance" and term.name.endswith("-activity"):
        return "exertion while Poisoned"
    return _RULES.get(term.name, "")
