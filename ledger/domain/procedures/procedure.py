"""What one kind of treatment must say about itself."""

from collections.abc import Callable
from typing import NamedTuple

from ledger.domain.character import Character, Treatment
from ledger.domain.rolls import Roll, Roller
from ledger.domain.scene import Scene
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
    land: Callable[[Scene, int, Treatment, Roll], None]
    test: ExtendedTest | None = None
    begin: Callable[[Scene, int, Roller], None] = lambda scene, id, medic: None


def unstable(her: Character) -> Objection | None:
    """No wound is treated while she is Dying or in a Health Crisis."""
    if her.dying:
        return Objection("patient-dying", "Stop that first, with `woundbook treat dying`.")
    if her.in_crisis:
        return Objection("patient-in-crisis", "End it first, with `woundbook treat crisis`.")
    return None
