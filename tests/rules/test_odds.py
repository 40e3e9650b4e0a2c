import icepool
import pytest

from ledger.rules import odds
from ledger.rules.dice import Pool

MOST = 12  # successes; more than that are lumped together
DEPTH = 20  # a chain of rethrows this long has a chance of 0.3 ** 20, far below the tolerance
D10 = icepool.d10


def one_die(again, rote):
    """Its successes. Each rethrow is a fresh die, with no second try of its own."""

    def throw(on_failure, rethrow):
        return D10.map(lambda face: on_failure if face < 8 else 1 + rethrow if face >= again else 1)

    plain = icepool.Die([0])
    for _ in range(DEPTH):
        plain = throw(0, plain)
    return (throw(plain, plain) if rote else plain).simplify()


def close_to(expected):
    return pytest.approx(expected, abs=1e-9, rel=0)


@pytest.mark.parametrize("rote", [False, True])
@pytest.mark.parametrize("again", [8, 9, 10])
def test_pools_of_1_to_20_agree_with_icepool(again, rote):
    die, total = one_die(again, rote), icepool.Die([0])
    for size in range(1, 21):
        pool, total = Pool(size, again, rote), (total + die).clip(max_outcome=MOST)
        chances = [float(total.probability(count)) for count in range(MOST + 1)]
        assert odds.successes(pool, MOST) == close_to(chances)
        assert odds.expected_successes(pool) == close_to(float(size * die.mean()))
        assert odds.outcomes(pool) == close_to(
            {
                "exceptional": sum(chances[5:]),
                "success": sum(chances[1:5]),
                "failure": chances[0],
                "dramatic-failure": 0,
            }
        )


@pytest.mark.parametrize("rote", [False, True])
@pytest.mark.parametrize("again", [8, 9, 10])
@pytest.mark.parametrize("size", [0, -3])
def test_a_chance_die_agrees_with_icepool(size, again, rote):
    pool, die = Pool(size, again, rote), D10.reroll(range(2, 10), depth=1) if rote else D10
    hit, botch = float(die.probability(10)), float(die.probability(1))
    assert odds.successes(pool, 2) == close_to([1 - hit, hit, 0])
    assert odds.expected_successes(pool) == close_to(hit)
    assert odds.outcomes(pool) == close_to(
        {"exceptional": 0, "success": hit, "failure": 1 - hit - botch, "dramatic-failure": botch}
    )
