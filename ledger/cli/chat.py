"""For chat bots: runs a typed line, and gives the text that the command line would print."""

from dataclasses import dataclass
from io import StringIO

import click

from ledger.cli import screen
from ledger.cli.main import run_line
from ledger.cli.registry import SECTIONS
from ledger.cli.session import Session
from ledger.errors import Refused
from ledger.woundbook import Woundbook

# Any other command, and any use of a file, is refused.
_SECTIONS = ("Recording", "Correcting", "Reading", "Sharing")
_OTHERS = ("add", "edit", "retire", "verify")


@dataclass(frozen=True)
class Reply:
    """What a line did.

    text: all that the command line would print, errors included, with no colour.
    exit_code: as on the command line. Only 0 records anything.
    receipt: of the entry that was recorded, if one was.
    """

    text: str
    exit_code: int
    receipt: str | None


def reply(book: Woundbook, line: str, *, width: int = 80) -> Reply:
    """Runs one line, as typed at the `play` prompt. It reaches no file and no other campaign."""
    session, text = Session(book.label), StringIO()
    session.book = book
    chat = screen.Screen(text, text, max(40, width), False, _no_answer, interactive=False)
    with screen.using(chat):
        exit_code = run_line(session, line, _check_allowed)
    return Reply(text.getvalue(), exit_code, session.receipt)


def _check_allowed(ctx: click.Context) -> None:
    paths = (given.name for given in ctx.command.params if isinstance(given.type, click.Path))
    allowed = SECTIONS[ctx.info_name or ""] in _SECTIONS or ctx.info_name in _OTHERS
    if not allowed or any(ctx.params[name or ""] is not None for name in paths):
        raise Refused("A chat line can use only the open campaign, and no file.", "Use a shell.")


def _no_answer(_question: str) -> str:
    raise Refused("A chat line cannot ask for dice.", "Give them with --dice or --roll.")
