"""What a recording or a correction did."""

from collections.abc import Sequence

from ledger.application.results import Outcome
from ledger.cli import screen
from ledger.cli.screen import say
from ledger.cli.views.board import show_lines
from ledger.cli.views.history import show_outcome_history
from ledger.cli.views.status import show_character
from ledger.rules.time import format_time
from projections.command_text import format_dice

_KEYS = "entry clock receipt stopped rolls characters warnings notices changes unused_dice"
_PENDING_KEYS = "title purpose roller patient track clock pool again rote arithmetic"


def show_outcome(outcome: Outcome, as_json: bool, warnings: Sequence[str] = ()) -> None:
    """Prints the command's own result last. `warnings` are about how its words were read."""
    if as_json:
        screen.emit(outcome_fields(outcome) | {"warnings": [*outcome.warnings, *warnings]})
        return
    board = screen.current().board
    subjects, others = ([], []) if board or outcome.pending else (outcome.subjects, outcome.others)
    free_roll = any(roll.patient is None for roll in outcome.rolls)
    if subjects or outcome.changes or free_roll:
        show_lines(others, outcome.clock)
    else:
        subjects = others  # time passed, so how they stand is the result
    for remark in (*warnings, *outcome.notices):
        say(remark, fg="yellow")
    _show_events(outcome)
    if len(subjects) == 1:
        show_character(subjects[0], outcome.clock, outcome.start)
    else:
        show_lines(subjects, outcome.clock)
    if outcome.entry is None:
        say("Dry run: nothing was recorded, and no die was thrown.", bold=True)
    elif not board:
        clock = format_time(outcome.clock, outcome.start)
        say(f"Clock {clock}. Receipt {outcome.receipt}", dim=True)


def _show_events(outcome: Outcome) -> None:
    if outcome.changes:
        from ledger.cli.views.changes import show_changes

        show_changes(outcome)
    else:
        show_outcome_history(outcome)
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
