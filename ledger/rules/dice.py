"""Dice arithmetic. A die is the chain of faces that it showed, its rethrows included."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import Final, Literal, NamedTuple

SUCCESS = 8
EXCEPTIONAL = 5

NO_AGAIN: Final = 11  # no face is high enough to be thrown again
Again = Literal[8, 9, 10, 11]
RollOutcome = Literal["exceptional", "success", "failure", "dramatic-failure"]
Die = tuple[int, ...]


class Pool(NamedTuple):
    """The dice to throw.

    size: the number of dice. At 0 or less it is one chance die.
    again: the lowest face that is thrown again.
    rote: each failed die is thrown once more.
    """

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

    def unfinished(self, dice: Sequence[Die]) -> list[int]:
        """The indexes of the dice to throw next: any never thrown, or else a round of rethrows."""
        if len(dice) < self.dice:
            return list(range(len(dice), self.dice))
        return [index for index in range(self.dice) if self.throws(self.used(dice[index]))]

    def used(self, die: Die) -> Die:
        """A die's faces, without rethrows that this pool does not allow."""
        for length in range(1, len(die)):
            if not self.throws(die[:length]):
                return die[:length]
        return die

    def deal(self, faces: Iterator[int], thrown: Sequence[Die] = ()) -> tuple[Die, ...]:
        """Adds faces to the dice in typed order, until none needs another or the faces run out."""
        dice = list(thrown)
        while indexes := self.unfinished(dice):
            for index in indexes:
                if (face := next(faces, None)) is None:
                    return tuple(dice)
                if index < len(dice):
                    dice[index] += (face,)
                else:
                    dice.append((face,))
        return tuple(dice)

    def describe(self) -> str:
        """6 dice, 9-again."""
        if self.chance:
            words = f"{self.size}, a chance die"
        else:
            words = "1 die" if self.size == 1 else f"{self.size} dice"
            words += {10: "", NO_AGAIN: ", no 10-again"}.get(self.again, f", {self.again}-again")
        return words + (", rote" if self.rote else "")


def in_typed_order(dice: Sequence[Die]) -> tuple[int, ...]:
    """The pool's dice first, then each round of rethrows."""
    return tuple(filter(None, chain.from_iterable(zip_longest(*dice))))


def format_pool(size: int) -> str:
    """Such as "3 dice", or "a chance die"."""
    return Pool(size).describe() if size > 0 else "a chance die"
