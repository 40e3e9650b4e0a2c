"""Everything there is to say about a disputed roll."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Any

from ledger.application.queries.history import recorded_chapter
from ledger.application.queries.reader import CampaignReader
from ledger.domain.events.base import GameEvent
from ledger.domain.events.character import Rolled
from ledger.domain.events.record import Entry, rolls_in
from ledger.errors import Invalid
from ledger.rules import odds
from ledger.rules.dice import RollOutcome
from ledger.rules.track import Track
from projections.history import History, HistoryEvent, LogEntry
from projections.rolls import RollRecord, rule_of


@dataclass(slots=True)
class RollAudit:
    roll: RollRecord
    terms: list[dict[str, Any]]  # name, title, dice, rule, and the entry that it came from
    odds: dict[RollOutcome, float]
    track_before: Track  # the patient's, or the roller's on a free roll
    track_after: Track
    effects: list[str]


@dataclass(slots=True)
class Audit:
    entry: LogEntry
    rolls: list[RollAudit]
    events: list[HistoryEvent]  # of a whole entry


def audit(reader: CampaignReader, subject: str | int) -> Audit:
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
    history = History(reader.party.name, reader.roll_record)
    events = recorded_chapter(reader, entry, history).moments
    return Audit(line, list(roll_audits(reader, entry)), events)


def roll_audits(
    reader: CampaignReader, entry: Entry, only: str | None = None
) -> Iterator[RollAudit]:
    """Of the rolls that an entry recorded, each with its effect in the story as it stands."""
    for rolled in rolls_in(entry.events, entry.seal.entry):
        if only in (None, id := rolled.roll.id):
            retold = reader.marks.retold(id)
            events, index = reader.tellings(retold.by if retold else entry)[id]
            audit = _roll_audit(reader, events[index], islice(events, index + 1, None))
            if retold and not audit.roll.voided:
                audit.roll.remarks.append(
                    f"the same roll, in the story as corrected by #{retold.by}"
                )
            yield audit


def _roll_audit(reader: CampaignReader, rolled: GameEvent, later: Iterator[GameEvent]) -> RollAudit:
    assert isinstance(rolled, Rolled)
    record, check = reader.roll_record(rolled), rolled.roll.check
    after = takewhile(lambda event: event.at == rolled.at and type(event) is not Rolled, later)
    effects = [event for event in after if vars(event).get("character") == rolled.character]
    tracks = [vars(event)["track"] for event in (rolled, *effects) if "track" in vars(event)]
    return RollAudit(
        roll=record,
        terms=[{**dict(t), "title": t.title, "rule": rule_of(t, check)} for t in check.terms],
        odds=odds.outcomes(check.pool),
        track_before=tracks[0],
        track_after=tracks[-1],
        effects=[words for event in effects if (words := reader.sentence(event))],
    )
