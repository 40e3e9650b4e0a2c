"""Walks the corrected story once, and collects each character's entries."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from ledger.application.queries.audit import roll_audits
from ledger.application.queries.reader import CampaignReader
from ledger.application.repository import CampaignRepository
from ledger.domain.commands import Command, Note, SetRule
from ledger.domain.corrections import Insert, entry_corrected_by
from ledger.domain.events.base import GameEvent
from ledger.domain.events.character import Rolled
from ledger.domain.events.record import Sealed, rolls_in
from ledger.domain.slot import Span
from ledger.report import data
from ledger.report.data import (
    CharacterReport,
    EntryMark,
    Moment,
    ReportData,
    ReportEntry,
    ReportRoll,
    Vitals,
)
from ledger.report.visibility import Visibility, identify_shown
from projections.status import StatusProjection, character_status, status
from projections.story import CorrectedEntry, Story


def build_report(repository: CampaignRepository, names: Sequence[str]) -> ReportData:
    head, state = repository.load()
    everything = CampaignReader(repository, head)
    reader = Visibility(repository, head, [identify_shown(everything, name) for name in names])
    first = max(1, head.entry - data.MOST_ENTRIES + 1)
    characters = [
        CharacterReport(id, character_status(reader.current, id), own, reader.forecast(state, id))
        for id, own in _HistoryBuilder(reader, first).build().items()
    ]
    campaign = status(reader.current, head.entry, only=())
    return ReportData(campaign, head.receipt, reader.whole, first, characters)


class _HistoryBuilder:
    def __init__(self, reader: Visibility, first: int) -> None:
        self.reader, self.first = reader, first
        self.party = StatusProjection()  # as of the entry being read
        self.entries: dict[int, list[ReportEntry]] = {}
        self.rolls: dict[str, ReportRoll] = {}
        self.voided_rolls: dict[int, dict[int, list[ReportRoll]]] = {}  # by slot, and character

    def build(self) -> dict[int, list[ReportEntry]]:
        repository, last = self.reader.repository, self.reader.head.entry
        self.entries = {id: [] for id in self.reader.named or self.reader.current.present()}
        story = repository.story(last)
        self._audit_rolls()  # beforehand, since a correction records rolls for earlier slots
        for entry in repository.entries(0, last):
            for corrected in story.corrected_at(entry):
                if entry.seal.entry < self.first:
                    self._follow(corrected.events)
                else:
                    self._add(corrected, entry.seal)
            if entry.seal.entry >= self.first and (voided := self._if_voided(entry.seal, story)):
                self._add(voided, entry.seal)
        return self.entries

    def _audit_rolls(self) -> None:
        reader = self.reader
        for entry in reader.repository.entries(self.first - 1, reader.head.entry):
            recorded = rolls_in(entry.events, entry.seal.entry)
            for rolled, audit in zip(recorded, roll_audits(reader, entry), strict=True):
                if concerned := self._concerned(rolled):
                    roll = reader.roll(audit, rolled.roll.check, entry.seal)
                    self.rolls[rolled.roll.id] = roll
                    for id in concerned if roll.record.voided else ():
                        slot = self.voided_rolls.setdefault(rolled.entry, {})
                        slot.setdefault(id, []).append(roll)

    def _concerned(self, event: GameEvent) -> set[int]:
        return {id for id in event.characters if id in self.entries}

    def _if_voided(self, seal: Sealed, story: Story) -> CorrectedEntry | None:
        """The corrected story skips a voided entry. The chart shows it, with no effects."""
        if entry_corrected_by(seal.command) or not self.reader.corrections.voided(seal.entry):
            return None
        slot = story.retold.get(seal.entry)
        command, note = (slot.revision.command, slot.note) if slot else (seal.command, seal.note)
        return CorrectedEntry(
            seal.entry, command, (), note, Span(), None, self.party.campaign.clock, ()
        )

    def _follow(self, events: Sequence[GameEvent]) -> None:
        for event in events:
            if type(event) in StatusProjection.reads:
                self.party.apply(event)

    def _add(self, corrected: CorrectedEntry, seal: Sealed) -> None:
        reader, number, command = self.reader, corrected.entry, corrected.command
        moments = self._moments(corrected.events)
        voided_rolls = self.voided_rolls.get(number, {})
        typed = _first_typed(seal if seal.entry == number else reader.repository.seal(number))
        concerned = {*moments, *voided_rolls, *command.characters_named, *typed.characters_named}
        if isinstance(command, Note | SetRule):
            concerned |= {
                id for id, character in self.party.characters.items() if not character.dead
            }
        words, was = reader.command(number, command), reader.command(number, typed)
        corrections = list(self._corrections(corrected))
        heading = isinstance(command, Note) and not corrections and words is not None
        note = command.text if heading and isinstance(command, Note) else corrected.note
        for id in self.entries:
            if id not in concerned or id not in self.party.characters:
                continue
            if words or was or id in moments or id in voided_rolls:
                entry = ReportEntry(
                    number,
                    words,
                    None if was == words else was,
                    note if reader.whole else "",
                    heading,
                    corrections,
                    moments.get(id) or [Moment(corrected.start, [], self._vitals(id))],
                    voided_rolls.get(id, []),
                )
                self.entries[id].append(entry.abridged())

    def _moments(self, events: Sequence[GameEvent]) -> dict[int, list[Moment]]:
        moments = defaultdict(list)
        for clock, group in groupby(events, lambda event: event.at):
            instant, lines = list(group), defaultdict(list)
            self._follow(instant)
            for event in instant:
                if (concerned := self._concerned(event)) and (line := self._line(event)):
                    for id in concerned:
                        lines[id].append(line)
            for id, text in lines.items():
                moments[id].append(Moment(clock, text, self._vitals(id)))
        return moments

    def _line(self, event: GameEvent) -> str | ReportRoll:
        if type(event) is Rolled and event.roll.id in self.rolls:
            return self.rolls[event.roll.id]
        return self.reader.sentence(event) or ""

    def _vitals(self, id: int) -> Vitals:
        character = character_status(self.party, id)
        return Vitals(
            character.track,
            character.willpower,
            character.activity,
            character.dead,
            tuple(character.conditions.items()),
            character.care["medic"] if character.care else None,
            tuple(treatment["kind"] for treatment in character.treatments),
        )

    def _corrections(self, corrected: CorrectedEntry) -> Iterator[EntryMark]:
        reader, number = self.reader, corrected.entry
        if corrected.before:
            yield EntryMark("inserted", reader.attribution(number))
        if mark := reader.corrections.amended(number):
            yield EntryMark("amended", reader.attribution(mark.by))
        if mark := reader.corrections.voided(number):
            yield EntryMark("voided", reader.attribution(mark.by))
        elif mark := reader.corrections.impossible(number):
            why = f": {mark.detail}" if reader.whole else ""
            yield EntryMark("impossible", f"since #{mark.by}{why}")


def _first_typed(seal: Sealed) -> Command:
    return seal.command.command if isinstance(seal.command, Insert) else seal.command
