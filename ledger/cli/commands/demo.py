"""demo."""

from pathlib import Path

import click

from ledger.api import Woundbook, WoundbookError
from ledger.cli import demo_story, options, screen
from ledger.cli.script import orders_in, split
from ledger.cli.session import Session
from ledger.report.page import write_report
from ledger.store.database import is_url
from projections.command_text import quoted


@click.command()
@options.recording()
@click.pass_context
def demo(ctx: click.Context, note: str | None, yes: bool, dry_run: bool, as_json: bool) -> None:
    """Play a short story into a new campaign, and show it off.

    It also writes the story's report, beside the campaign.

    \b
    Example:
      woundbook -f demo.woundbook demo
    """
    session: Session = ctx.obj
    if dry_run:
        session.check_vacant()
        if as_json:
            screen.emit({"entry": None, "receipt": None, "report": None})
        else:
            screen.say("Dry run: this would play a story into a new campaign.")
        return
    session.book = Woundbook.create(
        session.location, title=demo_story.TITLE, start=demo_story.START, note=note
    )
    session.recorded = True
    with screen.on_stderr(as_json):
        for act in demo_story.ACTS:
            _play(ctx.find_root(), act)
        report = _report(session)
    if as_json:
        receipt = next(session.book.log(limit=1)).receipt
        screen.emit(
            screen.fields_of(session.book.status()) | {"receipt": receipt, "report": report}
        )
        return
    if report:
        screen.say(f"The players' chart is {report}: open it in a browser.", bold=True)
    campaign = "URL" if is_url(session.location) else quoted(session.location)
    screen.say(f"Go on from here: woundbook -f {campaign} replay Bo")


def _play(root: click.Context, act: demo_story.Act) -> None:
    if orders := orders_in(root, act.unseen):
        root.obj.book.record_all(orders)
    screen.say(f"== {act.caption}", hang=3, fg="cyan", bold=True)
    screen.say(f"$ woundbook {act.shown}", hang=4, fg="green")
    assert isinstance(root.command, click.Group)
    name, command, words = root.command.resolve_command(root, split(act.shown))
    assert command
    command.invoke(command.make_context(name, words, root))
    screen.say()


def _report(session: Session) -> str | None:
    path = Path("demo" if is_url(session.location) else session.location)
    path = path.with_name(f"{path.stem}-chart.html")
    try:
        write_report(session.book, (), path)
    except WoundbookError as error:  # the campaign stands, so this is no failure
        screen.say(f"No report was written. {error}", fg="yellow")
        return None
    return str(path)
