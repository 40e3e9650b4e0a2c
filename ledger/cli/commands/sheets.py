"""add and edit."""

from collections.abc import Callable

import click

from ledger.api import Add, Edit, Sheet
from ledger.cli import options
from ledger.cli.recorder import recorder

_RANGES = {
    "medicine": "0 to 10",
    "size": "1 to 30",
    "extra_health": "0 to 20",
    "quick_healer": "0, 2 or 4",
}


def _traits(with_defaults: bool) -> Callable[[options.F], options.F]:
    return options.together(
        *(
            options.number(
                f"--{trait.replace('_', '-')}",
                _RANGES.get(trait, "1 to 10")
                + (f"; {field.default} unless given." if with_defaults else "."),
            )
            for trait, field in Sheet.model_fields.items()
        )
    )


@recorder()
@click.argument("name")
@_traits(with_defaults=True)
def add(name: str, **traits: int | None) -> Add:
    """Bring in a character. Health is Stamina + Size + extra Health.

    \b
    Examples:
      woundbook add Cy --stamina 3 --quick-healer 2
      woundbook add "Dr. Vale" --dexterity 3 --wits 3 --medicine 3
    """
    given = {trait: dots for trait, dots in traits.items() if dots is not None}
    return Add(name=name, sheet=Sheet.model_validate(given))


@recorder()
@options.character("character", metavar="NAME")
@_traits(with_defaults=False)
@click.option("--name", metavar="NEW", help="A new name.")
def edit(**changes: int | str | None) -> Edit:
    """Change a character's sheet or name, from now on.

    \b
    Example:
      woundbook edit Bo --stamina 4
    """
    return Edit.model_validate(changes)
