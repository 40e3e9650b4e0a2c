"""The pools of the rolls that a forecast follows, and the chance of each result."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from ledger.domain.character import Character
from ledger.domain.medic import Medic
from ledger.domain.procedures.actions import character_of, medic_terms
from ledger.domain.state import CampaignState
from ledger.rules import odds, tables
from ledger.rules.dice import EXCEPTIONAL, Pool
from ledger.rules.settings import Settings
from ledger.rules.sheet import Sheet
from ledger.rules.track import Damage, Track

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


class HealingResults(NamedTuple):
    """The chances after one care roll and the healing roll that follows it.

    tracks: for each track, with and without a Glowing Health bonus to use on the next roll.
    """

    tracks: dict[tuple[Track, bool], float]
    crisis: float
    fatal_mishap: float


class HealingRolls:
    """One character's healing rolls. A recovery repeats the same few, so results are cached."""

    def __init__(self, sheet: Sheet, settings: Settings, wounds: int) -> None:
        self.sheet, self.settings, self.wounds = sheet, settings, wounds
        self.results = cache(self._results)
        self.successes = cache(self._successes)

    def _results(
        self, track: Track, type: Damage, activity: int, glowing: bool, care: int | None
    ) -> HealingResults:
        """`activity` is in dice. `care` is the medic's pool, or None if there is no care roll."""
        tracks: dict[tuple[Track, bool], float] = defaultdict(float)
        crisis = fatal = 0.0
        for mishap, chances in self.successes(activity, glowing, care).items():
            before = track
            if mishap and (upgrade := self.settings.mishap_on(track)):
                before = track.convert(*upgrade)
                if before.mortal:
                    fatal += sum(chances.values())
                    continue
            points = before.of(type)
            if not points:
                tracks[before, glowing] += sum(chances.values())
                continue
            after = [_healed(before, count, type) for count in range(points + 1)]
            for count, chance in chances.items():
                if count is None:
                    crisis += chance
                else:
                    glows = count >= EXCEPTIONAL and self.settings.glowing_bonus > 0
                    tracks[after[min(count, points)], glows] += chance
        return HealingResults(tracks, crisis, fatal)

    def _successes(self, activity: int, glowing: bool, care: int | None) -> dict[bool, Chances]:
        """The healing roll's results, by whether the care roll was a dramatic failure."""
        stamina, again = self.sheet.stamina, tables.QUICK_HEALER_AGAIN[self.sheet.quick_healer]
        care_chances: Chances = {0: 1.0}
        if care is not None:
            care_chances = result_chances(Pool(care), max(stamina, EXCEPTIONAL))
        most = max(self.wounds, EXCEPTIONAL)  # more successes change nothing
        chances: dict[bool, Chances] = defaultdict(lambda: defaultdict(float))
        for care_count, care_chance in care_chances.items():
            dice = stamina + activity + min(care_count or 0, stamina)
            if glowing or (care_count or 0) >= EXCEPTIONAL:
                dice += self.settings.glowing_bonus
            for count, chance in result_chances(Pool(dice, again), most).items():
                chances[care_count is None][count] += care_chance * chance
        return chances


@cache
def _healed(track: Track, count: int, type: Damage) -> Track:
    return track.plus(-count, type)
