"""Dice arithmetic. A die is the chain of faces that it showed, its rethrows included."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

SUCCESS = 8
EXCEPTIONAL = 5

Again = Literal[8, 9, 10]
RollOutcome = Literal["exceptional", "success", "failure", "dramatic-failure"]
Die = tuple[int, ...]


class Pool(NamedTuple):
    size: int
    again: int = 10
    rote: bool = False

    @property
    def chance(self) -> bool:
        return self.size <= 0

    @property
    def dice(self) -> int:
        return max(self.size, 1)

    def throws(self, die: Sequence[int]) -> bool:
        """Whether a die that has shown these faces is to be thrown (again)."""
        if not die:
            return True
        second_try = self.rote and len(die) == 1
        if self.chance:
            return second_try and 1 < die[0] < 10
        return die[-1] >= self.again or (second_try and die[0] < SUCCESS)

    def successes(self, dice: Sequence[Die]) -> int:
        if self.chance:
            return int(dice[0][-1] == 10)
        return sum([face >= SUCCESS for die in dice for face in die])

    def outcome(self, successes: int, dice: Sequence[Die], dramatic: bool) -> RollOutcome:
        if successes:
            return "exceptional" if successes >= EXCEPTIONAL else "success"
        botched = self.chance and bool(dice) and dice[0][-1] == 1
        return "dramatic-failure" if dramatic or botched else "failure"

    def deal(self, faces: Sequence[int]) -> tuple[tuple[Die, ...], int]:
        """Sorts typed faces into dice. Also gives the faces over, or (below 0) surely missing."""
        dice: list[list[int]] = [[] for _ in range(self.dice)]
        used = 0
        while waiting := [die for die in dice if self.throws(die)]:
            if used == len(faces):
                return (), -len(waiting)
            for die, face in zip(waiting, faces[used:], strict=False):
                die.append(face)
                used += 1
        return tuple(map(tuple, dice)), len(faces) - used

    def describe(self) -> str:
        """6 dice, 9-again."""
        if self.chance:
            words = f"{self.size}, a chance die"
        else:
            words = "1 die" if self.size == 1 else f"{self.size} dice"
            words += f", {self.again}-again" if self.again < 10 else ""
        return words + (", rote" if self.rote else "")


def in_typed_order(dice: Sequence[Die]) -> tuple[int, ...]:
    """The pool's dice first, then each round of rethrows."""
    return tuple(face for round in zip_longest(*dice) for face in round if face)
