"""First Aid (Injured)."""

from ledger.domain.character import Character, Treatment
from ledger.domain.procedures import conditions, damage
from ledger.domain.procedures.procedure import Objection, Procedure, unstable
from ledger.domain.rolls import Roll
from ledger.domain.scene import Scene
from ledger.rules.settings import Settings
from ledger.rules.tables import DYING, GLOWING_HEALTH
from ledger.rules.time import MINUTE


def _land(scene: Scene, id: int, treatment: Treatment, roll: Roll) -> None:
    match roll.outcome:
        case "exceptional":
            _ease(scene, id, lethal=2)
            conditions.gain(scene, id, GLOWING_HEALTH)
        case "success":
            _ease(scene, id, lethal=1)
        case "failure":
            pass
        case "dramatic-failure":
            conditions.gain(scene, id, DYING)


def _ease(scene: Scene, id: int, lethal: int) -> None:
    if scene[id].track.lethal:
        damage.convert(scene, id, lethal, "lethal", "bashing", "first-aid")
    else:
        damage.remove(scene, id, 1, "bashing", "first-aid")


def _objection(her: Character, settings: Settings) -> Objection | None:
    if objection := unstable(her):
        return objection
    if not (her.track.bashing or her.track.lethal):
        return Objection("no-bashing-or-lethal")
    if her.first_aided and settings.first_aid == "once-per-injury":
        return Objection("aided-already", "`woundbook rules first-aid unlimited` allows repeats.")
    return None


PROCEDURE = Procedure(_objection, lambda her, medic: her.track.marked * MINUTE, _land)
