"""treat and care."""

from typing import Any, get_args

import click

from ledger.api import BeginCare, EndCare, Medic, StopTreatment, Treat
from ledger.cli import options
from ledger.cli.medic import medic_options, take_medic
from ledger.cli.recorder import Recorder, recorder
from ledger.rules.tables import CARE, TREATMENTS, Boon

_HELP = {
    "first-aid": (
        "Turn lethal into bashing. A minute for each point of damage.",
        "--by Ana --with field-kit",
    ),
    "dying": ("One minute's roll toward stabilising a Dying character.", "--by Ana --willpower"),
    "poison": ("One minute's roll toward ending a poison.", "--by Ana --begin"),
    "emergency": ("Half an hour in the emergency room.", "--staff hospital --boon faster"),
    "crisis": ("One roll toward ending a Health Crisis. It takes days.", "--staff doctor"),
}


def _treatment(kind: str) -> Recorder:
    summary, example = _HELP.get(kind, (f"Give {TREATMENTS[kind].title}.", "--by Ana"))
    boon: Any = click.option(
        "--boon",
        type=options.Choice(get_args(Boon)),
        help="What an exceptional success brings; glowing unless given.",
    )

    @recorder(kind, help=f"{summary}\n\n\b\nExample:\n  woundbook treat {kind} Bo {example}")
    @options.character("patient")
    @medic_options(TREATMENTS[kind].circumstances)
    @options.together(*[boon] * (kind == "emergency"))
    @options.effort()
    @options.flag("--begin", "Only begin: leave the clock, so that others can work meanwhile.")
    @options.own_roll()
    @options.rolls_on_the_way()
    @options.asking()
    def treat(patient: str, **rest: Any) -> Treat:
        medic = take_medic(rest) or Medic()
        return Treat(character=patient, kind=kind, medic=medic, **rest)

    return treat


@recorder("stop")
@options.character("patient")
@click.argument("kind", type=options.Choice(TREATMENTS), metavar="KIND")
def _stop(patient: str, kind: str) -> StopTreatment:
    """Call off a treatment, and end its open test.

    \b
    Example:
      woundbook treat stop Bo dying
    """
    return StopTreatment(character=patient, kind=kind)


treat = options.Group(
    "treat",
    [*map(_treatment, TREATMENTS), _stop],
    help="Give a treatment, and move the clock until it lands.",
)


@recorder("begin")
@options.character("patient")
@medic_options(CARE.circumstances)
@options.number("--hours", "Hours of care a day, 1 to 24. Unless given, always enough.")
def _begin(patient: str, hours: int | None, **rest: Any) -> BeginCare:
    """Put a patient in care. The carer rolls before each healing roll.

    \b
    Examples:
      woundbook care begin Bo --staff nurses --with typical-facility
      woundbook care begin Bo --by Ana --penalty home-care --hours 4
    """
    return BeginCare(character=patient, medic=take_medic(rest) or Medic(), hours=hours)


@recorder("end")
@options.character("patient")
def _end(patient: str) -> EndCare:
    """End a patient's care.

    \b
    Example:
      woundbook care end Bo
    """
    return EndCare(character=patient)


care = options.Group("care", [_begin, _end], help="Begin or end Extended Medical Care.")
