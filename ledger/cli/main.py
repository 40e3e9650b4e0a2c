"""The `woundbook` command, which finds the subcommand."""

from importlib import import_module
from keyword import iskeyword
from typing import Any

import click

from ledger.cli import screen
from ledger.cli.failures import reporting_failures
from ledger.cli.options import Group
from ledger.cli.session import DEFAULT_FILE, Session

# Section, module, commands. A module is imported only when one of its commands runs.
COMMANDS = (
    ("Starting", "campaign", "init"),
    ("Starting", "demo", "demo"),
    ("Starting", "characters", "add edit"),
    ("Starting", "importing", "import"),
    ("Recording", "characters", "injure heal poison condition willpower treat care"),
    ("Recording", "time", "activity advance recover"),
    ("Recording", "campaign", "roll note rules"),
    ("Recording", "run", "run"),
    ("Correcting", "corrections", "undo redo amend insert"),
    ("Reading", "reading", "status log replay rolls audit"),
    ("Reading", "forecast", "forecast"),
    ("Reading", "report", "report"),
    ("Maintenance", "maintenance", "verify rebuild export restore backup"),
)
_MODULES = {name: module for _, module, names in COMMANDS for name in names.split()}
_LISTINGS = ("log", "replay", "rolls")  # they can be long, and change nothing


class RootGroup(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"ledger.cli.commands.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name + "_" * iskeyword(cmd_name))
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for section, _, names in COMMANDS:
            for name in names.split():
                if command := self.get_command(ctx, name):
                    row = (name.ljust(9), command.get_short_help_str(66))
                    sections.setdefault(section, []).append(row)
        for section, rows in sections.items():
            with formatter.section(section):
                formatter.write_dl(rows)

    def main(self, *args: Any, **settings: Any) -> Any:
        with screen.using(screen.Screen()):
            # On Windows, click would expand ~, %NAME% and wildcards, even in a quoted note.
            return super().main(*args, windows_expand_args=False, **settings)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with reporting_failures(ctx.ensure_object(Session)):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with reporting_failures(ctx.obj):
            return super().invoke(ctx)


@click.group(cls=RootGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-f",
    "--file",
    metavar="FILE_OR_URL",
    envvar="WOUNDBOOK_FILE",
    default=DEFAULT_FILE,
    type=click.Path(readable=False),
    help="The campaign: a file, or a postgresql:// URL. The default is WOUNDBOOK_FILE, "
    f"or else {DEFAULT_FILE} in this folder.",
)
@click.version_option(package_name="woundbook")
@click.pass_context
def woundbook(ctx: click.Context, file: str) -> None:
    """A ledger of wounds and medicine for Chronicles of Darkness.

    \b
    Examples:
      woundbook init
      woundbook add Bo --stamina 3
      woundbook injure Bo 3 lethal
      woundbook recover Bo --dice 8,3,5
      woundbook undo
    """
    session: Session = ctx.obj
    session.location = file
    ctx.call_on_close(session.close)
    screen.PROGRESS.restart()
    screen.current().stop_if_closed = ctx.invoked_subcommand in _LISTINGS
