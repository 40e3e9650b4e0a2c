"""The audit of a roll or an entry. The fields of the results are the JSON keys."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from ledger.application.queries.history import recorded_entry
from ledger.application.queries.reader import CampaignReader, checked_number
from ledger.domain.events.base import GameEvent
from ledger.domain.events.character import Rolled
from ledger.domain.events.record import Entry, rolls_in
from ledger.errors import Invalid
from ledger.rules import odds
from ledger.rules.dice import RollOutcome
from ledger.rules.track import Track
from projections.history import History, HistoryEvent, LogEntry
from projections.rolls import ExplainedTerm, RollRecord, explained_term


@dataclass(slots=True)
class RollAudit:
    """One roll in full. The tracks are the patient's or, for a free roll, the roller's."""

    roll: RollRecord
    terms: list[ExplainedTerm]
    odds: dict[RollOutcome, float]
    track_before: Track
    track_after: Track
    effects: list[str]


@dataclass(slots=True)
class Audit:
    """`events` is empty if one roll was asked for."""

    entry: LogEntry
    rolls: list[RollAudit]
    events: list[HistoryEvent]


def audit(reader: CampaignReader, subject: str | int) -> Audit:
    if type(subject) is int:
        checked_number(subject, "An entry's number")
    found = re.fullmatch(r"#?([0-9]{1,18})(?:\.([0-9]{1,18}))?", str(subject).strip())
    if not found:
        raise Invalid(
            f"{str(subject)[:40]!r} is neither a roll nor an entry.", "Write 7.2 for a roll, or 7."
        )
    entry = reader.repository.entry(int(found[1]))
    line = reader.log_entry(entry.seal)
    if found[2]:
        id = reader.find_roll(f"{line.entry}.{int(found[2])}").roll.id
        return Audit(line, list(roll_audits(reader, entry, only=id)), [])
    history = History(reader.name, reader.roll_record)
    events = recorded_entry(reader, entry, history).moments
    return Audit(line, list(roll_audits(reader, entry)), events)


def roll_audits(
    reader: CampaignReader, entry: Entry, only: str | None = None
) -> Iterator[RollAudit]:
    """Audits the rolls that an entry recorded, each with its effects in the corrected history."""
    for rolled in rolls_in(entry.events, entry.seal.entry):
        if only in (None, id := rolled.roll.id):
            retold = reader.corrections.retold(id)
            found = reader.rolls_stored_in(retold.by if retold else entry)[id]
            audit = audit_roll(reader, found.rolled, found.events[found.position + 1 :])
            if retold and not audit.roll.voided:
                audit.roll.remarks.append(
                    f"the same roll, in the story as corrected by #{retold.by}"
                )
            yield audit


def audit_roll(reader: CampaignReader, rolled: Rolled, later: Iterable[GameEvent]) -> RollAudit:
    """`later` is the events that follow the roll in its entry."""
    after = takewhile(lambda event: event.at == rolled.at and type(event) is not Rolled, later)
    effects = [event for event in after if rolled.character in event.characters]
    tracks = [rolled.track, *(event.track_after for event in effects if event.track_after)]
    check = rolled.roll.check
    return RollAudit(
        roll=reader.roll_record(rolled),
        terms=[explained_term(term, check) for term in check.terms],
        odds=odds.outcomes(check.pool),
        track_before=tracks[0],
        track_after=tracks[-1],
        effects=[words for event in effects if (words := reader.sentence(event))],
    )
