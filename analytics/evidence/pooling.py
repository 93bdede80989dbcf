"""The share in one order across studies. Arrays hold each study's forward and backward patients."""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, chdtrc, gammaln

from evotrail.analytics.arrays import Bools, Floats

SPREAD_SCALE = 0.5  # of the half-Cauchy prior on the studies' spread, in log odds
_SPREADS = np.geomspace(0.02, 12, 12)


class Pooled(NamedTuple):
    share: float
    low: float
    high: float
    heterogeneity: float | None = None  # I²
    p_heterogeneity: float | None = None


def interval(forward: Floats, backward: Floats, exact: Bools) -> tuple[Floats, Floats]:
    """At 95%: Clopper and Pearson's where the counts are `exact`, and else Jeffreys'."""
    near, far = np.where(exact, 0, 0.5), np.where(exact, 1, 0.5)
    low = betaincinv(np.maximum(forward + near, 1e-9), backward + far, 0.025)
    high = betaincinv(forward + far, np.maximum(backward + near, 1e-9), 0.975)
    return np.where(forward > 0, low, 0), np.where(backward > 0, high, 1)


def pool(forward: Floats, backward: Floats) -> Pooled:
    """The median and 95% interval of a beta-binomial model's mean, under Jeffreys' prior.

    It needs two studies with ordered patients.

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
    return Pooled(*_posterior_quantiles(a, b), *heterogeneity(a, b))


def heterogeneity(forward: Floats, backward: Floats) -> tuple[float, float]:
    """I², and the p of Cochran's test that the shares differ. NaN with under two studies."""
    informative = forward + backward > 0
    a, total = forward[informative], (forward + backward)[informative]
    if len(a) < 2:
        return np.nan, np.nan
    overall = float(a.sum() / total.sum())
    cochran_q = float(
        ((a - overall * total) ** 2 / total).sum() / max(overall * (1 - overall), 1e-12)
    )
    freedom = len(a) - 1
    return max(0, 1 - freedom / cochran_q) if cochran_q else 0, float(chdtrc(freedom, cochran_q))


def _posterior_quantiles(a: Floats, b: Floats) -> tuple[float, float, float]:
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
    median, low, high = (np.sin(angles) ** 2).tolist()
    return median, low, high
