"""A roll: what was to be rolled (a check), how the dice fell (a throw), and the result."""

from collections.abc import Callable, Iterable
from typing import Annotated, Literal

from pydantic import Field

from ledger.rules.dice import Again, Die, Pool, RollOutcome
from ledger.rules.model import Frozen
from ledger.rules.tables import CARE, TREATMENTS
from ledger.rules.track import Damage

Face = Annotated[int, Field(ge=1, le=10)]
DiceOrigin = Literal["ledger", "typed", "called", "mixed"]
Roller = int | str  # a character's id, or a staff role

_SHEET_WORDS = {
    *("stamina", "dexterity", "wits", "intelligence", "resolve", "medicine"),
    *("willpower", "frustrated", "glowing-health"),
}


class Term(Frozen):
    """One line of a pool's arithmetic, and the entry that it came from."""

    name: str
    dice: Annotated[int, Field(ge=-1000, le=1000)]
    entry: int

    @property
    def title(self) -> str:
        words = self.name.replace("-", " ")
        return words.title() if self.name in _SHEET_WORDS else words


class Check(Frozen):
    purpose: str
    roller: Roller
    patient: int | None
    terms: tuple[Term, ...]
    again: Again = 10
    rote: bool = False
    healing: Damage | None = None  # the type that a healing or care roll is for
    begun: int | None = None  # the entry that owns the dice of a treatment or a free roll
    about: str = ""

    @property
    def pool(self) -> Pool:
        return Pool(sum([term.dice for term in self.terms]), self.again, self.rote)

    def title(self, name: Callable[[Roller], str]) -> str:
        """Ana, first aid on Bo."""
        if medicine := CARE if self.purpose == "care" else TREATMENTS.get(self.purpose):
            what = f"{medicine.title} on {name(self.patient or 0)}"
        elif self.purpose == "healing":
            what = f"healing {self.healing}"
        else:
            what = "resisting poison" if self.purpose == "resistance" else self.about or "free roll"
        return f"{name(self.roller)}, {what}"


def arithmetic(terms: Iterable[Term], pool: Pool) -> str:
    """Stamina 3 + bed rest 1 = 4 dice."""
    words = "".join(f" {'-' if t.dice < 0 else '+'} {t.title} {abs(t.dice)}" for t in terms)
    return f"{words.removeprefix(' +').strip()} = {pool.describe()}"


class Throw(Frozen):
    """Dice, apart from any pool, so that a correction can use them for another."""

    dice: tuple[Annotated[tuple[Face, ...], Field(min_length=1)], ...] = ()
    typed: tuple[int, ...] = ()  # for each of the first dice, how many of its faces were typed
    called: int | None = None  # a count of successes that was called out, in place of dice
    dramatic: bool = False  # a failure is taken as dramatic

    @property
    def blank(self) -> bool:
        return not self.dice and self.called is None

    @property
    def source(self) -> DiceOrigin:
        if self.called is not None:
            return "called"
        if not self.typed:
            return "ledger"
        return "typed" if sum(self.typed) == sum(map(len, self.dice)) else "mixed"

    def completed(self, pool: Pool, throw_die: Callable[[], int]) -> "Throw":
        """With whatever the pool still needs thrown. No face is lost."""
        if self.called is not None:
            return self
        dice = [*self.dice, *[()] * (pool.dice - len(self.dice))]
        for index in range(pool.dice):
            while pool.throws(_as_far_as_thrown(dice[index], pool)):
                dice[index] += (throw_die(),)
        return self if tuple(dice) == self.dice else self.replace(dice=tuple(dice))

    def fitted(self, pool: Pool) -> "Throw":
        """Only the faces that the pool uses."""
        if self.called is not None:
            return self.replace(called=min(self.called, 1)) if pool.chance else self
        dice = tuple([_as_far_as_thrown(die, pool) for die in self.dice[: pool.dice]])
        if dice == self.dice:
            return self
        typed = tuple(min(count, len(die)) for count, die in zip(self.typed, dice, strict=False))
        return self.replace(dice=dice, typed=typed)


def _as_far_as_thrown(die: Die, pool: Pool) -> Die:
    for length in range(1, len(die)):
        if not pool.throws(die[:length]):
            return die[:length]
    return die


class Roll(Frozen):
    id: Annotated[str, Field(pattern=r"^[0-9]{1,18}\.[0-9]{1,18}$")]
    check: Check
    throw: Throw
    successes: int
    outcome: RollOutcome
    replaces: str | None = None

    @classmethod
    def of(cls, id: str, check: Check, throw: Throw, replaces: str | None = None) -> "Roll":
        """Scores a throw that is fitted to the check's pool."""
        pool = check.pool
        successes = pool.successes(throw.dice) if throw.called is None else throw.called
        outcome = pool.outcome(successes, throw.dice, throw.dramatic)
        return cls(
            id=id, check=check, throw=throw, successes=successes, outcome=outcome, replaces=replaces
        )

    def stands_for(self, check: Check, throw: Throw) -> bool:
        """Whether that is the same roll, whichever entries its terms now come from."""
        if self.throw != throw:
            return False
        return self.check == check or _unsourced(self.check) == _unsourced(check)


def _unsourced(check: Check) -> Check:
    return check.replace(terms=tuple((term.name, term.dice) for term in check.terms))


def entry_of(roll_id: str) -> int:
    """The entry that recorded a roll: 7 for 7.2."""
    return int(roll_id.partition(".")[0])
