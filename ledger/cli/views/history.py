"""Entries, and what came of them."""

from collections.abc import Iterable
from datetime import datetime

from ledger.cli.screen import beside, say
from ledger.cli.views.rolls import show_roll
from ledger.rules.time import format_time
from projections.history import HistoryEntry, HistoryEvent, LogEntry

_CHANGE_THE_TRACK = {"injured", "healed", "wounds-converted", "sheet-edited"}
_GRAVE = ("is Dying.", "Health Crisis.")


def show_log(entries: Iterable[LogEntry], start: datetime | None) -> None:
    clock, column = None, 16 if start else 9
    for entry in entries:
        # An entry's clock is where it left the story, so the time is shown beside it.
        time = format_time(entry.clock, start) if entry.clock != clock else ""
        column = max(column, len(time))
        lead, clock = f"{entry.entry:>4}  {time:<{column}} ", entry.clock
        struck = entry.voided or bool(entry.impossible)
        words = f"~~{entry.command}~~" if entry.voided else entry.command
        say(lead + words, hang=len(lead) + 2, dim=struck)
        _show_margin(entry.note, entry.remarks, len(lead) + 2)
    if clock is None:
        say("No entry matches.")


def show_chapters(
    chapters: Iterable[HistoryEntry], start: datetime | None, every_track: bool
) -> None:
    clock = None
    for chapter in chapters:
        words = f"~~{chapter.command}~~" if chapter.voided else chapter.command
        say(f"#{chapter.entry} {words}", hang=4, bold=not chapter.voided)
        _show_margin(chapter.note, chapter.remarks, 2)
        if clock is None and not every_track:
            clock = chapter.began_at
        for moment in chapter.moments:
            if moment.clock != clock:
                clock = moment.clock
                say(f"At {format_time(clock, start)}:", 2, fg="cyan")
            show_moment(moment, every_track)


def show_moment(moment: HistoryEvent, every_track: bool) -> None:
    if moment.event == "noted":
        return  # its command has just said it
    track = moment.track if every_track or moment.event in _CHANGE_THE_TRACK else None
    if moment.roll:
        show_roll(moment.roll, track)
    else:
        grave = moment.event == "died" or (
            moment.event == "condition-gained" and moment.text.endswith(_GRAVE)
        )
        beside(moment.text, track, 4, fg="red" if grave else None)


def _show_margin(note: str, remarks: list[str], indent: int) -> None:
    if note:
        say(f"note: {note}", indent, dim=True)
    for remark in remarks:
        say(remark, indent, fg="yellow")
