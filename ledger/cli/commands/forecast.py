"""forecast."""

from typing import Any

import click

from ledger.cli import options, screen
from ledger.cli.medic import medic_options, take_medic
from ledger.cli.session import Session
from ledger.rules.tables import ACTIVITY, FIELD, WARD, Activity


@click.command()
@options.character()
@click.option(
    "--activity",
    type=options.Choice(ACTIVITY),
    metavar="ACTIVITY",
    help=f"What if the activity were this: {', '.join(ACTIVITY)}.",
)
@medic_options(WARD, if_dying=FIELD)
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
    """Show how long recovery will take, and its risks, under each plan.

    The odds are exact, and nothing is recorded. The options add a what-if. The medic gives
    care or, for the Dying, first aid.

    \b
    Examples:
      woundbook forecast Bo
      woundbook forecast Bo --activity bed-rest --by Ana --penalty home-care
      woundbook forecast Bo --staff doctor --with field-kit
    """
    from ledger.cli.views.forecast import show_forecast

    result = session.book.forecast(name, activity=activity, medic=take_medic(rest), hours=hours)
    if as_json:
        screen.emit(screen.fields_of(result))
    else:
        show_forecast(result)
