"""Arguments and options: those made from Parameters, and those that commands share."""

from collections.abc import Callable, Iterable, Mapping, MutableMapping
from typing import Any, TypeVar

import click

from ledger.cli.completion import complete_name
from ledger.domain.character import Medic
from ledger.domain.commands import CombinableCommand, Command, Dice, medic_parameters
from ledger.domain.procedures.several import Several, one_entry
from ledger.domain.syntax import Parameter, parameters
from ledger.domain.text import hyphenated
from ledger.rules.armor import Armor
from ledger.rules.dice import NO_AGAIN
from ledger.rules.tables import FIELD, WARD, Circumstances
from ledger.text import times
from ledger.text.commands import OTHER_ROLLS, OWN_ROLL
from ledger.text.dice import own_dice, supplied_roll

AGAIN = {"8": 8, "9": 9, "10": 10, "none": NO_AGAIN}

ANY_MEDIC = medic_parameters(
    Circumstances(FIELD.equipment | WARD.equipment, WARD.penalties | FIELD.penalties)
)

F = TypeVar("F", bound=Callable[..., Any])
Given = MutableMapping[str, Any]  # a command's values by name, as click passes them


class Choice(click.Choice[str]):
    """Matches in any letter case, with space, - or _."""

    def __init__(self, choices: Iterable[str]) -> None:
        super().__init__(list(choices))

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return hyphenated(str(choice))


def declare(*parameters: Parameter) -> Callable[[F], F]:
    """Gives a command these parameters. Each value is passed by its field's name."""
    return together(*map(parameter, parameters))


def parameter(source: Parameter, name: str = "", **settings: Any) -> Callable[[F], F]:
    name = name or source.name
    match source.kind:
        case "switch":
            return click.option(source.flags, name, is_flag=True, help=source.help)
        case "character":
            settings["shell_complete"] = complete_name
        case "number":
            settings["type"] = int
        case "date":
            settings["type"] = times.date
        case "duration":
            settings["callback"] = _seconds
        case "armor":
            settings["type"] = Armor.read
        case "again":
            settings |= {"type": Choice(AGAIN), "callback": lambda _, __, word: AGAIN.get(word)}
        case choices if not isinstance(choices, str):
            settings["type"] = Choice(choices)
    if source.flags:
        settings |= {"multiple": source.many, "metavar": source.label, "help": source.help}
        if name == "equipment":
            settings |= {"multiple": True, "callback": _only_one_kit}
        return click.option(*source.flags.split(), name, **settings)
    shape = {"nargs": -1 if source.many else 1, "metavar": source.label + "..." * source.many}
    return click.argument(name, **{"required": True, **shape, **settings})


def _seconds(_ctx: click.Context, _: click.Parameter, text: str | None) -> int | str | None:
    if text is None:
        return None
    return "scene" if text.lower() == "scene" else times.duration(text)


def _only_one_kit(_ctx: click.Context, _: click.Parameter, kits: tuple[str, ...]) -> str | None:
    if len(set(kits)) > 1:
        raise click.BadParameter("Equipment does not add up: name the best that is at hand.")
    return kits[0] if kits else None


def character(name: str = "name", **settings: Any) -> Callable[[F], F]:
    """An argument that names a character."""
    return click.argument(name, shell_complete=complete_name, **settings)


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


def scene() -> Callable[[F], F]:
    help = "Only this scene: its title, its number, now, or last for the one before."
    return click.option("--scene", metavar="SCENE", help=help)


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


def asking() -> Callable[[F], F]:
    return flag("--ask", "Show each pool, and ask what the table rolled.")


def passing_time() -> Callable[[F], F]:
    """For a command that may reach rolls as it moves the clock."""
    return together(declare(OTHER_ROLLS), asking(), waiting())


def waiting() -> Callable[[F], F]:
    return flag("--wait", "Let the players make their own rolls later, with `answer`.")


def take_medic(given: Given) -> Medic | None:
    """Removes the medic's options from a command's values. None if none of them was typed."""
    fields = typed({name: given.pop(name, None) for name in Medic.model_fields})
    return Medic(**fields) if fields else None


def take_dice(given: Given) -> tuple[Dice, ...]:
    """Removes the options of `own_roll` and `passing_time` from a command's values."""
    faces, successes = given.pop("faces", None), given.pop("successes", None)
    own = own_dice(faces, successes, given.pop("dramatic", False))
    return (*([own] if own else []), *map(supplied_roll, given.pop("roll", ())))


def typed(given: Given) -> Given:
    """Only the values that were typed, so that a model fills in its own defaults for the rest."""
    return {
        name: value
        for name, value in given.items()
        if not (value is None or value is False or value == ())
    }


def fields_given(kind: type[Command], given: Given) -> dict[str, Any]:
    """The typed values, by the path of the field that each sets, such as `medic.by`."""
    fields: dict[str, Any] = {}
    setters: dict[str, Parameter] = {}
    for each in parameters(kind):
        if each.name in typed(given):
            if (other := setters.setdefault(each.field, each)) is not each:
                raise click.UsageError(f"Give either {other.flags} or {each.flags}.")
            fields[each.field] = each.value if each.kind == "switch" else given[each.name]
    return fields


def build(command: type[Command], given: Given, **fields: Any) -> Command:
    """The command that the typed values and `fields` make. Several names make a Several."""
    for path, value in fields_given(command, given).items():
        field, _, part = path.partition(".")
        fields[field] = {**fields.get(field, {}), part: value} if part else value
    if not issubclass(command, CombinableCommand):
        return command(**fields)
    names = dict.fromkeys(fields.pop("character"))
    return one_entry(command(character=name, **fields) for name in names)


def with_fields(command: Command, fields: Mapping[str, Any]) -> Command:
    """With these values from `fields_given`, in each part of a Several too."""
    if isinstance(command, Several):
        return command.replace(
            commands=tuple(with_fields(each, fields) for each in command.commands)
        )
    changes: dict[str, Any] = {}
    if fields.keys() & {"medic.by", "medic.staff"}:  # another medic, in the same circumstances
        changes["medic"] = dict(command)["medic"].replace(by=None, staff=None, pool=None)
    for path, value in fields.items():
        field, _, part = path.partition(".")
        changes[field] = (
            (dict(command) | changes)[field].replace(**{part: value}) if part else value
        )
    return command.replace(**changes)
