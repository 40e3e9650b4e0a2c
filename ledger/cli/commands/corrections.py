"""undo, redo, amend and insert."""

from collections.abc import Callable
from typing import Any

import click

from ledger.application.results import Outcome
from ledger.cli import options
from ledger.cli.recorder import parse_order
from ledger.cli.session import Session
from ledger.cli.views.outcome import show_outcome


def _reason(required: bool) -> Callable[[options.F], options.F]:
    return click.option("--reason", required=required, metavar="TEXT", help="Why, for the record.")


def _correct(
    session: Session, method: Callable[..., Outcome], *arguments: Any, **given: Any
) -> None:
    as_json, agreed = given.pop("as_json"), given.pop("yes")
    given |= {"note": given["note"] or "", "reason": given["reason"] or ""}

    def attempt(yes: bool, after: int | None) -> Outcome:
        return method(*arguments, yes=yes or agreed, after=after, **given)

    show_outcome(session.confirmed(attempt, as_json), as_json)


def _check_reason(entry: int | None, reason: str | None) -> None:
    if entry is not None and not reason:
        raise click.UsageError('An old entry needs a reason: add --reason "why".')


@click.command()
@click.argument("entry", type=int, required=False)
@_reason(required=False)
@options.recording()
@click.pass_obj
def undo(session: Session, /, entry: int | None, **given: Any) -> None:
    """Take back the last entry, or void an old one.

    Repeat it to walk further back. With a number, the later entries are decided again with
    their own dice.

    \b
    Examples:
      woundbook undo
      woundbook undo 4 --reason "that shot missed"
    """
    _check_reason(entry, given["reason"])
    _correct(session, session.book.undo, entry, **given)


@click.command()
@click.argument("entry", type=int, required=False)
@_reason(required=False)
@options.recording()
@click.pass_obj
def redo(session: Session, /, entry: int | None, **given: Any) -> None:
    """Bring back what undo took, or reinstate an old entry.

    \b
    Examples:
      woundbook redo
      woundbook redo 4 --reason "it hit after all"
    """
    _check_reason(entry, given["reason"])
    _correct(session, session.book.redo, entry, **given)


def _rewrite(ctx: click.Context, method: Callable[..., Outcome], entry: int, **given: Any) -> None:
    order, inner = parse_order(ctx, given.pop("command"))
    # These mean the same on either side of the --.
    for name in ("dry_run", "as_json"):
        given[name] = given[name] or inner[name]
    _correct(ctx.obj, method, entry, order, ask=ctx.obj.ask if inner.get("ask") else None, **given)


@click.command()
@click.argument("entry", type=int)
@_reason(required=True)
@options.recording()
@click.argument("command", nargs=-1, required=True, metavar="-- COMMAND...")
@click.pass_context
def amend(ctx: click.Context, /, entry: int, **given: Any) -> None:
    """Replace an entry's command, keeping every die that was thrown.

    \b
    Example:
      woundbook amend 4 --reason "2, not 4" -- injure Bo 2 lethal
    """
    _rewrite(ctx, ctx.obj.book.amend, entry, **given)


@click.command()
@click.option(
    "--before", type=int, required=True, metavar="ENTRY", help="The entry that it precedes."
)
@_reason(required=True)
@options.recording()
@click.argument("command", nargs=-1, required=True, metavar="-- COMMAND...")
@click.pass_context
def insert(ctx: click.Context, /, before: int, **given: Any) -> None:
    """Record what was forgotten, in its place in the story.

    \b
    Example:
      woundbook insert --before 5 --reason forgot -- activity Bo bed-rest
    """
    _rewrite(ctx, ctx.obj.book.insert, before, **given)
