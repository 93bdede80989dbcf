"""Whether drivers occur together more, or less, than independent drivers would."""

import numpy as np

from evotrail.analytics.arrays import Bools, Ints

DRAWS = 499
BURN_IN = 20  # rounds of trades
ROUNDS_PER_DRAW = 4  # each round parts about half of the pairs that chance can part
MOST_PATIENTS = 1_000  # more add time, and little power
MOST_DRIVERS = 40  # the commonest, whose pairs are counted


class Trades:
    """Random cohorts in which each patient has as many drivers, and each driver as many patients.

    This is the curveball algorithm (Strona et al., Nature Communications 5:4114, 2014): patients
    pair off within their stratum, and deal out again the drivers that only one of them has.

    >>> carried = np.array([[1, 1, 0, 0], [0, 0, 1, 0], [1, 0, 1, 1]], dtype=bool)
    >>> trades = Trades(carried, np.zeros(3, int), np.random.default_rng(0))
    >>> drawn = trades.draw(5)
    >>> drawn.sum(axis=1).tolist(), drawn.sum(axis=0).tolist()
    ([2, 1, 3], [2, 1, 2, 1])
    """

    def __init__(self, carried: Bools, strata: Ints, rng: np.random.Generator) -> None:
        self._carried, self._strata, self._rng = carried.copy(), strata, rng
        self._owner, self._driver = carried.nonzero()
        ordered = np.sort(strata)
        place = np.arange(len(strata)) - np.searchsorted(ordered, ordered)
        self._firsts = np.flatnonzero((place[:-1] % 2 == 0) & (ordered[:-1] == ordered[1:]))

    def draw(self, rounds: int) -> Bools:
        for _ in range(rounds):
            self._trade()
        return self._carried

    def _trade(self) -> None:
        count = len(self._strata)
        order = np.argsort(self._strata + self._rng.random(count))
        first, second = order[self._firsts], order[self._firsts + 1]
        partner = np.arange(count)
        partner[first], partner[second] = second, first

        (free,) = (~self._carried[partner[self._owner], self._driver]).nonzero()
        owner, driver = self._owner[free], self._driver[free]
        pair = np.minimum(owner, partner[owner])
        dealt = np.empty_like(owner)
        by_lot = np.argsort(pair + self._rng.random(len(pair)))
        dealt[by_lot] = owner[np.argsort(pair, kind="stable")]
        self._carried[owner, driver] = False
        self._carried[dealt, driver] = True
        self._owner[free] = dealt


def independence_p(carried: Bools, strata: Ints, rng: np.random.Generator) -> float:
    """The statistic is the strongest pattern, an eigenvalue, in the pairs' excess counts."""
    sample = np.sort(rng.permutation(len(carried))[:MOST_PATIENTS])
    carried, strata = carried[sample], strata[sample]
    carriers = carried.sum(axis=0)
    commonest = np.argsort(-carriers, kind="stable")[:MOST_DRIVERS]
    commonest = commonest[carriers[commonest] > 1]
    if len(commonest) < 2:
        return 1.0

    def together(cohort: Bools) -> np.ndarray:
        x = cohort[:, commonest].astype(np.float32)
        return np.asarray(x.T @ x, dtype=float)

    trades = Trades(carried, strata, rng)
    trades.draw(BURN_IN)
    draws = (together(trades.draw(ROUNDS_PER_DRAW)) for _ in range(DRAWS))
    counts = np.array([together(carried), *draws])
    excess = (counts - counts.mean(axis=0)) / np.sqrt(counts.var(axis=0) + 1)
    strongest = np.linalg.eigvalsh(excess)[:, -1]
    return float((strongest >= strongest[0] - 1e-9).mean())
