"""Corrections that name a wait or an answer. Once a wait is finished, they go to its command."""

from ledger.application.handlers import Transaction
from ledger.application.results import Outcome
from ledger.domain.commands import Dice
from ledger.domain.events.base import Event
from ledger.domain.events.character import Rolled
from ledger.domain.rolls import Roll, RollRef, Throw, entry_of
from ledger.domain.table_dice import PendingRoll
from ledger.domain.waits import AmendAnswer, KeptRollsVoided, RollKept, VoidAnswer, WaitEnded
from ledger.errors import Refused
from projections.waits import Waits


def standing_entry(waits: Waits, entry: int) -> int:
    """The entry that has the command of a finished wait. Any other number stays as it is."""
    return entry if entry == waits.open else waits.ended_in.get(entry, entry)


def void(transaction: Transaction, entry: int) -> Outcome | None:
    """None unless the entry is the open wait, or holds kept rolls that are not used yet."""
    waits, kept = transaction.reader.waits, [rolled.roll for rolled in transaction.reader.kept]
    own = [roll for roll in kept if entry_of(roll.id) == entry]
    if not own and entry != waits.open:
        return None
    command = VoidAnswer(entry=entry, **transaction.reason)
    number, events = transaction.number, list[Event]()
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
    transaction.add(command, events)
    return transaction.commit()


def amend_roll(transaction: Transaction, rolled: Rolled, dice: Dice) -> Outcome:
    """Gives other dice to a kept roll."""
    old, number = rolled.roll, transaction.number
    throw = PendingRoll.of(old.check, transaction.state, rolled.at).accept(dice)
    if throw.blank:  # only marked dramatic, which faces that succeed cannot be
        throw = (Throw(called=0) if old.successes else old.throw).replace(dramatic=True)
    roll = Roll.of(f"{number}.1", old.check, throw, replaces=old.id)
    event = RollKept(entry=number, rolled=rolled.replace(entry=number, roll=roll))
    transaction.add(AmendAnswer(roll=old.id, **transaction.reason), [event], dice=(dice,))
    return transaction.commit()
