"""init, note, rules and roll."""

from typing import Any

import click

from ledger.api import FreeRoll, Invalid, Note, SetRule, Woundbook
from ledger.application.results import Outcome
from ledger.cli import options, parsing, screen
from ledger.cli.recorder import recorder
from ledger.cli.session import Session
from ledger.cli.views.outcome import outcome_fields
from ledger.domain.commands import Init
from ledger.domain.text import hyphenated
from ledger.rules.settings import CHOICES


@click.command()
@click.option("--title", metavar="TEXT", help="The chronicle's name.")
@click.option("--start", metavar="DATE", help="The story's first moment. Times then show as dates.")
@options.recording()
@click.pass_obj
def init(
    session: Session,
    title: str | None,
    start: str | None,
    note: str | None,
    yes: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Start a campaign. It never overwrites one.

    \b
    Examples:
      woundbook init
      woundbook -f ash.woundbook init --title Ash --start "2014-03-02 21:00"
    """
    opening = Init(title=title, start=None if start is None else parsing.date(start))
    receipt = None
    if not dry_run:
        session.book = Woundbook.create(session.location, **dict(opening), note=note)
        session.recorded, receipt = True, next(session.book.log()).receipt
    else:
        session.check_vacant()
    if as_json:
        screen.emit(outcome_fields(Outcome.of_init(receipt)))
    elif dry_run:
        screen.say("Dry run: this would start a campaign. Nothing was recorded.")
    else:
        screen.say(
            f"#1 {opening.title or 'The campaign'} begins, in {session.book.label}.", bold=True
        )
        screen.say("Next, bring in a character: woundbook add Bo --stamina 3")
        screen.say(f"Receipt {receipt}", dim=True)


@recorder()
@click.argument("text", nargs=-1, required=True, metavar="TEXT")
def note(text: tuple[str, ...]) -> Note:
    """Put a remark on the record: a chapter, or a ruling.

    \b
    Example:
      woundbook note "Chapter 2: the clinic"
    """
    return Note(text=" ".join(text))


@recorder()
@click.argument("setting", type=options.Choice(CHOICES), required=False, metavar="[SETTING")
@click.argument("value", required=False, metavar="VALUE]")
def rules(setting: str | None, value: str | None) -> SetRule | None:
    """List the house settings, or change one from now on.

    \b
    Examples:
      woundbook rules
      woundbook rules first-aid once-per-injury
    """
    if setting is None:
        return None
    values = {str(choice): choice for choice in CHOICES[setting]}
    word = hyphenated(value) if value and not value.startswith("-") else ""
    if word not in values:
        raise Invalid(f"{setting} needs one of its values.", f"Choose from {', '.join(values)}.")
    return SetRule(setting=setting, value=values[word])


def _list_settings(session: Session, as_json: bool) -> None:
    settings = session.book.status().settings
    if as_json:
        screen.emit({"settings": settings, "choices": CHOICES})
        return
    for setting, value in settings.items():
        others = ", ".join(str(choice) for choice in CHOICES[setting] if choice != value)
        screen.say(f"{setting:<16} {value!s:<16} (or {others})")


rules.bare = _list_settings


@recorder()
@options.character()
@click.argument("pool", type=int)
@click.option("--for", "about", default="", metavar="TEXT", help="What the roll is for.")
@options.flag("--reflexive", "Not an action: no wound, pain or Frustrated penalty.")
@options.effort()
@options.own_roll()
@options.asking()
def roll(name: str, **rest: Any) -> FreeRoll:
    """Make any other roll, so that it can be audited too.

    \b
    Examples:
      woundbook roll Bo 5 --for "climb the fence"
      woundbook roll Bo 3 --reflexive --dice 8,2,5
    """
    return FreeRoll(character=name, **rest)
