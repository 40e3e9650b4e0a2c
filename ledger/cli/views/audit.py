"""An audit, short enough to paste in a chat."""

from datetime import UTC, datetime

from ledger.application.queries.audit import Audit, RollAudit
from ledger.cli.screen import boxes, say
from ledger.cli.views.history import show_event
from ledger.cli.views.rolls import thrown
from ledger.rules.time import format_time

# With these, an audit stays within a chat message's 2,000 characters.
IN_FULL, IN_BRIEF, LONGEST = 2, 10, 200


def show_audit(audit: Audit, start: datetime | None) -> None:
    entry = audit.entry
    say(f"#{entry.entry} {_clipped(entry.command)}", hang=4, bold=True)
    say(f"Typed by {entry.by} on {entry.typed_at.astimezone(UTC):%Y-%m-%d at %H:%M:%S} UTC.", 2)
    for remark in [*([f"note: {entry.note}"] if entry.note else []), *entry.remarks]:
        say(_clipped(remark), 2, fg="yellow")
    if not audit.rolls:
        say("It recorded no roll.", 2)
        for event in audit.events[:IN_BRIEF]:
            show_event(event, every_track=False)
    elif len(audit.rolls) <= IN_FULL:
        for found in audit.rolls:
            say()
            _show_in_full(found, start)
    else:
        for roll in (found.roll for found in audit.rolls[:IN_BRIEF]):
            marked = " (voided)" if roll.voided else " (a rethrow)" if roll.rethrow_of else ""
            say(
                _clipped(f"{roll.id} {roll.title}{marked}. Pool {roll.pool}. {thrown(roll)}", 120),
                2,
            )
        more = f"{len(audit.rolls) - IN_BRIEF:,} more rolls follow. " * (
            len(audit.rolls) > IN_BRIEF
        )
        say(f"{more}For one in full: woundbook audit {audit.rolls[0].roll.id}", 2)
    say(f"Receipt {entry.receipt}", dim=True)


def _show_in_full(audit: RollAudit, start: datetime | None) -> None:
    roll = audit.roll
    say(f"Roll {roll.id}: {_clipped(roll.title)}, at {format_time(roll.clock, start)}", bold=True)
    for remark in roll.remarks:
        say(_clipped(remark[0].upper() + remark[1:]), 2, fg="yellow")
    column = max((len(term["title"]) for term in audit.terms), default=0)
    for term in audit.terms:
        say(f"{term['dice']:+3} {term['title']:<{column}}  {term['rule']} (#{term['entry']})", 2)
    say(f"= {roll.arithmetic.rpartition(' = ')[2]}", 4)
    say(thrown(roll), 2, bold=True)
    if audit.effects:
        say(" ".join(audit.effects), 2, hang=0)
    say(f"Before {boxes(audit.track_before)}", 2, hang=7)
    say(f"After  {boxes(audit.track_after)}", 2, hang=7)
    chances = (
        f"{outcome.replace('-', ' ')} {_percent(p)}" for outcome, p in audit.odds.items() if p
    )
    say(f"Odds: {', '.join(chances)}", 2)


def _percent(chance: float) -> str:
    return "under 0.01%" if chance < 1e-4 else "over 99.99%" if chance > 0.9999 else f"{chance:.2%}"


def _clipped(text: str, length: int = LONGEST) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."
