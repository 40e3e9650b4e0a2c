"""The audit of a roll or an entry. The fields of the results are the JSON keys."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Self

from ledger.application.queries.history import recorded_entry
from ledger.application.queries.reader import CampaignReader, RollResult, checked_number
from ledger.application.results import LogEntry
from ledger.domain.events.base import GameEvent
from ledger.domain.events.character import Rolled, TreatmentBegun
from ledger.domain.events.record import Entry, event_groups_in, rolls_in
from ledger.domain.rolls import Check, Term, entry_of
from ledger.domain.verifiable_dice import DiceCommitted, DiceRevealed
from ledger.domain.waits import WaitCommand
from ledger.errors import Invalid
from ledger.rules import odds, tables
from ledger.rules.dice import RollOutcome
from ledger.rules.sheet import TRAITS, Track
from ledger.text.events import History, HistoryEvent, sentence
from ledger.text.rolls import PoolTerm, RollRecord

_odds = lru_cache(1000)(odds.outcomes)  # a chart holds thousands of rolls, and few pools
_RULES = {
    **dict.fromkeys(TRAITS, "from the sheet"),
    **dict.fromkeys(tables.STAFF, "the staff's pool"),
    **dict.fromkeys(
        [*tables.FIELD.equipment, *tables.WARD.equipment], "equipment; one piece counts"
    ),
    **dict.fromkeys([*tables.FIELD.penalties, *tables.WARD.penalties], "a listed penalty"),
    **dict.fromkeys(tables.DISTRACTIONS, "the worst distraction"),
    **dict.fromkeys(map(tables.activity_term, tables.ACTIVITY), "the activity that counted"),
    "unskilled": "no dots in Medicine",
    "self-treatment": "the medic is the patient",
    "specialty": "a specialty adds a die",
    "modifier": "the Storyteller's modifier",
    "willpower": "a point spent before the roll",
    "wound-penalty": "wounds hinder actions",
    "iron-stamina": "each dot cancels a point of wound penalty",
    "primal-urge": "a werewolf adds it to healing",
    "pain": "Health Crisis: 6 less Stamina",
    "care": "the carer's successes, up to Stamina",
    "pool": "as the Storyteller named it",
    tables.FRUSTRATED: "one stack",
    tables.GLOWING_HEALTH: "the glowing-bonus setting",
}


class ExplainedTerm(PoolTerm):
    title: str
    rule: str


@dataclass(slots=True)
class RollAudit:
    """One roll in full. The tracks are the patient's or, for a free roll, the roller's."""

    roll: RollRecord
    terms: list[ExplainedTerm]
    odds: dict[RollOutcome, float]
    track_before: Track
    track_after: Track
    effects: list[str]

    @classmethod
    def of(
        cls, record: RollRecord, result: RollResult, words: Callable[[GameEvent], str | None]
    ) -> Self:
        check, before = result.rolled.roll.check, result.rolled.track
        terms = [_explained(term, check) for term in check.terms]
        effects = list(filter(None, map(words, result.effects)))
        return cls(record, terms, _odds(check.pool), before, result.track_after, effects)


@dataclass(slots=True)
class Audit:
    """The audit of an entry, or of one of its rolls.

    rolls: those that the entry recorded.
    events: the entry's. It is empty if one roll was asked for.
    later_rolls: those that later entries recorded for it: the roll of a treatment that it began,
        the rolls that used its kept dice, and those that a correction put in the place of its own.
    """

    entry: LogEntry
    rolls: list[RollAudit]
    events: list[HistoryEvent]
    later_rolls: list[RollAudit]


def audit(reader: CampaignReader, subject: str | int) -> Audit:
    if type(subject) is int:
        checked_number(subject, "An entry's number")
    if subject == "last":
        last = next(reader.newest_first(reader.recorded_rolls), None)
        subject = last.roll.id if last else reader.head.entry
    found = re.fullmatch(r"#?([0-9]{1,18})(?:\.([0-9]{1,18}))?", str(subject).strip())
    if not found:
        raise Invalid(
            f"{str(subject)[:40]!r} is neither a roll nor an entry.",
            "Write 7.2 for a roll, 7, or last.",
        )
    entry = reader.repository.entry(int(found[1]))
    line = reader.log_entry(entry.seal)
    for event in entry.events:
        if isinstance(event, DiceCommitted):
            line.remarks.append(f"commitment: {event.commitment}")
        elif isinstance(event, DiceRevealed):
            line.remarks.append(f"secret: {event.secret}")
    if found[2]:
        own, events = [reader.find_roll(f"{line.entry}.{int(found[2])}").roll.id], []
        caused = []
    else:
        own = [rolled.roll.id for rolled in rolls_in(entry.events, line.entry)]
        events = recorded_entry(reader, entry, History(reader.name, reader.roll_record)).moments
        caused = _caused_later(reader, entry)
    if isinstance(entry.seal.command, WaitCommand):
        caused += [reader.waits.used_as[id] for id in own if reader.waits.is_used(id)]
    later = {*caused, *map(reader.corrections.last_replacement, (*own, *caused))} - {*own}
    in_order = sorted(later, key=lambda id: tuple(map(int, id.split("."))))
    audit_of = partial(_audit_of, reader)
    return Audit(line, [*map(audit_of, own)], events, [*map(audit_of, in_order)])


def _caused_later(reader: CampaignReader, entry: Entry) -> list[str]:
    """The rolls that a correction gave the entry, and those of a treatment that it began."""
    number, retold = entry.seal.entry, reader.corrections.retold(entry.seal.entry)
    stored = [entry, *([reader.repository.entry(retold.by)] if retold else [])]
    events = [
        event
        for source in stored
        for group in event_groups_in(source.events)
        for event in group
        if event.entry == number
    ]
    rolls = [event.roll for event in events if type(event) is Rolled]
    began = any(type(event) is TreatmentBegun for event in events)
    if began and (retold or not any(roll.check.begun == number for roll in rolls)):
        later = (rolled.roll for rolled in reader.recorded_rolls(after=number))
        rolls += [roll for roll in later if roll.check.begun == number]
    return [roll.id for roll in rolls]


def _audit_of(reader: CampaignReader, id: str) -> RollAudit:
    """With the roll's effects in the corrected history."""
    retold = reader.corrections.retold(id)
    result = reader.rolls_stored_in(retold.by if retold else entry_of(id))[id]
    record = reader.roll_record(result.rolled)
    if retold and not record.voided:
        record.remarks.append(f"the same roll, in the story as corrected by #{retold.by}")
    return RollAudit.of(record, result, partial(sentence, name=reader.name))


def _explained(term: Term, check: Check) -> ExplainedTerm:
    exertion = check.purpose == "resistance" and term.name.endswith("-activity")
    rule = "exertion while Poisoned" if exertion else _RULES.get(term.name, "")
    return ExplainedTerm(
        name=term.name, dice=term.dice, entry=term.entry, title=term.title, rule=rule
    )
