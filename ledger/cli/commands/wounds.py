"""injure, heal, poison, condition and willpower."""

import click

from ledger import api
from ledger.cli import options, parsing
from ledger.cli.recorder import recorder
from ledger.rules.tables import POISON_DAMAGE, Severity
from ledger.rules.track import LIGHTEST_FIRST, Damage

_SHORT = {"b": "bashing", "l": "lethal", "a": "aggravated", "agg": "aggravated"}


def _points(function: options.F) -> options.F:
    type = click.argument("type", type=options.Choice(LIGHTEST_FIRST, _SHORT), metavar="TYPE")
    return options.character()(click.argument("amount", type=int)(type(function)))


@recorder()
@_points
def injure(name: str, amount: int, type: Damage) -> api.Injure:
    """Mark damage. TYPE is bashing, lethal or aggravated (b, l, a).

    \b
    Example:
      woundbook injure Bo 3 lethal
    """
    return api.Injure(character=name, amount=amount, type=type)


@recorder()
@_points
def heal(name: str, amount: int, type: Damage) -> api.Heal:
    """Remove damage by your own word: magic, a potion. It ends Dying.

    \b
    Example:
      woundbook heal Bo 1 lethal --note "the witch's salve"
    """
    return api.Heal(character=name, amount=amount, type=type)


@recorder()
@options.character()
@click.argument("severity", type=options.Choice(POISON_DAMAGE))
@click.option("--every", default="1m", metavar="DURATION", help="Between doses; 1m unless given.")
@options.number("--wears-off", "It ends after this many resistance successes.")
def poison(name: str, severity: Severity, every: str, wears_off: int | None) -> api.Poison:
    """Poison a character: a bashing or a lethal for each failed roll.

    \b
    Example:
      woundbook poison Bo grave --every 10m --wears-off 5
    """
    seconds = parsing.duration(every)
    return api.Poison(character=name, severity=severity, every=seconds, wears_off=wears_off)


@recorder("add")
@options.character()
@click.argument("condition")
def _add(name: str, condition: str) -> api.AddCondition:
    """Give a Condition or Tilt. One unknown to the rules is tracked by name.

    \b
    Example:
      woundbook condition add Bo "Leg Wrack"
    """
    return api.AddCondition(character=name, condition=condition)


@recorder("resolve")
@options.character()
@click.argument("condition")
def _resolve(name: str, condition: str) -> api.ResolveCondition:
    """End a Condition or Tilt, with all its stacks.

    \b
    Example:
      woundbook condition resolve Bo glowing-health
    """
    return api.ResolveCondition(character=name, condition=condition)


condition = options.Group("condition", [_add, _resolve], help="Add or resolve a Condition by hand.")


@recorder()
@options.character()
@options.number("--gain", "Regain points, up to the maximum.")
@options.number("--spend", "Spend points.")
def willpower(
    name: str, gain: int | None, spend: int | None
) -> api.GainWillpower | api.SpendWillpower:
    """Record Willpower regained, or spent on something other than a roll.

    \b
    Example:
      woundbook willpower Bo --spend 1
    """
    if gain is not None and spend is None:
        return api.GainWillpower(character=name, amount=gain)
    if spend is not None and gain is None:
        return api.SpendWillpower(character=name, amount=spend)
    raise click.UsageError("Give either --gain N or --spend N.")
