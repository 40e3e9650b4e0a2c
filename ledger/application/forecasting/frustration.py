"""A medic's pool, apart from the Frustrated stacks that come and go during a forecast."""

from ledger.domain.character import Character
from ledger.domain.medic import Medic
from ledger.domain.procedures.actions import character_of, medic_terms
from ledger.domain.world import World
from ledger.rules.tables import FRUSTRATED, Medicine


def calm_pool(world: World, medic: Medic, medicine: Medicine, patient: Character) -> int:
    """Someone who treats herself does it as `patient` stands, not as she does in `world`."""
    her = patient if medic.by == patient.id else character_of(world, medic)
    terms = medic_terms(medic, her, medicine, patient.id, world.campaign.settings, 0)
    return sum(term.dice for term in terms if term.name != FRUSTRATED)


def stacks_of(world: World, medic: Medic) -> int:
    her = character_of(world, medic)
    return len(her.conditions.get(FRUSTRATED, ())) if her else 0
