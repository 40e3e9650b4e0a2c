"""The handlers of numbered corrections: load, edit the story, recompute, commit."""

from collections.abc import Iterable

from ledger.application import handlers
from ledger.application.correcting import correct
from ledger.application.orders import CorrectionOptions, Order, as_stored, names_in
from ledger.application.queries.reader import CampaignReader
from ledger.application.repository import CampaignRepository
from ledger.application.results import Outcome
from ledger.corrections import edits
from ledger.corrections.story_reader import StoryReader
from ledger.domain.commands import Dice, GameCommand
from ledger.domain.corrections import Amend, Insert, InsertAt, Move
from ledger.domain.events.record import Sealed
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import WrongFaces
from ledger.errors import Invalid, Refused
from ledger.rules.time import format_time


def void_or_reinstate(
    repository: CampaignRepository,
    entries: Iterable[int | range],
    void: bool,
    options: CorrectionOptions,
) -> Outcome:
    head, story = _load(repository, options)
    edit = edits.void_or_reinstate(story, entries, options.reason, void)
    edit.command = edit.command.replace(public=options.public)
    return correct(repository, head, story, edit, options)


def amend(
    repository: CampaignRepository, entry: int, order: Order, options: CorrectionOptions
) -> Outcome:
    head, story = _load(repository, options)
    slot = edits.standing_slot(story, entry)
    command, dice = _as_stored(order, story, story.state_before(entry))
    patch = Amend(
        public=options.public,
        entry=entry,
        reason=options.reason,
        command=command,
        dice=dice,
        note=order.note,
    )
    try:
        edit = edits.amend(story, slot, patch)
        return correct(repository, head, story, edit, options.confirmed_by(order))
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
        edit.command = edit.command.replace(public=options.public)
        return correct(repository, head, story, edit, options)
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
    patch = Insert(
        public=options.public,
        entry=before,
        reason=options.reason,
        command=command,
        dice=dice,
        note=order.note,
    )
    edit = edits.insert(story, slot, patch)
    return correct(repository, head, story, edit, options.confirmed_by(order))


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
        public=options.public,
        entry=entry,
        clock=time,
        reason=options.reason,
        command=command,
        dice=dice,
        note=order.note,
    )
    edit = edits.insert_at(story, running, patch)
    return correct(repository, head, story, edit, options.confirmed_by(order))


def move(
    repository: CampaignRepository, entry: int, before: int, options: CorrectionOptions
) -> Outcome:
    head, story = _load(repository, options)
    edit = edits.move(
        story, Move(public=options.public, entry=entry, before=before, reason=options.reason)
    )
    return correct(repository, head, story, edit, options)


def _load(repository: CampaignRepository, options: CorrectionOptions) -> tuple[Sealed, StoryReader]:
    head, state = handlers.load_unchanged(repository, options.after)
    return head, StoryReader(repository, repository.story(head), head.entry, state)


def _as_stored(
    order: Order, story: StoryReader, then: CampaignState
) -> tuple[GameCommand, tuple[Dice, ...]]:
    """A character may be given by the present name, or by the one in use then."""
    return as_stored(order, then, [*names_in(then), *names_in(story.state)])
