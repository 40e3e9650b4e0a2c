"""Extended Medical Care."""

from ledger.domain import commands
from ledger.domain.character import Care, Character
from ledger.domain.context import DecisionContext
from ledger.domain.events.healing import CareBegun, CareEnded, CareFellShort
from ledger.domain.procedures import actions, conditions, damage
from ledger.domain.rolls import Check, Term
from ledger.errors import Refused
from ledger.rules import tables
from ledger.rules.time import HOUR
from ledger.rules.track import Damage


def roll(context: DecisionContext, id: int, type: Damage, interval: int) -> list[Term]:
    """The carer's roll before a healing roll. Gives the dice that it adds."""
    character = context[id]
    if character.care is None:
        return []
    if shortfall := _shortfall(context, character, character.care, interval):
        cause, needed = shortfall
        context.emit(CareFellShort(**context.on(id), cause=cause, needed=needed))
        return []
    medic = character.care.medic
    carer = actions.character_of(context.state, character.care.medic)
    terms = actions.medic_terms(
        medic, carer, tables.CARE, id, context.settings, character.care.entry
    )
    if carer:
        actions.clear_frustrated(context, carer.id)
    check = Check(purpose="care", roller=medic.roller, patient=id, terms=tuple(terms), healing=type)
    result = context.roll(id, check)
    dice = [
        Term(
            name="care",
            dice=min(result.successes, character.sheet.stamina),
            entry=character.care.entry,
        )
    ]
    match result.outcome:
        case "exceptional":
            conditions.gain(context, id, tables.GLOWING_HEALTH)
            return dice
        case "success":
            return dice
        case "failure":
            return []
        case "dramatic-failure":
            if upgrade := context.settings.mishap_on(character.track):
                damage.convert(context, id, *upgrade, "mishap", new=True)
            return []


def _shortfall(
    context: DecisionContext, character: Character, care: Care, interval: int
) -> tuple[str, int | None] | None:
    """The cause, and the time that was needed."""
    hours, seconds = tables.care_hours_needed(character.track), tables.care_seconds_needed(interval)
    if care.hours is not None and care.hours < hours:
        return "too-few-hours", hours * HOUR
    if context.now - care.since < seconds:
        return "too-brief", seconds
    carer = actions.character_of(context.state, care.medic)
    return ("medic-dying", None) if carer and carer.down else None


def begin(context: DecisionContext, command: commands.BeginCare) -> None:
    character = context.living(command.character)
    if command.medic.by is not None:
        actions.actor(context, command.medic.by)
    if not character.track.marked:
        raise Refused(f"{character.name} has no wound to care for.", "Record the injury first.")
    context.emit(CareBegun(**context.on(character.id), medic=command.medic, hours=command.hours))


def end(context: DecisionContext, command: commands.EndCare) -> None:
    character = context.living(command.character)
    if character.care is None:
        raise Refused(f"{character.name} is not in care.", "`woundbook status` shows who is.")
    context.emit(CareEnded(**context.on(character.id), cause="storyteller"))


def review(context: DecisionContext, id: int) -> None:
    character = context[id]
    if character.care is None:
        return
    carer = actions.character_of(context.state, character.care.medic)
    if character.dead or (carer and carer.dead):
        context.emit(
            CareEnded(**context.on(id), cause="patient-dead" if character.dead else "medic-dead")
        )
    elif not character.track.marked:
        context.emit(CareEnded(**context.on(id), cause="healed"))
