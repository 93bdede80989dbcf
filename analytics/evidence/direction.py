"""Does an order go one way? Arrays hold each study's forward and backward patients."""

from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, betaincinv, chdtrc, gammaln

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.evidence.tails import SMALLEST_P
from evotrail.model.thresholds import SIGNIFICANT

POOLED_SIGNIFICANT = 0.005  # among many studies, two can pass SIGNIFICANT by chance
SPREAD_SCALE = 0.5  # of the half-Cauchy prior on the studies' spread, in log odds
_SPREADS = np.geomspace(0.02, 12, 12)


class Pooled(NamedTuple):
    share: float
    low: float
    high: float
    heterogeneity: float | None = None  # I²
    p_heterogeneity: float | None = None


def sign_test(forward: Ints | Floats, backward: Ints | Floats) -> Floats:
    """One-sided and exact."""
    return np.asarray(
        np.maximum(bdtr(backward, np.asarray(forward + backward, dtype=int), 0.5), SMALLEST_P)
    )


def has_direction(forward: Ints, backward: Ints) -> Bools:
    """By the two-sided sign test."""
    return 2 * np.minimum(sign_test(forward, backward), sign_test(backward, forward)) < SIGNIFICANT


def exact_interval(forward: Ints, backward: Ints) -> tuple[Floats, Floats]:
    """Clopper and Pearson's, at 95%."""
    low = np.where(forward > 0, betaincinv(np.maximum(forward, 1), backward + 1, 0.025), 0)
    return low, np.where(backward > 0, betaincinv(forward + 1, np.maximum(backward, 1), 0.975), 1)


def pool(forward: Ints, backward: Ints) -> Pooled:
    """The median and 95% interval of a beta-binomial model's mean, under Jeffreys' prior.

    Two studies with 8 of 10 forward agree, so the share is near 0.8 and I² is 0. With 9 of 10 and
    1 of 10, each is 4 off the 5 expected: Q = 2 × 4² / (10 × 0.25) = 12.8, and I² = 1 − 1 / Q:

    >>> agreeing = pool(np.array([8, 8]), np.array([2, 2]))
    >>> round(agreeing.share, 1), agreeing.heterogeneity
    (0.8, 0)
    >>> opposed = pool(np.array([9, 1]), np.array([1, 9]))
    >>> round(opposed.share, 2), round(opposed.heterogeneity, 2)
    (0.5, 0.92)
    """
    informative = forward + backward > 0
    a, b = forward[informative], backward[informative]
    overall = float(a.sum() / (a + b).sum())
    if len(a) == 1:
        lows, highs = exact_interval(a, b)
        return Pooled(overall, float(lows[0]), float(highs[0]))

    share, low, high = _posterior_quantiles(a, b)
    cochran_q = float(
        ((a - overall * (a + b)) ** 2 / (a + b)).sum() / max(overall * (1 - overall), 1e-12)
    )
    freedom = len(a) - 1
    heterogeneity = max(0, 1 - freedom / cochran_q) if cochran_q else 0
    return Pooled(share, low, high, heterogeneity, float(chdtrc(freedom, cochran_q)))


def _posterior_quantiles(a: Ints, b: Ints) -> list[float]:
    """The mean's median and 95% bounds, on a grid of angles, where Jeffreys' prior is flat."""
    concentration = (4 / _SPREADS**2)[:, None, None]
    prior = np.log(_SPREADS / (1 + (_SPREADS / SPREAD_SCALE) ** 2))
    normalisers = (gammaln(concentration) - gammaln(concentration + a + b)).sum(axis=2)
    constant = normalisers + prior[:, None]
    start, end = 0.0, np.pi / 2
    for _ in range(2):  # the second pass looks closely where the first found the mass
        grid = np.linspace(start, end, 61)
        mean = np.sin((grid[1:] + grid[:-1]) / 2)[:, None] ** 2
        alpha, beta = mean * concentration, (1 - mean) * concentration
        fits = (gammaln(alpha + a) + gammaln(beta + b)).sum(axis=2) + constant
        fits -= len(a) * (gammaln(alpha) + gammaln(beta))[..., 0]
        mass = np.r_[0, np.exp(fits - fits.max()).sum(axis=0).cumsum()]
        first, last = np.searchsorted(mass / mass[-1], [1e-4, 1 - 1e-4])
        start, end = grid[max(0, first - 2)], grid[min(60, last + 1)]
    angles = np.interp([0.5, 0.025, 0.975], mass / mass[-1], grid)
    quantiles: list[float] = (np.sin(angles) ** 2).tolist()
    return quantiles


def weakest_without_one(forward: Ints, backward: Ints) -> tuple[int, float]:
    """The study whose absence weakens the pooled sign test most, and that p-value."""
    p = sign_test(forward.sum() - forward, backward.sum() - backward)
    return int(p.argmax()), float(p.max())


def status(forward: Ints, backward: Ints, orders_forward: Ints, orders_backward: Ints) -> str:
    """`orders_*` are (order, study), for each order in the pattern by itself."""
    if not len(orders_forward):
        return "no direction"
    if not (forward + backward).any():
        return "not informative"
    agree = (sign_test(orders_forward, orders_backward) < SIGNIFICANT).any(axis=1)
    oppose = (sign_test(orders_backward, orders_forward) < SIGNIFICANT).any(axis=1)
    if (agree & oppose).any():
        return "conflicting"
    studies = int((sign_test(forward, backward) < SIGNIFICANT).sum())
    pooled = float(sign_test(forward.sum(), backward.sum()))
    if (
        studies > 1
        and pooled < POOLED_SIGNIFICANT
        and weakest_without_one(forward, backward)[1] < SIGNIFICANT
    ):
        return "replicated"
    if pooled < SIGNIFICANT:
        return "one study only" if studies == 1 or np.count_nonzero(forward) == 1 else "pooled only"
    if oppose.any():
        return "reversed"
    return "one study only" if studies == 1 else "no clear direction"
