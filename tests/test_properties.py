"""What holds of any story, decided in memory."""

import random
from collections import Counter
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from ledger.api import Advance, Refused
from ledger.application.orders import as_stored, cast_of
from ledger.domain.commands import Init
from ledger.domain.decide import decide
from ledger.domain.events.campaign import ClockMoved
from ledger.domain.events.character import Rolled
from ledger.domain.scene import Scene
from ledger.domain.table_dice import TableDice
from ledger.domain.world import World
from ledger.rules.time import DAY, HOUR, MINUTE
from projections.party import Party
from projections.status import status
from tests.stories import random_order

seeds = st.integers(0, 10**9)


def decided(world, entry, command, rng, dice=()):
    scene = Scene(world, entry, TableDice(entry, dice, lambda: rng.randint(1, 10)))
    decide(scene, command, confirm=lambda warning: None)
    return scene


def scenes(seed, orders):
    rng = random.Random(seed)
    yield (scene := decided(World(), 1, Init(), rng))
    for entry in range(2, orders):
        world, order = scene.world, random_order(rng, status(Party.of(scene.world), entry))
        with suppress(Refused):
            command, dice = as_stored(order, world, cast_of(world))
            yield (scene := decided(world, entry, command, rng, dice))


@given(seeds)
def test_every_track_is_valid_after_every_entry(seed):
    for scene in scenes(seed, 40):
        for her in scene.world.everyone():
            assert min(her.track) >= 0
            assert her.track.marked <= her.track.boxes == her.sheet.health
            assert her.dead or not her.track.fatal
            assert 0 <= her.willpower <= her.sheet.willpower
            assert her.dying == (her.bleeds_at is not None)
            assert bool(her.healing) == bool(her.track.marked and not (her.down or her.in_crisis))


@given(seeds)
def test_projections_agree_with_the_aggregates(seed):
    party = Party()
    for scene in scenes(seed, 40):
        for fact in scene.facts:
            if type(fact) in party.reads:
                party.apply(fact)
        aggregates = Party.of(scene.world)
        assert (party.campaign, party.charts) == (aggregates.campaign, aggregates.charts)


def advanced(world, seed, lengths):
    """What happens in that time. An advance that stops early is taken up again."""
    rng, happened, end = random.Random(seed), [], world.campaign.clock
    for length in lengths:
        end += length
        while left := end - world.campaign.clock:
            scene = decided(world, 99, Advance(seconds=left), rng)
            world = scene.world
            for fact in scene.facts:
                if type(fact) is Rolled:
                    fact = fact.but(roll=fact.roll.but(id=None))
                happened += [fact] * (type(fact) is not ClockMoved)
    return happened, vars(world)


@given(seeds, st.lists(st.sampled_from([1, 3, 59, MINUTE, 15 * MINUTE, HOUR, DAY]), max_size=12))
def test_one_long_advance_equals_many_short_ones(seed, lengths):
    *_, scene = scenes(seed, 25)
    assert advanced(scene.world, seed, lengths) == advanced(scene.world, seed, [sum(lengths)])


def test_random_stories_reach_every_kind_of_roll():
    """Or the properties above would hold for want of anything happening."""
    facts = (fact for seed in range(30) for scene in scenes(seed, 40) for fact in scene.facts)
    purposes = Counter(fact.roll.check.purpose for fact in facts if type(fact) is Rolled)
    assert len(purposes) == 9, purposes
