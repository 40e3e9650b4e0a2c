"""Corrections that name a wait or an answer. Once a wait is finished, they go to its command."""

from ledger.application import handlers, wait_handlers
from ledger.application.kept_dice import kept_rolls
from ledger.application.orders import CorrectionOptions, checked_note, reason_in
from ledger.application.repository import CampaignRepository, PendingEntry
from ledger.application.results import Outcome
from ledger.domain.commands import Dice
from ledger.domain.events.base import Event
from ledger.domain.rolls import Roll, RollRef, Throw, entry_of
from ledger.domain.table_dice import PendingRoll
from ledger.domain.waits import AmendAnswer, KeptRollsVoided, RollKept, VoidAnswer, WaitEnded
from ledger.errors import Refused
from projections.waits import Waits


def standing_entry(repository: CampaignRepository, entry: int) -> int:
    """The entry that has the command of a finished wait. Any other number stays as it is."""
    waits = repository.shared(Waits, repository.head())
    return entry if entry == waits.open else waits.ended_in.get(entry, entry)


def void(repository: CampaignRepository, entry: int, options: CorrectionOptions) -> Outcome | None:
    """None unless the entry is the open wait, or holds kept rolls that are not used yet."""
    head, state = handlers.load_unchanged(repository, options.get("after"))
    waits = repository.shared(Waits, head)
    kept = [rolled.roll for rolled in kept_rolls(repository, waits)]
    own = [roll for roll in kept if entry_of(roll.id) == entry]
    if not own and entry != waits.open:
        return None
    command = VoidAnswer(entry=entry, **reason_in(options))
    number, events = head.entry + 1, list[Event]()
    if entry == waits.open:  # as a cancel does, it leaves the dice kept
        own, events = [], [WaitEnded(entry=number, begun=entry, cancelled=True)]
    subjects = {roll.check.subject for roll in own}
    if later := [r for r in kept if r.check.subject in subjects and entry_of(r.id) > entry]:
        raise Refused(
            f"Roll {later[0].id} follows from entry {entry}, and would take its place.",
            f"Amend roll {own[0].id} instead, or undo entry {entry_of(later[-1].id)} first.",
        )
    voided = tuple(map(RollRef.to, own))
    events.append(KeptRollsVoided(entry=number, voided=entry, rolls_voided=voided))
    pending = PendingEntry(command, events, head.clock, note=checked_note(options.get("note")))
    return wait_handlers.commit_alone(
        repository, head, state, pending, options.get("dry_run", False)
    )


def amend_roll(
    repository: CampaignRepository, id: str, dice: Dice, options: CorrectionOptions
) -> Outcome | str:
    """Gives other dice to a kept roll. For any other, it gives the id of the roll to amend."""
    head, state = handlers.load_unchanged(repository, options.get("after"))
    waits = repository.shared(Waits, head)
    rolled = next((each for each in kept_rolls(repository, waits) if each.roll.id == id), None)
    if rolled is None:
        return waits.used_as.get(id, id)
    old, number = rolled.roll, head.entry + 1
    throw = PendingRoll.of(old.check, state, rolled.at).accept(dice)
    if throw.blank:  # only marked dramatic, which faces that succeed cannot be
        throw = (
            Throw(called=0, dramatic=True) if old.successes else old.throw.replace(dramatic=True)
        )
    roll = Roll.of(f"{number}.1", old.check, throw, replaces=id)
    event = RollKept(entry=number, rolled=rolled.replace(entry=number, roll=roll))
    command = AmendAnswer(roll=id, **reason_in(options))
    pending = PendingEntry(command, [event], head.clock, (dice,), checked_note(options.get("note")))
    return wait_handlers.commit_alone(
        repository, head, state, pending, options.get("dry_run", False)
    )
