"""A medical history, as corrected or as recorded."""

from collections.abc import Iterator

from ledger.application.reading.reader import Reader
from ledger.domain.corrections import Correction
from ledger.domain.events.record import Entry, facts_in, rolls_in
from ledger.domain.medic import Who
from ledger.domain.slot import Span
from projections.history import Chapter, History
from projections.spelling import spelled


def replay(
    reader: Reader, name: Who | None, first: int | None, last: int | None, as_recorded: bool
) -> Iterator[Chapter]:
    id = reader.identify(name)
    for bound in (first, last):
        if bound is not None:
            reader.journal.seal(bound)
    tell = _as_recorded if as_recorded else _as_corrected
    return (
        chapter
        for chapter in tell(reader, id, first or 1, last or reader.head.entry)
        if id is None or chapter.moments or _impossible_for(reader, chapter.entry, id)
    )


def _impossible_for(reader: Reader, entry: int, id: int) -> bool:
    """An impossible entry has no events of its own, and is still part of her history."""
    if not reader.marks.impossible(entry):
        return False
    return reader.involves(Entry(reader.journal.seal(entry), ()), id)


def _as_corrected(reader: Reader, id: int | None, first: int, last: int) -> Iterator[Chapter]:
    history = History(reader.party.name, reader.roll_record)
    for passage in reader.passages():
        # An inserted slot has a late number, and is in the range if its place is.
        if not any(n and first <= n <= last for n in (passage.entry, passage.before)):
            for fact in passage.facts:
                history.follow(fact)
            continue
        remarks = reader.remarks(passage.entry)
        if passage.before:
            remarks.insert(0, f"inserted {reader.attribution(passage.entry)}")
        words = spelled(passage.command, passage.dice, reader.party.name)
        moments = list(history.moments(passage.facts, id))
        yield Chapter(passage.entry, passage.start, words, passage.note, False, remarks, moments)


def _as_recorded(reader: Reader, id: int | None, first: int, last: int) -> Iterator[Chapter]:
    history = History(reader.party.name, reader.roll_record)
    for entry in reader.journal.entries(0, last):
        if entry.seal.entry >= first:
            yield recorded_chapter(reader, entry, history, id)
        else:
            for fact in facts_in(entry.events):
                history.follow(fact)


def recorded_chapter(
    reader: Reader, entry: Entry, history: History, id: int | None = None
) -> Chapter:
    line, facts = reader.log_entry(entry.seal), facts_in(entry.events)
    if isinstance(entry.seal.command, Correction):
        facts = [*rolls_in(entry.events, line.entry), *facts]
    moments = list(history.moments(facts, id))
    start = line.clock - Span.of(line.entry, facts).seconds
    return Chapter(line.entry, start, line.command, line.note, line.voided, line.remarks, moments)
