"""Load, decide, append."""

import secrets
import time
from collections.abc import Sequence

from ledger.application.orders import Order, as_stored, names_in
from ledger.application.repository import CampaignRepository, PendingEntry
from ledger.application.results import Outcome
from ledger.domain import clock
from ledger.domain.commands import Dice
from ledger.domain.context import DecisionContext
from ledger.domain.decide import decide
from ledger.domain.events.record import Sealed
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import Ask, DiceNeeded, PendingRoll, TableDice
from ledger.errors import Invalid, NeedsConfirmation, Raced, Refused, Unavailable

RETRY_SECONDS = 15


def throw_die() -> int:
    return secrets.randbelow(10) + 1


def load_unchanged(
    repository: CampaignRepository, after: int | None
) -> tuple[Sealed, CampaignState]:
    """`after` is the last entry that the caller saw, if it matters."""
    head, state = repository.load()
    if after is not None and after != head.entry:
        raise Raced(
            f"Someone else recorded entry {head.entry} meanwhile, so nothing was recorded.",
            "Look at `woundbook log`, then give the command again.",
        )
    return head, state


def record(
    repository: CampaignRepository,
    orders: Sequence[Order],
    dry_run: bool = False,
    ask: Ask | None = None,
    after: int | None = None,
    yes: bool = False,
) -> Outcome:
    """Records all the orders or none. A lost race is run again, unless somebody was asked."""
    if not orders:
        raise Invalid("There is no command to record.", "Give one at least.")
    deadline = time.monotonic() + RETRY_SECONDS
    while True:
        head, state = load_unchanged(repository, after)
        try:
            return Batch(repository, head, state, dry_run, ask, yes).play(orders)
        except Raced:
            if ask or after is not None:
                raise
        if time.monotonic() > deadline:
            raise Unavailable(
                f"Other writers kept the campaign busy for {RETRY_SECONDS} seconds.", "Try again."
            )
        time.sleep(secrets.randbelow(20) / 1000)


class Batch:
    """Orders decided one after another in memory, to be stored together."""

    def __init__(
        self,
        repository: CampaignRepository,
        head: Sealed | None,
        state: CampaignState,
        dry_run: bool = False,
        ask: Ask | None = None,
        yes: bool = False,
    ) -> None:
        self.repository, self.head, self.state = repository, head, state
        self.dry_run, self.ask, self.yes = dry_run, ask, yes
        self.last = head.entry if head else 0
        self.pending_entries: list[PendingEntry] = []
        self.warnings: list[str] = []
        self.unused: list[Dice] = []
        self.pending: PendingRoll | None = None

    def play(self, orders: Sequence[Order]) -> Outcome:
        for done, order in enumerate(orders, 1):
            try:
                self._decide(order)
            except Refused as error:
                raise error.at(order.where) from None
            if self.pending:
                break
            self.repository.store.progress(done, len(orders))
        outcome = Outcome.of(
            self.repository, self.head, self.pending_entries, self.state, dry_run=self.dry_run
        )
        outcome.warnings, outcome.pending = self.warnings, self.pending
        outcome.left_unused(self.unused)
        return outcome

    def _decide(self, order: Order) -> None:
        def confirm(warning: str) -> None:
            if not (self.yes or order.yes or (self.dry_run and not order.where)):
                raise NeedsConfirmation(warning, after=self.last)
            self.warnings.append(warning)

        number = self.last + len(self.pending_entries) + 1
        command, dice = as_stored(order, self.state, names_in(self.state))
        table = TableDice(number, dice, None if self.dry_run else throw_die, self.ask)
        context = DecisionContext(self.state, number, table)
        try:
            decide(context, command, confirm)
            self.unused += table.unused
        except DiceNeeded as unthrown:
            self.pending = unthrown.call
            clock.come_to_rest(context)
        if context.stopped and order.where and not order.yes:
            # The lines after it were written for a clock that got further.
            raise Refused(
                f"The clock stopped early. {context.stopped}",
                "Put --yes on that line to go on from there, or end the file before it.",
            )
        self.state = context.state
        self.pending_entries.append(
            PendingEntry(
                command, context.events, context.now, dice, order.note or "", context.stopped
            )
        )
