"""The `woundbook` command, which finds the subcommand."""

from importlib import import_module
from typing import Any

import click

from ledger.cli.failures import explained
from ledger.cli.options import DEFAULT_FILE, Group
from ledger.cli.session import Session

# Section, module, commands. A module is imported only when one of its commands runs.
FAMILIES = (
    ("Starting", "campaign", "init"),
    ("Starting", "demo", "demo"),
    ("Starting", "sheets", "add edit"),
    ("Starting", "importing", "import"),
    ("Recording", "wounds", "injure heal poison condition willpower"),
    ("Recording", "medicine", "treat care"),
    ("Recording", "time", "activity advance recover"),
    ("Recording", "campaign", "roll note rules"),
    ("Recording", "run", "run"),
    ("Correcting", "corrections", "undo redo amend insert"),
    ("Reading", "reading", "status log replay rolls audit"),
    ("Reading", "forecast", "forecast"),
    ("Reading", "report", "report"),
    ("Keeping", "maintenance", "verify rebuild export restore backup"),
)
_MODULES = {name: module for _, module, names in FAMILIES for name in names.split()}


class Woundbook(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        members = vars(import_module(f"ledger.cli.commands.{_MODULES[cmd_name]}"))
        command: click.Command = members.get(cmd_name) or members[f"{cmd_name}_"]
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for section, _, names in FAMILIES:
            for name in names.split():
                if command := self.get_command(ctx, name):
                    row = (name.ljust(9), command.get_short_help_str(66))
                    sections.setdefault(section, []).append(row)
        for section, rows in sections.items():
            with formatter.section(section):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        with explained(ctx):
            return super().invoke(ctx)


@click.group(cls=Woundbook, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-f",
    "--file",
    metavar="FILE_OR_URL",
    envvar="WOUNDBOOK_FILE",
    default=DEFAULT_FILE,
    type=click.Path(readable=False),
    help="The campaign: a file, or a postgresql:// URL. Without it, WOUNDBOOK_FILE, "
    f"and then {DEFAULT_FILE} in this folder.",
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
    ctx.obj = ctx.with_resource(Session(file))
