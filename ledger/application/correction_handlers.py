"""Handlers of corrections: load, recompute, commit."""

from collections.abc import Callable

from ledger import rules
from ledger.application import handlers
from ledger.application.orders import Order, as_stored, names_in
from ledger.application.repository import CampaignRepository, PendingEntry
from ledger.application.results import Outcome
from ledger.corrections.changes import Changes, Comparison
from ledger.corrections.recompute import Retelling, fold
from ledger.domain.corrections import (
    Amend,
    Correction,
    Insert,
    Patch,
    Redo,
    Reinstate,
    Rewrite,
    Undo,
    Void,
    entry_corrected_by,
)
from ledger.domain.events.base import CAMPAIGN, CharacterEvent, Event, GameEvent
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
from ledger.domain.slot import CommandRevision, Queue, QueuedDice, Slot
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import Ask, WrongFaces
from ledger.domain.text import counted
from ledger.errors import NeedsConfirmation, Refused
from projections.command_text import format_command
from projections.status import StatusProjection
from projections.story import as_typed

_ACTIONS = {Void: "voided", Reinstate: "reinstated", Amend: "amended", Insert: "inserted"}


class Patching:
    """One correction, against the story as of one seal."""

    def __init__(
        self,
        repository: CampaignRepository,
        head: Sealed,
        state: CampaignState,
        kind: type[Patch],
        entry: int,
        reason: str,
        order: Order | None,
    ) -> None:
        self.repository, self.head, self.state = repository, head, state
        self.number = head.entry + 1
        Patch(entry=entry, reason=reason)  # refuses a bad reason before the long read
        _check_is_a_slot(repository, entry)
        self.story = read_slots(repository, head.entry)
        self.place = [slot.number for slot in self.story].index(entry)
        _check_applies(kind, self.story[self.place])
        self.then = fold(self.story[: self.place])
        self.names = repository.project(StatusProjection, head).names
        self.patch = self._patch(kind, entry, reason, order)

    def _patch(self, kind: type[Patch], entry: int, reason: str, order: Order | None) -> Patch:
        if order is None:
            return kind(entry=entry, reason=reason)
        assert issubclass(kind, Rewrite)
        # She goes by her present name, or by the one that she had then.
        cast = [*names_in(self.then), *names_in(self.state)]
        command, dice = as_stored(order, self.then, cast)
        return kind(entry=entry, reason=reason, command=command, dice=dice, note=order.note)

    def run(self, note: str, yes: bool, dry_run: bool, ask: Ask | None) -> Outcome:
        retelling = None
        if dry_run or not yes:
            retelling = self._retell(self.patch, None)
            preview = self._outcome(retelling, note, dry_run=True)
            if dry_run:
                return preview
            if preview.warnings:
                raise NeedsConfirmation(" ".join(preview.warnings), self.head.entry, preview)
        if retelling is None or retelling.pending:
            retelling = self._retell(self.patch, handlers.throw_die, ask)
        return self._outcome(retelling, note, dry_run=False)

    def _retell(
        self, patch: Patch | None, dice: Callable[[], int] | None, ask: Ask | None = None
    ) -> Retelling:
        try:
            return Retelling(self.story, self.place, self.then, patch, self.number, dice, ask)
        except WrongFaces as error:
            if isinstance(patch, Amend):
                error.hint += " Or leave the faces out, to keep the dice that were thrown."
            raise

    def _outcome(self, retelling: Retelling, note: str, dry_run: bool) -> Outcome:
        reached = retelling.reached
        comparison = Comparison(retelling.before[:reached], retelling.after[:reached])
        events = [] if retelling.pending else self._events(retelling, comparison)
        state = self.state if retelling.pending else retelling.state
        changes = self._changes(retelling, comparison)
        pending = PendingEntry(
            self.patch, events, state.campaign.clock, (), note, retelling.stopped
        )
        outcome = Outcome.of(
            self.repository, self.head, [pending], state, dry_run=dry_run, names=self.names
        )
        outcome.changes = changes
        outcome.pending = retelling.pending
        outcome.left_unused(retelling.unused)
        outcome.warnings = [*retelling.warnings, *self._warnings(retelling, changes)]
        return outcome

    def _events(self, retelling: Retelling, comparison: Comparison) -> list[Event]:
        inserted = isinstance(self.patch, Insert)
        patched = StoryPatched(
            entry=self.number,
            slot=self.number if inserted else self.patch.entry,
            before=self.patch.entry if inserted else None,
            action=_ACTIONS[type(self.patch)],
            impossible=comparison.refusals(),
            rolls_voided=comparison.voided(self.number),
            rolls_replaced=comparison.replaced(self.number),
            rolls_restored=comparison.restored(self.number),
        )
        retold = [SlotRetold(entry=self.number, slot=new) for _, new in comparison.pairs]
        return [patched, *retold, *self.state.compensation(retelling.state, self.number)]

    def _changes(self, retelling: Retelling, comparison: Comparison) -> Changes:
        before, drift = self.state, None
        if any(slot.rules != rules.VERSION for slot in self.story[self.place :]):
            # What today's rules would change unasked is set apart from the correction's effect.
            unpatched = self._retell(None, None)
            slots = unpatched.before[: unpatched.reached], unpatched.after[: unpatched.reached]
            drift = self._compare(unpatched, Comparison(*slots), before, None, _DRIFT)
            if not (unpatched.pending or retelling.pending):
                before, baseline = unpatched.state, unpatched.after
                if isinstance(self.patch, Insert):
                    baseline.insert(self.place, retelling.before[self.place])
                comparison = Comparison(baseline, retelling.after)
        own = retelling.after[self.place].number
        changes = self._compare(retelling, comparison, before, own, self._headline())
        changes.drift = (
            drift if drift and (drift.entries or drift.characters or drift.stops_at) else None
        )
        return changes

    def _compare(
        self,
        retelling: Retelling,
        comparison: Comparison,
        before: CampaignState,
        own: int | None,
        headline: str,
    ) -> Changes:
        if retelling.pending:
            before = fold(retelling.before[: retelling.reached])
        name = StatusProjection.of(retelling.state, self.names).name
        changes = Changes.between(before, retelling.state, headline)
        changes.entries = comparison.entries(own, name)
        changes.rolls = comparison.rolls(self.number, name)
        if retelling.pending:
            changes.stops_at = retelling.after[retelling.reached].number
        else:
            changes.unused_rolls = comparison.unused(self.number, name)
        return changes

    def _headline(self) -> str:
        name, patch = StatusProjection.of(self.state, self.names).name, self.patch
        wording = self.story[self.place].wording
        old = f"#{patch.entry}: {format_command(wording.command, wording.dice, name)}"
        if not isinstance(patch, Rewrite):
            return f"{'Voids' if isinstance(patch, Void) else 'Reinstates'} {old}"
        return f"{'Replaces' if isinstance(patch, Amend) else 'Goes before'} {old}"

    def _warnings(self, retelling: Retelling, changes: Changes) -> list[str]:
        warnings = []
        if differing := len(changes.entries) + (len(changes.drift.entries) if changes.drift else 0):
            warnings.append(f"This changes the result of {counted(differing, 'entry', 'entries')}.")
        later = any(not slot.voided for slot in retelling.after[self.place + 1 :])
        if retelling.pending and later:
            warnings.append("Later entries could depend on a die that is not yet thrown.")
        if warnings:  # by the time of the question, the preview's first lines have scrolled away
            warnings += [f"{name} dies." for name in changes.deaths]
            warnings += [f"{name} lives." for name in changes.revivals if not changes.stops_at]
        return warnings


_DRIFT = "The rules have changed since these entries, and that alone has this effect"


def _check_is_a_slot(repository: CampaignRepository, entry: int) -> None:
    if entry == 1:
        raise Refused(
            "`init` cannot be corrected, and nothing goes before it.", "Name a later entry."
        )
    slot = entry
    while (
        target := entry_corrected_by(repository.seal(slot).command)
    ) is not None and target < slot:
        slot = target
    if slot != entry:
        raise Refused(f"Entry {entry} is a correction of entry {slot}.", f"Name {slot} instead.")


def _check_applies(kind: type[Patch], slot: Slot) -> None:
    if slot.voided and kind in (Void, Amend):
        raise Refused(
            f"Entry {slot.number} is voided.",
            f"`woundbook redo {slot.number} --reason TEXT` reinstates it.",
        )
    if kind is Reinstate and not slot.voided:
        raise Refused(f"Entry {slot.number} is not voided.", "`woundbook log` shows which are.")


def undo(
    repository: CampaignRepository,
    head: Sealed,
    state: CampaignState,
    reason: str,
    note: str,
    dry_run: bool,
) -> Outcome:
    top = _next_to_undo(head)
    if top is None:
        raise Refused("There is nothing to undo.", "`init` itself cannot be taken back.")
    redone = repository.seal(top).command
    number = redone.entry if isinstance(redone, Redo) else top
    beneath = _next_to_undo(repository.seal(top - 1))
    # A roll that only replaced another uncovers it, and leaves nothing to throw again.
    rolls = [rolled.roll for rolled in rolls_in(repository.entry(number).events, number)]
    voided = tuple(RollRef.to(roll) for roll in rolls if roll.replaces is None)
    return _step(
        repository,
        head,
        state,
        Undo(entry=number, reason=reason, reverses=top, beneath=beneath),
        EntryUndone(entry=head.entry + 1, undone=number, rolls_voided=voided),
        note,
        dry_run,
    )


def redo(
    repository: CampaignRepository,
    head: Sealed,
    state: CampaignState,
    reason: str,
    note: str,
    dry_run: bool,
) -> Outcome:
    top = _next_to_redo(head)
    undone = repository.seal(top).command if top else None
    if top is None or not isinstance(undone, Undo):
        raise Refused(
            "There is nothing to redo: only a bare undo can be, and a new entry ends that.",
            "To bring back an older voided entry, use `woundbook redo N --reason TEXT`.",
        )
    beneath = _next_to_redo(repository.seal(top - 1))
    return _step(
        repository,
        head,
        state,
        Redo(entry=undone.entry, reason=reason, reverses=top, beneath=beneath),
        EntryRedone(entry=head.entry + 1, redone=undone.entry),
        note,
        dry_run,
    )


def _next_to_undo(seal: Sealed) -> int | None:
    if isinstance(seal.command, Undo):
        return seal.command.beneath
    return seal.entry if seal.entry > 1 else None


def _next_to_redo(seal: Sealed) -> int | None:
    if isinstance(seal.command, Redo):
        return seal.command.beneath
    return seal.entry if isinstance(seal.command, Undo) else None


def _step(
    repository: CampaignRepository,
    head: Sealed,
    state: CampaignState,
    step: Undo | Redo,
    event: Event,
    note: str,
    dry_run: bool,
) -> Outcome:
    restored = _before(repository, step.reverses, state)
    events = [event, *state.compensation(restored, head.entry + 1)]
    pending = PendingEntry(step, events, restored.campaign.clock, note=note)
    seal, names = repository.seal(step.entry), dict(names_in(state))
    if isinstance(seal.command, Rewrite):  # it may name someone who is in neither world
        names = repository.project(StatusProjection, head).names | names
    outcome = Outcome.of(repository, head, [pending], restored, dry_run=dry_run, names=names)
    verb = "Takes back" if isinstance(step, Undo) else "Brings back"
    headline = f"{verb} #{step.entry}: {format_command(seal.command, seal.dice, outcome.name)}"
    outcome.changes = Changes.between(state, restored, headline)
    return outcome


def _before(repository: CampaignRepository, entry: int, state: CampaignState) -> CampaignState:
    """The world before an entry, all the entries since which have been taken back."""
    restored, seen = state.copy(), set()
    for stream, version, topic, payload in repository.store.rows(entry - 1, entry):
        if stream not in seen:
            seen.add(stream)
            event = repository.decode(topic, payload)
            if stream == CAMPAIGN:
                restored.campaign = repository.caching.caches.load(stream, version - 1)
            elif isinstance(event, CharacterEvent):
                restored.characters.pop(event.character, None)
                if character := repository.caching.caches.load(stream, version - 1):
                    restored.characters[character.id] = character
    return restored


def read_slots(repository: CampaignRepository, through: int) -> list[Slot]:
    story, slots = repository.story(through), dict[int, Slot]()
    for entry in repository.entries(0, through):
        number, undone = entry.seal.entry, entry.seal.entry in story.undone
        for slot in story.slots_at(entry):
            slot = _as_slot(slot, undone) if isinstance(slot, Entry) else slot
            slots[slot.number] = slot
        if isinstance(entry.seal.command, Correction):
            continue
        # A treatment's dice belong to the slot that began it, whichever entry saw it land.
        for event in entry.events:
            if type(event) is TreatmentBegun or type(event) is Rolled:
                owner = (event.roll.check if type(event) is Rolled else event.check).begun  # type: ignore[union-attr]
                if owner in slots and number > story.retold_by.get(owner, 0):
                    slots[owner] = _with_dice_of(event, slots[owner], undone)
    return list(slots.values())


def _as_slot(entry: Entry, voided: bool) -> Slot:
    typed = as_typed(entry)
    rolls = [event.roll for event in typed.events if type(event) is Rolled]
    wording = CommandRevision(
        command=typed.command, dice=typed.dice, span=typed.span, lineage=(typed.entry,)
    )
    return Slot(
        number=typed.entry,
        wordings=(wording,),
        note=typed.note,
        voided=voided,
        rules=entry.seal.rules,
        start=typed.start,
        facts=tuple(typed.events),
        queued=tuple(
            QueuedDice(
                queue=Queue.of(roll.check),
                throw=roll.throw,
                home=typed.entry,
                first_roll=roll.id,
                last_roll=roll.id,
            )
            for roll in rolls
            if roll.check.begun is None
        ),
    )


def _with_dice_of(event: GameEvent, slot: Slot, undone: bool) -> Slot:
    own = slot.own_dice
    if isinstance(event, TreatmentBegun):
        return (
            slot.with_own_dice(own.replace(throw=event.kept, kept=event.kept))
            if event.kept
            else slot
        )
    assert isinstance(event, Rolled)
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
