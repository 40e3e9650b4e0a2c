"""The dice of a command that waits for the players: it finds every roll that can be made now."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from ledger.domain.character import Character
from ledger.domain.commands import Dice
from ledger.domain.events.character import Rolled
from ledger.domain.rolls import Check, Roll, Throw
from ledger.domain.state import DecisionContext
from ledger.domain.table_dice import DiceNeeded, PendingRoll, TableDice, Thrower, is_players_roll
from ledger.domain.verifiable_dice import hex_digest
from ledger.rules.tables import Settings

Answers = Callable[[PendingRoll], Dice | None]  # None leaves the roll owed; Dice() has it thrown

_BEST = Throw(called=100)


class WaitingDice(TableDice):
    """Goes on past a roll that is owed, to find the rolls that do not depend on it.

    That roll, and each one that depends on it, gets the best result for now. So it never stops the
    clock, and `recover --fully` asks the others only for rolls that are sure to come. The decision
    may be recorded only if the source ends up `finished`.

    wait: the entry that began the wait.
    last: every roll is made now. Until then, one that would foretell a secret wound is held.
    owed: the rolls that players can make now.
    to_throw: with no `thrower`, a roll of the ledger was reached.
    held: the patients whose state is not known from some point on.
    unsure: those of them whose penalties, as medics, are not known either.
    """

    def __init__(
        self,
        wait: int,
        entry: int,
        supplied: Iterable[Dice],
        kept: Iterable[Rolled],
        thrower: Thrower | None = None,
    ) -> None:
        super().__init__(entry, supplied, thrower, kept=kept)
        self.wait = wait
        self.answers: Answers = lambda roll: None
        self.owed: list[PendingRoll] = []
        self.to_throw = False
        self.held: set[int] = set()
        self.unsure: set[int] = set()
        self.last = False
        self._secretly_hurt: set[int] = set()
        self._counts = Counter[str]()

    @property
    def finished(self) -> bool:
        return not self.held

    def roll(self, check: Check, kept: Throw | None, context: DecisionContext) -> Roll:
        self._counts[check.subject] += 1
        # A treatment's pool is fixed when it begins, so only care depends on the medic's state.
        waits_for_medic = check.purpose == "care" and check.roller in self.unsure
        would_tell = check.character in self._secretly_hurt and not (check.secret or self.last)
        if check.character not in self.held and not (waits_for_medic or would_tell):
            with suppress(DiceNeeded):
                roll = super().roll(check, kept, context)
                if check.secret and not roll.successes and context[check.character].role == "pc":
                    self._secretly_hurt.add(check.character)
                return roll
        self._hold(context[check.character], context.settings)
        return Roll.of(self.next_id(), check, _BEST.fitted(check.pool))

    def _hold(self, character: Character, settings: Settings) -> None:
        penalty = settings.wound_penalty(character.track, character.sheet)
        if character.id not in self.held and (penalty or character.poison or character.dying):
            self.unsure.add(character.id)
        self.held.add(character.id)

    def asked(self, check: Check, throw: Throw, context: DecisionContext) -> Throw:
        if not (throw.lacks(check.pool) and is_players_roll(check, context)):
            self.to_throw |= self.thrower is None and throw.lacks(check.pool) > 0
            return throw
        name = (self.wait, check.subject, self._counts[check.subject], check.pool)
        id = hex_digest(repr(name))[:8]
        roll = replace(self.pending(check, throw, context), id=id)
        if (dice := self.answers(roll)) is None:
            self.owed.append(roll)
            raise DiceNeeded(roll)
        answer = roll.accept(dice)
        return answer.replace(dramatic=answer.dramatic or throw.dramatic)
