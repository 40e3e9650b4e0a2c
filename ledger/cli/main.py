"""The `woundbook` command, which finds the subcommand. Each module of `commands/` adds its own."""

import os
import pkgutil
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from inspect import cleandoc
from itertools import pairwise
from textwrap import indent
from typing import Any, Literal, get_args

import click

from ledger.cli import failures, screen
from ledger.cli.session import DEFAULT_FILE, Session
from ledger.cli.shorthand import about_a_name
from ledger.domain.text import hyphenated
from ledger.errors import Unavailable
from ledger.rules.tables import TREATMENTS

Section = Literal["Starting", "Recording", "Correcting", "Reading", "Sharing", "Maintenance"]

SECTIONS: dict[str, Section] = {}  # by command

_PACKAGE = "ledger.cli.commands"
# The modules of the most frequent commands. Any command is found without this, a little later.
_FIRST_TO_TRY = {
    "advance": "time",
    "answer": "owed",
    "audit": "reading",
    "injure": "characters",
    "log": "reading",
    "turn": "time",
    "undo": "corrections",
}


_LISTINGS = ("log", "replay", "rolls")  # they can be long, and change nothing


_ALIASES = {
    "history": ["log"],
    "stabilise": ["treat", "dying"],
    "stabilize": ["treat", "dying"],
    "tilt": ["condition", "add"],
    "wp": ["willpower"],
}


class Group(click.Group):
    """Its commands match in any letter case, with space, - or _."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if self.get_command(ctx, name := hyphenated(args[0])):
            args = [name, *args[1:]]
        elif not (ctx.resilient_parsing or args[0].startswith("-")):
            from difflib import get_close_matches

            names = self.list_commands(ctx)
            near = get_close_matches(name[:40], names, 2, 0.75)
            choices = f" Choose from {', '.join(names)}." if ctx.parent else ""
            hint = f" Did you mean {' or '.join(near)}?" if near else choices
            ctx.fail(f"No such command {args[0][:40]!r}.{hint}")
        return super().resolve_command(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


class Subcommand(click.Command):
    """Its function is given the Session, and then what was typed, apart from --json."""

    def invoke(self, ctx: click.Context) -> None:
        ctx.obj.as_json = ctx.params.pop("as_json", False)
        with ctx.scope(cleanup=False):
            self.run(ctx)

    def run(self, ctx: click.Context) -> None:
        assert self.callback
        self.callback(ctx.obj, **ctx.params)


_ALL = Group()


def find_command(name: str) -> click.Command | None:
    """Start-up is most of a command's time, so it imports modules only until it finds the name."""
    likely = _FIRST_TO_TRY.get(name, name)
    for module in sorted(_modules(), key=lambda module: not module.startswith(likely)):
        if name in _ALL.commands:
            break
        import_module(f"{_PACKAGE}.{module}")
    return _ALL.commands.get(name)


@cache
def _modules() -> list[str]:
    return [each.name for each in pkgutil.iter_modules(import_module(_PACKAGE).__path__)]


@cache
def all_commands() -> Group:
    find_command("")  # no command has that name, so every module is imported
    return _ALL


def group(section: Section, name: str, help: str) -> None:
    """Adds a command that has subcommands. They follow it, in the same module."""
    SECTIONS[name] = section
    _ALL.add_command(Group(name, help=_with_examples(help)))


def command(
    section: Section,
    verb: str = "",
    help: str = "",
    cls: type[Subcommand] = Subcommand,
    has_json: bool = True,
) -> Callable[[Callable[..., Any]], click.Command]:
    """Adds a command. Its `verb`, such as "care end", is the function's name unless given."""

    def register(function: Callable[..., Any]) -> click.Command:
        *first, name = (verb or function.__name__).split()
        parent = _ALL.commands[first[0]] if first else _ALL
        assert isinstance(parent, Group)
        SECTIONS.setdefault([*first, name][0], section)
        text = _with_examples(help or function.__doc__ or "")
        added: click.Command = parent.command(name, help=text, cls=cls)(function)
        json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
        return json(added) if has_json else added

    return register


def _with_examples(help: str) -> str:
    """A paragraph that begins with `woundbook` is a list of examples, and is not wrapped."""
    text, *examples = re.split(r"\n\n(?=woundbook )", cleandoc(help))
    return "\n\n\b\nExamples:\n".join([text, *(indent(each, "  ") for each in examples)])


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
            args = args if ctx.resilient_parsing else with_command(args, ctx.obj) or args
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
    prepare_screen(ctx.invoked_subcommand)


def prepare_screen(command: str | None) -> None:
    screen.PROGRESS.restart()
    screen.current().stop_if_closed = command in _LISTINGS


def with_command(typed: Sequence[str], session: Session) -> list[str]:
    """A line's words, as the command that they mean. A command's name wins over a character's."""
    words = list(typed[1:] if list(typed[:1]) == ["woundbook"] else typed)
    if not words or words[0].startswith("-"):
        return words
    verb = hyphenated(words[0])
    if not (verb in ("help", *_ALIASES) or find_command(verb)):
        return about_a_name(words, session.has_character)
    words = [*_ALIASES.get(verb, [verb]), *words[1:]]
    match [word.lower() for word in words]:
        case ["treat", name, option, *_] if option[:1] == "-" != name[:1]:
            is_patient = hyphenated(name) not in (*TREATMENTS, "stop", "any")
            return ["treat", "any", *words[1:]] if is_patient else words
        case ["activity", *rest] if ("bed", "rest") in pairwise(rest):
            at = 1 + [*pairwise(rest)].index(("bed", "rest"))
            return [*words[:at], "bed-rest", *words[at + 2 :]]
    return words


@contextmanager
def reporting_failures(session: Session) -> Iterator[None]:
    """Prints any failure of the block, and raises click's Exit with the code for it."""
    try:
        yield
        screen.current().write("", flush=True)
    except (Exception, KeyboardInterrupt) as error:
        raise click.exceptions.Exit(failures.report(error, session)) from None
