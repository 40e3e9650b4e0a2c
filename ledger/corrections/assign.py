"""Stage 2, assign the dice: sorts the recorded dice into queues, and applies the edit to them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ledger.corrections.edits import StoryEdit
from ledger.corrections.queues import (
    EARLIER,
    DiceQueue,
    QueuedRoll,
    WindowTooSmall,
    WoundStarts,
    by_queue,
)
from ledger.corrections.window import Window, groups
from ledger.domain.commands import Dice
from ledger.domain.rolls import Roll
from ledger.domain.slot import Queue, Slot

Queues = dict[Queue, DiceQueue]


class Assignment(NamedTuple):
    """The edited story and its dice, before anything is decided again.

    slots: the window's, by number.
    order: the numbers of those to go through, in the corrected story's order.
    new_command: the slot whose command is decided for the first time.
    amended_roll: the roll that is to have other dice, and those dice.
    """

    slots: dict[int, Slot]
    order: list[int]
    queues: Queues
    new_command: int | None = None
    amended_roll: tuple[Roll, Dice] | None = None


def assign_dice(window: Window, edit: StoryEdit | None) -> Assignment:
    """With no edit, every roll is to get the dice that it has."""
    if edit is None:
        return Assignment(window.slots, window.order, _queues(window, window.slots))
    slots = window.slots | {slot.number: slot for slot in edit.slots}
    queues, named = _queues(window, slots), edit.slots[0]
    if edit.action == "voided":
        slots |= _voided(window, edit.slots, queues)
    elif edit.action == "moved":
        passed = (window.slots[n] for n in window.order if window.old[n] <= window.last)
        for name in {dice.queue for slot in passed for dice in slot.queued}:
            if name in queues:
                queues[name].changed_through = window.last
    elif edit.action == "amended" and not (edit.new_command or edit.amended_roll):
        _restore_dice(window, slots, named, queues)
    order = sorted({*window.order, named.number}, key=window.new.__getitem__)
    new_command = named.number if edit.new_command else None
    return Assignment(slots, order, queues, new_command, edit.amended_roll)


def _queues(window: Window, edited: dict[int, Slot]) -> Queues:
    """The dice of the slots that stand, before the edit or after it."""
    held: dict[Queue, list[tuple[QueuedRoll, int]]] = defaultdict(list)
    for name, earlier in window.earlier.items():
        for slot in earlier:
            standing = dict.fromkeys((roll.id for roll in slot.rolls()), window.starts[name.wounds])
            for roll, wounds_began in _held_by(slot, standing):
                if roll.dice.queue == name:
                    roll.claimed = roll.used
                    held[name].append((roll, wounds_began))
    starts = WoundStarts(window.starts)
    for slot in map(window.slots.__getitem__, window.order):
        if not (slot.voided and edited[slot.number].voided):
            standing = (WoundStarts(starts) if slot.voided else starts).follow_slot(slot)
            for roll, wounds_began in _held_by(slot, standing):
                held[roll.dice.queue].append((roll, wounds_began))
    return {name: _in_order(rolls, window, name) for name, rolls in held.items()}


def _in_order(held: list[tuple[QueuedRoll, int]], window: Window, name: Queue) -> DiceQueue:
    """Unused dice go behind each standing roll that could use them."""
    slots = frozenset(roll.stored_in for roll, _ in held)
    queue = DiceQueue(window.new, window.has_all_dice(name), slots=slots)
    unused: list[QueuedRoll] = []
    for roll, wounds_began in held:
        if not roll.used:
            unused.append(roll)
            continue
        queue.rolls += [*(one for one in unused if not one.fits(wounds_began, window.old)), roll]
        unused = [one for one in unused if one.fits(wounds_began, window.old)]
        for one in unused:
            one.holder = roll.holder
        if roll.claimed:
            queue.next = len(queue.rolls)
    for one in unused:
        one.waiting = not queue.complete
    queue.rolls += unused
    return queue


def _held_by(slot: Slot, standing: dict[str, int]) -> Iterator[tuple[QueuedRoll, int]]:
    """`standing` gives where the wounds of each of the slot's rolls began."""
    for dice in slot.queued:
        used = dice.last_roll in standing and not dice.aside
        yield (
            QueuedRoll(dice, slot.number, slot.number, used),
            standing.get(dice.last_roll, EARLIER),
        )


def _voided(window: Window, voided: list[Slot], queues: Queues) -> dict[int, Slot]:
    """A voided slot takes its dice with it, and those of its rest if it was interrupted."""
    old_groups = groups(window.slots[number] for number in window.order)
    group_of = {slot.number: group for group in old_groups for slot in group}
    slots = {}
    for slot in voided:
        outer, *_ = parts = group_of[slot.number]
        if outer.number == slot.number:
            facts = tuple(event for part in parts for event in part.facts)
            queued = by_queue(
                dice
                for part in parts
                for name in {dice.queue for dice in part.queued}
                for dice in queues[name].withdraw(part.number)
            )
            slots[slot.number] = slot.replace(facts=facts, queued=queued, interrupted=False)
        else:  # its queued dice belong to the rest of the slot that it interrupted
            facts = tuple(event for event in slot.facts if event.entry == slot.number)
            slots[slot.number] = slot.replace(facts=facts, queued=())
            for queue in queues.values():
                queue.hand_over(slot.number, outer.number)
    return slots


def _restore_dice(window: Window, slots: dict[int, Slot], slot: Slot, queues: Queues) -> None:
    """A slot has gone back to an earlier revision, and so do the dice of its amendments."""
    amendments = {revision.lineage[-1] for revision in slot.wordings}
    holders = (number for by in amendments for number in window.index.supplied.get(by, ()))
    if not window.complete and any(window.old[n] > window.old[window.order[-1]] for n in holders):
        raise WindowTooSmall

    def in_force(amendment: int) -> bool:
        return amendment in slots[window.index.amended.get(amendment, amendment)].revision.lineage

    for queue in queues.values():
        for roll in queue.rolls:
            dice = roll.dice
            if roll.claimed or amendments.isdisjoint(dice.amendments):
                continue
            taken_back = dice.given_by is not None and not in_force(dice.given_by)
            aside = taken_back or any(map(in_force, dice.displaced_by))
            if aside != dice.aside:
                roll.dice = dice.replace(aside=aside)
                queue.release(roll, slot.number)
