"""The dice of a new command: supplied with it, asked for, or thrown by the ledger."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ledger.domain.commands import Dice
from ledger.domain.context import DecisionContext
from ledger.domain.rolls import Check, Roll, Throw, arithmetic
from ledger.domain.text import counted
from ledger.errors import Refused
from ledger.rules.track import Track


class WrongFaces(Refused):
    """There are too few faces for the pool, or too many."""


@dataclass(frozen=True)
class PendingRoll:
    """A roll that is due, and not yet made.

    roller, patient: their names.
    track: the patient's track.
    """

    title: str
    check: Check
    roller: str
    patient: str | None
    track: Track | None
    clock: int

    @classmethod
    def of(cls, check: Check, context: DecisionContext) -> "PendingRoll":
        name = context.state.name
        character = None if check.patient is None else context[check.patient]
        patient, track = (character.name, character.track) if character else (None, None)
        return cls(check.title(name), check, name(check.roller), patient, track, context.now)

    @property
    def pool(self) -> int:
        return self.check.pool.size

    @property
    def purpose(self) -> str:
        return self.check.purpose

    @property
    def again(self) -> int:
        return self.check.again

    @property
    def rote(self) -> bool:
        return self.check.rote

    @property
    def arithmetic(self) -> str:
        return arithmetic(self.check.terms, self.check.pool)

    def accept(self, dice: Dice) -> Throw:
        """The dice as a throw. Refuses dice that this pool cannot have shown."""
        pool, called_for = self.check.pool, f"{self.title}: {self.arithmetic}."
        if pool.chance and (dice.successes or 0) > 1:
            raise Refused(f"{called_for} It gives 1 success at most.", "Call 0 or 1.")
        if not dice.faces:
            return Throw(called=dice.successes, dramatic=dice.dramatic)
        faces, given = iter(dice.faces), len(dice.faces)
        thrown = pool.deal(faces)
        extra, missing = len(list(faces)), len(pool.unfinished(thrown))
        if extra or missing:
            fault = f"{extra} too many" if extra else f"{missing} missing"
            hint = "Give the pool's dice first, then each round of rethrows"
            if missing and given >= pool.dice and not pool.rote:
                hint += f": each {pool.again}{' or more' * (pool.again < 10)} is thrown again"
            raise WrongFaces(
                f"{called_for} You gave {counted(given, 'face')}: {fault}.",
                f"{hint}.",
                "one-face" if given == 1 else "",
            )
        return Throw(dice=thrown, typed=tuple(map(len, thrown)), dramatic=dice.dramatic)


class DiceNeeded(Exception):
    """A dry run reached a die that nobody has thrown."""

    def __init__(self, call: PendingRoll) -> None:
        self.call = call


Ask = Callable[[PendingRoll], Dice | None]  # asks the table; None lets the ledger throw
Thrower = Callable[[Check, str], Iterator[int]]  # the faces for one throw, given the roll's id


class TableDice:
    """The DiceSource of one entry. With no `thrower` it is a dry run, and raises DiceNeeded.

    unused: the supplied dice that no roll has taken yet.
    rolls: the rolls numbered so far.
    thrown: the times that the ledger has thrown.
    """

    def __init__(
        self, entry: int, supplied: Iterable[Dice], thrower: Thrower | None, ask: Ask | None = None
    ) -> None:
        self.entry = entry
        self.unused = list(supplied)
        self.thrower = thrower
        self.ask = ask
        self.rolls = 0
        self.thrown = 0
        self._unseen_care: int | None = None  # the patient whose care roll the ledger just threw

    def keep(self, check: Check, context: DecisionContext) -> Throw | None:
        return self.supplied(check, context)

    def roll(self, check: Check, kept: Throw | None, context: DecisionContext) -> Roll:
        throw = self.asked(check, kept or self.supplied(check, context) or Throw(), context)
        throw = self.complete(check, throw, context)
        return Roll.of(self.next_id(), check, throw.fitted(check.pool))

    def next_id(self) -> str:
        self.rolls += 1
        return f"{self.entry}.{self.rolls}"

    def supplied(self, check: Check, context: DecisionContext) -> Throw | None:
        """The next dice that were given with the command for this roll."""
        wanted = (None, None) if check.begun == context.entry else (check.patient, check.purpose)
        dice = next((d for d in self.unused if (d.character, d.purpose) == wanted), None)
        if dice is None:
            return None
        self.unused.remove(dice)
        call = PendingRoll.of(check, context)
        if dice.faces and check.purpose == "healing" and self._unseen_care == check.patient:
            raise Refused(
                f"{call.patient}'s care roll comes first, so nobody knows the healing pool yet.",
                "Supply the care roll too, or have each roll asked for.",
                "care-first",
            )
        return call.accept(dice)

    def asked(self, check: Check, throw: Throw, context: DecisionContext) -> Throw:
        """The throw, with the table's answer in it if it has no dice yet."""
        if not (self.ask and throw.blank):
            return throw
        call = PendingRoll.of(check, context)
        answer = call.accept(self.ask(call) or Dice())
        return answer.replace(dramatic=answer.dramatic or throw.dramatic)

    def complete(self, check: Check, throw: Throw, context: DecisionContext) -> Throw:
        """The throw, after the ledger has thrown whatever the pool still needs."""
        self._unseen_care = None
        if not throw.lacks(check.pool):
            return throw
        if self.thrower is None:
            raise DiceNeeded(PendingRoll.of(check, context))
        self.thrown += 1
        self._unseen_care = check.patient if check.purpose == "care" else None
        return throw.completed(check.pool, self.thrower(check, f"{self.entry}.{self.rolls + 1}"))
