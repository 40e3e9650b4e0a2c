"""Marking and clearing the Health track, and what new damage leads to."""

from ledger.domain import commands
from ledger.domain.events.character import Died, Healed, Injured, WoundsConverted
from ledger.domain.procedures import conditions
from ledger.domain.scene import Scene
from ledger.errors import Refused
from ledger.rules.tables import DYING
from ledger.rules.track import Damage


def injure(scene: Scene, command: commands.Injure) -> None:
    land(scene, scene.living(command.character).id, command.amount, command.type, "injury")


def heal(scene: Scene, command: commands.Heal) -> None:
    her = scene.living(command.character)
    if her.track.of(command.type) < command.amount:
        raise Refused(
            f"{her.name} has {her.track.of(command.type)} {command.type}, not {command.amount}.",
            "`woundbook status` shows the track.",
        )
    remove(scene, her.id, command.amount, command.type, "storyteller")
    conditions.resolve(scene, her.id, DYING, "healed")


def land(scene: Scene, id: int, amount: int, type: Damage, cause: str) -> None:
    track = scene[id].track.land(amount, type)
    scene.emit(Injured(**scene.on(id), amount=amount, type=type, cause=cause, track=track))
    _after_new_damage(scene, id)


def remove(scene: Scene, id: int, amount: int, type: Damage, cause: str) -> None:
    """Heals up to `amount` points."""
    if amount := min(amount, scene[id].track.of(type)):
        track = scene[id].track.plus(-amount, type)
        scene.emit(Healed(**scene.on(id), amount=amount, type=type, cause=cause, track=track))


def convert(
    scene: Scene, id: int, amount: int, was: Damage, now: Damage, cause: str, *, new: bool = False
) -> None:
    """Turns up to `amount` points into another type."""
    if amount := min(amount, scene[id].track.of(was)):
        scene.emit(
            WoundsConverted(
                **scene.on(id),
                amount=amount,
                was=was,
                now=now,
                cause=cause,
                new_damage=new,
                track=scene[id].track.convert(amount, was, now),
            )
        )
        (_after_new_damage if new else die_if_fatal)(scene, id)


def die(scene: Scene, id: int, cause: str) -> None:
    scene.emit(Died(**scene.on(id), cause=cause))


def die_if_fatal(scene: Scene, id: int) -> None:
    if scene[id].track.fatal:
        die(scene, id, "wounds")


def _after_new_damage(scene: Scene, id: int) -> None:
    die_if_fatal(scene, id)
    if scene[id].track.mortal and not scene[id].dead:
        conditions.gain(scene, id, DYING)
