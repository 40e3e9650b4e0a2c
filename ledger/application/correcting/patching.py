"""Numbered corrections: void, reinstate, amend and insert, all through one retelling."""

from collections.abc import Callable

from ledger import rules
from ledger.application import recording
from ledger.application.correcting.changes import Changes
from ledger.application.correcting.comparing import Comparison
from ledger.application.correcting.retelling import Retelling, fold
from ledger.application.correcting.slots import read_slots
from ledger.application.journal import Draft, Journal
from ledger.application.orders import Order, as_stored, cast_of
from ledger.application.outcome import Outcome
from ledger.domain.corrections import (
    Amend,
    Insert,
    Patch,
    Reinstate,
    Rewrite,
    Void,
    entry_corrected_by,
)
from ledger.domain.events.base import Event
from ledger.domain.events.record import Sealed, SlotRetold, StoryPatched
from ledger.domain.slot import Slot
from ledger.domain.table_dice import Ask, WrongFaces
from ledger.domain.text import counted
from ledger.domain.world import World
from ledger.errors import NeedsConfirmation, Refused
from projections.party import Party
from projections.spelling import spelled

_ACTIONS = {Void: "voided", Reinstate: "reinstated", Amend: "amended", Insert: "inserted"}


class Patching:
    """One correction, against the story as of one seal."""

    def __init__(
        self,
        journal: Journal,
        head: Sealed,
        world: World,
        kind: type[Patch],
        entry: int,
        reason: str,
        order: Order | None,
    ) -> None:
        self.journal, self.head, self.world = journal, head, world
        self.number = head.entry + 1
        Patch(entry=entry, reason=reason)  # refuses a bad reason before the long read
        _check_is_a_slot(journal, entry)
        self.story = read_slots(journal, head.entry)
        self.place = [slot.number for slot in self.story].index(entry)
        _check_applies(kind, self.story[self.place])
        self.then = fold(self.story[: self.place])
        self.names = journal.project(Party, head).names
        self.patch = self._patch(kind, entry, reason, order)

    def _patch(self, kind: type[Patch], entry: int, reason: str, order: Order | None) -> Patch:
        if order is None:
            return kind(entry=entry, reason=reason)
        assert issubclass(kind, Rewrite)
        # She goes by her present name, or by the one that she had then.
        cast = [*cast_of(self.then), *cast_of(self.world)]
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
            retelling = self._retell(self.patch, recording.throw_die, ask)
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
        world = self.world if retelling.pending else retelling.world
        changes = self._changes(retelling, comparison)
        draft = Draft(self.patch, events, world.campaign.clock, (), note, retelling.stopped)
        outcome = Outcome.of(
            self.journal, self.head, [draft], world, dry_run=dry_run, names=self.names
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
        return [patched, *retold, *self.world.compensation(retelling.world, self.number)]

    def _changes(self, retelling: Retelling, comparison: Comparison) -> Changes:
        before, drift = self.world, None
        if any(slot.rules != rules.VERSION for slot in self.story[self.place :]):
            # What today's rules would change unasked is set apart from the correction's effect.
            unpatched = self._retell(None, None)
            slots = unpatched.before[: unpatched.reached], unpatched.after[: unpatched.reached]
            drift = self._compare(unpatched, Comparison(*slots), before, None, _DRIFT)
            if not (unpatched.pending or retelling.pending):
                before, baseline = unpatched.world, unpatched.after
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
        before: World,
        own: int | None,
        headline: str,
    ) -> Changes:
        if retelling.pending:
            before = fold(retelling.before[: retelling.reached])
        name = Party.of(retelling.world, self.names).name
        changes = Changes.between(before, retelling.world, headline)
        changes.entries = comparison.entries(own, name)
        changes.rolls = comparison.rolls(self.number, name)
        if retelling.pending:
            changes.stops_at = retelling.after[retelling.reached].number
        else:
            changes.unused_rolls = comparison.unused(self.number, name)
        return changes

    def _headline(self) -> str:
        name, patch = Party.of(self.world, self.names).name, self.patch
        wording = self.story[self.place].wording
        old = f"#{patch.entry}: {spelled(wording.command, wording.dice, name)}"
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


def _check_is_a_slot(journal: Journal, entry: int) -> None:
    if entry == 1:
        raise Refused(
            "`init` cannot be corrected, and nothing goes before it.", "Name a later entry."
        )
    slot = entry
    while (target := entry_corrected_by(journal.seal(slot).command)) is not None and target < slot:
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
