"""Reads the corrected story once, and collects what may be shown of it."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice

from ledger.application.queries.reader import CampaignReader, effects_of
from ledger.domain.commands import Command
from ledger.domain.events.base import GameEvent
from ledger.domain.events.character import Died, Healed, Injured, Rolled, WoundsConverted
from ledger.domain.events.conditions import ConditionGained, ConditionResolved
from ledger.domain.own_rolls import resistance_check
from ledger.domain.procedures.campaign import Note, SetRule
from ledger.domain.rolls import arithmetic, entry_of
from ledger.players.corrections import RecordedCorrections, StoredChange, VoidedRoll
from ledger.players.data import (
    CharacterReport,
    EntryChange,
    Impossible,
    Moment,
    ReportData,
    ReportEntry,
    ReportRoll,
    Vitals,
)
from ledger.players.visibility import OWN_DICE, Selection, Visibility, choose, subjects_of
from ledger.rules import odds
from ledger.text.rolls import explained_term
from projections.status import StatusProjection, character_status, status
from projections.story import CorrectedEntry

# Of one entry, for one character. Past that, only moments that change the character's state are
# kept: one advance can hold 2,000 doses of a poison, nearly all of them resisted.
MOST_MOMENTS = 100
_SUMMED_UP = (Injured, Healed, WoundsConverted, ConditionGained, ConditionResolved, Died)


def build_report(reader: CampaignReader, selection: Selection, first_entry: int = 1) -> ReportData:
    visibility = choose(reader, selection)
    corrections = RecordedCorrections(reader, visibility)
    corrections.read(first_entry)
    histories = _Histories(reader, visibility, corrections, first_entry)
    histories.read()
    state = reader.repository.state_at(reader.head.entry)
    current = StatusProjection.of(state)
    current.names = {id: visibility.name(id) for id in state.characters}
    characters = [
        CharacterReport(
            id,
            character_status(current, id),
            resistance_check(character).pool.size,
            histories.entries[id],
            visibility.forecast(state, character),
        )
        for id in visibility.names
        if (character := state.characters.get(id))
    ]
    return ReportData(
        status(current, reader.head.entry, only=()),
        reader.head.receipt,
        visibility.whole,
        visibility.notes,
        first_entry,
        characters,
        [found for found in corrections.by_number.values() if found.changes or found.rolls],
    )


@dataclass
class _Histories:
    """Reads the corrected story. `then` is the state as of the entry that is being read."""

    reader: CampaignReader
    visibility: Visibility
    corrections: RecordedCorrections
    first_entry: int
    then: StatusProjection = field(default_factory=StatusProjection)
    entries: dict[int, list[ReportEntry]] = field(default_factory=lambda: defaultdict(list))
    voided_rolls: dict[int, list[tuple[Rolled, ReportRoll]]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def read(self) -> None:
        for corrected in self.reader.repository.corrected_entries(self.reader.head, voided=True):
            self._read_entry(corrected)
        for id, entries in self.entries.items():
            _place_voided_rolls(self.voided_rolls[id], entries)

    def _read_entry(self, corrected: CorrectedEntry) -> None:
        number, command, visibility = corrected.entry, corrected.command, self.visibility
        stored = self.corrections.changes.pop(number, [])
        voided_rolls = self.corrections.voided_rolls.pop(number, [])
        if visibility.hides_entry(command):
            self._apply(corrected.events)
            return
        changes = [change for change in map(self._change, stored) if change]
        text = visibility.command(number, command, self.then)
        if number < self.first_entry:
            self._apply(corrected.events)
            return
        moments, left_out = self._moments(corrected.events)
        versions = [command, *(change.was for change in stored if change.was)]
        concerned = self._named_in(number, versions) if text or changes else set()
        concerned.update(moments, *(visibility.readers_of(old.rolled) for old in voided_rolls))
        for old in voided_rolls:
            if mark := self.reader.corrections.voided(old.rolled.roll.id):
                self.corrections.by_number[mark.by].rolls.append((old.rolled.roll.id, mark.detail))
        heading = isinstance(command, Note) and not changes
        note = command.text if isinstance(command, Note) and heading else corrected.note
        for id in concerned & self.then.characters.keys():
            own = moments.get(id) or [Moment(corrected.start, [], self._vitals(id))]
            left_out[id] += self._keep_voided_rolls(id, voided_rolls)
            self.entries[id].append(
                ReportEntry(
                    number=number,
                    command=text,
                    note=note if text and visibility.notes else "",
                    heading=heading,
                    voided=corrected.voided,
                    impossible=self._impossible(corrected),
                    changes=changes,
                    moments=own,
                    events=[
                        event
                        for event in corrected.events
                        if type(event) in _SUMMED_UP and id in event.characters
                    ],
                    rolls_left_out=left_out[id],
                    continued=corrected.continued,
                )
            )

    def _apply(self, events: Sequence[GameEvent]) -> None:
        for event in events:
            if type(event) in StatusProjection.reads:
                self.then.apply(event)

    def _change(self, stored: StoredChange) -> EntryChange | None:
        """Also lists the change under its correction, if it may be shown."""
        was = self.visibility.command(stored.entry, stored.was, self.then) if stored.was else None
        now = self.visibility.command(stored.entry, stored.now, self.then)
        if not (was or now):
            return None
        was = None if was == now else was
        change = EntryChange(stored.correction, stored.entry, stored.how, was, now, stored.detail)
        stored.correction.changes.append(change)
        return change

    def _named_in(self, entry: int, commands: Sequence[Command]) -> set[int]:
        """Those whose histories hold an entry even if nothing came of it."""
        if any(isinstance(command, Note | SetRule) for command in commands):
            named = {id for id, character in self.then.characters.items() if not character.dead}
        else:
            named = set()
        for command in commands:
            everyone = (*subjects_of(entry, command), *command.characters_named)
            named.update(who for who in everyone if isinstance(who, int))
        return set(filter(self.visibility.shows, named))

    def _impossible(self, corrected: CorrectedEntry) -> Impossible | None:
        mark = self.reader.corrections.impossible(corrected.entry)
        if mark is None or corrected.voided:
            return None
        shown = self.visibility.shows_refusal(corrected.command)
        return Impossible(mark.by, (mark.detail or "") if shown else "")

    def _moments(self, events: Sequence[GameEvent]) -> tuple[dict[int, list[Moment]], Counter[int]]:
        """Applies an entry's events. By character: its moments, and how many rolls they omit."""
        moments: dict[int, list[Moment]] = {}
        left_out: Counter[int] = Counter()
        for clock, group in groupby(events, lambda event: event.at):
            instant, positions = list(group), defaultdict(list)
            self._apply(instant)
            for position, event in enumerate(instant):
                for id in self.visibility.readers_of(event):
                    positions[id].append(position)
            for id, own in positions.items():
                earlier, vitals = moments.get(id, []), self._vitals(id)
                if len(earlier) >= MOST_MOMENTS and vitals == earlier[-1].vitals:
                    left_out[id] += sum(type(instant[position]) is Rolled for position in own)
                elif lines := [line for at in own if (line := self._line(id, instant, at))]:
                    moments.setdefault(id, []).append(Moment(clock, lines, vitals))
        return moments, left_out

    def _line(self, id: int, events: Sequence[GameEvent], position: int) -> str | ReportRoll | None:
        if type(event := events[position]) is Rolled:
            return self._roll(id, event, events[position + 1 :])
        return self.visibility.sentence(event)

    def _keep_voided_rolls(self, id: int, rolls: list[VoidedRoll]) -> int:
        """Returns how many are past the limit."""
        own = [old for old in rolls if id in old.rolled.characters]
        for rolled, events, position in own[:MOST_MOMENTS]:
            roll = self._roll(id, rolled, islice(events, position + 1, None))
            self.voided_rolls[id].append((rolled, roll))
        return len(own[MOST_MOMENTS:])

    def _roll(self, id: int, rolled: Rolled, later: Iterable[GameEvent]) -> ReportRoll:
        visibility, check = self.visibility, rolled.roll.check
        record, seal = self.reader.roll_record(rolled), self.reader.seal(entry_of(rolled.roll.id))
        terms = visibility.terms(rolled)
        explained = [explained_term(term, check) for term in terms]
        if terms[0].name == OWN_DICE:
            explained[0]["rule"] = "from a sheet that is not in this chart"
        effects = effects_of(rolled, later) if visibility.shows(rolled.character) else []
        tracks = [rolled.track, *(event.track_after for event in effects if event.track_after)]
        earlier = record.rethrow_of
        if earlier and not visibility.readers_of(self.reader.find_roll(earlier["id"])):
            earlier = None
        return ReportRoll(
            id=record.id,
            purpose=check.purpose,
            title=visibility.title(check),
            as_medic=id != rolled.character,
            secret=check.secret,
            terms=explained,
            arithmetic=arithmetic(terms, check.pool),
            pool=record.pool,
            dice=record.dice,
            typed=record.typed,
            source=record.source,
            proofs=record.proofs,
            result=record.result,
            outcome=rolled.roll.outcome,
            odds=odds.outcomes(check.pool),
            tracks=(tracks[0], tracks[-1]) if visibility.shows(rolled.character) else None,
            effects=[words for event in effects if (words := visibility.sentence(event))],
            rethrow_of=earlier,
            replaces=record.replaces,
            replaced_by=record.replaced_by,
            voided_by=self.corrections.by_number[record.voided_by] if record.voided_by else None,
            by=seal.by,
            receipt=seal.receipt,
        )

    def _vitals(self, id: int) -> Vitals:
        character = self.then.characters[id]
        if character.dead:  # so that every band of the timeline ends at death
            return Vitals(character.track, character.willpower, "light", True, (), None, ())
        return Vitals(
            character.track,
            character.willpower,
            character.exertion.activity,
            False,
            tuple((name, len(stacks)) for name, stacks in character.conditions.items()),
            self.visibility.name(character.care.medic.roller) if character.care else None,
            tuple(character.treatments),
        )


def _place_voided_rolls(rolls: list[tuple[Rolled, ReportRoll]], entries: list[ReportEntry]) -> None:
    """Each goes after the roll that replaced it, or else at its time in its own entry."""
    of_entry: dict[int, list[Moment]] = defaultdict(list)
    of_roll: dict[str, Moment] = {}
    for entry in entries:
        of_entry[entry.number] += entry.moments
        of_roll.update({roll.id: moment for moment in entry.moments for roll in moment.rolls})
    for rolled, roll in sorted(rolls, key=lambda pair: -entry_of(pair[1].id)):
        moments = of_entry[rolled.entry]
        index = max(0, bisect_right(moments, rolled.at, key=lambda moment: moment.clock) - 1)
        of_roll[roll.id] = of_roll.get(roll.replaced_by or "", moments[index])
        of_roll[roll.id].lines.append(roll)
