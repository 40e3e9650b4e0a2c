"""Applies a correction to one slot, and decides the story again from there. It stores nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from ledger import rules
from ledger.corrections.queues import Queues, by_queue
from ledger.corrections.recorded_dice import RecordedDice
from ledger.domain.corrections import Amend, Insert, Patch, Reinstate, Rewrite, Void
from ledger.domain.decider import Decision, decide, decide_again
from ledger.domain.slot import CommandRevision, Slot, Span
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import Ask, PendingRoll, TableDice


class Recomputation(NamedTuple):
    """The story before and after a correction, slot for slot, as far as it was decided.

    state: the state after the last slot decided.
    live: the decision on the correction's new command, if it has one.
    pending, stops_at: the roll at which a dry run stopped, and its slot.
    """

    before: list[Slot]
    after: list[Slot]
    state: CampaignState
    live: Decision | None
    pending: PendingRoll | None = None
    stops_at: int | None = None

    @property
    def changed(self) -> list[tuple[Slot, Slot]]:
        pairs = zip(self.before, self.after, strict=True)
        return [(old, new) for old, new in pairs if old is not new]


def fold(slots: Sequence[Slot]) -> CampaignState:
    state = CampaignState()
    for slot in slots:
        for event in () if slot.voided else slot.events_from(state.campaign.clock):
            state.apply(event)
    return state


def recompute(
    story: Sequence[Slot],
    start: int,
    state: CampaignState,
    patch: Patch | None,
    table: TableDice,
    ask: Ask | None = None,
) -> Recomputation:
    """`state` is the state before the place `start`. With no patch, only the rules can differ."""
    before = list(story)
    if isinstance(patch, Insert):
        before.insert(start, _empty_slot(table.entry, patch))
    slots = list(before)
    queues = Queues(before, start if isinstance(patch, Reinstate) else None)
    dice = RecordedDice(slots, queues, table)
    for place, slot in enumerate(before[:start]):
        dice.enter(place)
        dice.watch(() if slot.voided else slot.facts)
    is_new, live = _apply(patch, slots, start, queues, table.entry), None
    for place in range(start, len(slots)):
        if (slot := slots[place]).voided:
            continue
        dice.enter(place)
        if is_new and place == start and isinstance(patch, Rewrite):
            table.unused, table.ask = list(patch.dice), ask
            decision = live = decide(state, slot.number, patch.command, dice, confirmed=True)
            revision = slot.revision.replace(span=Span.of(slot.number, decision.events))
            slots[place] = slots[place].replace(wordings=(*slot.wordings[:-1], revision))
            unused, table.unused, table.ask = table.unused, [], None
        else:
            revision = slot.revision
            decision = decide_again(state, slot.number, revision.command, revision.span, dice)
        if decision.pending:
            return Recomputation(
                before[:place], slots[:place], state, live, decision.pending, slot.number
            )
        dice.watch(decision.events)
        slots[place] = _decided(slots[place], decision, state.campaign.clock)
        state = decision.state
    held = queues.by_holder()
    for place, slot in enumerate(slots):
        if not slot.voided and held.get(place, ()) != by_queue(slot.queued):
            slots[place] = slot.replace(queued=held.get(place, ()))
    table.unused = unused if live else []
    return Recomputation(before, slots, state, live)


def _decided(slot: Slot, decision: Decision, start: int) -> Slot:
    if decision.refusal == slot.refusal and decision.events == slot.events_from(start):
        return slot
    return slot.replace(
        facts=decision.events, start=start, refusal=decision.refusal, rules=rules.VERSION
    )


def _apply(patch: Patch | None, slots: list[Slot], place: int, queues: Queues, entry: int) -> bool:
    """Changes the slot at `place`. Returns whether it has a new command."""
    slot = slots[place]
    if isinstance(patch, Void):
        slots[place] = slot.replace(voided=True, queued=queues.withdraw(place))
    queues.rewind(place)
    if isinstance(patch, Reinstate | Insert):
        slots[place] = slot.replace(voided=False)
    if not isinstance(patch, Amend):
        return isinstance(patch, Insert)
    note = slot.note if patch.note is None else patch.note
    known = [r for r in slot.wordings if (r.command, r.dice) == (patch.command, patch.dice)]
    same_command = patch.command == slot.revision.command and not patch.dice
    if same_command and (note != slot.note or not known):
        known = [slot.revision]
    # A revision that the slot has had keeps its time and its dice. That is what makes amending a
    # note change nothing else, and amending back restore everything.
    lineage = (*slot.revision.lineage, entry)
    new = CommandRevision(command=patch.command, dice=patch.dice, span=Span(), lineage=lineage)
    revision = known[-1] if known else new
    others = [other for other in slot.wordings if other is not revision]
    slots[place] = slot.replace(note=note, wordings=(*others, revision))
    if known and revision is not slot.revision:
        in_force = {number for other in slots for number in other.revision.lineage}
        queues.restore_revision({other.lineage[-1] for other in slot.wordings}, in_force)
    return not known


def _empty_slot(entry: int, patch: Insert) -> Slot:
    """An inserted slot is treated as one that was voided and empty until now."""
    revision = CommandRevision(
        command=patch.command, dice=patch.dice, span=Span(), lineage=(entry,)
    )
    return Slot(
        number=entry,
        wordings=(revision,),
        note=patch.note or "",
        voided=True,
        rules=rules.VERSION,
        start=0,
        facts=(),
    )
