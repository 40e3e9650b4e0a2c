"""The handlers of a wait: it begins, takes answers, and ends with its command's own entry."""

from dataclasses import replace
from typing import Any

from ledger.application import handlers
from ledger.application.kept_dice import keeping, kept_rolls, using
from ledger.application.names import names_in
from ledger.application.orders import Order, as_stored
from ledger.application.queries.owed import OpenWait, effects_by_roll, open_wait, still_waiting
from ledger.application.repository import CampaignRepository, PendingEntry
from ledger.application.results import Outcome, describe
from ledger.application.verifiable_dice import LedgerDice
from ledger.domain.commands import Dice
from ledger.domain.decider import Decision, decide
from ledger.domain.events.record import Sealed
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import PendingRoll
from ledger.domain.text import counted
from ledger.domain.waiting_dice import Answers, WaitingDice
from ledger.domain.waits import Answer, CancelWait, KeepDice, Wait, WaitBegun, WaitEnded
from ledger.errors import NeedsConfirmation, Refused
from ledger.rules.dice import in_typed_order
from ledger.text.commands import format_dice
from projections.waits import Waits


def begin(
    repository: CampaignRepository,
    order: Order,
    dry_run: bool,
    after: int | None,
    replacing: bool = False,
) -> Outcome:
    """If no player has a roll to make, the command is recorded at once."""
    head, state = handlers.load_unchanged(repository, after)
    waits = repository.shared(Waits, head)
    if waits.open and not replacing:
        raise still_waiting(repository)
    command, supplied = as_stored(order, state, names_in(state))
    wait = OpenWait(
        head,
        state,
        head.entry + 1,
        command,
        supplied,
        order.note or "",
        kept_rolls(repository, waits),
    )
    step = _Step(repository, wait, dry_run, ends=waits.open)
    step.decide(confirmed=order.yes or dry_run)
    if unchecked := [dice for dice in step.table.unused if dice.face_count and step.table.held]:
        raise Refused(
            f"The pool for {format_dice(unchecked[0], state.name)} depends on a roll that is owed.",
            "Leave those dice out, and give them as an answer.",
        )
    entry = PendingEntry(
        Wait(command=command), [WaitBegun(entry=wait.entry)], 0, supplied, wait.note
    )
    return step.record(entry)


def choose(
    repository: CampaignRepository, roller: int, patient: int | None, id: str | None, typed: bool
) -> PendingRoll:
    """The owed roll that an answer is for. With no `typed` dice, any will do."""
    wait = _open(repository)
    name = wait.state.name
    owed = [roll for roll in wait.owed if roll.check.roller == roller]
    chosen = [r for r in owed if patient in (None, r.check.character) and id in (None, r.id)]
    if not chosen and id:
        raise _not_owed()
    if not chosen:
        what = "no such roll" if owed else "no roll now"
        carers = [roll.check.roller for roll in wait.owed if roll.check.character == roller]
        if carers and not owed:
            what += f", and waits for {name(carers[0])}"
        raise Refused(f"{name(roller)} owes {what}.", "See who owes what.", "not-owed")
    if typed and chosen[1:]:
        patients = " or ".join(name(roll.check.character) for roll in chosen)
        raise Refused(
            f"{name(roller)} owes several rolls, so these dice could be for {patients}.",
            "Name the patient.",
            "which-patient",
        )
    return chosen[0]


def _not_owed() -> Refused:
    cause = "That roll is not owed: it was made already, or has changed."
    return Refused(cause, "See who owes what.", "not-owed")


def answer(
    repository: CampaignRepository,
    roll: PendingRoll,
    dice: Dice,
    note: str,
    seed: str | None,
    may_repeat: bool,
) -> Outcome:
    """Makes the owed roll that was chosen, and no other: a second writer may have made it."""
    wait = _open(repository)
    if all(owed.id != roll.id for owed in wait.owed):
        raise _not_owed()
    step = _Step(repository, wait, ends=wait.entry, seed=seed)
    if not may_repeat:
        _check_not_repeated(wait, roll, dice, step.head.entry)
    step.decide(lambda owed: dice if owed.id == roll.id else None)
    typed = (dice,) if dice != Dice() else ()
    entry = PendingEntry(Answer(character=roll.check.roller), [], 0, typed, note)
    return step.keep(entry) if step.is_newly_dangerous else step.record(entry)


def _check_not_repeated(wait: OpenWait, roll: PendingRoll, dice: Dice, last: int) -> None:
    """A message that is sent twice must not make the next roll too."""
    own = [each.roll for each in wait.kept if each.roll.check.roller == roll.check.roller]
    if not (own and dice.face_count and own[-1].throw.typed):
        return
    faces = dice.faces or in_typed_order(dice.thrown)
    if faces == in_typed_order(own[-1].throw.dice):
        cause = f"{roll.roller} has just given the same dice, as roll {own[-1].id}."
        raise NeedsConfirmation(f"{cause} This would be another roll.", last)


def answer_all(repository: CampaignRepository, note: str, yes: bool) -> Outcome:
    wait = _open(repository)
    step = _Step(repository, wait, ends=wait.entry)
    step.table.last = True
    step.decide(lambda owed: Dice())
    if step.is_newly_dangerous and not yes:
        raise NeedsConfirmation(str(step.decision.warning), after=step.head.entry)
    return step.record(PendingEntry(KeepDice(), [], 0, note=note))


def throw_what_is_due(repository: CampaignRepository, wait: OpenWait) -> None:
    """Another entry may have freed a roll of the ledger, on which a player's pool depends.

    It never ends the wait, so that an `undo` still takes back that other entry.
    """
    step = _Step(repository, wait)
    step.decide()
    step.keep(PendingEntry(KeepDice(), [], 0))


def cancel(repository: CampaignRepository, note: str) -> Outcome:
    wait = _open(repository, possible=False)
    event = WaitEnded(entry=wait.head.entry + 1, begun=wait.entry, cancelled=True)
    entry = PendingEntry(CancelWait(), [event], wait.head.clock, note=note)
    outcome = commit_alone(repository, wait.head, wait.state, entry, dry_run=False)
    return replace(outcome, notices=_kept(len(wait.kept)))


def _kept(rolls: int) -> list[str]:
    return [f"Kept for when they fall due: the dice of {counted(rolls, 'roll')}."] * (rolls > 0)


def commit_alone(
    repository: CampaignRepository,
    head: Sealed,
    state: CampaignState,
    entry: PendingEntry,
    dry_run: bool,
) -> Outcome:
    outcome = describe(repository, head, [entry], state)
    if dry_run:
        return outcome
    return outcome.with_receipt(repository.commit([entry], state, after=head))


def _open(repository: CampaignRepository, possible: bool = True) -> OpenWait:
    if (wait := open_wait(repository)) is None:
        raise Refused("No roll is owed.", "Give a command that waits for rolls first.", "no-wait")
    if possible and wait.refusal:
        raise Refused(wait.summary, "Undo what caused that, or give up the wait.", "wait-refused")
    return wait


class _Step:
    """Decides the wait's command with the dice so far, and records how far that gets.

    ends: the open wait, which is over if the command is recorded.
    """

    decision: Decision

    def __init__(
        self,
        repository: CampaignRepository,
        wait: OpenWait,
        dry_run: bool = False,
        ends: int | None = None,
        seed: str | None = None,
    ) -> None:
        self.repository, self.wait, self.dry_run, self.ends = repository, wait, dry_run, ends
        self.head, self.state = wait.head, wait.state
        self.dice = LedgerDice(repository, self.head, handlers.random_faces)
        self.before = [entry] if seed and (entry := self.dice.seed(seed)) else []
        number, thrower = self.head.entry + 1 + len(self.before), self.dice.faces
        self.table = WaitingDice(
            wait.entry, number, wait.supplied, wait.kept, None if dry_run else thrower
        )

    def decide(self, answers: Answers = lambda roll: None, confirmed: bool = True) -> None:
        self.table.answers = answers
        self.decision = decide(
            self.state, self.table.entry, self.wait.command, self.table, confirmed
        )
        if self.decision.warning and not confirmed:
            raise NeedsConfirmation(self.decision.warning, after=self.head.entry)

    @property
    def is_newly_dangerous(self) -> bool:
        """A player character began Dying during the wait, so only the Storyteller may end it."""
        if not self.decision.warning or self.wait.entry > self.head.entry:
            return False
        then = self.repository.state_at(self.wait.entry).characters
        dying = (each.id for each in self.state.everyone() if each.dying and each.role == "pc")
        return any(id not in then or not then[id].dying for id in dying)

    def record(self, entry: PendingEntry) -> Outcome:
        """Records the command if it has all its dice, or else `entry` with the new rolls."""
        if not self.table.finished:
            return self.keep(entry)
        wait, decision, number = self.wait, self.decision, self.table.entry
        ended = [WaitEnded(entry=number, begun=self.ends, cancelled=False)] if self.ends else []
        events = [*ended, *using(self.table), *decision.events]
        clock, note = decision.state.campaign.clock, entry.note or wait.note
        entry = PendingEntry(wait.command, events, clock, wait.supplied, note, decision.stopped)
        return self._commit(
            entry,
            decision.state,
            unused_dice=self.table.unused,
            notices=[*decision.notices, *_kept(len(wait.kept) - len(self.table.used))],
        )

    def keep(self, entry: PendingEntry) -> Outcome:
        kept, effects = keeping(self.table, self.dice), effects_by_roll(self.decision.events)
        entry = entry._replace(events=[*entry.events, *kept.values()], clock=self.head.clock)
        ahead = {event.rolled.roll.id: effects[old] for old, event in kept.items()}
        outcome = self._commit(entry, self.state, effects=ahead)
        held_back = [f"The wait goes on. {self.decision.warning}"] * self.is_newly_dangerous
        if not self.table.owed:
            held_back.append("Nobody owes a roll now. `answer --all` ends the wait.")
        return replace(outcome, owed=self.table.owed, notices=held_back)

    def _commit(self, entry: PendingEntry, state: CampaignState, **described: Any) -> Outcome:
        entries = [*self.before, entry]
        outcome = describe(self.repository, self.head, entries, state, **described)
        if self.dry_run:
            return outcome
        seal = self.repository.commit(self.dice.with_throws(entries), state, after=self.head)
        return outcome.with_receipt(seal)
