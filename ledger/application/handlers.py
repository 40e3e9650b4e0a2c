"""The handlers of new commands: load, decide, commit."""

import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from ledger.application.orders import Order, as_stored, names_in
from ledger.application.repository import CampaignRepository, PendingEntry
from ledger.application.results import Outcome, describe
from ledger.application.verifiable_dice import LedgerDice
from ledger.domain.commands import Dice
from ledger.domain.decider import Decision, decide
from ledger.domain.events.record import Sealed
from ledger.domain.own_rolls import next_healing_check
from ledger.domain.procedures.campaign import Init
from ledger.domain.procedures.natural_healing import Recover
from ledger.domain.rolls import Check
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import Ask, PendingRoll, TableDice, Thrower
from ledger.errors import Invalid, NeedsConfirmation, Raced, Refused, Unavailable
from ledger.store.store import raced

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
    head, state = load_unchanged(repository, after)
    dice = LedgerDice(repository, head, random_faces)
    thrower = None if dry_run else dice.faces
    batch = _decide_orders(state, head.entry, orders, thrower, ask, yes, repository.report_progress)
    outcome = describe(
        repository,
        head,
        batch.entries,
        batch.state,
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
    """Entries that were decided one after another, to be committed together."""

    state: CampaignState
    entries: list[PendingEntry] = field(default_factory=list)
    unused_dice: list[Dice] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    pending: PendingRoll | None = None


def _decide_orders(
    state: CampaignState,
    last: int,
    orders: Sequence[Order],
    thrower: Thrower | None,
    ask: Ask | None,
    yes: bool,
    progress: Callable[[int, int], None],
) -> _Batch:
    """Decides the orders that follow the entry `last`. With no `thrower`, it is a dry run."""
    if not orders:
        raise Invalid("There is no command to record.", "Give at least one.")
    batch = _Batch(state)
    for number, order in enumerate(orders, last + 1):
        # A dry run shows its warning. A dry run of a file must fail where the real run would.
        confirmed = yes or order.yes or (thrower is None and not order.where)
        try:
            command, supplied = as_stored(order, batch.state, names_in(batch.state))
            player_dice = batch.state.campaign.settings.player_dice == "on"
            dice = TableDice(number, supplied, thrower, ask, player_dice)
            decision = decide(batch.state, number, command, dice, confirmed)
            _check_decision(decision, order, confirmed, last)
        except Refused as error:
            raise error.at(order.where) from None
        if isinstance(command, Recover) and not supplied:
            decision = _with_own_roll_pending(decision, command)
        batch.state, batch.pending = decision.state, decision.pending
        clock, note = decision.state.campaign.clock, order.note or ""
        entry = PendingEntry(command, decision.events, clock, supplied, note, decision.stopped)
        batch.entries.append(entry)
        batch.warnings += [decision.warning] if decision.warning else []
        batch.notices += decision.notices
        if decision.pending:
            break
        batch.unused_dice += dice.unused
        progress(len(batch.entries), len(orders))
    return batch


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
