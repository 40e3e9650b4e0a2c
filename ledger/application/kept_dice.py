"""Reads the rolls that are kept for later, and makes the events that keep and use them."""

from ledger.application.repository import CampaignRepository
from ledger.application.verifiable_dice import LedgerDice
from ledger.domain.events.base import Event
from ledger.domain.events.character import Rolled
from ledger.domain.rolls import entry_of
from ledger.domain.table_dice import TableDice
from ledger.domain.waits import WAITS, KeptRollsUsed, RollKept
from projections.waits import Waits


def kept_rolls(repository: CampaignRepository, waits: Waits) -> list[Rolled]:
    """In the order in which they are to be used."""
    entries = {entry_of(id) for id in waits.kept}
    events = (event for entry in entries for event in repository.events_on(WAITS, entry))
    found = {event.rolled.roll.id: event.rolled for event in events if type(event) is RollKept}
    return [found[each.id] for each in sorted(waits.kept.values())]


def keeping(table: TableDice, dice: LedgerDice) -> dict[str, RollKept]:
    """An event for each roll that was just made, by the id that it had in the decision.

    Those are numbered anew, since the entry holds none of the decision's other rolls.
    """
    events = {}
    for number, rolled in enumerate(table.made, 1):
        # A kept roll is made again if its pool has grown.
        id, replaces = f"{table.entry}.{number}", rolled.roll.kept_as
        roll = rolled.roll.replace(id=id, replaces=replaces, kept_as=None)
        events[rolled.roll.id] = RollKept(entry=table.entry, rolled=rolled.replace(roll=roll))
    dice.renumber({old: event.rolled.roll.id for old, event in events.items()})
    return events


def using(table: TableDice) -> list[Event]:
    return [KeptRollsUsed(entry=table.entry, rolls=table.used)] if table.used else []
