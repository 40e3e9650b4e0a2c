"""`owed` and `answer`: the rolls that a command is waiting for."""

from typing import Any

import click

from ledger.application.results import Outcome
from ledger.cli import options, screen
from ledger.cli.registry import command
from ledger.cli.session import Session
from ledger.cli.views.owed import show_owed


@command("Recording")
@options.character(required=False, metavar="[NAME|cancel]")
@options.as_json()
@click.pass_obj
def owed(session: Session, name: str | None, as_json: bool) -> None:
    """List who owes which roll, or give up the wait.

    After `owed cancel`, the dice that were given are kept, and used when those rolls fall due.

    woundbook owed
    woundbook owed Bo
    woundbook owed cancel
    """
    if name == "cancel":
        session.show(session.book.cancel_wait(), as_json)
        return
    rolls, waiting = session.book.owed(name), session.book.waiting
    if as_json:
        screen.emit({"owed": rolls, "waiting": waiting})
    elif rolls:
        show_owed(rolls, session.book.board(everyone=False).clock)
    else:
        screen.say(waiting or "No roll is owed.")
        if waiting and not name:
            screen.say("`answer --all` ends the wait, and `owed cancel` gives it up.")


@command("Recording")
@options.character(required=False)
@options.own_roll()
@click.option("--for", "patient", metavar="PATIENT", help="Which roll, if NAME owes several.")
@click.option("--id", metavar="ID", help="Make only the roll with this id in `owed --json`.")
@click.option("--all", "everyone", is_flag=True, help="Let the ledger throw all that is owed.")
@click.option("--note", default="", metavar="TEXT", help="A remark to store with the entry.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation.")
@options.as_json()
@click.pass_obj
def answer(
    session: Session, /, name: str | None, everyone: bool, as_json: bool, **given: Any
) -> None:
    """Make a roll that is owed. With no dice, the ledger throws.

    woundbook answer Tess --dice 8,3
    woundbook answer Ana --for Luka --successes 2
    woundbook answer --all
    """
    dice, agreed = options.take_dice(given), given.pop("yes")
    if everyone == bool(name) or (everyone and (dice or given["patient"] or given["id"])):
        raise click.UsageError("Give a NAME and any dice, or else --all by itself.")

    def attempt(yes: bool, _after: int | None) -> Outcome:
        if name is None:
            return session.book.answer_all(note=given["note"], yes=yes or agreed)
        return session.book.answer(name, *dice, yes=yes or agreed, **given)

    session.show(session.confirmed(attempt, as_json), as_json)
