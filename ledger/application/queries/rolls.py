"""Every roll that was recorded, each at its place in the corrected story."""

from collections.abc import Iterator

from ledger.application.queries.reader import CampaignReader
from ledger.domain.events.character import Rolled, concerned_in
from ledger.domain.events.record import rolls_in
from ledger.domain.medic import Who
from projections.rolls import RollRecord


def rolls(reader: CampaignReader, name: Who | None) -> Iterator[RollRecord]:
    return _rolls(reader, reader.identify(name))  # an unknown name is refused before the first


def _rolls(reader: CampaignReader, id: int | None) -> Iterator[RollRecord]:
    # A correction can move a roll in the story, or in time, without changing it.
    repository, last, places = reader.repository, reader.head.entry, {}
    if repository.story(last).retold:
        events = (event for corrected in reader.corrected_entries() for event in corrected.events)
        places = {f.roll.id: (f.entry, f.at) for f in events if type(f) is Rolled}
    for entry in repository.entries(0, last):
        for rolled in rolls_in(entry.events, entry.seal.entry):
            if id is None or id in concerned_in(rolled):
                record = reader.roll_record(rolled)
                record.entry, record.clock = places.get(record.id, (record.entry, record.clock))
                yield record
