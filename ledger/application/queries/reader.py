"""What every query needs: names, marks and rolls, as of one seal."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import cast

from ledger.application.orders import identify
from ledger.application.repository import CampaignRepository
from ledger.domain.commands import named_in
from ledger.domain.corrections import Correction, Redo, Undo, entry_corrected_by
from ledger.domain.events.base import GameEvent
from ledger.domain.events.character import Rolled, concerned_in
from ledger.domain.events.record import Entry, Sealed, event_groups_in
from ledger.domain.medic import Who
from ledger.domain.rolls import entry_of
from ledger.errors import Refused
from projections.command_text import format_command
from projections.corrections import CorrectionIndex
from projections.history import LogEntry
from projections.narration import sentence
from projections.rolls import RollRecord, roll_record
from projections.status import StatusProjection
from projections.story import CorrectedEntry


class CampaignReader:
    def __init__(
        self,
        repository: CampaignRepository,
        head: Sealed | None = None,
        party: StatusProjection | None = None,
    ) -> None:
        self.repository = repository
        self.head = head or repository.head()
        self.party = party or repository.project(StatusProjection, self.head)
        self._tellings: dict[int, dict[str, tuple[Sequence[GameEvent], int]]] = {}

    @cached_property
    def marks(self) -> CorrectionIndex:
        return self.repository.project(CorrectionIndex, self.head)

    def identify(self, name: Who | None, then: StatusProjection | None = None) -> int | None:
        """By her present name, or else one that she had `then`, or had before she was undone."""
        known = [*(then.cast() if then else self.party.names).items(), *self.party.cast().items()]
        return None if name is None else identify(name, known)

    def corrected_entries(self) -> Iterator[CorrectedEntry]:
        entries = self.repository.entries(0, self.head.entry)
        return self.repository.story(self.head.entry).corrected_entries(entries)

    def involves(self, entry: Entry, id: int) -> bool:
        target = entry_corrected_by(entry.seal.command)
        if target is not None and id in named_in(self.repository.seal(target).command):
            return True
        return id in named_in(entry.seal.command) or any(
            id in concerned_in(event)
            for events in event_groups_in(entry.events)
            for event in events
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
            command=format_command(command, seal.dice, self.party.name),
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
        seal = self.repository.seal(correction)
        reason = getattr(seal.command, "reason", "")
        return f"by #{correction} ({seal.by}{': ' if reason else ''}{reason})"

    def sentence(self, event: GameEvent) -> str | None:
        return sentence(event, self.party.name)

    def roll_record(self, rolled: Rolled) -> RollRecord:
        return roll_record(rolled, self.party.name, self.marks, self.find_roll, self.attribution)

    def find_roll(self, id: str) -> Rolled:
        tellings = self.tellings(entry_of(id))
        if id not in tellings:
            raise Refused(f"There is no roll {id}.", "`woundbook rolls` lists them.")
        events, index = tellings[id]
        return cast(Rolled, events[index])

    def tellings(self, entry: Entry | int) -> dict[str, tuple[Sequence[GameEvent], int]]:
        """By id, each roll that an entry tells of: the facts that it is among, and its index."""
        number = entry if isinstance(entry, int) else entry.seal.entry
        if number not in self._tellings:
            if len(self._tellings) > 50:
                self._tellings.clear()
            stored = (self.repository.entry(entry) if isinstance(entry, int) else entry).events
            self._tellings[number] = {
                event.roll.id: (events, index)
                for events in event_groups_in(stored)
                for index, event in enumerate(events)
                if type(event) is Rolled
            }
        return self._tellings[number]
