"""The handlers of numbered corrections: load, edit the story, recompute, commit."""

from collections.abc import Iterable

from ledger.application import handlers, wait_corrections, wait_handlers
from ledger.application.correcting import correct
from ledger.application.names import names_in
from ledger.application.orders import CorrectionOptions, Order, as_stored, reason_in
from ledger.application.queries.owed import open_wait
from ledger.application.queries.reader import CampaignReader
from ledger.application.repository import CampaignRepository
from ledger.application.results import Outcome
from ledger.application.retyping import carried_over, dropped
from ledger.corrections import edits
from ledger.corrections.story_reader import StoryReader
from ledger.domain.commands import Dice, GameCommand
from ledger.domain.corrections import Amend, Insert, InsertAt, Move
from ledger.domain.events.record import Sealed
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import WrongFaces
from ledger.domain.text import format_time
from ledger.errors import Invalid, Refused
from projections.status import StatusProjection


def void_or_reinstate(
    repository: CampaignRepository,
    entries: Iterable[int | range],
    void: bool,
    options: CorrectionOptions,
) -> Outcome:
    named = [
        wait_corrections.standing_entry(repository, each) if isinstance(each, int) else each
        for each in entries
    ]
    match named:
        case [int(entry)] if void and (
            outcome := wait_corrections.void(repository, entry, options)
        ):
            return outcome
    head, story = _load(repository, options)
    edit = edits.void_or_reinstate(story, named, reason_in(options), void)
    return correct(repository, head, story, edit, options)


def amend(
    repository: CampaignRepository, entry: int, order: Order, options: CorrectionOptions
) -> Outcome:
    entry, wait = wait_corrections.standing_entry(repository, entry), open_wait(repository)
    if wait and wait.entry == entry:
        order = order.replace(
            command=carried_over(wait.command, order.command),
            yes=order.yes or options.get("yes", False),
        )
        order = order.replace(note=wait.note if order.note is None else order.note)
        return wait_handlers.begin(
            repository, order, options.get("dry_run", False), options.get("after"), replacing=True
        )
    head, story = _load(repository, options)
    slot = edits.standing_slot(story, entry)
    old = slot.revision.command
    retyped = order.replace(command=carried_over(old, order.command))
    command, dice = _as_stored(retyped, story, story.state_before(entry))
    patch = Amend(
        entry=entry,
        **reason_in(options),
        command=command,
        dice=dice,
        note=order.note,
    )
    try:
        edit = edits.amend(story, slot, patch)
        edit.dropped = dropped(old, command, repository.shared(StatusProjection, head).name)
        return correct(repository, head, story, edit, _confirmed_by(order, options))
    except WrongFaces as error:
        error.hint += " Or leave the faces out, to keep the dice that were thrown."
        raise


def command_of(repository: CampaignRepository, entry: int) -> GameCommand:
    """The command that an amendment of this entry would replace."""
    entry, wait = wait_corrections.standing_entry(repository, entry), open_wait(repository)
    if wait and wait.entry == entry:
        return wait.command
    _, story = _load(repository, {})
    return edits.standing_slot(story, entry).revision.command


def amend_roll(
    repository: CampaignRepository, roll: str, dice: Dice, options: CorrectionOptions
) -> Outcome:
    if dice.checked().character is not None or dice == Dice():
        raise Invalid(
            f"Roll {roll} needs its new dice, and no patient or purpose.",
            "Give its faces, or its count of successes, or mark it as dramatic.",
        )
    if isinstance(amended := wait_corrections.amend_roll(repository, roll, dice, options), Outcome):
        return amended
    roll, (head, story) = amended, _load(repository, options)
    if edit := edits.amend_roll(story, roll, dice, reason_in(options)):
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
        entry=before,
        **reason_in(options),
        command=command,
        dice=dice,
        note=order.note,
    )
    edit = edits.insert(story, slot, patch)
    return correct(repository, head, story, edit, _confirmed_by(order, options))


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
        entry=entry,
        clock=time,
        **reason_in(options),
        command=command,
        dice=dice,
        note=order.note,
    )
    edit = edits.insert_at(story, running, patch)
    return correct(repository, head, story, edit, _confirmed_by(order, options))


def move(
    repository: CampaignRepository, entry: int, before: int, options: CorrectionOptions
) -> Outcome:
    head, story = _load(repository, options)
    edit = edits.move(story, Move(entry=entry, before=before, **reason_in(options)))
    return correct(repository, head, story, edit, options)


def _load(repository: CampaignRepository, options: CorrectionOptions) -> tuple[Sealed, StoryReader]:
    head, state = handlers.load_unchanged(repository, options.get("after"))
    return head, StoryReader(repository, repository.story(head), head.entry, state)


def _as_stored(
    order: Order, story: StoryReader, then: CampaignState
) -> tuple[GameCommand, tuple[Dice, ...]]:
    """A character may be given by the present name, or by the one in use then."""
    return as_stored(order, then, [*names_in(then), *names_in(story.state)])


def _confirmed_by(order: Order, options: CorrectionOptions) -> CorrectionOptions:
    return options | {"yes": True} if order.yes else options
