"""run."""

import sys

import click

from ledger.api import Invalid
from ledger.application.orders import checked_note
from ledger.application.text_files import read_text
from ledger.cli import options
from ledger.cli.script import orders_in
from ledger.cli.session import Session
from ledger.cli.views.outcome import show_outcome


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
    line, but only a line's own --yes goes on after a clock that stopped early. Each
    line is an entry, so `undo` takes back one line at a time.

    \b
    Example:
      woundbook run gunfight.txt
    """
    session: Session = ctx.obj
    text = read_text(sys.stdin.buffer if file == "-" else file)
    note = checked_note(note)
    orders = [order.replace(note=order.note or note) for order in orders_in(ctx, text)]
    if not orders:
        raise Invalid(
            "That file holds no command.", "Write one a line, such as `injure Bo 2 lethal`."
        )
    asker = session.ask if ask else None
    outcome = session.book.record_all(orders, yes=yes, dry_run=dry_run, ask=asker)
    session.recorded = not dry_run
    show_outcome(outcome, as_json)
