"""Actions: the pools of medics, the penalties on whoever acts, and free rolls."""

from ledger.domain import commands
from ledger.domain.character import Character
from ledger.domain.medic import Medic, Who
from ledger.domain.procedures import conditions, sheet
from ledger.domain.rolls import Check, Term
from ledger.domain.scene import Scene
from ledger.domain.world import World
from ledger.errors import Refused
from ledger.rules import tables
from ledger.rules.settings import Settings


def actor(scene: Scene, who: Who) -> Character:
    her = scene.living(who)
    if her.dying:
        raise Refused(f"{her.name} is Dying, and takes no action.", "Someone else must do it.")
    return her


def penalties(her: Character, settings: Settings) -> list[Term]:
    """What every action of hers takes."""
    dice = [
        ("wound-penalty", settings.wound_penalty(her.track), (her.track_entry,)),
        ("pain", tables.pain(her.sheet.stamina), her.conditions.get(tables.HEALTH_CRISIS, ())),
        ("frustrated", tables.FRUSTRATION, her.conditions.get(tables.FRUSTRATED, ())),
    ]
    return [Term(name=name, dice=n, entry=e) for name, n, entries in dice if n for e in entries]


def medic_terms(
    medic: Medic,
    her: Character | None,
    medicine: tables.Medicine,
    patient: int,
    settings: Settings,
    entry: int,
) -> list[Term]:
    """The pool of a medic who was named in `entry`. `her` is the medic, unless they are staff."""
    terms, dice = [], []
    if her is None:
        dice.append((str(medic.staff), medic.pool or 0))
    else:
        skill = [(medicine.attribute, getattr(her.sheet, medicine.attribute))]
        skill.append(
            ("medicine", her.sheet.medicine)
            if her.sheet.medicine
            else ("unskilled", tables.UNSKILLED)
        )
        terms = [Term(name=name, dice=n, entry=her.sheet_entry) for name, n in skill]
        if her.id == patient:
            dice.append(("self-treatment", tables.SELF_TREATMENT))
    if medic.specialty:
        dice.append(("specialty", tables.SPECIALTY_DICE))
    if medic.equipment:
        dice.append((medic.equipment, medicine.circumstances.equipment[medic.equipment]))
    dice += medicine.circumstances.counted(medic.penalties)
    if medic.modifier:
        dice.append(("modifier", medic.modifier))
    terms += [Term(name=name, dice=n, entry=entry) for name, n in dice]
    return terms + (penalties(her, settings) if her else [])


def character_of(world: World, medic: Medic) -> Character | None:
    """None for staff."""
    return world.characters[medic.by] if isinstance(medic.by, int) else None


def pressing_on(world: World, medic: Who | None) -> set[tuple[int, str]]:
    """The patient and kind of each open test that keeps this character Frustrated."""
    return {
        (patient.id, kind)
        for patient in world.characters.values()
        for kind, test in patient.tests.items()
        if test.medic == medic and test.pressed_on
    }


def vent(scene: Scene, id: int) -> None:
    """An action has taken her Frustrated penalty. That clears it, unless she is pressing on."""
    if tables.FRUSTRATED in scene[id].conditions and not pressing_on(scene.world, id):
        conditions.resolve(scene, id, tables.FRUSTRATED, "acted")


def willpower_dice(scene: Scene, id: int) -> Term:
    sheet.change_willpower(scene, id, -1)
    return scene.term("willpower", tables.WILLPOWER_DICE)


def free_roll(scene: Scene, command: commands.FreeRoll) -> None:
    her = scene.living(command.character) if command.reflexive else actor(scene, command.character)
    terms = [scene.term("pool", command.pool)]
    if command.willpower:
        sheet.check_willpower(her, 1)
        terms.append(willpower_dice(scene, her.id))
    if not command.reflexive:
        terms += penalties(her, scene.settings)
        vent(scene, her.id)
    check = Check(
        purpose="free",
        roller=her.id,
        patient=None,
        terms=tuple(terms),
        again=command.again,
        rote=command.rote,
        begun=scene.entry,
        about=command.about,
    )
    scene.roll(her.id, check)
