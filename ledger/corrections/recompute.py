"""Applies an edit to the story, and decides the story again from there. It stores nothing.

It stops before the first later entry at which the campaign stands as it did before, with no moved
or unused dice left that a later roll could take.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from ledger import rules
from ledger.corrections.changes import Comparison
from ledger.corrections.edits import StoryEdit
from ledger.corrections.old_story import OldStory, is_under_way
from ledger.corrections.queues import WoundStarts, by_queue
from ledger.corrections.recorded_dice import RecordedDice
from ledger.corrections.story_reader import StoryReader, apply_slot
from ledger.domain.clock import next_due
from ledger.domain.commands import Dice
from ledger.domain.decider import Decision, decide, decide_again
from ledger.domain.events.base import Event, GameEvent
from ledger.domain.events.campaign import ClockMoved
from ledger.domain.events.record import RollRef, SlotRetold, StoryPatched
from ledger.domain.procedures.time import Advance
from ledger.domain.slot import Queue, QueuedDice, Slot, Span
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import PendingRoll, TableDice
from ledger.errors import Refused
from projections.story import Position, Positions


class Recomputation(NamedTuple):
    """What a correction leads to.

    slots: each slot that was decided or changed, as it was and as it becomes, in story order.
    old_state, new_state: at the end of the story or, if a dry run stopped, at that point.
    first, last: the positions between which slots were decided.
    live: the decision on the correction's new command, if it has one.
    unused_dice: the dice supplied with that command that no roll took.
    pending, stops_at: the roll at which a dry run stopped, and its slot.
    """

    slots: list[tuple[Slot, Slot]]
    old_state: CampaignState
    new_state: CampaignState
    first: Position
    last: Position
    live: Decision | None
    unused_dice: list[Dice]
    pending: PendingRoll | None
    stops_at: int | None

    @property
    def changed(self) -> list[tuple[Slot, Slot]]:
        return [(old, new) for old, new in self.slots if old is not new]


def recompute(story: StoryReader, edit: StoryEdit, table: TableDice) -> Recomputation:
    positions = Positions.after([*story.placements, *edit.placements])
    named = [slot.number for slot in edit.slots]
    edited = [positions[number] for number in (*named, edit.reaches) if number]
    edited += [story.positions[number] for number in named if number <= story.last]
    reinstated = set(named if edit.action == "reinstated" else ())
    run = _start(story, positions, min(edited), table, reinstated)
    run.apply(edit, max(edited))
    return run.decide(min(edited), max(edited))


def recompute_unedited(story: StoryReader, first: Position, last: Position) -> Recomputation:
    """A dry run of the story as it is, which differs only where the rules have changed."""
    table = TableDice(story.last + 1, (), None)
    return _start(story, story.positions, first, table, set()).decide(first, last)


def correction_events(story: StoryReader, edit: StoryEdit, result: Recomputation) -> list[Event]:
    """What was edited, each slot that changed, and the events that correct the aggregates."""
    entry = story.last + 1
    comparison = Comparison(entry, result.changed)
    before = edit.placements[0].before if edit.placements else None
    first, *others = (
        StoryPatched(entry=entry, slot=slot.number, before=before, action=edit.action)
        for slot in edit.slots
    )
    first = first.replace(
        impossible=comparison.refusals(),
        rolls_voided=tuple(map(RollRef.to, comparison.voided())),
        rolls_replaced=comparison.replaced(),
        rolls_restored=comparison.restored(),
    )
    retold = [SlotRetold(entry=entry, slot=new) for _, new in comparison.pairs]
    return [first, *others, *retold, *story.state.compensation(result.new_state, entry)]


def _start(
    story: StoryReader,
    positions: Positions,
    first: Position,
    table: TableDice,
    reinstated: set[int],
) -> "_Run":
    """Reading starts one slot early, since the edit may be in the middle of that slot."""
    opening = next(slot for slot in story.slots_before(first) if not (slot.voided or slot.during))
    state = story.state_before(opening.number)
    unread = chain([opening], story.slots_after(opening.number))
    wounds = WoundStarts.of(state)
    old = OldStory(story, unread, state.copy(), wounds, frozenset(wounds), positions, reinstated)
    return _Run(old, RecordedDice(old, {}, table, WoundStarts(wounds)), state)


@dataclass
class _Run:
    """One recomputation in progress.

    order: the numbers of the slots read so far, in the corrected story's order.
    new_command: the slot whose command is decided for the first time.
    """

    old: OldStory
    dice: RecordedDice
    state: CampaignState
    order: list[int] = field(default_factory=list)
    new_command: int | None = None
    live: Decision | None = None
    unused_dice: list[Dice] = field(default_factory=list)
    _taken: int = 0  # how many of the old story's slots are in `order`

    def apply(self, edit: StoryEdit, last: Position) -> None:
        old, slots = self.old, self.dice.slots
        old.read_to(last)
        slots.update((slot.number, slot) for slot in edit.slots)
        self.dice.amended = edit.amended_roll
        first = edit.slots[0]
        self.new_command = first.number if edit.new_command else None
        inserted = [first.number] if edit.action == "inserted" else []
        if inserted:
            old.slots[first.number] = first.replace(voided=True)
        elif edit.action == "voided":
            self._withdraw_dice([old.slots[slot.number] for slot in edit.slots])
        elif edit.action == "moved":
            for queue in old.queues.values():
                queue.changed_through = last
        elif edit.action == "amended" and not (edit.new_command or edit.amended_roll):
            self._restore_dice_of(first)
        self.order = sorted([*old.order, *inserted], key=old.positions.__getitem__)
        self._taken = len(old.order)

    def _withdraw_dice(self, voided: list[Slot]) -> None:
        """A voided slot takes its dice with it, and those of its rest if it was interrupted."""
        old, slots, reader = self.old, self.dice.slots, self.old.reader
        for slot in voided:
            if slot.during and reader.interruption_at(slot):
                own = tuple(event for event in slot.facts if event.entry == slot.number)
                slots[slot.number] = slots[slot.number].replace(facts=own, queued=())
                for queue in old.queues.values():
                    queue.hand_over(slot.number, slot.during.entry)
                continue
            parts = [slot, *reader.interruptions(slot)]
            old.read_to(reader.positions[parts[-1].number])
            slots[slot.number] = slots[slot.number].replace(
                facts=tuple(event for part in parts for event in part.facts),
                queued=by_queue(dice for part in parts for dice in old.withdraw(part.number)),
                interrupted=False,
            )

    def _restore_dice_of(self, slot: Slot) -> None:
        """A slot has gone back to an earlier revision, and so do the dice of its amendments."""
        old, index = self.old, self.old.reader.index
        amendments = {revision.lineage[-1] for revision in slot.wordings}
        for holder in {n for amendment in amendments for n in index.supplied.get(amendment, ())}:
            old.read_to(old.positions[holder])

        def in_force(amendment: int) -> bool:
            return amendment in self.dice.slot(index.amended[amendment]).revision.lineage

        for queue in old.queues.values():
            for roll in (*queue.rolls, *queue.waiting):
                given_by, displaced_by = roll.dice.given_by, roll.dice.displaced_by
                if roll.claimed or amendments.isdisjoint((given_by, *displaced_by)):
                    continue
                aside = bool(given_by and not in_force(given_by)) or any(
                    map(in_force, displaced_by)
                )
                if aside != roll.dice.aside:
                    roll.dice = roll.dice.replace(aside=aside)
                    queue.release(roll, slot.number)

    def decide(self, first: Position, last: Position) -> Recomputation:
        """Decides the slots from `first` on, and at least as far as `last`."""
        old, decided, pending = self.old, list[int](), None
        final = old.reader.state
        states = None
        for group in self._groups():
            slot, position = group[0], old.positions[group[0].number]
            before = old.before.get(slot.number)
            if position < first and not (slot.interrupted or group[1:]):
                self._apply_unchanged(slot)
                continue
            if position > last and before and self.rest_is_unchanged(slot, *before):
                states = (final, final)
                break
            state = self.state
            if pending := self._decide_group(group):
                states = (before[0] if before else state, state)
                break
            decided += [part.number for part in group]
        if not pending:
            self._store_queued_dice()
        numbers = set(decided) | (set() if pending else self.dice.slots.keys())
        ordered = sorted(numbers, key=old.positions.__getitem__)
        return Recomputation(
            [(old.slot(number), self.dice.slot(number)) for number in ordered],
            *(states or (final, self.state)),
            first,
            old.positions[decided[-1]] if decided else last,
            self.live,
            self.unused_dice,
            pending,
            slot.number if pending else None,
        )

    def rest_is_unchanged(self, slot: Slot, state: CampaignState, starts: WoundStarts) -> bool:
        """The stopping rule. `state` and `starts` are the old story's, just before `slot`."""
        if slot.during or self.state != state or self.dice.starts != starts:
            return False
        positions = self.old.positions
        for name, queue in self.old.queues.items():
            wounds_began = starts.for_queue(name)
            if (
                queue.changed_through
                >= positions[slot.number if wounds_began is None else wounds_began]
            ):
                return False
        return True

    def _groups(self) -> Iterator[list[Slot]]:
        """Each standing slot of the corrected story, with those that happen in the middle of it."""
        group: list[Slot] = []
        for number in self._numbers():
            if (slot := self.dice.slot(number)).voided:
                continue
            if group and not slot.interrupts(group[0].number):
                yield group
                group = []
            group.append(slot)
        yield group

    def _numbers(self) -> Iterator[int]:
        yield from self.order
        while self._taken < len(self.old.order) or self.old.read_next():
            self._taken += 1
            yield self.old.order[self._taken - 1]

    def _apply_unchanged(self, slot: Slot) -> None:
        apply_slot(self.state, slot)
        self.dice.starts.follow_slot(slot)
        for queue, roll in self.old.held.pop(slot.number):
            if roll.used:
                queue.mark_claimed(roll)

    def _decide_group(self, group: list[Slot]) -> PendingRoll | None:
        """Decides a slot and its interruptions. Returns the roll at which a dry run stops."""
        outer, began = group[0], self.state.campaign.clock
        pauses = [began + slot.during.seconds for slot in group[1:] if slot.during]
        if self.new_command == outer.number:
            self.dice.table.unused = list(outer.revision.dice)
        for slot, pause in zip(group, [*pauses, None], strict=True):
            start, interrupted = self.state.campaign.clock, bool(pauses) and slot is outer
            decision = self._decide_command(slot, interrupted)
            events, pending = list(decision.events), decision.pending
            if pauses and not pending:
                pending = self._resume(outer, began, pause, slot.number, events)
            if pending:
                return pending
            slot, facts = self.dice.slot(slot.number), tuple(events)
            result = (facts, decision.refusal, interrupted)
            if result != (slot.events_from(start), slot.refusal, slot.interrupted):
                self.dice.slots[slot.number] = slot.replace(
                    facts=facts,
                    start=start,
                    refusal=decision.refusal,
                    interrupted=interrupted,
                    rules=rules.VERSION,
                )
        if any(slot.number == self.new_command for slot in group):
            self.unused_dice, self.dice.table.unused = self.dice.table.unused, []
        for slot in group:
            self.old.before.pop(slot.number, None)
            for queue, roll in self.old.held.pop(slot.number, ()):
                if roll.used and not roll.claimed:
                    queue.release(roll, slot.number)
        return None

    def _decide_command(self, slot: Slot, interrupted: bool) -> Decision:
        """An interrupted command only begins here. `_resume` moves its clock."""
        number, revision = slot.number, slot.revision
        self.dice.begin(number)
        if number == self.new_command and not interrupted:
            self.dice.table.unused = list(revision.dice)
            decision = self.live = decide(self.state, number, revision.command, self.dice, True)
            revision = revision.replace(span=Span.of(number, decision.events))
            slot = self.dice.slot(number)
            self.dice.slots[number] = slot.replace(wordings=(*slot.wordings[:-1], revision))
        else:
            span = Span() if interrupted else revision.span
            decision = decide_again(self.state, number, revision.command, span, self.dice)
            if number == self.new_command and decision.refusal:
                raise Refused(decision.refusal, "Give a command that was possible at that point.")
        self.dice.follow(decision.events)
        self.state = decision.state
        return decision

    def _resume(
        self, outer: Slot, began: int, pause: int | None, holder: int, events: list[GameEvent]
    ) -> PendingRoll | None:
        """Moves the clock for `outer` until the pause or its end, and adds to `events`."""
        span, start = outer.revision.span, self.state.campaign.clock
        while True:
            now, target = self.state.campaign.clock, began + span.seconds
            if now >= target and span.landed and is_under_way(self.state, outer.number):
                target = next_due(self.state) or now
            if (seconds := min(target, pause or target) - now) <= 0:
                break
            self.dice.begin(holder)
            advance = Advance(seconds=seconds)
            decision = decide_again(self.state, outer.number, advance, Span(seconds), self.dice)
            if decision.pending:
                return decision.pending
            self.dice.follow(decision.events)
            self.state = decision.state
            events += decision.events[:-1]
        if now > start:
            events.append(ClockMoved(entry=outer.number, at=now, seconds=now - start))
        return None

    def _store_queued_dice(self) -> None:
        held: dict[int, dict[Queue, list[QueuedDice]]] = {}
        for name, queue in self.old.queues.items():
            for number, dice in queue.holdings().items():
                held.setdefault(number, {})[name] = dice
        for number, changed in held.items():
            slot = self.dice.slot(number)
            others = (dice for dice in slot.queued if dice.queue not in changed)
            queued = by_queue(chain(others, *changed.values()))
            if not slot.voided and queued != by_queue(slot.queued):
                self.dice.slots[number] = slot.replace(queued=queued)
