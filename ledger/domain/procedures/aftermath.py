"""What follows from any change to a character, whatever caused it."""

from ledger.domain.procedures import care, emergency, natural_healing, treatment
from ledger.domain.scene import Scene


def aftermath(scene: Scene) -> None:
    """Ends whatever no longer holds, and resets the healing timers."""
    touched = list(scene.touched)
    if any(scene[id].down for id in touched):
        touched = list(scene.world.campaign.roster)  # she may be anybody's medic
    for id in touched:
        treatment.review(scene, id)
        emergency.review(scene, id)
        care.review(scene, id)
        natural_healing.reschedule(scene, id)
    scene.touched.clear()
