"""Every way that one care roll, and the healing roll after it, can fall."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from ledger.domain.character import Character
from ledger.forecast.chances import results
from ledger.rules import tables
from ledger.rules.dice import EXCEPTIONAL, Pool
from ledger.rules.settings import Settings
from ledger.rules.track import Damage, Track

Chances = dict[int | None, float]  # by count of successes; None is a dramatic failure


class Fall(NamedTuple):
    leaves: dict[tuple[Track, bool], float]  # her track, and whether she has a glow to use
    crisis: float
    fatal_mishap: float


class HealingRoll:
    def __init__(self, character: Character, settings: Settings) -> None:
        self.sheet, self.settings = character.sheet, settings
        self.most = max(character.track.marked, EXCEPTIONAL)  # more successes change nothing
        self.fall = cache(self._fall)
        self.successes = cache(self._successes)

    def _fall(
        self, track: Track, type: Damage, activity: int, glowing: bool, care: int | None
    ) -> Fall:
        """`activity` is in dice, and `care` is the carer's pool if she rolls."""
        leaves: dict[tuple[Track, bool], float] = defaultdict(float)
        crisis = fatal = 0.0
        for botched, chances in self.successes(activity, glowing, care).items():
            before = track
            if botched and (upgrade := self.settings.mishap_on(track)):
                before = track.convert(*upgrade)
                if before.mortal:
                    fatal += sum(chances.values())
                    continue
            points = before.of(type)
            if not points:
                leaves[before, glowing] += sum(chances.values())
                continue
            after = [_healed(before, count, type) for count in range(points + 1)]
            for count, chance in chances.items():
                if count is None:
                    crisis += chance
                else:
                    glows = count >= EXCEPTIONAL and self.settings.glowing_bonus > 0
                    leaves[after[min(count, points)], glows] += chance
        return Fall(leaves, crisis, fatal)

    def _successes(self, activity: int, glowing: bool, care: int | None) -> dict[bool, Chances]:
        """The healing roll's results, by whether the carer botched hers."""
        stamina, again = self.sheet.stamina, tables.QUICK_HEALER_AGAIN[self.sheet.quick_healer]
        cares = [(0, 1.0)] if care is None else results(Pool(care), max(stamina, EXCEPTIONAL))
        chances: dict[bool, Chances] = defaultdict(lambda: defaultdict(float))
        for cared, care_chance in cares:
            dice = stamina + activity + min(cared or 0, stamina)
            if glowing or (cared or 0) >= EXCEPTIONAL:
                dice += self.settings.glowing_bonus
            for count, chance in results(Pool(dice, again), self.most):
                chances[cared is None][count] += care_chance * chance
        return chances


@cache
def _healed(track: Track, count: int, type: Damage) -> Track:
    return track.plus(-count, type)
