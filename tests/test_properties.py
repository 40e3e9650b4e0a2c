"""What holds of any story, decided in memory."""

import random
from collections import Counter
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from ledger.api import Advance, Refused
from ledger.application.orders import as_stored, names_in
from ledger.domain.campaign import FORMAT
from ledger.domain.decider import decide
from ledger.domain.events.campaign import ClockMoved
from ledger.domain.events.character import Rolled
from ledger.domain.procedures.campaign import Init
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import TableDice
from ledger.rules.time import DAY, HOUR, MINUTE
from projections.status import StatusProjection, status
from tests.stories import random_order

seeds = st.integers(0, 10**9)


def decided(state, entry, command, rng, dice=()):
    faces = iter(lambda: rng.randint(1, 10), None)
    return decide(state, entry, command, TableDice(entry, dice, lambda *_: faces), confirmed=True)


def decisions(seed, orders):
    rng = random.Random(seed)
    yield (decision := decided(CampaignState(), 1, Init(format=FORMAT), rng))
    for entry in range(2, orders):
        state = decision.state
        order = random_order(rng, status(StatusProjection.of(state), entry))
        with suppress(Refused):
            command, dice = as_stored(order, state, names_in(state))
            yield (decision := decided(state, entry, command, rng, dice))


@given(seeds)
def test_every_track_is_valid_after_every_entry(seed):
    for decision in decisions(seed, 40):
        for character in decision.state.everyone():
            assert min(character.track) >= 0
            assert character.track.marked <= character.track.boxes == character.sheet.health
            assert character.dead or not character.track.fatal
            assert 0 <= character.willpower <= character.sheet.willpower
            assert character.dying == (character.bleeds_at is not None)
            assert character.condition_ends.keys() <= character.conditions.keys()
            assert character.condition_tags.keys() <= character.conditions.keys()


@given(seeds)
def test_projections_agree_with_the_aggregates(seed):
    projection = StatusProjection()
    for decision in decisions(seed, 40):
        for event in decision.events:
            if type(event) in projection.reads:
                projection.apply(event)
        aggregates = StatusProjection.of(decision.state)
        assert (projection.campaign, projection.characters) == (
            aggregates.campaign,
            aggregates.characters,
        )


def advanced(state, seed, lengths):
    """What happens in that time. An advance that stops early is taken up again."""
    rng, happened, end = random.Random(seed), [], state.campaign.clock
    for length in lengths:
        end += length
        while left := end - state.campaign.clock:
            decision = decided(state, 99, Advance(seconds=left), rng)
            state = decision.state
            for event in decision.events:
                if type(event) is Rolled:
                    event = event.replace(roll=event.roll.replace(id=None))
                happened += [event] * (type(event) is not ClockMoved)
    return happened, state


@given(seeds, st.lists(st.sampled_from([1, 3, 59, MINUTE, 15 * MINUTE, HOUR, DAY]), max_size=12))
def test_one_long_advance_equals_many_short_ones(seed, lengths):
    *_, decision = decisions(seed, 25)
    assert advanced(decision.state, seed, lengths) == advanced(decision.state, seed, [sum(lengths)])


def test_random_stories_reach_every_kind_of_roll():
    """Or the properties above would hold only because nothing happened."""
    events = (
        event for seed in range(30) for decision in decisions(seed, 40) for event in decision.events
    )
    purposes = Counter(event.roll.check.purpose for event in events if type(event) is Rolled)
    assert len(purposes) == 10, purposes
