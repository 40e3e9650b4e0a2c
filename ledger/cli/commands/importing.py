"""import."""

import click

from ledger.application.importing.intake import import_files
from ledger.cli import options
from ledger.cli.session import Session
from ledger.cli.views.importing import show_intake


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
