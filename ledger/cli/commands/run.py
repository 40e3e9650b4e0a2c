"""run."""

import shlex
import sys

import click
from pydantic import ValidationError

from ledger.api import Invalid, Order
from ledger.application.text_files import read_text
from ledger.cli import options, screen
from ledger.cli.recorder import parse_order
from ledger.cli.session import Session, ask_the_table
from ledger.cli.views.outcome import show_outcome
from ledger.cli.words import as_invalid

LONGEST_LINE = 20_000
# What a word processor makes of quotes and spaces.
_CURLED = str.maketrans("\u201c\u201d\u00a0", '"" ')


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, readable=False))
@options.asking()
@options.recording()
@click.pass_context
def run(
    ctx: click.Context,
    file: str,
    ask: bool,
    note: str | None,
    yes: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Record a text file of commands, one a line, all or none.

    A # begins a comment, and FILE may be - for standard input. --yes and --note apply to every
    line.

    \b
    Example:
      woundbook run gunfight.txt
    """
    session: Session = ctx.obj
    text = read_text(sys.stdin.buffer if file == "-" else file)
    orders = [
        order.but(yes=yes or order.yes, note=order.note or Order(command=None, note=note).note)
        for order in orders_in(ctx, text)
    ]
    if not orders:
        raise Invalid(
            "That file holds no command.", "Write one a line, such as `injure Bo 2 lethal`."
        )
    outcome = session.book.record_all(orders, dry_run=dry_run, ask=ask_the_table if ask else None)
    session.recorded = not dry_run
    show_outcome(outcome, as_json)


def orders_in(ctx: click.Context, text: str) -> list[Order]:
    orders, lines = [], text.split("\n")
    for number, line in enumerate(lines, 1):
        where = f"Line {number}"
        try:
            if words := split(line):
                order, given = parse_order(ctx, words)
                if given["dry_run"] or given.get("ask"):
                    raise Invalid(
                        "--dry-run and --ask are for a whole file.", "Give them to `run`."
                    )
                orders.append(order.but(where=where))
        except click.ClickException as error:
            raise Invalid(error.format_message(), "Correct that line.").at(where) from None
        except ValidationError as error:
            raise as_invalid(error).at(where) from None
        except Invalid as error:
            raise error.at(where) from None
        screen.PROGRESS.show(number, len(lines))
    return orders


def split(line: str) -> list[str]:
    """Words as a shell would read them: a # begins a comment only where a word could begin."""
    if len(line) > LONGEST_LINE:
        raise Invalid(f"It is longer than {LONGEST_LINE:,} characters.", "Give one command a line.")
    line = line if '"' in line else line.translate(_CURLED)
    lexer, words = shlex.shlex(line, posix=True), list[str]()
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        while not line[lexer.instream.tell() :].lstrip().startswith("#"):  # type: ignore[attr-defined]
            if (word := lexer.get_token()) is None:
                break
            words.append(word)
    except ValueError:
        raise Invalid(
            "A quotation is not closed.",
            'Put a name with an apostrophe in double quotes: "O\'Neil".',
        ) from None
    return words
