"""Arguments and options: those made from the grammar, and those that commands share."""

from collections.abc import Callable, Iterable, MutableMapping
from typing import Any, TypeVar

import click

from ledger.cli import parsing
from ledger.cli.session import Session
from ledger.domain.commands import Dice
from ledger.domain.medic import Medic
from ledger.domain.text import hyphenated
from ledger.rules.tables import Circumstances
from ledger.text.commands import AGAIN, OTHER_ROLLS, OWN_ROLL, Parameter, medic_parameters

F = TypeVar("F", bound=Callable[..., Any])
Given = MutableMapping[str, Any]  # a command's values by name, as click passes them


class Group(click.Group):
    """Its commands match in any letter case, with space, - or _."""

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
    """Matches in any letter case, with space, - or _."""

    def __init__(self, choices: Iterable[str]) -> None:
        super().__init__(list(choices))

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return hyphenated(str(choice))


def declare(*parameters: Parameter) -> Callable[[F], F]:
    """Gives a command these parameters of the grammar. Each value is passed by its field's name."""
    return together(*map(parameter, parameters))


def parameter(source: Parameter, name: str = "", **settings: Any) -> Callable[[F], F]:
    name = name or source.field.rpartition(".")[2]
    match source.kind:
        case "switch":  # where several set one field, each is passed by the name of its value
            name = source.value if isinstance(source.value, str) else name
            return click.option(source.flags, name, is_flag=True, help=source.help)
        case "character":
            settings["shell_complete"] = _complete_name
        case "number":
            settings["type"] = int
        case "date":
            settings["type"] = parsing.date
        case "duration":
            settings["callback"] = _seconds
        case "again":
            settings |= {"type": Choice(AGAIN), "callback": lambda _, __, word: AGAIN.get(word)}
        case choices if not isinstance(choices, str):
            settings["type"] = Choice(choices)
    if source.flags:
        settings |= {"multiple": source.many, "metavar": source.label, "help": source.help}
        if source.field == "medic.equipment":
            settings |= {"multiple": True, "callback": _only_one_kit}
        return click.option(*source.flags.split(), name, **settings)
    shape = {"nargs": -1 if source.many else 1, "metavar": source.label + "..." * source.many}
    return click.argument(name, **{"required": True, **shape, **settings})


def _seconds(ctx: click.Context, _: click.Parameter, text: str | None) -> int | None:
    session: Session = ctx.ensure_object(Session)
    return None if text is None else session.duration(text)


def _only_one_kit(_ctx: click.Context, _: click.Parameter, kits: tuple[str, ...]) -> str | None:
    if len(set(kits)) > 1:
        raise click.BadParameter("Equipment does not add up: name the best that is at hand.")
    return kits[0] if kits else None


def _complete_name(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from ledger.cli.completion import complete_name

    return complete_name(ctx, parameter, typed)


def character(name: str = "name", **settings: Any) -> Callable[[F], F]:
    """An argument that names a character."""
    return click.argument(name, shell_complete=_complete_name, **settings)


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
        click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation."),
        flag("--dry-run", "Show what would happen. Record nothing, and throw no dice."),
        as_json(),
    )


def own_roll() -> Callable[[F], F]:
    return declare(*OWN_ROLL)


def rolls_on_the_way() -> Callable[[F], F]:
    return declare(OTHER_ROLLS)


def asking() -> Callable[[F], F]:
    return flag("--ask", "Show each pool, and ask what the table rolled.")


def medic(usual: Circumstances, if_dying: Circumstances | None = None) -> Callable[[F], F]:
    return declare(*medic_parameters(usual, if_dying))


def take_medic(given: Given) -> Medic | None:
    """Removes the options of `medic` from a command's values. None if none of them was typed."""
    fields = typed({name: given.pop(name, None) for name in Medic.model_fields})
    return Medic(**fields) if fields else None


def take_dice(given: Given) -> tuple[Dice, ...]:
    """Removes the options of `own_roll` and `rolls_on_the_way` from a command's values."""
    faces, successes = given.pop("faces", None), given.pop("successes", None)
    own = parsing.own_dice(faces, successes, given.pop("dramatic", False))
    return (*([own] if own else []), *map(parsing.supplied_roll, given.pop("roll", ())))


def typed(given: Given) -> Given:
    """Only the values that were typed, so that a model fills in its own defaults for the rest."""
    return {
        name: value
        for name, value in given.items()
        if not (value is None or value is False or value == ())
    }
