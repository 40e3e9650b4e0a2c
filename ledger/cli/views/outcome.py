"""What a recording or a correction did."""

from collections.abc import Sequence

from ledger.application.results import Outcome
from ledger.cli.screen import emit, say
from ledger.cli.views.history import show_history
from ledger.cli.views.status import show_character
from ledger.rules.time import format_time
from projections.command_text import format_dice

_KEYS = "entry clock receipt stopped rolls characters warnings notices changes unused_dice"
_CALL_KEYS = "title purpose roller patient track clock pool again rote arithmetic"


def show_outcome(outcome: Outcome, as_json: bool, warnings: Sequence[str] = ()) -> None:
    if as_json:
        emit(outcome_fields(outcome) | {"warnings": [*outcome.warnings, *warnings]})
        return
    for remark in (*warnings, *outcome.notices):
        say(remark, fg="yellow")
    if outcome.changes:
        from ledger.cli.views.changes import show_changes

        show_changes(outcome)
    else:
        show_history(outcome.history(brief=True), outcome.start, every_track=False)
    _show_remarks(outcome)
    if not outcome.pending:
        for character in outcome.patients:
            say()
            show_character(character, outcome.clock, outcome.start)
    say()
    if outcome.entry is None:
        say("Dry run: nothing was recorded, and no die was thrown.", bold=True)
    else:
        say(
            f"Clock {format_time(outcome.clock, outcome.start)}. Receipt {outcome.receipt}",
            dim=True,
        )


def _show_remarks(outcome: Outcome) -> None:
    if (call := outcome.pending) and not outcome.changes:
        say(f"To roll at {format_time(call.clock, outcome.start)}: {call.title}", 2, bold=True)
        say(call.arithmetic, 4, bold=True)
    if outcome.stopped:
        say(f"The clock stopped early. {outcome.stopped}", 2, fg="red", bold=True)
    for dice in outcome.unused_dice:
        say(f"No roll came to use {format_dice(dice, str)}.", 2, fg="yellow")
    if outcome.entry is None and outcome.warnings:
        say(f"Needs confirmation: {' '.join(outcome.warnings)}", 2, fg="yellow")


def outcome_fields(outcome: Outcome) -> dict[str, object]:
    call = outcome.pending
    pending = call and {key: getattr(call, key) for key in _CALL_KEYS.split()}
    return {key: getattr(outcome, key) for key in _KEYS.split()} | {"pending": pending}
