"""First Aid (Dying), and the bleeding that it races."""

from ledger.domain.character import Character, Treatment
from ledger.domain.events.conditions import BleedingScheduled
from ledger.domain.procedures import damage, extended_test
from ledger.domain.procedures.procedure import ExtendedTest, Objection, Procedure
from ledger.domain.rolls import Roll
from ledger.domain.scene import Scene
from ledger.rules.tables import DYING
from ledger.rules.time import MINUTE

TEST = ExtendedTest(DYING, lambda her: max(1, her.track.marked), one_try=True)


def _land(scene: Scene, id: int, treatment: Treatment, roll: Roll) -> None:
    match roll.outcome:
        case "exceptional":
            with extended_test.counting(scene, id, TEST, roll):
                _schedule_next(scene, id, spared=True)
        case "success" | "failure":
            with extended_test.counting(scene, id, TEST, roll):
                bleed(scene, id)
        case "dramatic-failure":
            damage.die(scene, id, "botched-aid")


def bleeding_waits(her: Character) -> bool:
    """Exactly one bleeding falls due in a minute of aid, and it waits for that roll."""
    return "dying" in her.treatments


def bleed(scene: Scene, id: int) -> None:
    _schedule_next(scene, id, spared=False)
    if scene[id].track.lethal:
        damage.convert(scene, id, 1, "lethal", "aggravated", "bleeding")
    else:
        damage.land(scene, id, 1, "lethal", "bleeding")


def _schedule_next(scene: Scene, id: int, spared: bool) -> None:
    # Reckoned from when this one was due, so that waiting delays none of the later ones.
    due = (scene[id].bleeds_at or scene.now) + MINUTE
    scene.emit(BleedingScheduled(**scene.on(id), due_in=due - scene.now, spared=spared))


PROCEDURE = Procedure(
    lambda her, settings: None if her.dying else Objection("not-dying"),
    lambda her, medic: MINUTE,
    _land,
    TEST,
)
