"""The handlers of numbered corrections: load, edit the story, recompute, commit."""

from collections.abc import Iterable

from ledger.application import handlers
from ledger.application.orders import CorrectionOptions, Order, as_stored, checked_note, names_in
from ledger.application.queries.reader import CampaignReader
from ledger.application.repository import CampaignRepository, PendingEntry
from ledger.application.results import Outcome, describe
from ledger.application.verifiable_dice import LedgerDice
from ledger.corrections import edits
from ledger.corrections.edits import StoryEdit
from ledger.corrections.preview import changes_of, notices_of, warnings_of
from ledger.corrections.recompute import correction_events, recompute
from ledger.corrections.story_reader import StoryReader
from ledger.domain.commands import Command, Dice
from ledger.domain.corrections import Amend, Insert, InsertAt, Move
from ledger.domain.events.record import Sealed
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import TableDice, WrongFaces
from ledger.errors import Invalid, NeedsConfirmation, Refused
from ledger.rules.time import format_time
from projections.status import StatusProjection


def void_or_reinstate(
    repository: CampaignRepository,
    entries: Iterable[int | range],
    void: bool,
    options: CorrectionOptions,
) -> Outcome:
    head, story = _load(repository, options)
    edit = edits.void_or_reinstate(story, entries, options.reason, void)
    return _correct(repository, head, story, edit, options)


def amend(
    repository: CampaignRepository, entry: int, order: Order, options: CorrectionOptions
) -> Outcome:
    head, story = _load(repository, options)
    slot = edits.standing_slot(story, entry)
    command, dice = _as_stored(order, story, story.state_before(entry))
    patch = Amend(entry=entry, reason=options.reason, command=command, dice=dice, note=order.note)
    try:
        edit = edits.amend(story, slot, patch)
        return _correct(repository, head, story, edit, options.confirmed_by(order))
    except WrongFaces as error:
        error.hint += " Or leave the faces out, to keep the dice that were thrown."
        raise


def amend_roll(
    repository: CampaignRepository, roll: str, dice: Dice, options: CorrectionOptions
) -> Outcome:
    head, story = _load(repository, options)
    if dice.checked().character is not None or dice == Dice():
        raise Invalid(
            f"Roll {roll} needs its new dice, and no patient or purpose.",
            "Give its faces, or its count of successes, or mark it as dramatic.",
        )
    if edit := edits.amend_roll(story, roll, dice, options.reason):
        return _correct(repository, head, story, edit, options)
    reader = CampaignReader(repository, head)
    standing = reader.corrections.last_replacement(reader.find_roll(roll).roll.id)
    if mark := reader.corrections.voided(standing):
        raise Refused(f"Roll {roll} was voided by entry {mark.by}.", "Name a roll that stands.")
    raise Refused(f"Roll {roll} was replaced with roll {standing}.", f"Name {standing} instead.")


def insert(
    repository: CampaignRepository, before: int, order: Order, options: CorrectionOptions
) -> Outcome:
    head, story = _load(repository, options)
    slot = edits.slot_named(story, before)
    command, dice = _as_stored(order, story, story.state_before(before))
    patch = Insert(entry=before, reason=options.reason, command=command, dice=dice, note=order.note)
    edit = edits.insert(story, slot, patch)
    return _correct(repository, head, story, edit, options.confirmed_by(order))


def insert_at(
    repository: CampaignRepository, time: int, order: Order, options: CorrectionOptions
) -> Outcome:
    head, story = _load(repository, options)
    if not 0 <= time <= head.clock:
        now = format_time(head.clock, story.state.campaign.start)
        raise Refused(f"The story runs from its start to {now}.", "Name a time in between.")
    running = story.running_at(time)
    entry = running.slot.number if running else head.entry
    command, dice = _as_stored(order, story, story.state_before(entry) if running else story.state)
    patch = InsertAt(
        entry=entry, clock=time, reason=options.reason, command=command, dice=dice, note=order.note
    )
    edit = edits.insert_at(story, running, patch)
    return _correct(repository, head, story, edit, options.confirmed_by(order))


def move(
    repository: CampaignRepository, entry: int, before: int, options: CorrectionOptions
) -> Outcome:
    head, story = _load(repository, options)
    edit = edits.move(story, Move(entry=entry, before=before, reason=options.reason))
    return _correct(repository, head, story, edit, options)


def _load(repository: CampaignRepository, options: CorrectionOptions) -> tuple[Sealed, StoryReader]:
    head, state = handlers.load_unchanged(repository, options.after)
    return head, StoryReader(repository, repository.story(head), head.entry, state)


def _as_stored(
    order: Order, story: StoryReader, then: CampaignState
) -> tuple[Command, tuple[Dice, ...]]:
    """A character may be given by the present name, or by the one in use then."""
    return as_stored(order, then, [*names_in(then), *names_in(story.state)])


def _correct(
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
    outcome = describe(
        repository,
        head,
        [entry],
        state,
        names=names,
        unused_dice=result.unused_dice,
        warnings=warnings_of(story, edit, result, changes, options.confirm_rolls),
        notices=notices_of(edit, result),
        pending=result.pending,
        changes=changes,
    )
    if options.dry_run:
        return outcome
    if outcome.warnings and not confirmed:
        raise NeedsConfirmation(" ".join(outcome.warnings), head.entry, outcome)
    if result.pending:  # it needs no confirmation after all, so this time the dice are thrown
        return _correct(repository, head, story, edit, options._replace(yes=True))
    seal = repository.commit(dice.with_throws([entry]), state, after=head)
    return outcome.with_receipt(seal)
