"""Gaining and resolving Conditions."""

from ledger.domain import commands
from ledger.domain.events.conditions import BleedingScheduled, ConditionGained, ConditionResolved
from ledger.domain.scene import Scene
from ledger.domain.text import titled
from ledger.errors import Refused
from ledger.rules.tables import DYING, FRUSTRATED, HEALTH_CRISIS, POISONED
from ledger.rules.time import MINUTE

_ALARMS = {DYING: "{} began Dying.", HEALTH_CRISIS: "{} entered a Health Crisis."}


def gain(scene: Scene, id: int, condition: str) -> None:
    her = scene[id]
    if condition in her.conditions and condition != FRUSTRATED:
        return
    scene.emit(ConditionGained(**scene.on(id), condition=condition))
    if condition == DYING:
        scene.emit(BleedingScheduled(**scene.on(id), due_in=MINUTE, spared=False))
    if condition in _ALARMS:
        scene.alarm = f"{scene.alarm or ''} {_ALARMS[condition].format(her.name)}".strip()


def resolve(scene: Scene, id: int, condition: str, cause: str) -> None:
    if condition in scene[id].conditions:
        scene.emit(ConditionResolved(**scene.on(id), condition=condition, cause=cause))


def add_by_hand(scene: Scene, command: commands.AddCondition) -> None:
    her = scene.living(command.character)
    if command.condition == POISONED:
        raise Refused("Poisoned needs a severity.", "Use `woundbook poison NAME moderate|grave`.")
    gain(scene, her.id, command.condition)


def resolve_by_hand(scene: Scene, command: commands.ResolveCondition) -> None:
    her = scene.living(command.character)
    if command.condition not in her.conditions:
        raise Refused(
            f"{her.name} does not have {titled(command.condition)}.",
            f"{her.name}'s Conditions: {', '.join(map(titled, her.conditions)) or 'none'}.",
        )
    resolve(scene, her.id, command.condition, "by-hand")
