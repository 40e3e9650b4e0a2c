"""The `report` and `recap` commands: what the players get."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ledger.cli import options, screen
from ledger.cli.options import F
from ledger.cli.registry import command
from ledger.cli.session import Session
from ledger.woundbook import reader_of

if TYPE_CHECKING:
    from ledger.players.data import ReportData


def _selection() -> Callable[[F], F]:
    return options.together(
        options.character("names", nargs=-1, metavar="[NAME]..."),
        click.option(
            "--all", "everyone", is_flag=True, help="Include every character, and secret rolls."
        ),
        options.flag("--notes", "Include notes, even if some characters are left out."),
    )


@command("Sharing")
@_selection()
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
def report(
    session: Session,
    names: tuple[str, ...],
    everyone: bool,
    notes: bool,
    output: str,
    as_json: bool,
) -> None:
    """Write a medical chart for the players, as one web page.

    It works offline, and can be posted in a chat. It holds the player characters, or those that
    you name.

    woundbook report -o chart.html
    woundbook report Bo Ana --notes -o players.html
    woundbook report --all -o storyteller.html
    """
    from ledger.players.page import write_report
    from ledger.players.visibility import Selection

    data = write_report(reader_of(session.book), Selection(names, everyone, notes), Path(output))
    if as_json:
        screen.emit({"file": output, **_contents(data)})
        return
    if not data.characters:
        advice = "Use `woundbook add` first" if data.whole else "--all includes the NPCs"
        screen.say(f"Wrote {output}, but nobody is in it yet. {advice}.")
    elif data.whole:
        secret = ", and any secret rolls" if everyone else ""
        screen.say(f"Wrote {output}, with every character and every note in it{secret}.")
    else:
        screen.say(f"Wrote {output}, with only {', '.join(_names(data))} in it.")
        _say_free_text(data)
    if data.first_entry > 1:
        screen.say(f"The campaign is long, so its histories begin at entry {data.first_entry}.")
    screen.say(f"Receipt {data.receipt}", dim=True)


@command("Sharing")
@_selection()
@click.option(
    "--since",
    type=int,
    metavar="ENTRY",
    help="The first entry to cover. The default is the first after the last gap of six real hours.",
)
@options.as_json()
@click.pass_obj
def recap(
    session: Session,
    names: tuple[str, ...],
    everyone: bool,
    notes: bool,
    since: int | None,
    as_json: bool,
) -> None:
    """Sum up the last game, as Markdown to paste in a chat.

    It covers the player characters, or those that you name. A long recap is split into messages
    of at most 2,000 characters.

    woundbook recap
    woundbook recap Bo Ana --since 40
    """
    from ledger.players.build import build_report
    from ledger.players.recap import last_game, recap_messages
    from ledger.players.visibility import Selection

    reader = reader_of(session.book)
    first = last_game(reader) if since is None else reader.seal(since).entry
    data = build_report(reader, Selection(names, everyone, notes), first)
    messages = recap_messages(data)
    if as_json:
        screen.emit({"messages": messages, "since": first, **_contents(data)})
        return
    # Only the messages go to standard output, so that it can be piped to the clipboard.
    for number, message in enumerate(messages, 1):
        if len(messages) > 1:
            with screen.on_stderr():
                screen.say(f"--- Message {number} of {len(messages)} ---", dim=True)
        screen.current().write(f"{message}\n\n")  # it has no control characters, and must not wrap
    if not data.whole:
        with screen.on_stderr():
            _say_free_text(data)


def _names(data: "ReportData") -> list[str]:
    return [character.status.name for character in data.characters]


def _free_text(data: "ReportData") -> list[str]:
    """The kinds of text that users wrote, and that are shown unchecked."""
    kinds = ["correction reasons", "Condition names", "what rolls were for", "names", "the title"]
    return ["notes", *kinds] if data.notes else kinds


def _contents(data: "ReportData") -> dict[str, object]:
    return {"receipt": data.receipt, "characters": _names(data), "free_text": _free_text(data)}


def _say_free_text(data: "ReportData") -> None:
    *kinds, last = _free_text(data)
    notes = "" if data.notes else "Notes are left out; --notes includes them. "
    screen.say(
        f"{notes}This free text remains, and may mention anyone: {', '.join(kinds)} and {last}.",
        hang=0,
        fg="yellow",
    )
