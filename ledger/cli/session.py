"""The campaign that commands work on, and the questions that they ask the user."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import cached_property

from ledger.application.results import Outcome
from ledger.cli import screen
from ledger.cli.views.outcome import show_outcome
from ledger.domain.commands import Dice
from ledger.domain.table_dice import Ask, PendingRoll
from ledger.domain.text import casefolded, counted
from ledger.errors import Invalid, NeedsConfirmation, Refused, Unavailable
from ledger.rules.time import format_time
from ledger.text import times
from ledger.text.dice import read_dice
from ledger.woundbook import Woundbook

DEFAULT_FILE = "campaign.woundbook"


class Session:
    """One campaign, opened when first needed, and the progress of the command that is running.

    receipt: of the last entry that a command recorded.
    committing: the last entry of the command, once its commit has begun.
    recorded: the command's commit has finished.
    interrupted: Ctrl-C was pressed during the command.
    warnings: about how the command's words were read, to be shown with its result.
    """

    def __init__(self, location: str = DEFAULT_FILE) -> None:
        self.location = location
        self.open_book: Woundbook | None = None
        self.receipt: str | None = None
        self.begin_command()

    def begin_command(self) -> None:
        """Forgets the command before, for a session that runs several."""
        self.committing: int | None = None
        self.recorded = False
        self.warnings: list[str] = []
        self.interrupted = False
        with suppress(AttributeError):
            del self.start

    @property
    def book(self) -> Woundbook:
        if self.open_book is None:
            self.book = Woundbook.open(self.location, short_names=True)
            self.book.on_progress(screen.PROGRESS.show)
            return self.book
        return self.open_book

    @book.setter
    def book(self, book: Woundbook) -> None:
        self.open_book = book
        book.on_commit(self.begin_commit)

    def close(self) -> None:
        screen.PROGRESS.clear()
        if self.open_book:
            self.open_book.close()

    def begin_commit(self, entry: int) -> None:
        self.committing = entry

    def interrupt(self) -> None:
        """Handles Ctrl-C. Once a commit has begun, the first press lets the command finish."""
        again, self.interrupted = self.interrupted, True
        if self.committing is None or again:
            raise KeyboardInterrupt

    @cached_property
    def start(self) -> datetime | None:
        return self.book.board().start

    def has_character(self, name: str) -> bool:
        """Whether this is a character's whole name."""
        return any(
            casefolded(name) == casefolded(other.name) for other in self.book.board().characters
        )

    def check_vacant(self) -> None:
        """For the dry run of a command that would start a campaign."""
        taken = os.path.lexists(self.location)
        with suppress(Unavailable), Woundbook.open(self.location):
            taken = True
        if taken:
            raise Refused(f"{self.location} exists already.", "Choose another name.")

    def warn_about_units(self, text: str) -> None:
        self.warnings = list(dict.fromkeys([*self.warnings, *times.duration_warnings(text)]))

    def duration(self, text: str) -> int:
        self.warn_about_units(text)
        return times.duration(text)

    def time(self, text: str) -> int:
        self.warn_about_units(text)
        return times.time(text, self.start)

    def set_receipt(self, receipt: str | None) -> None:
        """Follows a command. `receipt` is None if it recorded nothing."""
        self.recorded = receipt is not None
        self.receipt = receipt or self.receipt

    def show(self, outcome: Outcome, as_json: bool) -> None:
        """Prints the result of a command that records or corrects."""
        self.set_receipt(outcome.receipt)
        show_outcome(outcome, as_json, self.warnings)

    def confirmed(self, attempt: Callable[[bool, int | None], Outcome], as_json: bool) -> Outcome:
        """Calls `attempt(yes, after)`. If that needs confirmation, asks, and calls it again."""
        try:
            outcome = attempt(False, None)
        except NeedsConfirmation as question:
            if question.preview:
                from ledger.cli.views.changes import show_changes

                with screen.on_stderr(as_json or not screen.interactive()):
                    show_changes(question.preview)
            if not screen.interactive():
                raise
            if screen.prompt(f"{question.cause} Go ahead? [y/N]").lower() not in ("y", "yes"):
                raise Refused("Cancelled. Nothing was recorded.") from None
            outcome = attempt(True, question.after)
        self.set_receipt(outcome.receipt)
        return outcome

    def asker(self, ask: bool, dry_run: bool) -> Ask | None:
        """Asks for every roll with --ask, or else for those that players must throw."""
        if ask:
            return self.ask
        if dry_run or not screen.interactive():
            return None
        if self.book.board().settings["player-dice"] == "off":
            return None
        return lambda roll: self.ask(roll) if roll.player_dice else None

    def ask(self, roll: PendingRoll) -> Dice | None:
        """Shows a pool, and reads what the table rolled. None lets the ledger throw."""
        with screen.on_stderr():
            screen.beside(f"At {format_time(roll.clock, self.start)}: {roll.title}", roll.track, 0)
            screen.say(roll.arithmetic, 2, bold=True)
            if roll.warning:
                screen.say(roll.warning, 2, fg="red")
        question = "Faces, a count (2s), dramatic, or Enter to let the ledger throw:"
        if roll.recorded:
            more = counted(roll.lacks, "more die", "more dice")
            question = f"It needs {more}. Faces, or Enter to let the ledger throw:"
        while answer := screen.prompt(question):
            try:
                dice = read_dice(answer)
                roll.accept(dice)
            except (Invalid, Refused) as error:
                if not screen.interactive():
                    raise
                screen.complain(error)
            else:
                return dice
        return None
