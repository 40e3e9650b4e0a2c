"""Her recovery under one plan, as a Markov chain with a step for each healing roll."""

from functools import cache
from typing import NamedTuple

from ledger.domain.character import Character, Interval
from ledger.domain.procedures.actions import character_of, pressing_on
from ledger.domain.procedures.natural_healing import length, served
from ledger.domain.state import CampaignState
from ledger.forecast import frustration
from ledger.forecast.healing_roll import HealingRoll
from ledger.forecast.regimen import Regimen
from ledger.rules import tables
from ledger.rules.track import LIGHTEST_FIRST, Damage, Track


class NextRoll(NamedTuple):
    """What stands between one type of damage and its next healing roll."""

    rolls: int  # made so far, counted only until the interval stops doubling
    seconds: int
    activity: int  # the dice for the hardest activity
    care_lacking: int = 0  # how much longer care must last, beyond this wait, to count


NextRolls = tuple[NextRoll, ...]  # lightest first


class RecoveryState(NamedTuple):
    track: Track
    glowing: bool
    waits: NextRolls
    stacks: int  # of Frustrated, on her carer


class Transition(NamedTuple):
    type: Damage
    seconds: int
    leads_to: dict[RecoveryState, float]
    crisis: float
    fatal_mishap: float


class Course:
    """No step leads back to an earlier state, though one may leave her just as she was."""

    def __init__(self, state: CampaignState, character: Character, regimen: Regimen) -> None:
        self.state, self.character, self.settings = state, character, state.campaign.settings
        self.activity, self.care = tables.ACTIVITY[regimen.activity], regimen.care
        carer = self.care and character_of(state, self.care.medic)
        if carer and carer.down and carer.id != character.id:
            self.care = None
        self.roll = HealingRoll(character, self.settings)
        self.healing_type = cache(self.settings.healing_type)
        self.calm_pool = cache(self._calm_pool)
        self.settled = cache(self._settled)
        self.vents = not (self.care and pressing_on(state, self.care.medic.by))
        self.start = RecoveryState(
            character.track,
            self.settings.glowing_bonus > 0 and tables.GLOWING_HEALTH in character.conditions,
            tuple(map(self._present_wait, LIGHTEST_FIRST)),
            frustration.stacks_of(state, self.care.medic) if self.care else 0,
        )

    def step(self, recovery: RecoveryState) -> Transition | None:
        """Her next healing roll. None once she is well."""
        track, glowing, waits, stacks = recovery
        if (type := self.healing_type(track)) is None:
            return None
        wait = waits[LIGHTEST_FIRST.index(type)]
        care = None if wait.care_lacking else self.care_pool(track, stacks)
        if care is not None and self.vents:
            stacks = 0
        fall = self.roll.fall(track, type, wait.activity, glowing, care)
        waits = tuple(
            self._fresh_wait(type, wait.rolls + 1) if other == type else _later(its, wait.seconds)
            for other, its in zip(LIGHTEST_FIRST, waits, strict=True)
        )
        leads_to = {
            RecoveryState(
                left, glows, self.settled(waits, left[1] > 0, left[2] > 0, left[3] > 0), stacks
            ): p
            for (left, glows), p in fall.leaves.items()
        }
        return Transition(type, wait.seconds, leads_to, fall.crisis, fall.fatal_mishap)

    def care_pool(self, track: Track, stacks: int) -> int | None:
        """None if nobody gives her the hours that this track needs."""
        if not self.care or (self.care.hours or 24) < tables.care_hours_needed(track):
            return None
        own = self.care.medic.by == self.character.id  # then her wound penalty eases as she heals
        return self.calm_pool(track if own else self.character.track) + stacks * tables.FRUSTRATION

    def _calm_pool(self, track: Track) -> int:
        assert self.care
        patient = self.character.replace(track=track)
        return frustration.calm_pool(self.state, self.care.medic, tables.CARE, patient)

    def _present_wait(self, type: Damage) -> NextRoll:
        character, now = self.character, self.state.campaign.clock
        interval = character.intervals.get(type) or Interval()
        if character.healing and character.healing.type == type:
            interval = served(character, character.healing, now)
        whole = length(type, interval.rolls)
        seconds, activity = max(0, whole - interval.served), self.activity
        if interval.hardest:
            hardest = tables.ACTIVITY[interval.hardest.activity]
            activity = min(hardest, activity) if seconds else hardest
        needed = tables.care_seconds_needed(whole)
        lacking = needed - (now - self.care.since) - seconds if self.care else 0
        rolls = self._fresh_wait(type, interval.rolls).rolls
        return NextRoll(rolls, seconds, activity, max(0, lacking))

    def _fresh_wait(self, type: Damage, rolls: int) -> NextRoll:
        last = len(tables.HEALING_INTERVALS[type]) - 1
        return NextRoll(min(rolls, last), length(type, rolls), self.activity)

    def _settled(self, waits: NextRolls, *present: bool) -> NextRolls:
        """Clears the types that she no longer has."""
        kept = {
            type: wait if has else self._fresh_wait(type, 0)
            for type, wait, has in zip(LIGHTEST_FIRST, waits, present, strict=True)
        }
        if not present[0]:
            # With no bashing, only whole days pass after the lethal wait in hand. Rounding up to
            # the next such moment changes no outcome, and merges hundreds of states.
            first, worst = kept["lethal"].seconds, kept["aggravated"]
            if worst.care_lacking:
                spare = (first - worst.care_lacking) % length("lethal", 0)
                kept["aggravated"] = worst._replace(care_lacking=worst.care_lacking + spare)
        return tuple(kept.values())


def _later(wait: NextRoll, seconds: int) -> NextRoll:
    """A paused wait, once she has been in care this much longer."""
    if not wait.care_lacking:
        return wait
    return wait._replace(care_lacking=max(0, wait.care_lacking - seconds))
