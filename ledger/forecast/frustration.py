"""A medic's pool, apart from the Frustrated stacks that come and go during a forecast."""

from ledger.domain.character import Character
from ledger.domain.medic import Medic
from ledger.domain.procedures.actions import character_of, medic_terms
from ledger.domain.state import CampaignState
from ledger.rules.tables import FRUSTRATED, Medicine


def calm_pool(state: CampaignState, medic: Medic, medicine: Medicine, patient: Character) -> int:
    """Someone who treats herself does it as `patient` stands, not as she does in `world`."""
    character = patient if medic.by == patient.id else character_of(state, medic)
    terms = medic_terms(medic, character, medicine, patient.id, state.campaign.settings, 0)
    return sum(term.dice for term in terms if term.name != FRUSTRATED)


def stacks_of(state: CampaignState, medic: Medic) -> int:
    character = character_of(state, medic)
    return len(character.conditions.get(FRUSTRATED, ())) if character else 0
