"""The handlers of new commands: load, decide, commit."""

import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from ledger.application.kept_dice import keeping, kept_rolls, using
from ledger.application.names import names_in
from ledger.application.orders import Order, as_stored
from ledger.application.queries.owed import still_waiting
from ledger.application.repository import CampaignRepository, PendingEntry
from ledger.application.results import Outcome, describe
from ledger.application.verifiable_dice import LedgerDice
from ledger.domain.commands import Dice, GameCommand
from ledger.domain.decider import Decision, decide
from ledger.domain.events.character import Rolled
from ledger.domain.events.record import Sealed
from ledger.domain.procedures.campaign import Init
from ledger.domain.procedures.natural_healing import Recover, next_healing_check
from ledger.domain.procedures.sheet import Edit
from ledger.domain.rolls import Check
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import Ask, KeepFirst, PendingRoll, TableDice, Thrower, made_already
from ledger.domain.waits import KeepDice
from ledger.errors import Invalid, NeedsConfirmation, Raced, Refused, Unavailable
from ledger.store.store import raced
from projections.waits import Waits

RETRY_SECONDS = 15


def start_campaign(repository: CampaignRepository, command: Init, note: str) -> None:
    decision = decide(CampaignState(), 1, command, TableDice(1, (), None))
    entry = PendingEntry(command, decision.events, clock=0, note=note)
    repository.commit([entry], decision.state, after=None)


def record(
    repository: CampaignRepository,
    orders: Sequence[Order],
    dry_run: bool = False,
    ask: Ask | None = None,
    after: int | None = None,
    yes: bool = False,
) -> Outcome:
    """Records an entry for each order, all or none."""
    if not orders:
        raise Invalid("There is no command to record.", "Give at least one.")
    while True:
        head, state = load_unchanged(repository, after)
        dice = LedgerDice(repository, head, random_faces)
        batch = _Batch(repository, head, state, None if dry_run else dice.faces, ask, yes)
        try:
            batch.decide(orders)
            break
        except KeepFirst:
            entry = PendingEntry(KeepDice(), [*keeping(batch.table, dice).values()], head.clock)
            after = repository.commit(dice.with_throws([entry]), state, after=head).entry
    outcome = describe(
        repository,
        head,
        batch.entries,
        batch.state,
        renamed=batch.renamed,
        unused_dice=batch.unused_dice,
        warnings=batch.warnings,
        notices=batch.notices,
        pending=batch.pending,
    )
    if dry_run:
        return outcome
    seal = repository.commit(dice.with_throws(batch.entries), batch.state, after=head)
    return outcome.with_receipt(seal)


def load_unchanged(
    repository: CampaignRepository, after: int | None
) -> tuple[Sealed, CampaignState]:
    """The last seal and the state. `after` is the entry that the caller needs to be the last."""
    head, state = repository.load()
    if after is not None and after != head.entry:
        raise raced(f"Someone else recorded entry {head.entry} meanwhile")
    return head, state


def retrying(handler: Callable[[], Outcome]) -> Outcome:
    """Runs a handler again whenever another writer commits first."""
    deadline = time.monotonic() + RETRY_SECONDS
    while time.monotonic() < deadline:
        try:
            return handler()
        except Raced:
            time.sleep(secrets.randbelow(20) / 1000)
    raise Unavailable(
        f"Other writers kept the campaign busy for {RETRY_SECONDS} seconds.", "Try again."
    )


def throw_die() -> int:
    return secrets.randbelow(10) + 1


def random_faces(check: Check, roll_id: str) -> Iterator[int]:
    """The Thrower that uses the system's random source."""
    while True:
        yield throw_die()


@dataclass
class _Batch:
    """Entries that are decided one after another, to be committed together after `head`.

    With no `thrower`, it is a dry run.
    """

    repository: CampaignRepository
    head: Sealed
    state: CampaignState
    thrower: Thrower | None
    ask: Ask | None
    yes: bool
    table: TableDice = field(init=False)
    entries: list[PendingEntry] = field(default_factory=list)
    renamed: dict[int, str] = field(default_factory=dict)
    unused_dice: list[Dice] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    pending: PendingRoll | None = None

    def decide(self, orders: Sequence[Order]) -> None:
        waits = self.repository.shared(Waits, self.head)
        if kept := kept_rolls(self.repository, waits):
            waits = waits.model_copy(deep=True)  # each entry's events are applied to it below
        for number, order in enumerate(orders, self.head.entry + 1):
            try:
                command, supplied = as_stored(order, self.state, names_in(self.state))
                if waits.open and command.takes_time:
                    raise still_waiting(self.repository)
                self.table = TableDice(
                    number,
                    supplied,
                    self.thrower,
                    self.ask,
                    player_dice=self.state.campaign.settings.player_dice == "on",
                    kept=(rolled for rolled in kept if rolled.roll.id in waits.kept),
                    keeps_first=len(orders) == 1 and self.thrower is not None,
                )
                self._add(order, command, supplied)
            except Refused as error:
                raise error.at(order.where) from None
            if self.pending:
                break
            for event in self.entries[-1].events if kept else ():
                waits.apply(event)
            self.unused_dice += self.table.unused
            self.repository.report_progress(len(self.entries), len(orders))

    def _add(self, order: Order, command: GameCommand, supplied: tuple[Dice, ...]) -> None:
        # A dry run shows its warning. A dry run of a file must fail where the real run would.
        confirmed = self.yes or order.yes or (self.thrower is None and not order.where)
        decision = decide(self.state, self.table.entry, command, self.table, confirmed)
        _check_decision(decision, order, confirmed, self.head.entry)
        _check_none_replaced(decision, self.table.unused)
        if isinstance(command, Recover) and not supplied:
            decision = _with_own_roll_pending(decision, command)
        if isinstance(command, Edit) and command.name:
            self.renamed[self.table.entry] = self.state.name(command.character)
        self.state, self.pending = decision.state, decision.pending
        events, clock = [*using(self.table), *decision.events], self.state.campaign.clock
        note = order.note or ""
        self.entries.append(PendingEntry(command, events, clock, supplied, note, decision.stopped))
        self.warnings += [decision.warning] if decision.warning else []
        self.notices += decision.notices


def _check_decision(decision: Decision, order: Order, confirmed: bool, last: int) -> None:
    if decision.warning and not confirmed:
        raise NeedsConfirmation(decision.warning, after=last)
    if decision.stopped and order.where and not order.yes:
        # The lines after this one were written for a later time.
        raise Refused(
            f"The clock stopped early. {decision.stopped}",
            "Confirm that line to go on from there, or end the file before it.",
            "stopped-early",
        )


def _check_none_replaced(decision: Decision, unused: Sequence[Dice]) -> None:
    """Refuses dice that were typed for a roll that had kept dice."""
    typed_for = {(dice.character, dice.purpose) for dice in unused}
    for roll in (event.roll for event in decision.events if type(event) is Rolled):
        if roll.kept_as and (roll.check.patient, roll.check.purpose) in typed_for:
            raise made_already(roll.kept_as)


def _with_own_roll_pending(decision: Decision, command: Recover) -> Decision:
    """A dry run of Recover shows that character's roll, even if another's comes first."""
    first, state = decision.pending, decision.state
    if first is None or first.check.patient == command.character:
        return decision
    patient = state.characters[int(command.character)]
    check = next_healing_check(patient, state.campaign.settings)
    if check is None or patient.healing is None:
        return decision
    notices = [f"Another roll comes first. {first.title}: {first.arithmetic}."]
    if patient.care:
        notices.append(f"Care may add dice to {patient.name}'s pool.")
    pending = PendingRoll.of(check, state, patient.healing.due)
    return decision._replace(pending=pending, notices=(*decision.notices, *notices))
