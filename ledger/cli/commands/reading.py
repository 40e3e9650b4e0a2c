"""status, log, replay, rolls and audit."""

import click

from ledger.cli import options, screen
from ledger.cli.session import Session
from ledger.cli.views import history
from ledger.cli.views import rolls as roll_views
from ledger.cli.views.status import show_status


@click.command()
@options.character(required=False)
@click.option("--at", type=int, metavar="ENTRY", help="As the table saw it just after that entry.")
@click.option(
    "--at-time", metavar="TIME", help="In the corrected story, at that date or time from the start."
)
@options.as_json()
@click.pass_obj
def status(
    session: Session, name: str | None, at: int | None, at_time: str | None, as_json: bool
) -> None:
    """Show how everyone stands, and what comes next.

    \b
    Examples:
      woundbook status
      woundbook status Bo --at 4
    """
    time = None if at_time is None else session.time(at_time)
    found = session.book.status(name, at=at, at_time=time)
    if as_json:
        screen.emit(screen.fields_of(found))
    else:
        show_status(found, with_sheets=name is not None)


@click.command()
@options.character(required=False)
@click.option(
    "-n",
    "limit",
    type=click.IntRange(1, 10**9),
    default=20,
    metavar="N",
    help="How many; 20 unless given.",
)
@click.option("--all", "everything", is_flag=True, help="Every entry.")
@click.option("--grep", metavar="TEXT", help="Only those whose command, note or reason holds this.")
@options.as_json()
@click.pass_obj
def log(
    session: Session,
    name: str | None,
    limit: int,
    everything: bool,
    grep: str | None,
    as_json: bool,
) -> None:
    """List the newest entries, with the voided ones struck out.

    \b
    Examples:
      woundbook log
      woundbook log Bo --all --grep treat
    """
    entries = session.book.log(name, limit=None if everything else limit, grep=grep)
    if as_json:
        screen.emit({"entries": iter(entries)})
    else:
        history.show_log(entries, session.start)


@click.command()
@options.character(required=False)
@click.option("--from", "first", type=int, metavar="ENTRY", help="Begin with this entry.")
@click.option("--to", "last", type=int, metavar="ENTRY", help="End with this entry.")
@options.flag("--as-recorded", "As it was typed, mistakes and compensating events included.")
@options.as_json()
@click.pass_obj
def replay(
    session: Session,
    name: str | None,
    first: int | None,
    last: int | None,
    as_recorded: bool,
    as_json: bool,
) -> None:
    """Tell a medical history, event by event, as corrected.

    \b
    Examples:
      woundbook replay Bo
      woundbook replay --from 3 --as-recorded
    """
    if first is not None and last is not None and first > last:
        raise click.UsageError("--from comes after --to: swap them.")
    chapters = session.book.replay(name, first=first, last=last, as_recorded=as_recorded)
    if as_json:
        screen.emit({"entries": chapters})
    else:
        history.show_chapters(chapters, session.start, every_track=True)


@click.command()
@options.character(required=False)
@options.flag("--stats", "Successes against expectation, and whether the faces look fair.")
@options.as_json()
@click.pass_obj
def rolls(session: Session, name: str | None, stats: bool, as_json: bool) -> None:
    """List every roll, the voided and the rethrown included.

    \b
    Examples:
      woundbook rolls Bo
      woundbook rolls --stats
    """
    if as_json:
        screen.emit(
            {"rolls": session.book.rolls(name)}
            | ({"stats": session.book.luck(name)} if stats else {})
        )
    elif stats:
        roll_views.show_luck(session.book.luck(name))
    else:
        roll_views.show_rolls(session.book.rolls(name), session.start)


@click.command()
@click.argument("roll_or_entry")
@options.as_json()
@click.pass_obj
def audit(session: Session, roll_or_entry: str, as_json: bool) -> None:
    """Settle a disputed roll: every term, every die, and the odds.

    Roll 5.1 is the first roll that entry 5 recorded.

    \b
    Examples:
      woundbook audit 5.1
      woundbook audit 5
    """
    from ledger.cli.views.audit import show_audit

    found = session.book.audit(roll_or_entry)
    if as_json:
        screen.emit(screen.fields_of(found))
    else:
        show_audit(found, session.start)
