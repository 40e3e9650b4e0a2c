"""The entries as they were typed, with the marks that corrections left."""

from collections.abc import Iterator
from itertools import islice

from ledger.application.reading.reader import Reader
from ledger.domain.events.record import Entry
from ledger.domain.medic import Who
from ledger.domain.text import folded
from projections.history import LogEntry

PAGE = 25  # entries


def log(
    reader: Reader, name: Who | None, limit: int | None, grep: str | None
) -> Iterator[LogEntry]:
    id, wanted = reader.identify(name), folded(grep or "")

    def matching(entries: Iterator[Entry]) -> Iterator[LogEntry]:
        for entry in entries:
            if id is None or reader.involves(entry, id):
                line = reader.log_entry(entry.seal)
                if wanted in folded(" ".join([line.command, line.note, *line.remarks])):
                    yield line

    if limit is None:
        return matching(reader.journal.entries(0, reader.head.entry))
    return reversed(list(islice(matching(_newest_first(reader, whole=id is not None)), limit)))


def _newest_first(reader: Reader, whole: bool) -> Iterator[Entry]:
    """Unless `whole`, with their seals alone."""
    for through in range(reader.head.entry, 0, -PAGE):
        after = max(0, through - PAGE)
        if whole:
            yield from reversed(list(reader.journal.entries(after, through)))
        else:
            yield from (Entry(reader.journal.seal(n), ()) for n in range(through, after, -1))
