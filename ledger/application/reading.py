"""Queries. A reader sees the campaign as of one seal, whatever is written meanwhile."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import cast

from ledger.application.journal import Journal
from ledger.application.orders import identify
from ledger.domain.commands import named_in
from ledger.domain.corrections import Correction, Insert, Redo, Undo
from ledger.domain.events.base import Fact
from ledger.domain.events.character import Rolled
from ledger.domain.events.record import Entry, Sealed, facts_in, rolls_in, tellings_in
from ledger.domain.medic import Who
from ledger.domain.rolls import entry_of
from ledger.domain.slot import Span
from ledger.domain.text import folded
from ledger.errors import Refused
from ledger.rules.time import spell
from projections.history import Chapter, History, LogEntry
from projections.marks import Marks
from projections.party import Party
from projections.rolls import RollRecord, roll_record
from projections.spelling import spelled
from projections.status import Status, status
from projections.story import Passage


class Reader:
    def __init__(
        self, journal: Journal, head: Sealed | None = None, party: Party | None = None
    ) -> None:
        self.journal = journal
        self.head = head or journal.head()
        self.party = party or journal.project(Party, self.head)
        self._tellings: dict[int, dict[str, tuple[Sequence[Fact], int]]] = {}

    @cached_property
    def marks(self) -> Marks:
        return self.journal.project(Marks, self.head)

    def identify(self, name: Who | None, then: Party | None = None) -> int | None:
        """By her present name, or else one that she had `then`, or had before she was undone."""
        known = [*(then.cast() if then else self.party.names).items(), *self.party.cast().items()]
        return None if name is None else identify(name, known)

    def passages(self) -> Iterator[Passage]:
        entries = self.journal.entries(0, self.head.entry)
        return self.journal.story(self.head.entry).passages(entries)

    def status(self, name: Who | None, at: int | None, at_time: int | None) -> Status:
        party, entry = self.party, self.head.entry
        if at is not None:
            party, entry = self.journal.caching.checkpointed(Party, self.journal.seal(at).entry)
            self.journal.caching.catch_up(party, entry, at)
            entry = at
        elif at_time is not None:
            party, entry = self._party_at(at_time)
        id = self.identify(name, party)
        if id is not None and id not in party.charts:
            raise Refused(
                f"{name} was not in the story then.", "`woundbook log` shows when she joined."
            )
        return status(party, entry, None if id is None else [id])

    def _party_at(self, time: int) -> tuple[Party, int]:
        if not 0 <= time <= self.head.clock:
            raise Refused(
                f"The story runs from its start to {spell(self.head.clock)} after it.",
                "Name a time in between. `woundbook forecast` looks ahead.",
            )
        party, entry = Party(), 1
        for passage in self.passages():
            if passage.start > time:
                break
            entry = passage.entry
            for fact in passage.facts:
                if fact.at <= time and type(fact) in party.reads:
                    party.apply(fact)
        party.campaign = party.campaign.but(clock=time)
        return party, entry

    def log(self, name: Who | None, limit: int | None, grep: str | None) -> Iterator[LogEntry]:
        id, wanted = self.identify(name), folded(grep or "")

        def matching(entries: Iterator[Entry]) -> Iterator[LogEntry]:
            for entry in entries:
                if id is None or self._involves(entry, id):
                    line = self.log_entry(entry.seal)
                    if wanted in folded(" ".join([line.command, line.note, *line.remarks])):
                        yield line

        if limit is None:
            return matching(self.journal.entries(0, self.head.entry))
        return reversed(list(islice(matching(self._newest_first(whole=id is not None)), limit)))

    def _newest_first(self, whole: bool) -> Iterator[Entry]:
        for through in range(self.head.entry, 0, -25):
            after = max(0, through - 25)
            if whole:
                yield from reversed(list(self.journal.entries(after, through)))
            else:
                yield from (Entry(self.journal.seal(n), ()) for n in range(through, after, -1))

    def _involves(self, entry: Entry, id: int) -> bool:
        command = entry.seal.command
        if isinstance(command, Correction) and not isinstance(command, Insert):
            target = self.journal.seal(command.entry).command
            if id in named_in(getattr(target, "command", target)):
                return True
        return id in named_in(getattr(command, "command", command)) or any(
            vars(fact).get("character") == id
            or (type(fact) is Rolled and fact.roll.check.roller == id)
            for facts in tellings_in(entry.events)
            for fact in facts
        )

    def log_entry(self, seal: Sealed) -> LogEntry:
        number, command = seal.entry, seal.command
        voided, amended = self.marks.voided(number), self.marks.amended(number)
        impossible = None if voided else self.marks.impossible(number)
        remarks = self.remarks(number)
        if isinstance(command, Undo | Redo):
            verb = "takes back" if isinstance(command, Undo) else "brings back"
            remarks.insert(0, f"{verb} #{command.entry}")
        return LogEntry(
            entry=number,
            clock=seal.clock,
            command=spelled(command, seal.dice, self.party.name),
            voided=voided is not None,
            receipt=seal.receipt,
            note=seal.note,
            by=seal.by,
            typed_at=seal.typed_at,
            corrects=command.entry if isinstance(command, Correction) else None,
            voided_by=voided.by if voided else None,
            amended_by=amended.by if amended else None,
            impossible=impossible.detail if impossible else None,
            remarks=remarks,
        )

    def remarks(self, entry: int) -> list[str]:
        """What corrections have done to an entry."""
        remarks = []
        if mark := self.marks.amended(entry):
            remarks.append(f"amended {self.attribution(mark.by)}")
        if mark := self.marks.voided(entry):
            remarks.append(f"voided {self.attribution(mark.by)}")
        elif mark := self.marks.impossible(entry):
            remarks.append(f"impossible since #{mark.by}: {mark.detail}")
        return remarks

    def attribution(self, correction: int) -> str:
        """by #9 (who: why)"""
        seal = self.journal.seal(correction)
        reason = getattr(seal.command, "reason", "")
        return f"by #{correction} ({seal.by}{': ' if reason else ''}{reason})"

    def replay(
        self, name: Who | None, first: int | None, last: int | None, as_recorded: bool
    ) -> Iterator[Chapter]:
        id = self.identify(name)
        for bound in (first, last):
            if bound is not None:
                self.journal.seal(bound)
        chapters = self._as_recorded if as_recorded else self._as_corrected
        return (
            c
            for c in chapters(id, first or 1, last or self.head.entry)
            if id is None or c.moments or self._names(c, id)
        )

    def _names(self, chapter: Chapter, id: int) -> bool:
        """An impossible entry has no events of its own, and is still part of her history."""
        if not self.marks.impossible(chapter.entry):
            return False
        return self._involves(Entry(self.journal.seal(chapter.entry), ()), id)

    def _as_corrected(self, id: int | None, first: int, last: int) -> Iterator[Chapter]:
        history = History(self.party.name, self.roll_record)
        for passage in self.passages():
            # An inserted slot has a late number, and is in the range if its place is.
            if not any(n and first <= n <= last for n in (passage.entry, passage.before)):
                for fact in passage.facts:
                    history.follow(fact)
                continue
            remarks = self.remarks(passage.entry)
            if passage.before:
                remarks.insert(0, f"inserted {self.attribution(passage.entry)}")
            words = spelled(passage.command, passage.dice, self.party.name)
            moments = list(history.moments(passage.facts, id))
            yield Chapter(
                passage.entry, passage.start, words, passage.note, False, remarks, moments
            )

    def _as_recorded(self, id: int | None, first: int, last: int) -> Iterator[Chapter]:
        history = History(self.party.name, self.roll_record)
        for entry in self.journal.entries(0, last):
            if entry.seal.entry >= first:
                yield self.chapter(entry, history, id)
            else:
                for fact in facts_in(entry.events):
                    history.follow(fact)

    def chapter(self, entry: Entry, history: History, id: int | None = None) -> Chapter:
        """An entry as it was recorded."""
        line, facts = self.log_entry(entry.seal), facts_in(entry.events)
        if isinstance(entry.seal.command, Correction):
            facts = [*rolls_in(entry.events, line.entry), *facts]
        moments = list(history.moments(facts, id))
        start = line.clock - Span.of(line.entry, facts).seconds
        return Chapter(
            line.entry, start, line.command, line.note, line.voided, line.remarks, moments
        )

    def rolls(self, name: Who | None) -> Iterator[RollRecord]:
        return self._rolls(self.identify(name))

    def _rolls(self, id: int | None) -> Iterator[RollRecord]:
        # A correction can move a roll in the story, or in time, without changing it.
        places = {}
        if self.journal.story(self.head.entry).retold:
            facts = (fact for passage in self.passages() for fact in passage.facts)
            places = {f.roll.id: (f.entry, f.at) for f in facts if type(f) is Rolled}
        for entry in self.journal.entries(0, self.head.entry):
            for rolled in rolls_in(entry.events, entry.seal.entry):
                if id is None or id in (rolled.character, rolled.roll.check.roller):
                    record = self.roll_record(rolled)
                    record.entry, record.clock = places.get(record.id, (record.entry, record.clock))
                    yield record

    def roll_record(self, rolled: Rolled) -> RollRecord:
        return roll_record(rolled, self.party.name, self.marks, self.find_roll, self.attribution)

    def find_roll(self, id: str) -> Rolled:
        tellings = self.tellings(entry_of(id))
        if id not in tellings:
            raise Refused(f"There is no roll {id}.", "`woundbook rolls` lists them.")
        facts, index = tellings[id]
        return cast(Rolled, facts[index])

    def tellings(self, entry: Entry | int) -> dict[str, tuple[Sequence[Fact], int]]:
        """By id, each roll that an entry tells of: the facts that it is among, and its index."""
        number = entry if isinstance(entry, int) else entry.seal.entry
        if number not in self._tellings:
            if len(self._tellings) > 50:
                self._tellings.clear()
            events = (self.journal.entry(entry) if isinstance(entry, int) else entry).events
            self._tellings[number] = {
                fact.roll.id: (facts, index)
                for facts in tellings_in(events)
                for index, fact in enumerate(facts)
                if type(fact) is Rolled
            }
        return self._tellings[number]
