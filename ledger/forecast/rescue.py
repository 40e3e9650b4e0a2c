"""The chance that a medic saves a Dying character, by giving aid until it is over."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ledger.domain.character import Character, OpenTest, Treatment
from ledger.domain.medic import Medic
from ledger.domain.procedures import actions, dying, extended_test
from ledger.domain.rolls import Roll
from ledger.domain.state import CampaignState
from ledger.forecast import frustration
from ledger.forecast.chances import NEGLIGIBLE, results
from ledger.rules.dice import EXCEPTIONAL, Pool
from ledger.rules.tables import FRUSTRATION, TREATMENTS
from ledger.rules.track import Track

AID = TREATMENTS["dying"]
# Under a roll limit, a huge pool could spare her every bleeding and never reach the target.
MOST_MINUTES = 24 * 60

Results = list[tuple[int | None, float]]


class Bout(NamedTuple):
    """How things stand as a roll begins."""

    track: Track
    needed: int  # successes
    rolls_left: int | None  # in this test, under a roll limit
    stacks: int  # of Frustrated, on this roll
    pressed_on: bool  # in this test, so that the stacks stay


class Rescue:
    def __init__(self, state: CampaignState, character: Character, medic: Medic) -> None:
        self.character, self.medic = character, medic
        self.calm_pool = frustration.calm_pool(state, medic, AID, character)
        self.stacks = frustration.stacks_of(state, medic)
        self.vents = actions.pressing_on(state, medic.by) <= {(character.id, "dying")}
        self.limited = state.campaign.settings.roll_limit == "pool"
        self.allowance = extended_test.allowance(state, medic, AID)
        self.most = max(
            character.track.boxes, EXCEPTIONAL, *(t.target for t in character.tests.values())
        )
        self.results = cache(lambda stacks: results(Pool(self.pool(stacks)), self.most))
        self.bleed = cache(Track.bleed)
        self.opening = cache(self._opening)

    def pool(self, stacks: int) -> int:
        return self.calm_pool + stacks * FRUSTRATION

    def next_pool(self) -> int:
        """Of the medic's roll that is under way, or else of her first."""
        aid = self.character.treatments.get("dying")
        if aid and aid.check.roller == self.medic.roller:
            return aid.check.pool.size
        return self.pool(self._first().stacks)

    def chance(self) -> float:
        chances: dict[Bout | None, float] = defaultdict(float)  # None: she is saved
        for bout, chance in self._begun():
            chances[bout] += chance
        for _ in range(MOST_MINUTES):
            going_on = [(bout, p) for bout, p in chances.items() if bout and p > NEGLIGIBLE]
            if not going_on:
                break
            chances = defaultdict(float, {None: chances[None]})
            for bout, chance in going_on:
                for after, step in self._roll(self._vented(bout), self.results(bout.stacks)):
                    chances[after] += chance * step
        return min(chances[None], 1.0)

    def _begun(self) -> Iterator[tuple[Bout | None, float]]:
        """Aid that is under way lands first, whoever gives it."""
        aid, test = self.character.treatments.get("dying"), self.character.tests.get("dying")
        if not (aid and test):
            yield self._first(), 1.0
            return
        for after, chance in self._roll(self._resumed(test), _landing(aid, self.most)):
            takes_over = after and test.medic != self.medic.roller
            yield self.opening(after.track, self.stacks) if after and takes_over else after, chance

    def _first(self) -> Bout:
        test = self.character.tests.get("dying")
        if test and test.medic == self.medic.roller:
            return self._resumed(test)
        return self.opening(self.character.track, self.stacks)

    def _opening(self, track: Track, stacks: int) -> Bout:
        target = dying.TEST.target(self.character.replace(track=track))
        return Bout(track, target, self.allowance if self.limited else None, stacks, False)

    def _resumed(self, test: OpenTest) -> Bout:
        stacks = len(test.pressed_on) if self.medic.staff else self.stacks
        return Bout(
            self.character.track,
            test.target - test.successes,
            test.allowance - test.rolls if self.limited else None,
            stacks + test.failed,
            test.failed or bool(test.pressed_on),
        )

    def _vented(self, bout: Bout) -> Bout:
        return bout._replace(stacks=0) if self.vents and not bout.pressed_on else bout

    def _roll(self, bout: Bout, falls: Results) -> Iterator[tuple[Bout | None, float]]:
        """What one minute of aid leads to. The chance that is left over is her death."""
        track, needed, rolls_left, stacks, pressed_on = bout
        if rolls_left is not None:
            rolls_left -= 1
        bled = self.bleed(track)
        dies = bled.fatal
        for count, chance in falls:
            if count is None or (dies and count < EXCEPTIONAL):
                continue
            left = bled if count < EXCEPTIONAL else track
            if count >= needed:
                yield None, chance
            elif rolls_left is not None and rolls_left <= 0:
                yield self.opening(left, 0 if self.medic.staff else stacks), chance
            elif count:
                yield Bout(left, needed - count, rolls_left, stacks, pressed_on), chance
            else:
                # Once she is down to a chance die, more stacks are all alike.
                more = stacks + (self.pool(stacks) > 0)
                yield Bout(left, needed, rolls_left, more, True), chance


def _landing(aid: Treatment, most: int) -> Results:
    """Dice that were typed as it began are certain."""
    if aid.kept and not aid.kept.blank:
        roll = Roll.of("0.0", aid.check, aid.kept.fitted(aid.check.pool))
        return [(None if roll.outcome == "dramatic-failure" else roll.successes, 1.0)]
    dramatic = aid.kept and aid.kept.dramatic
    return [(None if dramatic and not n else n, p) for n, p in results(aid.check.pool, most)]
