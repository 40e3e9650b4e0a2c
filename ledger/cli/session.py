"""One run of the program: the campaign that it names, opened when first needed."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Self

from ledger.api import Dice, Invalid, NeedsConfirmation, Refused, Unavailable, Woundbook
from ledger.application.results import Outcome
from ledger.cli import parsing, screen
from ledger.domain.table_dice import PendingRoll
from ledger.rules.time import format_time


class Session:
    def __init__(self, location: str) -> None:
        self.location = location
        self.recorded = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        screen.PROGRESS.clear()
        if "book" in vars(self):
            self.book.close()

    @cached_property
    def book(self) -> Woundbook:
        book = Woundbook.open(self.location)
        book.on_progress(screen.PROGRESS.show)
        return book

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
        """If the attempt needs confirmation, asks, and makes it again on the same state."""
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
                raise Refused("Called off. Nothing was recorded.") from None
            outcome = attempt(True, question.after)
        self.recorded = outcome.entry is not None
        return outcome

    def ask(self, call: PendingRoll) -> Dice | None:
        """Shows a pool, and reads what the table rolled."""
        with screen.on_stderr():
            screen.beside(f"At {format_time(call.clock, self.start)}: {call.title}", call.track, 0)
            screen.say(call.arithmetic, 2, bold=True)
        while True:
            answer = screen.prompt(
                "Faces, a count (2s), dramatic, or Enter to let the ledger throw:"
            )
            if not answer:
                return None
            try:
                dice = parsing.dice(answer)
                call.accept(dice)
            except (Invalid, Refused) as error:
                if not screen.interactive():
                    raise
                screen.complain(error)
            else:
                return dice
