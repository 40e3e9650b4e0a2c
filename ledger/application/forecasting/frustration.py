"""A medic's pool, apart from the Frustrated stacks that come and go during a forecast."""

from ledger.domain.character import Character
from ledger.domain.medic import Medic
from ledger.domain.procedures.actions import medic_terms
from ledger.domain.world import World
from ledger.rules.tables import FRUSTRATED, Medicine


def calm_pool(world: World, medic: Medic, medicine: Medicine, patient: Character) -> int:
    """Someone who treats herself does it as `patient` stands, not as she does in `world`."""
    her = patient if medic.by == patient.id else _character(world, medic)
    terms = medic_terms(medic, her, medicine, patient.id, world.campaign.settings, 0)
    return sum(term.dice for term in terms if term.name != FRUSTRATED)


def stacks_of(world: World, medic: Medic) -> int:
    her = _character(world, medic)
    return len(her.conditions.get(FRUSTRATED, ())) if her else 0


def pressing_on(world: World, medic: Medic) -> set[tuple[int, str]]:
    """The patient and kind of each open test that keeps this character Frustrated."""
    return {
        (patient.id, kind)
        for patient in world.characters.values()
        for kind, test in patient.tests.items()
        if test.medic == medic.by and test.pressed_on
    }


def _character(world: World, medic: Medic) -> Character | None:
    return world.characters[medic.by] if isinstance(medic.by, int) else None
