"""How the open wait stands: who owes which roll, and what the rolls so far lead to."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ledger.application.queries.reader import CampaignReader, results_in
from ledger.application.repository import CampaignRepository
from ledger.domain.commands import Dice, GameCommand
from ledger.domain.decider import decide
from ledger.domain.events.base import GameEvent
from ledger.domain.events.character import Rolled
from ledger.domain.events.record import Sealed
from ledger.domain.table_dice import PendingRoll
from ledger.domain.waiting_dice import WaitingDice
from ledger.domain.waits import Wait
from ledger.errors import Damaged, Refused


@dataclass
class OpenWait:
    """The wait that entry `entry` began, for `command`, with the `supplied` dice and the `note`.

    head: the last seal, from whose state the rest was worked out.
    kept: the rolls that were made so far, in order.
    owed: the rolls that players can make now.
    effects: for each of the kept rolls that falls due, what it leads to if the clock gets there.
    to_throw: the ledger has rolls of its own to make.
    refusal: why the command is no longer possible.
    """

    head: Sealed
    entry: int
    command: GameCommand
    supplied: tuple[Dice, ...]
    note: str
    kept: list[Rolled]
    owed: list[PendingRoll] = field(default_factory=list)
    effects: dict[str, Sequence[GameEvent]] = field(default_factory=dict)
    to_throw: bool = False
    refusal: str | None = None

    @property
    def summary(self) -> str:
        if self.refusal:
            return f"The command of entry {self.entry} is no longer possible. {self.refusal}"
        if names := ", ".join(dict.fromkeys(roll.roller for roll in self.owed)):
            return f"Entry {self.entry} is waiting for the rolls of {names}."
        return f"Entry {self.entry} is still waiting, though nobody owes a roll now."


def open_wait(repository: CampaignRepository) -> OpenWait | None:
    """It is shared, so the caller must not change it."""
    return repository.once_per_entry(_open_wait)


def _open_wait(repository: CampaignRepository) -> OpenWait | None:
    head, state = repository.load()
    reader = CampaignReader(repository, head)
    if reader.waits.open is None:
        return None
    seal = repository.seal(reader.waits.open)
    if not isinstance(seal.command, Wait):
        raise Damaged(f"Entry {seal.entry} begins a wait for no command.")
    command = seal.command.command
    wait = OpenWait(head, seal.entry, command, seal.dice, seal.note, reader.kept)
    dice = WaitingDice(wait.entry, head.entry + 1, wait.supplied, wait.kept)
    try:
        events = decide(state, dice.entry, wait.command, dice, confirmed=True).events
    except Refused as error:
        wait.refusal = error.cause
        return wait
    wait.owed, wait.to_throw = dice.owed, dice.to_throw
    results = results_in(events)
    wait.effects = {kept: results[roll].effects for kept, roll in dice.used.items()}
    return wait


def still_waiting(repository: CampaignRepository) -> Refused:
    wait = open_wait(repository)
    assert wait
    return Refused(wait.summary, "Have the ledger throw the rest, or give up the wait.", "waiting")
