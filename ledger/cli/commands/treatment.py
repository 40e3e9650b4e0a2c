"""Treatments and care."""

from typing import Any

import click

from ledger.cli import options
from ledger.cli.recorder import recorder, records
from ledger.cli.registry import group
from ledger.cli.session import Session
from ledger.domain.character import Medic
from ledger.domain.commands import Command, medic_parameters
from ledger.domain.procedures.care import BeginCare, EndCare
from ledger.domain.procedures.shorthands import TreatAsNeeded
from ledger.domain.procedures.treatment import StopTreatment, Treat
from ledger.domain.syntax import PATIENT, parameters
from ledger.errors import Refused
from ledger.rules.tables import TREATMENTS

_OPTIONS = [each for each in parameters(Treat) if each.flags and "." not in each.field]


def _add_treatment(kind: str) -> None:
    medicine = TREATMENTS[kind]
    medic = {f"medic.{each.field}": each for each in medic_parameters(medicine.circumstances)}
    own = (each for each in parameters(Treat) if each.field != "boon" or kind == "emergency")

    @recorder(f"treat {kind}", help=f"{medicine.summary}\n\nwoundbook treat {kind} Bo --by Ana")
    @options.declare(*(medic.get(each.field, each) for each in own))
    @options.own_roll()
    @options.passing_time()
    def treat(**given: Any) -> Command:
        return options.build(Treat, given, kind=kind, medic={})


group("Recording", "treat", "Give a treatment, and move the clock until it is rolled.")
for _kind in TREATMENTS:
    _add_treatment(_kind)


@recorder("treat any")
@options.parameter(PATIENT, "character")
@options.declare(*options.ANY_MEDIC, *_OPTIONS)
@options.own_roll()
@options.passing_time()
def treat_any(character: str, **given: Any) -> Command:
    """Give the one treatment that fits. `any` can be left out.

    woundbook treat any Bo --by Ana
    """
    medic = options.take_medic(given) or Medic()
    return TreatAsNeeded(character=character, medic=medic, options=dict(options.typed(given)))


@recorder()
@options.declare(*(each for each in _OPTIONS if each.field in ("willpower", "begin")))
@options.own_roll()
@options.passing_time()
@click.pass_obj
def again(session: Session, willpower: bool, begin: bool) -> Command:
    """Give the last treatment again, with the same medic and equipment.

    Willpower is spent only if you say so again.

    woundbook again --dice 8,3,9
    """
    for entry in reversed(list(session.book.log(limit=20, grep="treat"))):
        stands = entry.command.startswith("treat ") and not entry.voided
        if stands and isinstance(command := session.book.command(entry.entry), Treat):
            return command.replace(willpower=willpower, begin=begin)
    raise Refused("There is no treatment to give again.", "Use `woundbook treat` first.")


records(
    StopTreatment,
    """Cancel a treatment, and end its extended test.

    woundbook treat stop Bo dying
    """,
)


group("Recording", "care", "Begin or end Extended Medical Care.")


@recorder(BeginCare.verb)
@options.declare(*parameters(BeginCare))
def begin_care(**given: Any) -> Command:
    """Put a patient in care. The medic rolls before each healing roll.

    woundbook care begin Bo --staff nurses --with typical-facility
    woundbook care begin Bo --by Ana --penalty home-care --hours 4
    """
    return options.build(BeginCare, given, medic={})


records(
    EndCare,
    """End a patient's care.

    woundbook care end Bo
    """,
)
