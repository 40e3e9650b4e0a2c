"""The commands about characters: their sheets, wounds, Conditions and treatment."""

from typing import Any

import click

from ledger import api
from ledger.cli import options
from ledger.cli.options import take_medic, typed
from ledger.cli.recorder import Recorder, recorder
from ledger.rules.tables import TREATMENTS
from projections.command_text import GAIN, NAME, SPEND, treatment_parameters


@recorder(api.Add)
def add(name: str, **traits: Any) -> api.Add:
    """Add a character. Health is Stamina + Size + extra Health.

    \b
    Examples:
      woundbook add Cy --stamina 3 --quick-healer 2
      woundbook add "Dr. Vale" --dexterity 3 --wits 3 --medicine 3
    """
    return api.Add(name=name, sheet=api.Sheet(**typed(traits)))


@recorder(api.Edit)
def edit(**given: Any) -> api.Edit:
    """Change a character's sheet or name from now on.

    \b
    Example:
      woundbook edit Bo --stamina 4
    """
    return api.Edit(**typed(given))


@recorder(api.Injure)
def injure(**given: Any) -> api.Injure:
    """Mark damage. TYPE is bashing, lethal or aggravated (b, l, a).

    \b
    Example:
      woundbook injure Bo 3 lethal
    """
    return api.Injure(**given)


@recorder(api.Heal)
def heal(**given: Any) -> api.Heal:
    """Heal damage without a roll, as magic would. It ends Dying.

    \b
    Example:
      woundbook heal Bo 1 lethal --note "the witch's salve"
    """
    return api.Heal(**given)


@recorder(api.Poison)
def poison(**given: Any) -> api.Poison:
    """Poison a character.

    SEVERITY is moderate or grave. Each failed resistance roll does 1 bashing or 1 lethal.

    \b
    Example:
      woundbook poison Bo grave --every 10m --wears-off 5
    """
    return api.Poison(**typed(given))


@recorder(api.AddCondition)
def _add_condition(**given: Any) -> api.AddCondition:
    """Give a Condition or Tilt. One that has no rules here is only listed.

    \b
    Example:
      woundbook condition add Bo "Leg Wrack"
    """
    return api.AddCondition(**given)


@recorder(api.ResolveCondition)
def _resolve_condition(**given: Any) -> api.ResolveCondition:
    """End a Condition or Tilt, with all its stacks.

    \b
    Example:
      woundbook condition resolve Bo glowing-health
    """
    return api.ResolveCondition(**given)


condition = options.Group(
    "condition", [_add_condition, _resolve_condition], help="Add or resolve a Condition or Tilt."
)


@recorder()
@options.parameter(NAME)
@options.parameter(GAIN, "gain")
@options.parameter(SPEND, "spend")
def willpower(
    character: str, gain: int | None, spend: int | None
) -> api.GainWillpower | api.SpendWillpower:
    """Regain Willpower, or spend it outside a roll.

    \b
    Example:
      woundbook willpower Bo --spend 1
    """
    if gain is not None and spend is None:
        return api.GainWillpower(character=character, amount=gain)
    if spend is not None and gain is None:
        return api.SpendWillpower(character=character, amount=spend)
    raise click.UsageError("Give either --gain N or --spend N.")


def _treatment(kind: str) -> Recorder:
    example = f"woundbook treat {kind} Bo --by Ana"

    @recorder(kind, help=f"{TREATMENTS[kind].summary}\n\n\b\nExample:\n  {example}")
    @options.declare(*treatment_parameters(kind))
    @options.own_roll()
    @options.rolls_on_the_way()
    @options.asking()
    def treat(**given: Any) -> api.Treat:
        medic = take_medic(given) or api.Medic()
        return api.Treat(kind=kind, medic=medic, **typed(given))

    return treat


@recorder(api.StopTreatment)
def _stop_treatment(**given: Any) -> api.StopTreatment:
    """Cancel a treatment, and end its extended test.

    \b
    Example:
      woundbook treat stop Bo dying
    """
    return api.StopTreatment(**given)


treat = options.Group(
    "treat",
    [*map(_treatment, TREATMENTS), _stop_treatment],
    help="Give a treatment, and move the clock until it is rolled.",
)


@recorder(api.BeginCare)
def _begin_care(**given: Any) -> api.BeginCare:
    """Put a patient in care. The medic rolls before each healing roll.

    \b
    Examples:
      woundbook care begin Bo --staff nurses --with typical-facility
      woundbook care begin Bo --by Ana --penalty home-care --hours 4
    """
    medic = take_medic(given) or api.Medic()
    return api.BeginCare(medic=medic, **given)


@recorder(api.EndCare)
def _end_care(**given: Any) -> api.EndCare:
    """End a patient's care.

    \b
    Example:
      woundbook care end Bo
    """
    return api.EndCare(**given)


care = options.Group("care", [_begin_care, _end_care], help="Begin or end Extended Medical Care.")
