"""Walks the corrected story once, and files what it finds under each character."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from ledger.application.casebook import cases
from ledger.application.casebook.cases import (
    Beat,
    Case,
    Casebook,
    CaseRoll,
    Corrected,
    Step,
    Vitals,
)
from ledger.application.casebook.discretion import DiscreetReader
from ledger.application.forecasting.forecast import forecast_in
from ledger.application.journal import Journal
from ledger.application.reading.audit import roll_audits
from ledger.domain.commands import Command, Note, SetRule, named_in
from ledger.domain.corrections import Insert, entry_corrected_by
from ledger.domain.events.base import Fact
from ledger.domain.events.character import Rolled, concerned_in
from ledger.domain.events.record import Sealed, rolls_in
from ledger.domain.slot import Span
from projections.party import Party
from projections.status import character_status, status
from projections.story import Passage


def casebook(journal: Journal, names: Sequence[str]) -> Casebook:
    head, world = journal.load()
    reader = DiscreetReader(journal, head, names)
    first = max(1, head.entry - cases.MOST_ENTRIES + 1)
    steps = _Clerk(reader, first).file_story()
    forecasts = {id: reader.forecast(forecast_in(world, id)) for id in steps}
    return Casebook(
        status(reader.party, head.entry, reader.shown),
        head.receipt,
        reader.whole,
        first,
        [Case(id, character_status(reader.party, id), steps[id], forecasts[id]) for id in steps],
    )


class _Clerk:
    def __init__(self, reader: DiscreetReader, first: int) -> None:
        self.reader, self.first = reader, first
        self.party = Party()  # as of the passage in hand
        self.steps: dict[int, list[Step]] = {id: [] for id in reader.shown}
        self.rolls: dict[str, CaseRoll] = {}
        self.voided_rolls: dict[int, dict[int, list[CaseRoll]]] = {}  # by slot, and character

    def file_story(self) -> dict[int, list[Step]]:
        journal, last = self.reader.journal, self.reader.head.entry
        self._audit_rolls()  # beforehand, since a correction records rolls for earlier slots
        for entry in journal.entries(0, last):
            for passage in self.reader.story.passages_at(entry):
                if entry.seal.entry < self.first:
                    self._follow(passage.facts)
                else:
                    self._file(passage, entry.seal)
            if entry.seal.entry >= self.first and (voided := self._if_voided(entry.seal)):
                self._file(voided, entry.seal)
        return self.steps

    def _audit_rolls(self) -> None:
        reader = self.reader
        for entry in reader.journal.entries(self.first - 1, reader.head.entry):
            recorded = rolls_in(entry.events, entry.seal.entry)
            for rolled, audit in zip(recorded, roll_audits(reader, entry), strict=True):
                if concerned := self._concerned(rolled):
                    roll = reader.roll(audit, rolled.roll.check, entry.seal)
                    self.rolls[rolled.roll.id] = roll
                    for id in concerned if roll.record.voided else ():
                        slot = self.voided_rolls.setdefault(rolled.entry, {})
                        slot.setdefault(id, []).append(roll)

    def _concerned(self, fact: Fact) -> set[int]:
        return {id for id in concerned_in(fact) if id in self.steps}

    def _if_voided(self, seal: Sealed) -> Passage | None:
        """The story passes over a voided slot. A case shows it, with nothing coming of it."""
        if entry_corrected_by(seal.command) is not None:
            return None
        if not self.reader.marks.voided(seal.entry):
            return None
        slot = self.reader.story.retold.get(seal.entry)
        command, note = (slot.wording.command, slot.note) if slot else (seal.command, seal.note)
        return Passage(seal.entry, command, (), note, Span(), None, self.party.campaign.clock, ())

    def _follow(self, facts: Sequence[Fact]) -> None:
        for fact in facts:
            if type(fact) in Party.reads:
                self.party.apply(fact)

    def _file(self, passage: Passage, seal: Sealed) -> None:
        reader, number, command = self.reader, passage.entry, passage.command
        beats = self._beats(passage.facts)
        voided_rolls = self.voided_rolls.get(number, {})
        typed = _first_typed(seal if seal.entry == number else reader.journal.seal(number))
        concerned = {*beats, *voided_rolls, *named_in(command), *named_in(typed)}
        if isinstance(command, Note | SetRule):
            concerned |= {id for id, chart in self.party.charts.items() if not chart.dead}
        words, was = reader.command(number, command), reader.command(number, typed)
        corrections = list(self._corrections(passage))
        heading = isinstance(command, Note) and not corrections and words is not None
        note = command.text if heading and isinstance(command, Note) else passage.note
        for id in self.steps:
            if id not in concerned or id not in self.party.charts:
                continue
            if words or was or id in beats or id in voided_rolls:
                step = Step(
                    number,
                    words,
                    None if was == words else was,
                    reader.remark(note, on=number),
                    heading,
                    corrections,
                    beats.get(id) or [Beat(passage.start, [], self._vitals(id))],
                    voided_rolls.get(id, []),
                )
                self.steps[id].append(step.abridged())

    def _beats(self, facts: Sequence[Fact]) -> dict[int, list[Beat]]:
        beats = defaultdict(list)
        for clock, group in groupby(facts, lambda fact: fact.at):
            instant, lines = list(group), defaultdict(list)
            self._follow(instant)
            for fact in instant:
                if (concerned := self._concerned(fact)) and (line := self._line(fact)):
                    for id in concerned:
                        lines[id].append(line)
            for id, told in lines.items():
                beats[id].append(Beat(clock, told, self._vitals(id)))
        return beats

    def _line(self, fact: Fact) -> str | CaseRoll:
        if type(fact) is Rolled and fact.roll.id in self.rolls:
            return self.rolls[fact.roll.id]
        return self.reader.sentence(fact) or ""

    def _vitals(self, id: int) -> Vitals:
        chart = self.party.charts[id]
        return Vitals(
            chart.track,
            chart.willpower,
            chart.activity,
            chart.dead,
            tuple(chart.conditions.items()),
            self.reader.party.name(chart.care[0]) if chart.care else None,
            tuple(chart.treatments),
        )

    def _corrections(self, passage: Passage) -> Iterator[Corrected]:
        reader, number = self.reader, passage.entry
        if passage.before:
            yield Corrected("inserted", reader.attribution(number))
        if mark := reader.marks.amended(number):
            yield Corrected("amended", reader.attribution(mark.by))
        if mark := reader.marks.voided(number):
            yield Corrected("voided", reader.attribution(mark.by))
        elif mark := reader.marks.impossible(number):
            why = reader.remark(mark.detail or "", on=number)
            yield Corrected("impossible", f"since #{mark.by}{': ' if why else ''}{why}")


def _first_typed(seal: Sealed) -> Command:
    return seal.command.command if isinstance(seal.command, Insert) else seal.command
