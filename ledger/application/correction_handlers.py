"""The handlers of corrections: load, recompute, commit."""

from typing import NamedTuple

from ledger import rules
from ledger.application import handlers
from ledger.application.orders import Order, as_stored, checked_note, names_in
from ledger.application.repository import CampaignRepository, PendingEntry
from ledger.application.results import Outcome, describe
from ledger.corrections.changes import Changes, Comparison
from ledger.corrections.recompute import Recomputation, fold, recompute
from ledger.domain import corrections
from ledger.domain.corrections import Amend, Insert, Patch, Redo, Reinstate, Rewrite, Undo, Void
from ledger.domain.events.base import Event
from ledger.domain.events.character import Rolled
from ledger.domain.events.record import (
    Entry,
    EntryRedone,
    EntryUndone,
    RollRef,
    Sealed,
    SlotRetold,
    StoryPatched,
    rolls_in,
)
from ledger.domain.events.treatment import TreatmentBegun
from ledger.domain.rolls import Throw
from ledger.domain.slot import CommandRevision, QueuedDice, Slot
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import Ask, TableDice, WrongFaces
from ledger.domain.text import counted
from ledger.errors import NeedsConfirmation, Refused
from projections.command_text import format_command
from projections.status import StatusProjection
from projections.story import as_typed

_ACTIONS = {Void: "voided", Reinstate: "reinstated", Amend: "amended", Insert: "inserted"}
_VERBS = {Void: "Voids", Reinstate: "Reinstates", Amend: "Replaces", Insert: "Goes before"}


class Options(NamedTuple):
    """What every correction takes. `after` is the entry that must still be the last."""

    reason: str = ""
    note: str = ""
    yes: bool = False
    dry_run: bool = False
    ask: Ask | None = None
    after: int | None = None


def undo_last(repository: CampaignRepository, options: Options) -> Outcome:
    head, state = handlers.load_unchanged(repository, options.after)
    top = _next_to_undo(head)
    if top is None:
        raise Refused("There is nothing to undo.", "`init` itself cannot be taken back.")
    redone = repository.seal(top).command
    number = redone.entry if isinstance(redone, Redo) else top
    beneath = _next_to_undo(repository.seal(top - 1))
    # Undoing a roll that replaced another brings that one back, and leaves nothing to throw again.
    rolls = [rolled.roll for rolled in rolls_in(repository.entry(number).events, number)]
    voided = tuple(RollRef.to(roll) for roll in rolls if roll.replaces is None)
    command = Undo(entry=number, reason=options.reason, reverses=top, beneath=beneath)
    event = EntryUndone(entry=head.entry + 1, undone=number, rolls_voided=voided)
    return _reverse(repository, head, state, command, event, options)


def redo_last(repository: CampaignRepository, options: Options) -> Outcome:
    head, state = handlers.load_unchanged(repository, options.after)
    top = _next_to_redo(head)
    undone = repository.seal(top).command if top else None
    if top is None or not isinstance(undone, Undo):
        raise Refused(
            "There is nothing to redo: it must follow an undo, with no other entry in between.",
            "To bring back an older voided entry N, use redo N with a reason.",
        )
    beneath = _next_to_redo(repository.seal(top - 1))
    command = Redo(entry=undone.entry, reason=options.reason, reverses=top, beneath=beneath)
    event = EntryRedone(entry=head.entry + 1, redone=undone.entry)
    return _reverse(repository, head, state, command, event, options)


def _next_to_undo(seal: Sealed) -> int | None:
    if isinstance(seal.command, Undo):
        return seal.command.beneath
    return seal.entry if seal.entry > 1 else None


def _next_to_redo(seal: Sealed) -> int | None:
    if isinstance(seal.command, Redo):
        return seal.command.beneath
    return seal.entry if isinstance(seal.command, Undo) else None


def _reverse(
    repository: CampaignRepository,
    head: Sealed,
    state: CampaignState,
    command: Undo | Redo,
    event: Event,
    options: Options,
) -> Outcome:
    """Restores the recorded state from before the entry that is reversed. It decides nothing."""
    restored = repository.state_at(command.reverses - 1)
    events = [event, *state.compensation(restored, event.entry)]
    entry = PendingEntry(command, events, restored.campaign.clock, note=checked_note(options.note))
    seal, names = repository.seal(command.entry), dict(names_in(state))
    if isinstance(seal.command, Rewrite):  # it may name someone who is in neither state
        names = repository.project(StatusProjection, head).names | names
    typed = format_command(seal.command, seal.dice, StatusProjection.of(restored, names).name)
    verb = "Takes back" if isinstance(command, Undo) else "Brings back"
    changes = Changes.between(state, restored, f"{verb} #{command.entry}: {typed}")
    outcome = describe(repository, head, [entry], restored, names=names, changes=changes)
    if options.dry_run:
        return outcome
    return outcome.with_receipt(repository.commit([entry], restored, after=head))


def void(repository: CampaignRepository, entry: int, options: Options) -> Outcome:
    loaded = _load(repository, entry, options)
    _check_not_voided(loaded.slot)
    return _correct(repository, loaded, Void(entry=entry, reason=options.reason), options)


def reinstate(repository: CampaignRepository, entry: int, options: Options) -> Outcome:
    loaded = _load(repository, entry, options)
    if not loaded.slot.voided:
        raise Refused(f"Entry {entry} is not voided.", "The log shows which entries are.")
    return _correct(repository, loaded, Reinstate(entry=entry, reason=options.reason), options)


def amend(repository: CampaignRepository, entry: int, order: Order, options: Options) -> Outcome:
    loaded = _load(repository, entry, options)
    _check_not_voided(loaded.slot)
    try:
        return _rewrite(repository, loaded, Amend, order, options)
    except WrongFaces as error:
        error.hint += " Or leave the faces out, to keep the dice that were thrown."
        raise


def insert(repository: CampaignRepository, before: int, order: Order, options: Options) -> Outcome:
    return _rewrite(repository, _load(repository, before, options), Insert, order, options)


class _Loaded(NamedTuple):
    """The campaign as of `head`. `then` is the state before the slot at `place` in the story."""

    head: Sealed
    state: CampaignState
    names: dict[int, str]
    story: list[Slot]
    place: int
    then: CampaignState

    @property
    def slot(self) -> Slot:
        return self.story[self.place]


def _load(repository: CampaignRepository, entry: int, options: Options) -> _Loaded:
    head, state = handlers.load_unchanged(repository, options.after)
    _check_is_a_slot(repository, entry)
    story = read_slots(repository, head.entry)
    place = [slot.number for slot in story].index(entry)
    names = repository.project(StatusProjection, head).names
    return _Loaded(head, state, names, story, place, fold(story[:place]))


def _rewrite(
    repository: CampaignRepository,
    loaded: _Loaded,
    kind: type[Rewrite],
    order: Order,
    options: Options,
) -> Outcome:
    # A character may be given by the present name, or by the one in use then.
    names = [*names_in(loaded.then), *names_in(loaded.state)]
    command, dice = as_stored(order, loaded.then, names)
    patch = kind(
        entry=loaded.slot.number, reason=options.reason, command=command, dice=dice, note=order.note
    )
    return _correct(repository, loaded, patch, options._replace(yes=options.yes or order.yes))


def _correct(
    repository: CampaignRepository, loaded: _Loaded, patch: Patch, options: Options
) -> Outcome:
    head, number = loaded.head, loaded.head.entry + 1
    # Until the correction is confirmed, no die is thrown.
    confirmed = options.yes and not options.dry_run
    table = TableDice(number, (), handlers.random_faces if confirmed else None)
    ask = options.ask if confirmed else None
    result = recompute(loaded.story, loaded.place, loaded.then, patch, table, ask)
    state = loaded.state if result.pending else result.state
    events = [] if result.pending else _events(patch, result, loaded.state, number)
    stopped = result.live.stopped if result.live else None
    entry = PendingEntry(
        patch, events, state.campaign.clock, (), checked_note(options.note), stopped
    )
    changes = _changes(loaded, patch, result)
    outcome = describe(
        repository,
        head,
        [entry],
        state,
        names=loaded.names,
        unused_dice=table.unused,
        warnings=_warnings(loaded, patch, result, changes),
        pending=result.pending,
        changes=changes,
    )
    if options.dry_run:
        return outcome
    if outcome.warnings and not confirmed:
        raise NeedsConfirmation(" ".join(outcome.warnings), head.entry, outcome)
    if result.pending:
        return _correct(repository, loaded, patch, options._replace(yes=True))
    return outcome.with_receipt(repository.commit([entry], state, after=head))


def _events(patch: Patch, result: Recomputation, state: CampaignState, entry: int) -> list[Event]:
    inserted, comparison = isinstance(patch, Insert), Comparison(entry, result.changed)
    patched = StoryPatched(
        entry=entry,
        slot=entry if inserted else patch.entry,
        before=patch.entry if inserted else None,
        action=_ACTIONS[type(patch)],
        impossible=comparison.refusals(),
        rolls_voided=tuple(map(RollRef.to, comparison.voided())),
        rolls_replaced=comparison.replaced(),
        rolls_restored=comparison.restored(),
    )
    retold = [SlotRetold(entry=entry, slot=new) for _, new in comparison.pairs]
    return [patched, *retold, *state.compensation(result.state, entry)]


def _changes(loaded: _Loaded, patch: Patch, result: Recomputation) -> Changes:
    number, state, drift = loaded.head.entry + 1, loaded.state, None
    name = StatusProjection.of(result.state, loaded.names).name
    if any(slot.rules != rules.VERSION for slot in loaded.story[loaded.place :]):
        # What the present rules would change anyway is shown apart from the correction's effect.
        table = TableDice(number, (), None)
        unpatched = recompute(loaded.story, loaded.place, loaded.then, None, table)
        headline = "The rules have changed since these entries, and that alone has this effect"
        drift = Changes.of(unpatched, state, number, None, headline, name)
        if not (unpatched.pending or result.pending):
            slots = {slot.number: slot for slot in unpatched.after}
            before = [slots.get(slot.number, slot) for slot in result.before]
            state, result = unpatched.state, result._replace(before=before)
    revision = loaded.slot.revision
    typed = format_command(
        revision.command, revision.dice, StatusProjection.of(state, loaded.names).name
    )
    headline = f"{_VERBS[type(patch)]} #{patch.entry}: {typed}"
    own = number if isinstance(patch, Insert) else patch.entry
    changes = Changes.of(result, state, number, own, headline, name)
    if drift and (drift.entries or drift.characters or drift.stops_at):
        changes.drift = drift
    return changes


def _warnings(loaded: _Loaded, patch: Patch, result: Recomputation, changes: Changes) -> list[str]:
    warnings = []
    if differing := len(changes.entries) + (len(changes.drift.entries) if changes.drift else 0):
        warnings.append(f"This changes the result of {counted(differing, 'entry', 'entries')}.")
    later = loaded.story[loaded.place + (not isinstance(patch, Insert)) :]
    if result.pending and any(not slot.voided for slot in later):
        warnings.append("Later entries could depend on a die that is not yet thrown.")
    if warnings:  # by the time of the question, the preview's first lines have scrolled away
        warnings += [f"{name} dies." for name in changes.deaths]
        warnings += [f"{name} lives." for name in changes.revivals if not changes.stops_at]
    return [result.live.warning, *warnings] if result.live and result.live.warning else warnings


def _check_is_a_slot(repository: CampaignRepository, entry: int) -> None:
    if entry == 1:
        raise Refused(
            "`init` cannot be corrected, and nothing goes before it.", "Name a later entry."
        )
    slot = entry
    while (
        target := corrections.entry_corrected_by(repository.seal(slot).command)
    ) and target < slot:
        slot = target
    if slot != entry:
        raise Refused(f"Entry {entry} is a correction of entry {slot}.", f"Name {slot} instead.")


def _check_not_voided(slot: Slot) -> None:
    if slot.voided:
        raise Refused(f"Entry {slot.number} is voided.", f"To bring it back, redo {slot.number}.")


def read_slots(repository: CampaignRepository, through: int) -> list[Slot]:
    story, slots = repository.story(through), dict[int, Slot]()
    for entry in repository.entries(0, through):
        number, undone = entry.seal.entry, entry.seal.entry in story.undone
        for slot in story.slots_at(entry):
            slot = _as_slot(slot, undone) if isinstance(slot, Entry) else slot
            slots[slot.number] = slot
        if isinstance(entry.seal.command, corrections.Correction):
            continue
        # A treatment's dice belong to the slot that began it, whichever entry saw it land.
        for event in entry.events:
            if type(event) is Rolled or (type(event) is TreatmentBegun and event.kept):
                owner = event.roll.check.begun if isinstance(event, Rolled) else number
                if owner in slots and number > story.retold_by.get(owner, 0):
                    slots[owner] = _with_dice_of(event, slots[owner], undone)
    return list(slots.values())


def _as_slot(entry: Entry, voided: bool) -> Slot:
    typed = as_typed(entry)
    rolls = [event.roll for event in typed.events if type(event) is Rolled]
    revision = CommandRevision(
        command=typed.command, dice=typed.dice, span=typed.span, lineage=(typed.entry,)
    )
    return Slot(
        number=typed.entry,
        wordings=(revision,),
        note=typed.note,
        voided=voided,
        rules=entry.seal.rules,
        start=typed.start,
        facts=tuple(typed.events),
        queued=tuple(QueuedDice.of(roll, typed.entry) for roll in rolls if not roll.check.begun),
    )


def _with_dice_of(event: TreatmentBegun | Rolled, slot: Slot, undone: bool) -> Slot:
    own = slot.own_dice
    if isinstance(event, TreatmentBegun):
        return slot.with_own_dice(own.replace(throw=event.kept, kept=event.kept))
    if undone and not own.throw.blank:
        return slot.with_own_dice(own.replace(last_roll=own.last_roll or event.roll.id))
    # Typed dice that a shrunken pool left out stay on record.
    used, kept = event.roll.throw, own.kept or Throw()
    spare = len(used.dice)
    throw = used.replace(
        dice=used.dice + kept.dice[spare:],
        typed=used.typed + kept.typed[spare:],
        called=used.called if kept.called is None else kept.called,
    )
    return slot.with_own_dice(own.replace(throw=throw, last_roll=event.roll.id))
