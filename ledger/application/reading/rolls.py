"""Every roll that was recorded, each at its place in the corrected story."""

from collections.abc import Iterator

from ledger.application.reading.reader import Reader
from ledger.domain.events.character import Rolled, concerned_in
from ledger.domain.events.record import rolls_in
from ledger.domain.medic import Who
from projections.rolls import RollRecord


def rolls(reader: Reader, name: Who | None) -> Iterator[RollRecord]:
    return _rolls(reader, reader.identify(name))  # an unknown name is refused before the first


def _rolls(reader: Reader, id: int | None) -> Iterator[RollRecord]:
    # A correction can move a roll in the story, or in time, without changing it.
    journal, last, places = reader.journal, reader.head.entry, {}
    if journal.story(last).retold:
        facts = (fact for passage in reader.passages() for fact in passage.facts)
        places = {f.roll.id: (f.entry, f.at) for f in facts if type(f) is Rolled}
    for entry in journal.entries(0, last):
        for rolled in rolls_in(entry.events, entry.seal.entry):
            if id is None or id in concerned_in(rolled):
                record = reader.roll_record(rolled)
                record.entry, record.clock = places.get(record.id, (record.entry, record.clock))
                yield record
