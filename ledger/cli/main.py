"""The `woundbook` command, which finds the subcommand, and the same for one typed line."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, get_args

import click

from ledger.cli import screen
from ledger.cli.failures import DONE, reporting_failures
from ledger.cli.registry import SECTIONS, Group, Section, all_commands, find_command
from ledger.cli.session import DEFAULT_FILE, Session
from ledger.cli.shorthand import with_command
from ledger.errors import Invalid, Unavailable
from ledger.text.lines import split

_LISTINGS = ("log", "replay", "rolls")  # they can be long, and change nothing
_ONLY_IN_A_SHELL = ("init", "demo", "restore", "play")  # each opens a campaign of its own


class RootGroup(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(all_commands().commands)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return find_command(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        commands = sorted(all_commands().commands.items())
        for section in get_args(Section):
            with formatter.section(section):
                formatter.write_dl(
                    [
                        (name.ljust(9), command.get_short_help_str(66))
                        for name, command in commands
                        if SECTIONS[name] == section
                    ]
                )

    def main(self, *args: Any, **settings: Any) -> Any:
        if "_WOUNDBOOK_COMPLETE" in os.environ:
            from click.shell_completion import add_completion_class

            from ledger.cli.bash_completion import QuotingBashComplete

            add_completion_class(QuotingBashComplete)
        with screen.using(screen.Screen()):
            # On Windows, click would expand ~, %NAME% and wildcards, even in a quoted note.
            return super().main(*args, windows_expand_args=False, **settings)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        session = ctx.ensure_object(Session)
        with reporting_failures(session):
            rest = super().parse_args(ctx, args)
        if not ctx.resilient_parsing:  # completion must leave an open session as it is
            session.location = ctx.params["file"]
            ctx.call_on_close(session.close)
        return rest

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        with suppress(Unavailable):  # with no campaign, a first word is no name
            args = args if ctx.resilient_parsing else with_command(ctx, args) or args
        return super().resolve_command(ctx, args)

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
    _prepare_screen(ctx.invoked_subcommand)


def _prepare_screen(command: str | None) -> None:
    screen.PROGRESS.restart()
    screen.current().stop_if_closed = command in _LISTINGS


def run_line(
    session: Session, line: str, check: Callable[[click.Context], None] | None = None
) -> int:
    """Runs one typed line on the session's campaign, prints its result, and gives its exit code.

    `check` sees the parsed command before it runs, and may raise an error to refuse it.
    """
    session.begin_command()
    root = click.Context(woundbook, info_name="woundbook", obj=session, help_option_names=[])
    try:
        with reporting_failures(session), root:
            words = with_command(root, split(line))
            before_text = words[: words.index("--")] if "--" in words else words
            if words[:1] == ["help"] or {"-h", "--help"} & {*before_text}:
                _show_help(root, [word for word in words if word != "help"])
            elif words:
                _run(root, words, check)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    finally:
        session.committing = None  # so that Ctrl-C acts at once while no line is running
        screen.PROGRESS.clear()
        screen.current().stop_if_closed = False
    return DONE


def _run(
    root: click.Context, words: list[str], check: Callable[[click.Context], None] | None
) -> None:
    if words[0].startswith("-"):
        raise Invalid("A line starts with a command or a name.", "`help` lists the commands.")
    name, command, words = woundbook.resolve_command(root, words)
    assert command
    if name in _ONLY_IN_A_SHELL:
        raise Invalid(f"A campaign is open already, so `{name}` cannot run.", "Use it in a shell.")
    _prepare_screen(name)
    with command.make_context(name, words, root) as ctx:
        if check:
            check(ctx)
        command.invoke(ctx)


def _show_help(ctx: click.Context, words: list[str]) -> None:
    if not words or words[0].startswith("-"):
        _show_summary()
        return
    words = with_command(ctx, words)
    ctx.terminal_width = screen.width() - 2
    while words and isinstance(ctx.command, click.Group) and not words[0].startswith("-"):
        name, command, words = ctx.command.resolve_command(ctx, words)
        assert command
        ctx = click.Context(command, ctx, name)
    screen.current().write(f"{ctx.get_help()}\n")


def _show_summary() -> None:
    """It fits a terminal of 80 by 24, with room for the board."""
    screen.say("Damage:      bo 3L | bo 4L gun | thug1-3 1L 2b | thugs 1L", hang=13)
    names = sorted(all_commands().commands.keys() - set(_ONLY_IN_A_SHELL))
    for section in get_args(Section):
        listed = " ".join(name for name in names if SECTIONS[name] == section)
        screen.say(f"{section + ':':<13}{listed}", hang=13)
    screen.say("Short forms: stabilize bo --by ana | tilt bo stunned | wp bo -1", hang=13)
    screen.say("`help COMMAND` has the options and examples. `quit` leaves.")
