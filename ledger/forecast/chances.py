"""A roll's results, as a forecast follows them."""

from ledger.rules import odds
from ledger.rules.dice import Pool

# A path less likely than this is not followed. It is about the rounding error of a float.
NEGLIGIBLE = 1e-15


def results(pool: Pool, most: int) -> list[tuple[int | None, float]]:
    """Each count of successes with its chance. `most` is that or more; None is a botch."""
    botch = odds.botch(pool)
    failure, *counts = odds.successes(pool, 1 if pool.chance else most)
    chances = [(None, botch), (0, failure - botch), *enumerate(counts, 1)]
    return [(count, chance) for count, chance in chances if chance > NEGLIGIBLE]
