"""`status` and `forecast`: how characters are, and how they are likely to recover."""

from typing import Any

import click

from ledger.cli import options, screen
from ledger.cli.options import AGAIN
from ledger.cli.registry import command
from ledger.cli.session import Session
from ledger.cli.views.board import show_board
from ledger.cli.views.status import show_details
from ledger.domain.commands import medic_parameters
from ledger.rules.dice import Again
from ledger.rules.tables import ACTIVITY, FIELD, WARD, Activity


@command("Reading")
@options.character("names", nargs=-1, metavar="[NAME]...")
@click.option("--all", "everyone", is_flag=True, help="Include retired characters and dead NPCs.")
@click.option("--at", type=int, metavar="ENTRY", help="Show it as it was just after this entry.")
@click.option("--at-time", metavar="TIME", help="Show the corrected history at this date or time.")
@options.as_json()
@click.pass_obj
def status(
    session: Session,
    names: tuple[str, ...],
    everyone: bool,
    at: int | None,
    at_time: str | None,
    as_json: bool,
) -> None:
    """Show the board, or the details of the named characters.

    The board has one line for each character: the track, the wound penalty, Willpower (WP),
    Conditions and the most urgent timer. --json always lists everyone.

    woundbook status
    woundbook status Bo Ana --at 4
    """
    time = None if at_time is None else session.time(at_time)
    if names or as_json or at is not None or time is not None:
        found = session.book.status(*names, at=at, at_time=time)
    else:
        found = session.book.board()  # which does not look up how anyone died
    if as_json:
        screen.emit(screen.fields_of(found))
    elif names:
        show_details(found)
    else:
        show_board(found, everyone)


@command("Reading")
@options.character()
@click.option(
    "--activity",
    type=options.Choice(ACTIVITY),
    metavar="ACTIVITY",
    help=f"Assume this activity level: {', '.join(ACTIVITY)}.",
)
@options.declare(*medic_parameters(WARD, if_dying=FIELD))
@options.number("--hours", "Hours of care a day, 1 to 24.")
@click.option(
    "--again",
    type=options.Choice(AGAIN),
    default="10",
    callback=lambda _context, _option, word: AGAIN[word],
    metavar="N",
    help="In a rescue, rethrow from 8, 9 or 10 (the default), or none.",
)
@options.as_json()
@click.pass_obj
def forecast(
    session: Session,
    /,
    name: str,
    activity: Activity | None,
    hours: int | None,
    again: Again,
    as_json: bool,
    **rest: Any,
) -> None:
    """Estimate when a character will have healed, under several plans.

    The odds are exact, and nothing is recorded. The options add a what-if plan. The medic
    gives extended care or, if the character is Dying, aid.

    woundbook forecast Bo
    woundbook forecast Bo --activity bed-rest --by Ana --penalty home-care
    woundbook forecast Bo --staff doctor --with field-kit
    """
    from ledger.cli.views.forecast import show_forecast

    medic = options.take_medic(rest)
    result = session.book.forecast(name, activity=activity, medic=medic, hours=hours, again=again)
    if as_json:
        screen.emit(screen.fields_of(result))
    else:
        show_forecast(result)
