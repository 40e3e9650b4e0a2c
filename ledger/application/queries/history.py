"""The log of entries, and the medical history as corrected or as recorded."""

from collections.abc import Iterator
from itertools import islice

from ledger.application.queries.reader import CampaignReader
from ledger.domain.corrections import Correction
from ledger.domain.events.record import Entry, game_events_in, rolls_in
from ledger.domain.medic import Who
from ledger.domain.slot import Span
from ledger.domain.text import casefolded
from projections.command_text import format_command
from projections.history import History, HistoryEntry, LogEntry

PAGE = 25  # entries


def log(
    reader: CampaignReader, name: Who | None, limit: int | None, grep: str | None
) -> Iterator[LogEntry]:
    id, wanted = reader.identify(name), casefolded(grep or "")

    def matching(entries: Iterator[Entry]) -> Iterator[LogEntry]:
        for entry in entries:
            if id is None or reader.involves(entry, id):
                line = reader.log_entry(entry.seal)
                if wanted in casefolded(" ".join([line.command, line.note, *line.remarks])):
                    yield line

    if limit is None:
        return matching(reader.repository.entries(0, reader.head.entry))
    return reversed(list(islice(matching(_newest_first(reader, whole=id is not None)), limit)))


def _newest_first(reader: CampaignReader, whole: bool) -> Iterator[Entry]:
    """Unless `whole`, with their seals alone."""
    for through in range(reader.head.entry, 0, -PAGE):
        after = max(0, through - PAGE)
        if whole:
            yield from reversed(list(reader.repository.entries(after, through)))
        else:
            yield from (Entry(reader.repository.seal(n), ()) for n in range(through, after, -1))


def replay(
    reader: CampaignReader, name: Who | None, first: int | None, last: int | None, as_recorded: bool
) -> Iterator[HistoryEntry]:
    id = reader.identify(name)
    for bound in (first, last):
        if bound is not None:
            reader.repository.seal(bound)
    tell = _as_recorded if as_recorded else _as_corrected
    return (
        chapter
        for chapter in tell(reader, id, first or 1, last or reader.head.entry)
        if id is None or chapter.moments or _impossible_for(reader, chapter.entry, id)
    )


def _impossible_for(reader: CampaignReader, entry: int, id: int) -> bool:
    """An impossible entry has no events of its own, and is still part of her history."""
    if not reader.marks.impossible(entry):
        return False
    return reader.involves(Entry(reader.repository.seal(entry), ()), id)


def _as_corrected(
    reader: CampaignReader, id: int | None, first: int, last: int
) -> Iterator[HistoryEntry]:
    history = History(reader.party.name, reader.roll_record)
    for corrected in reader.corrected_entries():
        # An inserted slot has a late number, and is in the range if its place is.
        if not any(n and first <= n <= last for n in (corrected.entry, corrected.before)):
            for event in corrected.events:
                history.follow(event)
            continue
        remarks = reader.remarks(corrected.entry)
        if corrected.before:
            remarks.insert(0, f"inserted {reader.attribution(corrected.entry)}")
        words = format_command(corrected.command, corrected.dice, reader.party.name)
        moments = list(history.moments(corrected.events, id))
        yield HistoryEntry(
            corrected.entry, corrected.start, words, corrected.note, False, remarks, moments
        )


def _as_recorded(
    reader: CampaignReader, id: int | None, first: int, last: int
) -> Iterator[HistoryEntry]:
    history = History(reader.party.name, reader.roll_record)
    for entry in reader.repository.entries(0, last):
        if entry.seal.entry >= first:
            yield recorded_chapter(reader, entry, history, id)
        else:
            for event in game_events_in(entry.events):
                history.follow(event)


def recorded_chapter(
    reader: CampaignReader, entry: Entry, history: History, id: int | None = None
) -> HistoryEntry:
    line, events = reader.log_entry(entry.seal), game_events_in(entry.events)
    if isinstance(entry.seal.command, Correction):
        events = [*rolls_in(entry.events, line.entry), *events]
    moments = list(history.moments(events, id))
    start = line.clock - Span.of(line.entry, events).seconds
    return HistoryEntry(
        line.entry, start, line.command, line.note, line.voided, line.remarks, moments
    )
