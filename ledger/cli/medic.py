"""The options that name a medic."""

from collections.abc import Callable
from typing import Any

import click

from ledger.api import Medic
from ledger.cli.options import Choice, F, character, flag, number, together
from ledger.rules.tables import STAFF, Circumstances

_NONE = Circumstances({}, {})


def _one_kit(_ctx: click.Context, _option: click.Parameter, kits: tuple[str, ...]) -> str | None:
    if len(set(kits)) > 1:
        raise click.BadParameter("Equipment does not add up: name the best that is at hand.")
    return kits[0] if kits else None


def medic_options(
    circumstances: Circumstances, if_dying: Circumstances = _NONE
) -> Callable[[F], F]:
    def listed(dice: dict[str, int], dying: dict[str, int] | None = None) -> str:
        words = ", ".join(f"{name} {count:+}" for name, count in dice.items())
        return f"{words}. For the Dying: {listed(dying)}" if dying else words

    equipment, penalties = circumstances
    pools = ", ".join(f"{role} {pool}" for role, pool in STAFF.items())
    return together(
        character("--by", metavar="NAME", help="The medic is this character."),
        click.option(
            "--staff", type=Choice(STAFF), metavar="ROLE", help=f"The medic is staff: {pools}."
        ),
        number("--pool", "Another pool for the staff."),
        click.option(
            "--with",
            "equipment",
            type=Choice(equipment | if_dying.equipment),
            metavar="EQUIPMENT",
            multiple=True,
            callback=_one_kit,
            help=f"{listed(equipment, if_dying.equipment)}.",
        ),
        click.option(
            "--penalty",
            "penalties",
            type=Choice(penalties | if_dying.penalties),
            multiple=True,
            metavar="NAME",
            help=f"{listed(penalties, if_dying.penalties)}. Repeatable.",
        ),
        number("--modifier", "Any other dice, plus or minus."),
        flag("--specialty", "A specialty applies: +1."),
    )


def take_medic(options: dict[str, Any]) -> Medic | None:
    """Takes the options of `medic_options` out of a command's. None if none was given."""
    values = {name: options.pop(name) for name in Medic.model_fields}
    given = {
        name: value
        for name, value in values.items()
        if value or (value == 0 and value is not False)
    }
    return Medic(**given) if given else None
