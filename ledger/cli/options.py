"""The arguments and options that commands share."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import click

from ledger.api import Dice, Woundbook, WoundbookError
from ledger.cli import parsing
from ledger.domain.text import casefolded, hyphenated

DEFAULT_FILE = "campaign.woundbook"

F = TypeVar("F", bound=Callable[..., Any])


class Group(click.Group):
    """Its commands match whatever the case, with space, - or _."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, names = hyphenated(args[0]), self.list_commands(ctx)
        if name in names:
            args = [name, *args[1:]]
        elif not (ctx.resilient_parsing or args[0].startswith("-")):
            from difflib import get_close_matches

            near = get_close_matches(name[:40], names, 2)
            choices = f" Choose from {', '.join(names)}." if ctx.parent else ""
            hint = f" Did you mean {' or '.join(near)}?" if near else choices
            ctx.fail(f"No such command {args[0][:40]!r}.{hint}")
        return super().resolve_command(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


class Choice(click.Choice[str]):
    """Matches whatever the case, with space, - or _."""

    def __init__(self, choices: Iterable[str], aliases: Mapping[str, str] = {}) -> None:
        super().__init__(list(choices))
        self.aliases = aliases

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        word = hyphenated(str(choice))
        return self.aliases.get(word, word)


def _complete_name(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    try:
        with Woundbook.open(ctx.find_root().params["file"] or DEFAULT_FILE) as book:
            names = [character.name for character in book.status().characters]
    except WoundbookError:
        return []
    return [name for name in names if casefolded(name).startswith(casefolded(typed))]


def character(name: str = "name", **settings: Any) -> Callable[[F], F]:
    """An argument or option that names a character."""
    parameter = click.option if name.startswith("-") else click.argument
    return parameter(name, shell_complete=_complete_name, **settings)


def number(flag: str, help: str) -> Callable[[F], F]:
    return click.option(flag, type=int, metavar="N", help=help)


def flag(name: str, help: str) -> Callable[[F], F]:
    return click.option(name, is_flag=True, help=help)


def together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def as_json() -> Callable[[F], F]:
    return click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def recording() -> Callable[[F], F]:
    return together(
        click.option("--note", metavar="TEXT", help="A remark to store with the entry."),
        click.option("--yes", "-y", is_flag=True, help="Go ahead where confirmation is needed."),
        flag("--dry-run", "Record nothing and throw no die: show what would happen."),
        as_json(),
    )


def own_roll() -> Callable[[F], F]:
    return together(
        click.option(
            "--dice",
            metavar="FACES",
            help="Real dice: the pool first, then each round of rethrows.",
        ),
        number("--successes", "Only the count was called out."),
        flag("--dramatic", "Take a failure as a dramatic failure."),
    )


def rolls_on_the_way() -> Callable[[F], F]:
    return click.option(
        "--roll",
        multiple=True,
        metavar="PATIENT:PURPOSE=VALUE",
        help="Dice for a healing, care or resistance roll on the way: faces, a count (2s) "
        "or dramatic. Repeatable, and used in order.",
    )


def asking() -> Callable[[F], F]:
    return flag("--ask", "Show each pool, and read what the table rolled.")


def effort() -> Callable[[F], F]:
    return together(
        flag("--willpower", "Spend a point of Willpower for 3 dice."),
        click.option(
            "--again",
            type=click.Choice([8, 9, 10]),
            default=10,
            help="The lowest face that is thrown again.",
        ),
        flag("--rote", "Throw each failed die once more."),
    )


def take_dice(options: dict[str, Any]) -> tuple[Dice, ...]:
    """Takes the options of `own_roll` and `rolls_on_the_way` out of a command's."""
    faces, successes = options.pop("dice", None), options.pop("successes", None)
    dramatic, own = options.pop("dramatic", False), []
    if faces is not None or successes is not None or dramatic:
        typed = () if faces is None else parsing.faces(faces)
        own.append(Dice(faces=typed, successes=successes, dramatic=dramatic))
    return (*own, *map(parsing.supplied_roll, options.pop("roll", ())))
