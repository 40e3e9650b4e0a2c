"""The list of rolls, and the statistics of their dice."""

from collections.abc import Iterator

from ledger.application.queries.reader import CampaignReader
from ledger.domain.events.character import Rolled
from ledger.domain.events.record import rolls_in
from ledger.domain.medic import Who
from projections.luck import Luck, luck_by_roller
from projections.rolls import RollRecord


def rolls(reader: CampaignReader, name: Who | None) -> Iterator[RollRecord]:
    """Every roll in the order recorded, each with its entry and time in the corrected history."""
    return _records(reader, _recorded_rolls(reader, name))


def luck(reader: CampaignReader, name: Who | None) -> list[Luck]:
    """A voided roll was still thrown, so it counts. One whose dice another roll took does not."""
    thrown = (
        rolled.roll
        for rolled in _recorded_rolls(reader, name)
        if not ((mark := reader.corrections.voided(rolled.roll.id)) and mark.detail)
    )
    return luck_by_roller(thrown, reader.name)


def _recorded_rolls(reader: CampaignReader, name: Who | None) -> Iterator[Rolled]:
    id = None if name is None else reader.identify(name)
    return (
        rolled
        for entry in reader.entries()
        for rolled in rolls_in(entry.events, entry.seal.entry)
        if id is None or id in rolled.characters
    )


def _records(reader: CampaignReader, recorded: Iterator[Rolled]) -> Iterator[RollRecord]:
    # A correction can move a roll to another entry or time without changing it.
    places = {}
    if reader.repository.story(reader.head.entry).retold:
        events = (event for entry in reader.corrected_entries() for event in entry.events)
        places = {
            event.roll.id: (event.entry, event.at) for event in events if type(event) is Rolled
        }
    for record in map(reader.roll_record, recorded):
        record.entry, record.clock = places.get(record.id, (record.entry, record.clock))
        yield record
