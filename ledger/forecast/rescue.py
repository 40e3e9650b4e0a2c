"""The chance that a medic saves a Dying character, by giving aid every minute until it is over."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ledger.domain.character import Character, Medic, OpenTest, Treatment
from ledger.domain.procedures import actions, dying, extended_test
from ledger.domain.rolls import Roll
from ledger.domain.state import CampaignState
from ledger.forecast.results import Rescuer
from ledger.forecast.rolls import NEGLIGIBLE, Chances, base_pool, frustrated_stacks, result_chances
from ledger.rules.dice import EXCEPTIONAL, Again, Pool
from ledger.rules.sheet import Track
from ledger.rules.tables import FRUSTRATION, TREATMENTS

AID = TREATMENTS["dying"]
# Under a roll limit, a huge pool could prevent every bleeding and never reach the target.
MOST_MINUTES = 24 * 60


class RescueState(NamedTuple):
    """The state of the extended test before a roll.

    needed: the successes that are still needed.
    rolls_left: in this test, or None if the table plays with no roll limit.
    stacks: the stacks of Frustrated that this roll takes.
    pressed_on: the medic has pressed on in this test, so the stacks stay.
    """

    track: Track
    needed: int
    rolls_left: int | None
    stacks: int
    pressed_on: bool


Successors = Iterator[tuple[RescueState | None, float]]  # None is a rescue; the rest is death


@dataclass
class Rescue:
    """One medic's attempt. `again` is the lowest face that the medic's rolls throw again."""

    state: CampaignState
    patient: Character
    medic: Medic
    again: Again = 10

    def result(self) -> Rescuer:
        return Rescuer(self.state.name(self.medic.roller), self.next_pool(), self._chance())

    def next_pool(self) -> int:
        """The pool of the medic's roll that is under way, or else of the first one."""
        aid = self.patient.treatments.get("dying")
        if aid and aid.check.roller == self.medic.roller:
            return aid.check.pool.size
        return self._pool(self._first().stacks)

    def _chance(self) -> float:
        chances: dict[RescueState | None, float] = defaultdict(float)
        for start, chance in self._starts():
            chances[start] += chance
        for _ in range(MOST_MINUTES):
            undecided = [(now, p) for now, p in chances.items() if now and p > NEGLIGIBLE]
            if not undecided:
                break
            chances = defaultdict(float, {None: chances[None]})
            for now, chance in undecided:
                pool = Pool(self._pool(now.stacks), self.again)
                results = result_chances(pool, self._most_successes)
                if self._acting_clears_frustrated and not now.pressed_on:
                    now = now._replace(stacks=0)
                for after, step in self._roll(now, results):
                    chances[after] += chance * step
        return min(chances[None], 1.0)

    @cached_property
    def _base_pool(self) -> int:
        return base_pool(self.state, self.medic, AID, self.patient)

    @cached_property
    def _most_successes(self) -> int:
        """More successes than this change nothing."""
        targets = (test.target for test in self.patient.tests.values())
        return max(self.patient.track.boxes, EXCEPTIONAL, *targets)

    @cached_property
    def _acting_clears_frustrated(self) -> bool:
        return actions.pressing_on(self.state, self.medic.by) <= {(self.patient.id, "dying")}

    @cached_property
    def _roll_limit(self) -> int | None:
        limited = self.state.campaign.settings.roll_limit == "pool"
        return extended_test.allowance(self.state, self.medic, AID) if limited else None

    def _pool(self, stacks: int) -> int:
        return self._base_pool + stacks * FRUSTRATION

    def _starts(self) -> Successors:
        """Aid that is under way is rolled first, whoever gives it."""
        aid, test = self.patient.treatments.get("dying"), self.patient.tests.get("dying")
        if not (aid and test):
            yield self._first(), 1.0
            return
        stacks = frustrated_stacks(self.state, self.medic)
        for after, chance in self._roll(self._resumed(test), self._results_of(aid)):
            takes_over = test.medic != self.medic.roller
            yield self._new_test(after.track, stacks) if after and takes_over else after, chance

    def _results_of(self, aid: Treatment) -> Chances:
        """Dice that were typed when the aid began are certain."""
        if aid.kept and not aid.kept.blank:
            roll = Roll.of("0.0", aid.check, aid.kept.fitted(aid.check.pool))
            return {None if roll.outcome == "dramatic-failure" else roll.successes: 1.0}
        chances = result_chances(aid.check.pool, self._most_successes)
        if aid.kept and aid.kept.dramatic:
            chances[None] = chances.get(None, 0.0) + chances.pop(0, 0.0)
        return chances

    def _first(self) -> RescueState:
        test = self.patient.tests.get("dying")
        if test and test.medic == self.medic.roller:
            return self._resumed(test)
        return self._new_test(self.patient.track, frustrated_stacks(self.state, self.medic))

    def _new_test(self, track: Track, stacks: int) -> RescueState:
        target = dying.TEST.target(self.patient.replace(track=track))
        return RescueState(track, target, self._roll_limit, stacks, pressed_on=False)

    def _resumed(self, test: OpenTest) -> RescueState:
        staff = self.medic.staff is not None
        stacks = len(test.pressed_on) if staff else frustrated_stacks(self.state, self.medic)
        return RescueState(
            self.patient.track,
            test.target - test.successes,
            None if self._roll_limit is None else test.allowance - test.rolls,
            stacks + test.failed,
            test.failed or bool(test.pressed_on),
        )

    def _roll(self, before: RescueState, results: Chances) -> Successors:
        """What one minute of aid leads to."""
        track, needed, rolls_left, stacks, pressed_on = before
        if rolls_left is not None:
            rolls_left -= 1
        bled = track.bleed()
        for count, chance in results.items():
            if count is None or (bled.fatal and count < EXCEPTIONAL):
                continue
            left = bled if count < EXCEPTIONAL else track
            if count >= needed:
                yield None, chance
            elif rolls_left is not None and rolls_left <= 0:
                yield self._new_test(left, 0 if self.medic.staff else stacks), chance
            elif count:
                yield RescueState(left, needed - count, rolls_left, stacks, pressed_on), chance
            else:
                # Once the pool is a chance die, more stacks change nothing.
                more = stacks + (self._pool(stacks) > 0)
                yield RescueState(left, needed, rolls_left, more, True), chance
