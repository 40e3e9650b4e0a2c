"""What recovery and rescue share: a medic's pool, and the chance of each result of a roll."""

from ledger.domain.character import Character, Medic
from ledger.domain.procedures.actions import character_of, medic_terms
from ledger.domain.state import CampaignState
from ledger.rules import odds, tables
from ledger.rules.dice import Pool

# A path less likely than this is not followed. It is about the rounding error of a float.
NEGLIGIBLE = 1e-15

Chances = dict[int | None, float]  # by count of successes; None is a dramatic failure


def result_chances(pool: Pool, most: int) -> Chances:
    """The chance of each result of one roll. `most` stands for that many successes or more."""
    botch = odds.botch(pool)
    failure, *counts = odds.successes(pool, 1 if pool.chance else most)
    chances = [(None, botch), (0, failure - botch), *enumerate(counts, 1)]
    return {count: chance for count, chance in chances if chance > NEGLIGIBLE}


def base_pool(
    state: CampaignState, medic: Medic, medicine: tables.Medicine, patient: Character
) -> int:
    """A medic's pool without Frustrated. In self-treatment, it uses the wounds of `patient`."""
    character = patient if medic.by == patient.id else character_of(state, medic)
    terms = medic_terms(medic, character, medicine, patient.id, state.campaign.settings, 0)
    return sum(term.dice for term in terms if term.name != tables.FRUSTRATED)


def frustrated_stacks(state: CampaignState, medic: Medic) -> int:
    character = character_of(state, medic)
    return len(character.conditions.get(tables.FRUSTRATED, ())) if character else 0
