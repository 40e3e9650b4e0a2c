"""The list of rolls, and the statistics of their dice."""

from collections.abc import Iterable, Iterator

from ledger.application.queries.history import newest, text_filter
from ledger.application.queries.reader import CampaignReader
from ledger.domain.character import Who
from ledger.domain.events.character import Rolled
from ledger.text.rolls import RollRecord
from projections.luck import Luck, luck_by_roller


def rolls(
    reader: CampaignReader, name: Who | None, limit: int | None = None, grep: str | None = None
) -> Iterator[RollRecord]:
    """In the order recorded, each with its entry and time in the corrected history."""
    id, matches = None if name is None else reader.identify(name), text_filter(grep)

    def matching(recorded: Iterable[Rolled]) -> Iterator[RollRecord]:
        places = _corrected_places(reader)
        for roll in map(reader.roll_record, _involving(id, recorded)):
            if grep is None or matches(_searched(reader, roll)):
                roll.entry, roll.clock = places.get(roll.id, (roll.entry, roll.clock))
                yield roll

    if limit is None:
        return matching(reader.recorded_rolls())
    return newest(matching(reader.newest_first(reader.recorded_rolls)), limit)


def luck(reader: CampaignReader, name: Who | None) -> list[Luck]:
    """A voided roll was still thrown, so it counts. One whose dice another roll took does not."""
    id = None if name is None else reader.identify(name)
    recorded = (rolled.roll for rolled in _involving(id, reader.recorded_rolls()))
    thrown = (roll for roll in recorded if not reader.corrections.replacement(roll.id))
    return luck_by_roller(thrown, reader.name)


def _involving(id: int | None, recorded: Iterable[Rolled]) -> Iterator[Rolled]:
    return (rolled for rolled in recorded if id is None or id in rolled.characters)


def _searched(reader: CampaignReader, roll: RollRecord) -> list[str]:
    note = reader.seal(roll.entry).note
    return [roll.id, roll.purpose, roll.title, roll.arithmetic, roll.result, note, *roll.remarks]


def _corrected_places(reader: CampaignReader) -> dict[str, tuple[int, int]]:
    """A correction can move a roll to another entry or time without changing it."""
    if not reader.corrections.patched:
        return {}
    events = (event for entry in reader.corrected_entries() for event in entry.events)
    return {event.roll.id: (event.entry, event.at) for event in events if type(event) is Rolled}
