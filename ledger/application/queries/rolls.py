"""The list of rolls, and the statistics of their dice."""

from collections.abc import Iterable, Iterator

from ledger.application.queries.history import newest, text_filter
from ledger.application.queries.reader import CampaignReader
from ledger.domain.events.character import Rolled
from ledger.domain.events.record import Entry, rolls_in
from ledger.domain.medic import Who
from projections.luck import Luck, luck_by_roller
from projections.rolls import RollRecord


def rolls(
    reader: CampaignReader, name: Who | None, limit: int | None = None, grep: str | None = None
) -> Iterator[RollRecord]:
    """In the order recorded, each with its entry and time in the corrected history."""
    id, matches = None if name is None else reader.identify(name), text_filter(grep)

    def matching(entries: Iterable[Entry], step: int) -> Iterator[RollRecord]:
        places = _corrected_places(reader)
        for entry in entries:
            for roll in map(reader.roll_record, _rolls_of(entry, id)[::step]):
                words = [roll.id, roll.purpose, roll.title, roll.arithmetic, roll.result]
                if matches([*words, *roll.remarks, entry.seal.note]):
                    roll.entry, roll.clock = places.get(roll.id, (roll.entry, roll.clock))
                    yield roll

    if limit is None:
        return matching(reader.entries(), 1)
    return newest(matching(reader.newest_first(), -1), limit)


def luck(reader: CampaignReader, name: Who | None) -> list[Luck]:
    """A voided roll was still thrown, so it counts. One whose dice another roll took does not."""
    id = None if name is None else reader.identify(name)
    thrown = (
        rolled.roll
        for entry in reader.entries()
        for rolled in _rolls_of(entry, id)
        if not ((mark := reader.corrections.voided(rolled.roll.id)) and mark.detail)
    )
    return luck_by_roller(thrown, reader.name)


def _rolls_of(entry: Entry, id: int | None) -> list[Rolled]:
    recorded = rolls_in(entry.events, entry.seal.entry)
    return [rolled for rolled in recorded if id is None or id in rolled.characters]


def _corrected_places(reader: CampaignReader) -> dict[str, tuple[int, int]]:
    """A correction can move a roll to another entry or time without changing it."""
    if not reader.corrections.patched:
        return {}
    events = (event for entry in reader.corrected_entries() for event in entry.events)
    return {event.roll.id: (event.entry, event.at) for event in events if type(event) is Rolled}
