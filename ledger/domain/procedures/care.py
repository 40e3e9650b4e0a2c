"""Extended Medical Care."""

from ledger.domain import commands
from ledger.domain.character import Care, Character
from ledger.domain.events.healing import CareBegun, CareEnded, CareFellShort
from ledger.domain.procedures import actions, conditions, damage
from ledger.domain.rolls import Check, Term
from ledger.domain.scene import Scene
from ledger.errors import Refused
from ledger.rules import tables
from ledger.rules.time import HOUR
from ledger.rules.track import Damage


def roll(scene: Scene, id: int, type: Damage, interval: int) -> list[Term]:
    """The carer's roll before a healing roll. Gives the dice that it adds."""
    her = scene[id]
    if her.care is None:
        return []
    if shortfall := _shortfall(scene, her, her.care, interval):
        cause, needed = shortfall
        scene.emit(CareFellShort(**scene.on(id), cause=cause, needed=needed))
        return []
    medic = her.care.medic
    carer = actions.character_of(scene.world, her.care.medic)
    terms = actions.medic_terms(medic, carer, tables.CARE, id, scene.settings, her.care.entry)
    if carer:
        actions.vent(scene, carer.id)
    check = Check(purpose="care", roller=medic.roller, patient=id, terms=tuple(terms), healing=type)
    result = scene.roll(id, check)
    dice = [Term(name="care", dice=min(result.successes, her.sheet.stamina), entry=her.care.entry)]
    match result.outcome:
        case "exceptional":
            conditions.gain(scene, id, tables.GLOWING_HEALTH)
            return dice
        case "success":
            return dice
        case "failure":
            return []
        case "dramatic-failure":
            if upgrade := scene.settings.mishap_on(her.track):
                damage.convert(scene, id, *upgrade, "mishap", new=True)
            return []


def _shortfall(
    scene: Scene, her: Character, care: Care, interval: int
) -> tuple[str, int | None] | None:
    """The cause, and the time that was needed."""
    hours, seconds = tables.care_hours_needed(her.track), tables.care_seconds_needed(interval)
    if care.hours is not None and care.hours < hours:
        return "too-few-hours", hours * HOUR
    if scene.now - care.since < seconds:
        return "too-brief", seconds
    carer = actions.character_of(scene.world, care.medic)
    return ("medic-dying", None) if carer and carer.down else None


def begin(scene: Scene, command: commands.BeginCare) -> None:
    her = scene.living(command.character)
    if command.medic.by is not None:
        actions.actor(scene, command.medic.by)
    if not her.track.marked:
        raise Refused(f"{her.name} has no wound to care for.", "Record the injury first.")
    scene.emit(CareBegun(**scene.on(her.id), medic=command.medic, hours=command.hours))


def end(scene: Scene, command: commands.EndCare) -> None:
    her = scene.living(command.character)
    if her.care is None:
        raise Refused(f"{her.name} is not in care.", "`woundbook status` shows who is.")
    scene.emit(CareEnded(**scene.on(her.id), cause="storyteller"))


def review(scene: Scene, id: int) -> None:
    her = scene[id]
    if her.care is None:
        return
    carer = actions.character_of(scene.world, her.care.medic)
    if her.dead or (carer and carer.dead):
        scene.emit(CareEnded(**scene.on(id), cause="patient-dead" if her.dead else "medic-dead"))
    elif not her.track.marked:
        scene.emit(CareEnded(**scene.on(id), cause="healed"))
