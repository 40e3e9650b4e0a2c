"""A roll that is due, and the check of the dice that the table gives for it."""

from dataclasses import dataclass

from ledger.domain.commands import Dice
from ledger.domain.rolls import Check, Throw, arithmetic
from ledger.domain.state import CampaignState
from ledger.domain.text import counted
from ledger.errors import Refused
from ledger.rules.dice import NO_AGAIN, Die
from ledger.rules.track import Track


class DiceRefused(Refused):
    """The dice for a roll are missing, or do not fit it."""


class WrongFaces(DiceRefused):
    """There are too few faces for the pool, or too many."""


def last_chance(patient: str, track: Track) -> str | None:
    """The warning before a `dying` roll, if the next bleeding is fatal."""
    if not track.bleed().fatal:
        return None
    return f"Only an exceptional success can save {patient}: the next bleeding is fatal."


@dataclass(frozen=True)
class PendingRoll:
    """A roll that is due, and not yet made.

    roller, patient: their names.
    track: the patient's track.
    recorded: the dice that it has already, if a correction has enlarged its pool.
    player_dice: a player must throw it, or agree that the ledger does.
    id: for an owed roll. It differs for any other roll or pool, so an answer can name it.
    """

    title: str
    check: Check
    roller: str
    patient: str | None
    track: Track | None
    clock: int
    recorded: Throw | None = None
    player_dice: bool = False
    id: str | None = None

    @classmethod
    def of(cls, check: Check, state: CampaignState, clock: int) -> "PendingRoll":
        character = None if check.patient is None else state.characters[check.patient]
        patient, track = (character.name, character.track) if character else (None, None)
        return cls(check.title(state.name), check, state.name(check.roller), patient, track, clock)

    @property
    def lacks(self) -> int:
        """How many dice must be thrown, before any further rethrows."""
        return (self.recorded or Throw()).lacks(self.check.pool)

    @property
    def warning(self) -> str | None:
        """What the table should know before it throws."""
        if self.purpose == "dying" and self.patient and self.track:
            return last_chance(self.patient, self.track)
        return None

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
        """The throw that these dice make. Refuses dice that this pool cannot have shown."""
        pool, throw = self.check.pool, self.recorded or Throw()
        if dice.successes is not None and self.recorded:
            raise self._wrong(f"It needs {counted(self.lacks, 'more face')}.", "Give no count.")
        if pool.chance and (dice.successes or 0) > 1:
            raise DiceRefused(f"{self._called_for} It gives 1 success at most.", "Call 0 or 1.")
        if pool.again == NO_AGAIN and (dice.successes or 0) > pool.dice:
            raise DiceRefused(f"{self._called_for} A die gives 1 success at most.", "Call fewer.")
        if dice.face_count:
            throw = throw.with_typed(self._dealt(dice, throw.dice))
        return throw.replace(called=dice.successes, dramatic=dice.dramatic or throw.dramatic)

    def _dealt(self, dice: Dice, recorded: tuple[Die, ...]) -> tuple[Die, ...]:
        pool, given = self.check.pool, dice.face_count
        room = max(0, pool.dice - len(recorded))
        if any(pool.used(die) != die for die in dice.thrown[:room]):
            raise self._wrong("A die has a rethrow that this roll does not give.", "Leave it out.")
        faces = iter([*dice.faces, *(face for die in dice.thrown[room:] for face in die)])
        dealt = pool.deal(faces, (*recorded, *dice.thrown[:room]))
        extra, missing = len(list(faces)), len(pool.unfinished(dealt))
        if not (extra or missing):
            return dealt
        fault = f"{extra} too many" if extra else f"{missing} missing"
        hint = "Give the pool's dice first, then each round of rethrows"
        if missing and len(dealt) >= pool.dice and not pool.rote:
            hint += f": each {pool.again}{' or more' * (pool.again < 10)} is thrown again"
        elif pool.rote and not pool.chance:
            hint += ". In a rote roll it is easier to put each rethrow beside its die: 8 3>9 10>2"
        if recorded:
            hint = f"It has dice already, so give only {counted(self.lacks, 'more face')}"
        code = "one-face" if given == 1 and not recorded else ""
        raise self._wrong(f"You gave {counted(given, 'face')}: {fault}.", f"{hint}.", code)

    @property
    def _called_for(self) -> str:
        return f"{self.title}: {self.arithmetic}."

    def _wrong(self, cause: str, hint: str, code: str = "") -> WrongFaces:
        return WrongFaces(f"{self._called_for} {cause}", hint, code)
