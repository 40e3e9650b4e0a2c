"""Rolls, with names for ids and the marks of corrections. The fields are the JSON keys."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ledger.domain.events.character import Rolled
from ledger.domain.rolls import arithmetic
from ledger.rules.dice import Die, in_typed_order
from projections.marks import Marks
from projections.narration import result
from projections.spelling import Namer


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
    name: Namer,
    marks: Marks,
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
