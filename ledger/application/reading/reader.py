"""What every query needs: names, marks and rolls, as of one seal."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import cast

from ledger.application.journal import Journal
from ledger.application.orders import identify
from ledger.domain.commands import named_in
from ledger.domain.corrections import Correction, Redo, Undo, entry_corrected_by
from ledger.domain.events.base import Fact
from ledger.domain.events.character import Rolled, concerned_in
from ledger.domain.events.record import Entry, Sealed, tellings_in
from ledger.domain.medic import Who
from ledger.domain.rolls import entry_of
from ledger.errors import Refused
from projections.history import LogEntry
from projections.marks import Marks
from projections.narration import sentence
from projections.party import Party
from projections.rolls import RollRecord, roll_record
from projections.spelling import spelled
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

    def involves(self, entry: Entry, id: int) -> bool:
        target = entry_corrected_by(entry.seal.command)
        if target is not None and id in named_in(self.journal.seal(target).command):
            return True
        return id in named_in(entry.seal.command) or any(
            id in concerned_in(fact) for facts in tellings_in(entry.events) for fact in facts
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

    def sentence(self, fact: Fact) -> str | None:
        return sentence(fact, self.party.name)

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
