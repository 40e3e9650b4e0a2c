"""A text of recording commands, one a line."""

import re
import shlex

import click
from pydantic import ValidationError

from ledger.api import Invalid, Order
from ledger.application.validation_errors import as_invalid
from ledger.cli import screen
from ledger.cli.recorder import parse_order

LONGEST_LINE = 20_000
# What a word processor makes of quotes. Beside straight ones, they are text.
_CURLED = str.maketrans("\u201c\u201d", '""')
_QUOTE = re.compile(r"""["]|(?<!\w)'""")
_PIECES = re.compile(
    r"""\\.|"(?:[^"\\]|\\.)*"|(?P<apostrophe>(?<=\w)')|'[^']*'|(?P<comment>(?<!\S)\#.*)"""
)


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
                orders.append(order.replace(where=where))
        except click.ClickException as error:
            raise Invalid(error.format_message(), "Correct that line.").at(where) from None
        except ValidationError as error:
            raise as_invalid(error).at(where) from None
        except Invalid as error:
            raise error.at(where) from None
        screen.PROGRESS.show(number, len(lines))
    return orders


def split(line: str) -> list[str]:
    """Words as a shell would read them, except that O'Neil needs no quotes."""
    if len(line) > LONGEST_LINE:
        raise Invalid(f"It is longer than {LONGEST_LINE:,} characters.", "Give one command a line.")
    line = (line if _QUOTE.search(line) else line.translate(_CURLED)).replace("\u00a0", " ")
    try:
        return shlex.split(_PIECES.sub(_for_the_shell, line))
    except ValueError:
        raise Invalid("A quotation is not closed.", 'Close it: note "like this".') from None


def _for_the_shell(piece: re.Match[str]) -> str:
    return {"apostrophe": r"\'", "comment": ""}.get(piece.lastgroup or "", piece[0])
