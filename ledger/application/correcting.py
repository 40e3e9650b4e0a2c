"""What every numbered correction does with its edit: run the stages, confirm, commit."""

from ledger.application import handlers
from ledger.application.orders import CorrectionOptions, checked_note
from ledger.application.repository import CampaignRepository, PendingEntry
from ledger.application.results import Outcome, describe
from ledger.application.verifiable_dice import LedgerDice
from ledger.corrections.edits import StoryEdit
from ledger.corrections.stages import run_stages
from ledger.corrections.story_reader import StoryReader
from ledger.domain.events.record import Sealed
from ledger.errors import NeedsConfirmation
from projections.status import StatusProjection


def correct(
    repository: CampaignRepository,
    head: Sealed,
    story: StoryReader,
    edit: StoryEdit,
    options: CorrectionOptions,
) -> Outcome:
    """The part that every numbered correction shares. No die is thrown until it is confirmed."""
    confirmed = options.get("yes") and not options.get("dry_run", False)
    dice = LedgerDice(repository, head, handlers.random_faces)
    thrower, ask = (dice.faces, options.get("ask")) if confirmed else (None, None)
    names = repository.shared(StatusProjection, head).names
    proposal = run_stages(story, edit, names, thrower, ask)
    state, note = proposal.state, checked_note(options.get("note"))
    entry = PendingEntry(
        edit.command, proposal.events, state.campaign.clock, (), note, proposal.stopped
    )
    outcome = describe(
        repository,
        head,
        [entry],
        state,
        names=names,
        unused_dice=proposal.unused_dice,
        warnings=proposal.questions,
        notices=proposal.notices,
        pending=proposal.pending,
        changes=proposal.changes,
    )
    if options.get("dry_run"):
        return outcome
    if proposal.questions and not confirmed:
        raise NeedsConfirmation(" ".join(outcome.warnings), head.entry, outcome)
    if proposal.pending:  # it needs no confirmation after all, so this time the dice are thrown
        return correct(repository, head, story, edit, options | {"yes": True})
    seal = repository.commit(dice.with_throws([entry]), state, after=head)
    return outcome.with_receipt(seal)
