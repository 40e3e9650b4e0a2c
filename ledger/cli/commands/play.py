"""`play`: a prompt that stays open."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress

import click

from ledger.cli import screen
from ledger.cli.main import run_line
from ledger.cli.registry import command
from ledger.cli.session import Session

_QUIT = ("quit", "exit")


@command("Recording")
@click.pass_obj
def play(session: Session) -> None:
    """Run a fight at a prompt that stays open, with the board in view.

    Type any command without `woundbook`. A line that starts with a name marks damage. Each
    line is recorded before the next prompt. Tab completes, Up and Ctrl-R recall a line,
    Ctrl-C abandons one, and Ctrl-D or `quit` leaves.

    From a pipe, it reads a command a line, draws no board and goes on after an error.

    woundbook play
    > add Thug --count 6 --npc
    > thug1 thug2 4L
    > turn
    """
    book = session.book
    if screen.interactive() and screen.current().out.isatty() and os.getenv("TERM") != "dumb":
        from ledger.cli.play_prompt import Prompt

        lines = Prompt(session).lines()
    else:
        lines = _plain_lines()
    for line in lines:
        if line.strip().casefold() in _QUIT:
            break
        with suppress(KeyboardInterrupt):
            run_line(session, line)
        if session.interrupted and not screen.interactive():
            break
    screen.say(f"Receipt {book.receipt}")


def _plain_lines() -> Iterator[str]:
    """For a pipe, or a terminal that cannot draw the board."""
    while True:
        try:
            if screen.interactive():
                with screen.on_stderr() as errors:
                    errors.write("> ", flush=True)
            if not (line := sys.stdin.readline()):
                return
        except KeyboardInterrupt:
            if not screen.interactive():
                return
            screen.say()
        else:
            yield line.rstrip("\r\n")
