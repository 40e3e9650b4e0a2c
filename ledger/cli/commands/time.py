"""Commands about the passing of time: activity, advance and recover."""

import click

from ledger.api import Advance, AdvanceTo, Recover, SetActivity
from ledger.cli import options, parsing
from ledger.cli.recorder import recorder
from ledger.cli.session import Session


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
@click.option("--to", metavar="TIME", help="A story date, or a duration from the start.")
@options.rolls_on_the_way()
@options.asking()
@click.pass_obj
def advance(session: Session, duration: tuple[str, ...], to: str | None) -> Advance | AdvanceTo:
    """Move the clock forward, and make the rolls that fall due.

    `next` moves it to the next timer. The clock stops early if a character begins Dying or enters
    a Health Crisis.

    \b
    Examples:
      woundbook advance 3d
      woundbook advance next
      woundbook advance 1d --roll Bo:care=2s --roll Bo:healing=8,3,4,4,1
    """
    if bool(duration) == (to is not None):
        raise click.UsageError("Give one of DURATION, next, or --to TIME.")
    if to is not None:
        return AdvanceTo(clock=session.time(to))
    text = " ".join(duration)
    return AdvanceTo() if text.lower() == "next" else Advance(seconds=parsing.duration(text))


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
