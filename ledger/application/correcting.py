"""What every numbered correction does with its edit: recompute, preview, confirm, commit."""

from ledger.application import handlers
from ledger.application.orders import CorrectionOptions, checked_note
from ledger.application.repository import CampaignRepository, PendingEntry
from ledger.application.results import Outcome, describe
from ledger.application.verifiable_dice import LedgerDice
from ledger.corrections.edits import StoryEdit
from ledger.corrections.preview import changes_of, notices_of, warnings_of
from ledger.corrections.recompute import correction_events, recompute
from ledger.corrections.story_reader import StoryReader
from ledger.domain.events.record import Sealed
from ledger.domain.table_dice import TableDice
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
    confirmed = options.yes and not options.dry_run
    dice = LedgerDice(repository, head, handlers.random_faces)
    thrower, ask = (dice.faces, options.ask) if confirmed else (None, None)
    player_dice = story.state.campaign.settings.player_dice == "on"
    result = recompute(story, edit, TableDice(head.entry + 1, (), thrower, ask, player_dice))

    state = story.state if result.pending else result.new_state
    events = [] if result.pending else correction_events(story, edit, result)
    stopped = result.live.stopped if result.live else None
    note = checked_note(options.note)
    entry = PendingEntry(edit.command, events, state.campaign.clock, (), note, stopped)
    names = repository.project(StatusProjection, head).names
    changes = changes_of(story, edit, result, names)
    questions = warnings_of(story, edit, result, changes)
    dropped = [f"The new command leaves out {', '.join(edit.dropped)}."] if edit.dropped else []
    outcome = describe(
        repository,
        head,
        [entry],
        state,
        names=names,
        unused_dice=result.unused_dice,
        warnings=[*questions, *dropped],
        notices=notices_of(edit, result),
        pending=result.pending,
        changes=changes,
    )
    if options.dry_run:
        return outcome
    if questions and not confirmed:
        raise NeedsConfirmation(" ".join(outcome.warnings), head.entry, outcome)
    if result.pending:  # it needs no confirmation after all, so this time the dice are thrown
        return correct(repository, head, story, edit, options._replace(yes=True))
    seal = repository.commit(dice.with_throws([entry]), state, after=head)
    return outcome.with_receipt(seal)
