"""Bare undo and redo. They restore recorded results, and decide nothing."""

from ledger.application.correcting.changes import Changes
from ledger.application.journal import Draft, Journal
from ledger.application.orders import cast_of
from ledger.application.outcome import Outcome
from ledger.domain.corrections import Redo, Rewrite, Undo
from ledger.domain.events.base import CAMPAIGN, CharacterFact, Event
from ledger.domain.events.record import EntryRedone, EntryUndone, RollRef, Sealed, rolls_in
from ledger.domain.world import World
from ledger.errors import Refused
from projections.party import Party
from projections.spelling import spelled


def undo(
    journal: Journal, head: Sealed, world: World, reason: str, note: str, dry_run: bool
) -> Outcome:
    top = _next_to_undo(head)
    if top is None:
        raise Refused("There is nothing to undo.", "`init` itself cannot be taken back.")
    redone = journal.seal(top).command
    number = redone.entry if isinstance(redone, Redo) else top
    beneath = _next_to_undo(journal.seal(top - 1))
    # A roll that only replaced another uncovers it, and leaves nothing to throw again.
    rolls = [rolled.roll for rolled in rolls_in(journal.entry(number).events, number)]
    voided = tuple(RollRef.to(roll) for roll in rolls if roll.replaces is None)
    return _step(
        journal,
        head,
        world,
        Undo(entry=number, reason=reason, reverses=top, beneath=beneath),
        EntryUndone(entry=head.entry + 1, undone=number, rolls_voided=voided),
        note,
        dry_run,
    )


def redo(
    journal: Journal, head: Sealed, world: World, reason: str, note: str, dry_run: bool
) -> Outcome:
    top = _next_to_redo(head)
    undone = journal.seal(top).command if top else None
    if top is None or not isinstance(undone, Undo):
        raise Refused(
            "There is nothing to redo: only a bare undo can be, and a new entry ends that.",
            "To bring back an older voided entry, use `woundbook redo N --reason TEXT`.",
        )
    beneath = _next_to_redo(journal.seal(top - 1))
    return _step(
        journal,
        head,
        world,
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
    journal: Journal,
    head: Sealed,
    world: World,
    step: Undo | Redo,
    event: Event,
    note: str,
    dry_run: bool,
) -> Outcome:
    restored = _before(journal, step.reverses, world)
    events = [event, *world.compensation(restored, head.entry + 1)]
    draft = Draft(step, events, restored.campaign.clock, note=note)
    seal, names = journal.seal(step.entry), dict(cast_of(world))
    if isinstance(seal.command, Rewrite):  # it may name someone who is in neither world
        names = journal.project(Party, head).names | names
    outcome = Outcome.of(journal, head, [draft], restored, dry_run=dry_run, names=names)
    verb = "Takes back" if isinstance(step, Undo) else "Brings back"
    headline = f"{verb} #{step.entry}: {spelled(seal.command, seal.dice, outcome.name)}"
    outcome.changes = Changes.between(world, restored, headline)
    return outcome


def _before(journal: Journal, entry: int, world: World) -> World:
    """The world before an entry, all the entries since which have been taken back."""
    restored, seen = world.copy(), set()
    for stream, version, topic, payload in journal.store.rows(entry - 1, entry):
        if stream not in seen:
            seen.add(stream)
            event = journal.decode(topic, payload)
            if stream == CAMPAIGN:
                restored.campaign = journal.caching.caches.load(stream, version - 1)
            elif isinstance(event, CharacterFact):
                restored.characters.pop(event.character, None)
                if her := journal.caching.caches.load(stream, version - 1):
                    restored.characters[her.id] = her
    return restored
