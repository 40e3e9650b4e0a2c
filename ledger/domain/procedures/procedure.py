"""What one kind of treatment must say about itself."""

from collections.abc import Callable
from typing import NamedTuple

from ledger.domain.character import Character, Treatment
from ledger.domain.context import DecisionContext
from ledger.domain.rolls import Roll, Roller
from ledger.rules.settings import Settings


class Objection(NamedTuple):
    """Why a patient does not qualify."""

    cause: str
    hint: str = "`woundbook status` shows how everyone stands."


class ExtendedTest(NamedTuple):
    condition: str  # what reaching the target ends
    target: Callable[[Character], int]
    one_try: bool  # a character who gives up after a failure is done with this bout


class Procedure(NamedTuple):
    objection: Callable[[Character, Settings], Objection | None]
    takes: Callable[[Character, Roller], int]
    land: Callable[[DecisionContext, int, Treatment, Roll], None]
    test: ExtendedTest | None = None
    begin: Callable[[DecisionContext, int, Roller], None] = lambda context, id, medic: None


def unstable(character: Character) -> Objection | None:
    """No wound is treated while she is Dying or in a Health Crisis."""
    if character.dying:
        return Objection("patient-dying", "Stop that first, with `woundbook treat dying`.")
    if character.in_crisis:
        return Objection("patient-in-crisis", "End it first, with `woundbook treat crisis`.")
    return None
