"""Dice as people type or paste them, and as they are written."""

import re
from collections.abc import Iterable
from typing import get_args

from ledger.domain.commands import MOST_FACES, Dice, Purpose
from ledger.domain.rolls import Roll
from ledger.domain.text import counted, hyphenated, shown
from ledger.errors import Invalid
from ledger.rules.dice import Die
from ledger.text.lines import LONGEST_LINE

_EMPHASIS = r"[*~_`!]"
_RETHROWS = r"(?:(?<=[0-9])|(?<=10) (?=\([0-9>]+\)))(?:[(\[][0-9\s,>(\[]+[)\]]+)+"


def read_faces(text: str) -> Dice:
    """Faces, with each rethrow either after the pool or beside its die: 8 10>9 3, or 8 10(9) 3."""
    if len(text) > LONGEST_LINE or len(re.findall("[0-9]+", text)) > MOST_FACES:
        raise Invalid(f"A roll has {MOST_FACES:,} faces at most.", "Check the dice.")
    words = re.sub(f"{_EMPHASIS}(?=[0-9])", " ", text)
    words = re.sub(r"(?<=[(\[]) +", "", re.sub(_EMPHASIS, "", words))
    words = re.sub(_RETHROWS, lambda found: re.sub("[^0-9]+(?=[0-9])", ">", found[0]), words)
    words = re.sub(r"[][(){},]|(?<=[0-9)\] ])\+(?=[\s(]*[0-9])", " ", words)
    words = ">".join(part.strip() for part in re.split("-?>|\u2192", words))
    thrown = tuple(tuple(map(_face, die.split(">"))) for die in words.split() or [text])
    if any(len(die) > 1 for die in thrown):
        return Dice(thrown=thrown)
    return Dice(faces=tuple(face for [face] in thrown))


def _face(word: str) -> int:
    if not re.fullmatch(r"10|[0-9]", word):
        raise Invalid(
            f"{shown(word)} is not a face of a ten-sided die.",
            "Give only the faces, from 1 to 10 (0 means 10), with commas or spaces: 8,3,10,7.",
        )
    return int(word) or 10


def read_dice(text: str) -> Dice:
    """A roll's result: its faces, a count of successes (2s), or dramatic."""
    words = re.sub(_EMPHASIS, "", text).strip().lower()
    if words == "dramatic":
        return Dice(successes=0, dramatic=True)
    if count := re.fullmatch(r"([0-9]{1,9})\s*s(?:uccess(?:es)?)?", words):
        if int(count[1]) > 100:
            raise Invalid("A roll has 100 successes at most.", "Check the count.")
        return Dice(successes=int(count[1]))
    if re.search("[a-z]", words):
        raise Invalid(
            f"{shown(text)} is not a roll's result.",
            "Give faces (8,3,10,7), a count of successes (2s), or dramatic.",
        )
    return read_faces(text)


def own_dice(typed: str | None, successes: int | None, dramatic: bool) -> Dice | None:
    """The options --dice, --successes and --dramatic, or None if none was given."""
    if typed is None and successes is None and not dramatic:
        return None
    given = Dice() if typed is None else read_faces(typed)
    return Dice(faces=given.faces, thrown=given.thrown, successes=successes, dramatic=dramatic)


def supplied_roll(text: str) -> Dice:
    """PATIENT:PURPOSE=VALUE. A name may hold any character, so it is read from the right."""
    roll, _, value = text.rpartition("=")
    patient, _, purpose = roll.rpartition(":")
    if not patient.strip() or hyphenated(purpose) not in get_args(Purpose):
        raise Invalid(
            f"--roll {shown(text)} is not PATIENT:PURPOSE=VALUE.",
            "PURPOSE is healing, care, resistance or knockout: --roll Bo:healing=8,3,10,4.",
        )
    return read_dice(value).replace(character=patient, purpose=hyphenated(purpose))


def format_faces(dice: Iterable[Die]) -> str:
    """Such as "8 10>9 3", where a 10 was thrown again and gave a 9."""
    return " ".join(">".join(map(str, die)) for die in dice)


def result(roll: Roll) -> str:
    """Such as "2 successes"."""
    if not roll.successes:
        return roll.outcome.replace("-", " ")
    exceptional = ", exceptional" if roll.outcome == "exceptional" else ""
    return counted(roll.successes, "success", "successes") + exceptional
