"""run: a file of commands, one on each line."""

import sys

import click
from pydantic import ValidationError

from ledger.application.orders import Order
from ledger.cli import options, screen
from ledger.cli.recorder import parse_order
from ledger.cli.registry import command
from ledger.cli.session import Session
from ledger.domain.commands import Command
from ledger.errors import Invalid
from ledger.text.errors import as_invalid
from ledger.text.lines import split
from ledger.text_files import read_text

encoding_option = click.option(
    "--encoding", metavar="NAME", help="The file's encoding, such as cp1252. The default is UTF-8."
)


@command("Recording")
@click.argument("file", type=click.Path(allow_dash=True, readable=False))
@encoding_option
@options.asking()
@options.recording()
@click.pass_context
def run(
    ctx: click.Context,
    file: str,
    encoding: str | None,
    ask: bool,
    note: str | None,
    yes: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Record a file of commands: all of them, or none.

    Write one command on each line. A # begins a comment. FILE may be - for standard input. Each
    line is an entry, so `undo` takes back one line at a time.

    --yes and --note apply to every line. If the clock stops early, the file is refused, unless
    that line has its own --yes.

    woundbook run gunfight.txt
    """
    session: Session = ctx.obj
    source, label = (sys.stdin.buffer, "The input") if file == "-" else (file, file)
    text = read_text(source, label, encoding)
    note = Order(command=Command(), note=note).note  # checked once for all lines
    orders = [order.replace(note=order.note or note) for order in orders_in(ctx, text)]
    if not orders:
        raise Invalid("That file holds no command.", "Write one on each line: injure Bo 2 lethal")
    asker = session.asker(ask, dry_run)
    session.show(session.book.record_all(orders, yes=yes, dry_run=dry_run, ask=asker), as_json)


def orders_in(ctx: click.Context, text: str) -> list[Order]:
    orders, lines = [], text.split("\n")
    for number, line in enumerate(lines, 1):
        where = f"Line {number}"
        try:
            if words := split(line, in_file=True):
                order, given = parse_order(ctx, words)
                if given["dry_run"] or given.get("ask"):
                    raise Invalid("--dry-run and --ask are for a whole file.", "Give them to run.")
                orders.append(order.replace(where=where))
        except click.ClickException as error:
            raise Invalid(error.format_message(), "Correct that line.").at(where) from None
        except ValidationError as error:
            raise as_invalid(error).at(where) from None
        except Invalid as error:
            raise error.at(where) from None
        screen.PROGRESS.show(number, len(lines))
    return orders
