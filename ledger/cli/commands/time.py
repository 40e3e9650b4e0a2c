"""Commands about the passing of time: activity, advance and recover."""

import click

from ledger.cli import options, parsing
from ledger.cli.recorder import recorder
from ledger.cli.session import Session
from ledger.domain.commands import AdvanceTo, Command, Recover, SetActivity
from ledger.errors import Invalid


@recorder(SetActivity)
def activity(**given: object) -> SetActivity:
    """Set characters' activity level.

    ACTIVITY is bed-rest, light, regular, strenuous or violent. It modifies healing rolls, from +1
    for bed-rest to -3 for violent.

    \b
    Example:
      woundbook activity Bo Ana bed-rest
    """
    return SetActivity.model_validate(given)


@recorder()
@click.argument("duration", nargs=-1, metavar="[DURATION|next]")
@click.option(
    "--to", metavar="TIME", help="A time of day, a story date, or a duration from the start."
)
@options.rolls_on_the_way()
@options.asking()
@click.pass_obj
def advance(session: Session, duration: tuple[str, ...], to: str | None) -> Command:
    """Move the clock forward, and make the rolls that fall due.

    DURATION is such as 90s, 1h30m, 2d, 1w, 2mo, 1y or "2 turns". `next` moves the clock to the
    next timer. It stops early if a player character begins Dying or enters a Health Crisis.

    \b
    Examples:
      woundbook advance 3d
      woundbook advance next
      woundbook advance --to 9pm
      woundbook advance --to "March 4, 2014"
      woundbook advance 1d --roll Bo:care=2s --roll Bo:healing=8,3,4,4,1
    """
    if bool(duration) == (to is not None):
        raise click.UsageError("Give one of DURATION, next, or --to TIME.")
    if to is not None:
        seconds = parsing.time_of_day(to)
        return (
            AdvanceTo(clock=session.time(to)) if seconds is None else AdvanceTo(time_of_day=seconds)
        )
    text = " ".join(duration)
    if text.lower() == "next":
        return AdvanceTo()
    if parsing.is_date(text) and not text.replace(":", "").isdigit():
        raise Invalid(f"{text[:40]!r} is not a duration.", "Give a date or a time with --to.")
    session.warn_about_units(text)
    return parsing.advance(text)


@recorder(Recover)
@options.own_roll()
@options.rolls_on_the_way()
@options.asking()
def recover(character: str, fully: bool) -> Recover:
    """Move the clock to a character's next healing roll.

    \b
    Examples:
      woundbook recover Bo --dry-run
      woundbook recover Bo --dice 8,3,5
      woundbook recover Bo --fully
    """
    return Recover(character=character, fully=fully)
