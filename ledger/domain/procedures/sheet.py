"""Adding and editing characters, and their Willpower."""

from ledger.domain import commands
from ledger.domain.campaign import MOST_CHARACTERS
from ledger.domain.character import Character
from ledger.domain.events.campaign import CharacterJoined
from ledger.domain.events.character import CharacterAdded, SheetEdited, WillpowerChanged
from ledger.domain.procedures import damage
from ledger.domain.scene import Scene
from ledger.domain.text import folded
from ledger.errors import Refused
from ledger.rules.sheet import Sheet
from ledger.rules.tables import QUICK_HEALER_STAMINA
from ledger.rules.track import WORST_FIRST, Track


def add(scene: Scene, command: commands.Add) -> None:
    # Her id is her entry's number, so she keeps it when that entry is amended.
    id, sheet = scene.entry, command.sheet
    _check(scene, id, command.name, sheet)
    if len(scene.world.characters) >= MOST_CHARACTERS:
        raise Refused(
            f"A campaign holds {MOST_CHARACTERS} characters at most.", "Start another for the rest."
        )
    scene.emit(
        CharacterAdded(
            **scene.on(id),
            name=command.name,
            sheet=sheet,
            track=Track(sheet.health),
            willpower=sheet.willpower,
            activity="light",
        )
    )
    scene.emit(CharacterJoined(**scene.stamp(), joined=id))


def edit(scene: Scene, command: commands.Edit) -> None:
    her = scene.living(command.character)
    name, sheet = command.name or her.name, her.sheet.but(**command.traits)
    _check(scene, her.id, name, sheet)
    track, lifted = her.track.resize(sheet.health)
    willpower = min(her.willpower, sheet.willpower)
    scene.emit(
        SheetEdited(**scene.on(her.id), name=name, sheet=sheet, track=track, willpower=willpower)
    )
    damage.die_if_fatal(scene, her.id)
    for type in WORST_FIRST:
        if lifted.of(type) and not scene[her.id].dead:
            damage.land(scene, her.id, lifted.of(type), type, "lowered-health")


def _check(scene: Scene, id: int, name: str, sheet: Sheet) -> None:
    for other in scene.world.characters.values():
        if other.id != id and folded(other.name) == folded(name):
            raise Refused(
                f"There is already a character named {other.name}.",
                "Choose another name, or change that sheet with `woundbook edit`.",
            )
    if sheet.quick_healer and sheet.stamina < QUICK_HEALER_STAMINA:
        raise Refused(
            f"Quick Healer needs Stamina {QUICK_HEALER_STAMINA}; {name} has {sheet.stamina}.",
            "Raise Stamina, or set Quick Healer to 0.",
        )


def gain_willpower(scene: Scene, command: commands.GainWillpower) -> None:
    change_willpower(scene, scene.living(command.character).id, command.amount)


def spend_willpower(scene: Scene, command: commands.SpendWillpower) -> None:
    her = scene.living(command.character)
    check_willpower(her, command.amount)
    change_willpower(scene, her.id, -command.amount)


def check_willpower(her: Character, needed: int) -> None:
    if her.willpower < needed:
        raise Refused(
            f"{her.name} has {her.willpower} Willpower, and cannot spend {needed}.",
            "Spend less, or record what was regained with `woundbook willpower --gain`.",
        )


def change_willpower(scene: Scene, id: int, by: int) -> None:
    her = scene[id]
    willpower = min(her.willpower + by, her.sheet.willpower)
    scene.emit(WillpowerChanged(**scene.on(id), by=willpower - her.willpower, willpower=willpower))
