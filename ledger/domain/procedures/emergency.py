"""Emergency Medical Care."""

from ledger.domain.character import Character, Treatment
from ledger.domain.events.treatment import EmergencyBarChanged, EmergencyPaceChanged
from ledger.domain.procedures import conditions, damage, sheet
from ledger.domain.procedures.procedure import Objection, Procedure, unstable
from ledger.domain.rolls import Roll, Roller
from ledger.domain.scene import Scene
from ledger.rules import tables
from ledger.rules.settings import Settings


def _land(scene: Scene, id: int, treatment: Treatment, roll: Roll) -> None:
    match roll.outcome:
        case "exceptional":
            _operate(scene, id, roll.successes)
            _grant(scene, id, treatment)
        case "success":
            _operate(scene, id, roll.successes)
        case "failure":
            conditions.gain(scene, id, tables.HEALTH_CRISIS)
        case "dramatic-failure":
            conditions.gain(scene, id, tables.DYING)
            scene.emit(EmergencyBarChanged(**scene.on(id), barred=True))


def _operate(scene: Scene, id: int, successes: int) -> None:
    aggravated = scene[id].track.aggravated
    damage.convert(scene, id, successes // 2, "aggravated", "lethal", "emergency")
    left = max(0, successes - 2 * aggravated)
    damage.convert(scene, id, left, "lethal", "bashing", "emergency")


def _grant(scene: Scene, id: int, treatment: Treatment) -> None:
    medic = treatment.check.roller
    match treatment.boon:
        case "faster":
            _set_pace(scene, id, medic)
        case "willpower" if isinstance(medic, int):
            sheet.change_willpower(scene, medic, 1)
        case _:
            conditions.gain(scene, id, tables.GLOWING_HEALTH)


def _set_pace(scene: Scene, id: int, faster_for: Roller | None) -> None:
    if scene[id].faster_for != faster_for:
        scene.emit(EmergencyPaceChanged(**scene.on(id), faster_for=faster_for))


def _begin(scene: Scene, id: int, medic: Roller) -> None:
    if scene[id].faster_for != medic:
        _set_pace(scene, id, None)


def _takes(her: Character, medic: Roller) -> int:
    return tables.EMERGENCY_FASTER if her.faster_for == medic else tables.EMERGENCY_TAKES


def _objection(her: Character, settings: Settings) -> Objection | None:
    if objection := unstable(her):
        return objection
    if her.barred:
        return Objection(
            "barred",
            "The bar lifts when the track is empty. First aid and care are still allowed.",
        )
    if not (her.track.lethal or her.track.aggravated):
        return Objection("no-lethal-or-aggravated")
    return None


def review(scene: Scene, id: int) -> None:
    her = scene[id]
    if her.barred and not her.track.marked:
        scene.emit(EmergencyBarChanged(**scene.on(id), barred=False))
    if her.faster_for is not None and (her.dead or _objection(her, scene.settings)):
        _set_pace(scene, id, None)


PROCEDURE = Procedure(_objection, _takes, _land, begin=_begin)
