"""What a recording or a correction did."""

from collections.abc import Sequence

from ledger.application.results import Outcome
from ledger.cli.screen import current, emit, say
from ledger.cli.views.board import show_lines
from ledger.cli.views.history import show_history
from ledger.cli.views.status import activity, care, show_advice, show_character
from ledger.rules.time import HOUR, format_time
from ledger.text.commands import format_dice
from ledger.text.history import HistoryEntry
from projections.status import CharacterStatus

MOST_IN_DETAIL = 2  # more characters than this get a line each

_KEYS = "entry clock receipt stopped rolls characters warnings notices changes unused_dice"
_PENDING_KEYS = "title purpose roller patient track clock pool again rote arithmetic"


def show_outcome(outcome: Outcome, as_json: bool, warnings: Sequence[str] = ()) -> None:
    """Others who are in danger come first, so that the command's own result is last."""
    if as_json:
        emit(outcome_fields(outcome) | {"warnings": [*outcome.warnings, *warnings]})
        return
    in_view = current().board
    if not in_view:
        show_lines(outcome.in_danger, outcome.clock)
    notices = [*warnings, *outcome.notices]
    history = list(outcome.history(brief=True))
    if outcome.changes:
        from ledger.cli.views.changes import show_changes

        show_changes(outcome)
        _show_notices(notices, indent=2)
    else:
        _show_notices(notices, indent=0)  # a notice may be about a roll that follows
        show_history(history, outcome.start, every_track=False)
    _show_remarks(outcome)
    changed = [] if outcome.pending else _changed(outcome, history)
    if in_view:
        for character in changed:
            show_advice(character)
    else:
        _show_characters(outcome, changed)
    if not (outcome.changes or outcome.pending) and _seconds_passed(history, outcome.clock) >= HOUR:
        _show_activity_and_care(
            outcome, [] if in_view or len(changed) > MOST_IN_DETAIL else changed
        )
    if outcome.entry is None:
        say("Dry run: nothing was recorded, and no die was thrown.", bold=True)
    elif not in_view:
        clock = format_time(outcome.clock, outcome.start)
        say(f"Clock {clock}. Receipt {outcome.receipt}", dim=True)


def _show_notices(notices: Sequence[str], indent: int) -> None:
    for notice in notices:
        say(notice, indent, fg="yellow")


def _seconds_passed(history: list[HistoryEntry], clock: int) -> int:
    return clock - history[0].began_at if history else 0


def _changed(outcome: Outcome, history: list[HistoryEntry]) -> list[CharacterStatus]:
    """The one character whom the command changed or, of several, the player characters."""
    events = (event for entry in history for event in entry.moments)
    names = {
        event.character
        for event in events
        if event.event != "summary" and (event.roll is None or event.roll.patient)
    }
    changed = [character for character in outcome.characters if character.name in names]
    return changed if len(changed) == 1 else [one for one in changed if one.role == "pc"]


def _show_characters(outcome: Outcome, characters: list[CharacterStatus]) -> None:
    if len(characters) > MOST_IN_DETAIL:
        say()
        show_lines(characters, outcome.clock)
        return
    for character in characters:
        say()
        show_character(character, outcome.clock, outcome.start)


def _show_activity_and_care(outcome: Outcome, shown: list[CharacterStatus]) -> None:
    """After hours of waiting, so that a forgotten bed rest is noticed before it costs dice."""
    waiting = [
        f"{character.name} ({activity(character)}, {care(character)})"
        for character in outcome.patients
        if character.role == "pc" and character.next_healing_at and character not in shown
    ]
    if waiting:
        say(f"Healing: {'; '.join(waiting)}.")


def _show_remarks(outcome: Outcome) -> None:
    if (roll := outcome.pending) and not outcome.changes:
        say(f"To roll at {format_time(roll.clock, outcome.start)}: {roll.title}", 2, bold=True)
        say(roll.arithmetic, 4, bold=True)
    if outcome.stopped:
        say(f"The clock stopped early. {outcome.stopped}", 2, fg="red", bold=True)
    for dice in outcome.unused_dice:
        say(f"No roll came to use {format_dice(dice, str)}.", 2, fg="yellow")
    if outcome.entry is None and outcome.warnings:
        say(f"Needs confirmation: {' '.join(outcome.warnings)}", 2, fg="yellow")


def outcome_fields(outcome: Outcome) -> dict[str, object]:
    roll = outcome.pending
    pending = roll and {key: getattr(roll, key) for key in _PENDING_KEYS.split()}
    return {key: getattr(outcome, key) for key in _KEYS.split()} | {"pending": pending}
