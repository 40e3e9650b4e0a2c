"""Reads the whole story as slots, each with its dice."""

from ledger.application.journal import Journal
from ledger.domain.corrections import Correction
from ledger.domain.events.base import Fact
from ledger.domain.events.character import Rolled
from ledger.domain.events.record import Entry
from ledger.domain.events.treatment import TreatmentBegun
from ledger.domain.rolls import Throw
from ledger.domain.slot import Queue, QueuedDice, Slot, Wording
from projections.story import as_typed


def read_slots(journal: Journal, through: int) -> list[Slot]:
    story, slots = journal.story(through), dict[int, Slot]()
    for entry in journal.entries(0, through):
        number, undone = entry.seal.entry, entry.seal.entry in story.undone
        for slot in story.slots_at(entry):
            slot = _as_slot(slot, undone) if isinstance(slot, Entry) else slot
            slots[slot.number] = slot
        if isinstance(entry.seal.command, Correction):
            continue
        # A treatment's dice belong to the slot that began it, whichever entry saw it land.
        for fact in entry.events:
            if type(fact) is TreatmentBegun or type(fact) is Rolled:
                owner = (fact.roll.check if type(fact) is Rolled else fact.check).begun  # type: ignore[union-attr]
                if owner in slots and number > story.retold_by.get(owner, 0):
                    slots[owner] = _with_dice_of(fact, slots[owner], undone)
    return list(slots.values())


def _as_slot(entry: Entry, voided: bool) -> Slot:
    typed = as_typed(entry)
    rolls = [fact.roll for fact in typed.facts if type(fact) is Rolled]
    wording = Wording(
        command=typed.command, dice=typed.dice, span=typed.span, lineage=(typed.entry,)
    )
    return Slot(
        number=typed.entry,
        wordings=(wording,),
        note=typed.note,
        voided=voided,
        rules=entry.seal.rules,
        start=typed.start,
        facts=tuple(typed.facts),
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


def _with_dice_of(fact: Fact, slot: Slot, undone: bool) -> Slot:
    own = slot.own_dice
    if isinstance(fact, TreatmentBegun):
        return slot.with_own_dice(own.but(throw=fact.kept, kept=fact.kept)) if fact.kept else slot
    assert isinstance(fact, Rolled)
    if undone and not own.throw.blank:
        return slot.with_own_dice(own.but(last_roll=own.last_roll or fact.roll.id))
    # Typed dice that a shrunken pool left out stay on record.
    used, kept = fact.roll.throw, own.kept or Throw()
    spare = len(used.dice)
    throw = used.but(
        dice=used.dice + kept.dice[spare:],
        typed=used.typed + kept.typed[spare:],
        called=used.called if kept.called is None else kept.called,
    )
    return slot.with_own_dice(own.but(throw=throw, last_roll=fact.roll.id))
