"""Everything there is to say about a disputed roll."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Any

from ledger.application.reading.reader import Reader
from ledger.application.reading.replay import recorded_chapter
from ledger.domain.events.base import Fact
from ledger.domain.events.character import Rolled
from ledger.domain.events.record import Entry, rolls_in
from ledger.errors import Invalid
from ledger.rules import odds
from ledger.rules.dice import Outcome
from ledger.rules.track import Track
from projections.history import History, LogEntry, Moment
from projections.rolls import RollRecord
from projections.terms import rule_of


@dataclass(slots=True)
class RollAudit:
    roll: RollRecord
    terms: list[dict[str, Any]]  # name, title, dice, rule, and the entry that it came from
    odds: dict[Outcome, float]
    track_before: Track  # the patient's, or the roller's on a free roll
    track_after: Track
    effects: list[str]


@dataclass(slots=True)
class Audit:
    entry: LogEntry
    rolls: list[RollAudit]
    events: list[Moment]  # of a whole entry


def audit(reader: Reader, subject: str | int) -> Audit:
    found = re.fullmatch(r"#?([0-9]{1,18})(?:\.([0-9]{1,18}))?", str(subject).strip())
    if not found:
        raise Invalid(
            f"{str(subject)[:40]!r} is neither a roll nor an entry.", "Write 7.2 for a roll, or 7."
        )
    entry = reader.journal.entry(int(found[1]))
    line = reader.log_entry(entry.seal)
    if found[2]:
        id = reader.find_roll(f"{line.entry}.{int(found[2])}").roll.id
        return Audit(line, list(roll_audits(reader, entry, only=id)), [])
    history = History(reader.party.name, reader.roll_record)
    events = recorded_chapter(reader, entry, history).moments
    return Audit(line, list(roll_audits(reader, entry)), events)


def roll_audits(reader: Reader, entry: Entry, only: str | None = None) -> Iterator[RollAudit]:
    """Of the rolls that an entry recorded, each with its effect in the story as it stands."""
    for rolled in rolls_in(entry.events, entry.seal.entry):
        if only in (None, id := rolled.roll.id):
            retold = reader.marks.retold(id)
            facts, index = reader.tellings(retold.by if retold else entry)[id]
            audit = _roll_audit(reader, facts[index], islice(facts, index + 1, None))
            if retold and not audit.roll.voided:
                audit.roll.remarks.append(
                    f"the same roll, in the story as corrected by #{retold.by}"
                )
            yield audit


def _roll_audit(reader: Reader, rolled: Fact, later: Iterator[Fact]) -> RollAudit:
    assert isinstance(rolled, Rolled)
    record, check = reader.roll_record(rolled), rolled.roll.check
    after = takewhile(lambda fact: fact.at == rolled.at and type(fact) is not Rolled, later)
    effects = [fact for fact in after if vars(fact).get("character") == rolled.character]
    tracks = [vars(fact)["track"] for fact in (rolled, *effects) if "track" in vars(fact)]
    return RollAudit(
        roll=record,
        terms=[{**dict(t), "title": t.title, "rule": rule_of(t, check)} for t in check.terms],
        odds=odds.outcomes(check.pool),
        track_before=tracks[0],
        track_after=tracks[-1],
        effects=[words for fact in effects if (words := reader.sentence(fact))],
    )
