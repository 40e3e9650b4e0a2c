"""The handlers of a bare undo and redo. They restore a recorded state, and decide nothing."""

from ledger.application import handlers
from ledger.application.names import names_in
from ledger.application.orders import CorrectionOptions, checked_note, reason_in
from ledger.application.repository import CampaignRepository, PendingEntry
from ledger.application.results import Outcome, describe
from ledger.corrections.changes import Changes
from ledger.domain.corrections import Redo, Rewrite, Undo
from ledger.domain.events.base import Event
from ledger.domain.events.record import EntryRedone, EntryUndone, Sealed, rolls_in
from ledger.domain.rolls import RollRef
from ledger.domain.state import CampaignState
from ledger.domain.verifiable_dice import DiceCommand
from ledger.domain.waits import KeepDice, WaitEnded
from ledger.errors import Refused
from ledger.text.commands import format_command
from projections.status import StatusProjection


def undo_last(repository: CampaignRepository, options: CorrectionOptions) -> Outcome:
    head, state = handlers.load_unchanged(repository, options.get("after"))
    top = _next_to_undo(repository, head.entry)
    if top is None:
        raise Refused("There is nothing to undo.", "`init` itself cannot be taken back.")
    redone = repository.seal(top).command
    number = redone.entry if isinstance(redone, Redo) else top
    beneath = _next_to_undo(repository, top - 1)
    # Undoing a roll that replaced another brings that one back, and leaves nothing to throw again.
    # Undoing a wait's last answer opens the wait again, and the other answers stay kept.
    events = repository.entry(number).events
    reopens = any(type(event) is WaitEnded for event in events)
    rolls = [rolled.roll for rolled in rolls_in(events, number)]
    voided = tuple(RollRef.to(r) for r in rolls if not (r.source if reopens else r.replaces))
    command = Undo(entry=number, **reason_in(options), reverses=top, beneath=beneath)
    event = EntryUndone(entry=head.entry + 1, undone=number, rolls_voided=voided)
    return _reverse(repository, head, state, command, event, options)


def redo_last(repository: CampaignRepository, options: CorrectionOptions) -> Outcome:
    head, state = handlers.load_unchanged(repository, options.get("after"))
    top = _next_to_redo(repository, head.entry)
    undone = repository.seal(top).command if top else None
    if top is None or not isinstance(undone, Undo):
        raise Refused(
            "There is nothing to redo: it must follow an undo, with no other entry in between.",
            "To bring back an older voided entry N, use redo N with a reason.",
        )
    beneath = _next_to_redo(repository, top - 1)
    command = Redo(entry=undone.entry, **reason_in(options), reverses=top, beneath=beneath)
    event = EntryRedone(entry=head.entry + 1, redone=undone.entry)
    return _reverse(repository, head, state, command, event, options)


def _next_to_undo(repository: CampaignRepository, last: int) -> int | None:
    seal = _last_in_the_story(repository, last)
    if isinstance(seal.command, Undo):
        return seal.command.beneath
    return seal.entry if seal.entry > 1 else None


def _next_to_redo(repository: CampaignRepository, last: int) -> int | None:
    seal = _last_in_the_story(repository, last)
    if isinstance(seal.command, Redo):
        return seal.command.beneath
    return seal.entry if isinstance(seal.command, Undo) else None


def _last_in_the_story(repository: CampaignRepository, last: int) -> Sealed:
    """Undo and redo pass over the entries of verifiable dice, and those that only keep dice."""
    seals = map(repository.seal, range(last, 0, -1))
    return next(seal for seal in seals if not isinstance(seal.command, DiceCommand | KeepDice))


def _reverse(
    repository: CampaignRepository,
    head: Sealed,
    state: CampaignState,
    command: Undo | Redo,
    event: Event,
    options: CorrectionOptions,
) -> Outcome:
    """Restores the state from before the entry that is reversed. Later ones have cancelled out."""
    restored = repository.state_at(command.reverses - 1)
    events = [event, *state.compensation(restored, event.entry)]
    entry = PendingEntry(
        command, events, restored.campaign.clock, note=checked_note(options.get("note"))
    )
    seal, names = repository.seal(command.entry), dict(names_in(state))
    if isinstance(seal.command, Rewrite):  # it may name someone who is in neither state
        names = repository.shared(StatusProjection, head).names | names
    typed = format_command(seal.command, seal.dice, StatusProjection.of(restored, names).name)
    verb = "Takes back" if isinstance(command, Undo) else "Brings back"
    changes = Changes.between(state, restored, f"{verb} #{command.entry}: {typed}")
    outcome = describe(repository, head, [entry], restored, names=names, changes=changes)
    if options.get("dry_run"):
        return outcome
    return outcome.with_receipt(repository.commit([entry], restored, after=head))
