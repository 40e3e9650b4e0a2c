"""The `forecast` command."""

from typing import Any

import click

from ledger.cli import options, screen
from ledger.cli.session import Session
from ledger.rules.tables import ACTIVITY, FIELD, WARD, Activity


@click.command()
@options.character()
@click.option(
    "--activity",
    type=options.Choice(ACTIVITY),
    metavar="ACTIVITY",
    help=f"Assume this activity level: {', '.join(ACTIVITY)}.",
)
@options.medic(WARD, if_dying=FIELD)
@options.number("--hours", "Hours of care a day, 1 to 24.")
@options.as_json()
@click.pass_obj
def forecast(
    session: Session,
    /,
    name: str,
    activity: Activity | None,
    hours: int | None,
    as_json: bool,
    **rest: Any,
) -> None:
    """Estimate when a character will have healed, under several plans.

    The odds are exact, and nothing is recorded. The options add a what-if plan. The medic
    gives extended care or, if the character is Dying, aid.

    \b
    Examples:
      woundbook forecast Bo
      woundbook forecast Bo --activity bed-rest --by Ana --penalty home-care
      woundbook forecast Bo --staff doctor --with field-kit
    """
    from ledger.cli.views.forecast import show_forecast

    medic = options.take_medic(rest)
    result = session.book.forecast(name, activity=activity, medic=medic, hours=hours)
    if as_json:
        screen.emit(screen.fields_of(result))
    else:
        show_forecast(result)
