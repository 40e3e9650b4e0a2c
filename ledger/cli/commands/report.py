"""The `report` command."""

from pathlib import Path

import click

from ledger.cli import options, screen
from ledger.cli.session import Session


@click.command()
@options.character("names", nargs=-1, metavar="[NAME]...")
@click.option(
    "-o",
    "--output",
    type=click.Path(readable=False),
    required=True,
    metavar="FILE.html",
    help="The page to write. It may replace an earlier report, and no other file.",
)
@options.as_json()
@click.pass_obj
def report(session: Session, names: tuple[str, ...], output: str, as_json: bool) -> None:
    """Write a medical chart for the players, as one web page.

    It works offline, and can be posted in a chat. With names, it holds only those
    characters' sheets and histories.

    \b
    Examples:
      woundbook report -o chart.html
      woundbook report Bo Ana -o players.html
    """
    from ledger.report.page import write_report

    data = write_report(session.book, names, Path(output))
    shown = [character.status.name for character in data.characters]
    if as_json:
        screen.emit({"file": output, "receipt": data.receipt, "characters": shown})
        return
    if not shown:
        screen.say(f"Wrote {output}, but nobody is in it yet. Use `woundbook add` first.")
    elif data.whole:
        screen.say(f"Wrote {output}, with every character and every note in it.")
    else:
        screen.say(f"Wrote {output}, with only {', '.join(shown)} in it.")
    if data.first_entry > 1:
        screen.say(f"The campaign is long, so its histories begin at entry {data.first_entry}.")
    screen.say(f"Receipt {data.receipt}", dim=True)
