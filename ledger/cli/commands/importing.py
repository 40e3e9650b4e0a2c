"""import."""

from typing import Any

import click

from ledger.application.importing.import_files import ImportResult, import_files
from ledger.application.importing.imported_character import ImportedCharacter, ImportedFile
from ledger.cli import options
from ledger.cli.screen import boxes, emit, say
from ledger.cli.session import Session
from ledger.cli.views.outcome import outcome_fields
from ledger.cli.views.status import conditions, wounds
from ledger.domain.text import counted, titled
from ledger.rules.tables import POISONED
from projections.status import CharacterStatus


@click.command("import")
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False)
)
@options.recording()
@click.pass_obj
def import_(
    session: Session,
    files: tuple[str, ...],
    note: str | None,
    yes: bool,  # every command that records takes it, but an import has nothing to confirm
    dry_run: bool,
    as_json: bool,
) -> None:
    """Bring in characters from CSV rosters or Foundry VTT actors.

    A roster has a name column, and any of the options of add, bashing, lethal and aggravated.
    An actor is the file that Export Data saves. All are recorded, or none.

    \b
    Examples:
      woundbook import party.csv --dry-run
      woundbook import fvtt-Actor-bo.json fvtt-Actor-cy.json
    """
    intake = import_files(session.book, files, note=note, dry_run=dry_run)
    session.recorded = not dry_run
    show_intake(intake, as_json)


def show_intake(intake: ImportResult, as_json: bool) -> None:
    outcome = intake.outcome
    if as_json:
        files = [_file_fields(source, intake) for source in intake.sources]
        emit({**outcome_fields(outcome), "warnings": _warnings(intake), "files": files})
        return
    standing = {imported.name: imported for imported in outcome.characters}
    for source in intake.sources:
        say(source.file, bold=True)
        for imported in _from(source, intake):
            _show_newcomer(imported, standing[imported.name])
        if source.ignored:
            say(f"Ignored: {', '.join(source.ignored)}.", 2)
        for warning in source.warnings:
            say(warning, 2, fg="yellow")
        say()
    count = counted(len(intake.newcomers), "character")
    if outcome.entry is None:
        say(f"Dry run: nothing was recorded. {count} would be imported.", bold=True)
    else:
        first = (
            outcome.entry - sum(len(list(imported.commands())) for imported in intake.newcomers) + 1
        )
        entries = "entry" if first == outcome.entry else f"entries {first} to"
        say(f"Imported {count}, as {entries} {outcome.entry}.")
        say(f"Receipt {outcome.receipt}", dim=True)


def _show_newcomer(imported: ImportedCharacter, now: CharacterStatus) -> None:
    state = ["DEAD" if now.dead else wounds(now.track)]
    state += [f"Willpower {now.willpower}/{now.max_willpower}", *conditions(now, skip=(POISONED,))]
    state += [f"Poisoned ({imported.poison})"] if now.poison else []
    say(f"{imported.name}  {boxes(now.track)}  {', '.join(state)}", 2)
    given = [(trait, dots) for trait, dots in imported.sheet if dots and trait in imported.traits]
    traits = ", ".join(f"{titled(trait)} {dots}" for trait, dots in given)
    say(traits or "Every trait at its default", 4, hang=0, dim=True)
    for warning in imported.warnings:
        say(warning, 4, fg="yellow")


def _from(source: ImportedFile, intake: ImportResult) -> list[ImportedCharacter]:
    return [imported for imported in intake.newcomers if imported.file == source.file]


def _file_fields(source: ImportedFile, intake: ImportResult) -> dict[str, Any]:
    characters = [
        {"name": imported.name, "line": imported.line} for imported in _from(source, intake)
    ]
    return {"file": source.file, "characters": characters, "ignored": list(source.ignored)}


def _warnings(intake: ImportResult) -> list[str]:
    of_files = [f"{it.file}: {warning}" for it in intake.sources for warning in it.warnings]
    return of_files + [f"{it.where}: {text}" for it in intake.newcomers for text in it.warnings]
