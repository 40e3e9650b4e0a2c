"""The campaign that commands work on, and the questions that they ask the user."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import cached_property

from ledger.api import Dice, Invalid, NeedsConfirmation, Refused, Unavailable, Woundbook
from ledger.application.results import Outcome
from ledger.application.woundbook import repository_of
from ledger.cli import parsing, screen
from ledger.domain.table_dice import PendingRoll
from ledger.rules.time import format_time

DEFAULT_FILE = "campaign.woundbook"


class Session:
    """One campaign, opened when first needed, and the progress of the command that is running.

    committing: the last entry of the command, once its commit has begun.
    recorded: the command's commit has finished.
    """

    def __init__(self, location: str = DEFAULT_FILE) -> None:
        self.location = location
        self.open_book: Woundbook | None = None
        self.committing: int | None = None
        self.recorded = False
        self._interrupted = False

    @property
    def book(self) -> Woundbook:
        if self.open_book is None:
            self.book = Woundbook.open(self.location)
            return self.book
        return self.open_book

    @book.setter
    def book(self, book: Woundbook) -> None:
        self.open_book = book
        book.on_progress(screen.PROGRESS.show)
        repository_of(book).on_commit(self.begin_commit)

    def close(self) -> None:
        screen.PROGRESS.clear()
        if self.open_book:
            self.open_book.close()

    def begin_commit(self, entry: int) -> None:
        self.committing = entry

    def interrupt(self) -> None:
        """Handles Ctrl-C. Once a commit has begun, the first press lets the command finish."""
        if self.committing is None or self._interrupted:
            raise KeyboardInterrupt
        self._interrupted = True

    @cached_property
    def start(self) -> datetime | None:
        return self.book.status().start

    def check_vacant(self) -> None:
        """For the dry run of a command that would start a campaign."""
        taken = os.path.lexists(self.location)
        with suppress(Unavailable), Woundbook.open(self.location):
            taken = True
        if taken:
            raise Refused(f"{self.location} exists already.", "Choose another name.")

    def time(self, text: str) -> int:
        return parsing.time(text, self.start)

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
        self.recorded = outcome.entry is not None
        return outcome

    def ask(self, roll: PendingRoll) -> Dice | None:
        """Shows a pool, and reads what the table rolled. None lets the ledger throw."""
        with screen.on_stderr():
            screen.beside(f"At {format_time(roll.clock, self.start)}: {roll.title}", roll.track, 0)
            screen.say(roll.arithmetic, 2, bold=True)
        question = "Faces, a count (2s), dramatic, or Enter to let the ledger throw:"
        while answer := screen.prompt(question):
            try:
                dice = parsing.dice(answer)
                roll.accept(dice)
            except (Invalid, Refused) as error:
                if not screen.interactive():
                    raise
                screen.complain(error)
            else:
                return dice
        return None
