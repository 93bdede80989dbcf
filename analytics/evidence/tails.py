"""Upper tails of Poisson-binomial sums, many at once, and exact however small.

The chances are tilted until the support is their mean, where a Fourier transform is accurate.
No sum's result depends on the others in its batch.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Bools, Floats, Ints

SMALLEST_P = 1e-300
CELLS_AT_ONCE = 200_000  # terms × frequencies


class Terms(NamedTuple):
    """In sum number `owner`, so many `patients` have this `chance`. A sum's terms are adjacent."""

    owner: Ints
    chance: Floats
    patients: Ints

    def of(self, sums: Bools) -> "Terms":
        """The chosen sums, numbered anew."""
        kept = sums[self.owner]
        return Terms((sums.cumsum() - 1)[self.owner[kept]], self.chance[kept], self.patients[kept])

    def total(self, values: Floats | Bools, sums: int) -> Floats:
        return np.asarray(np.bincount(self.owner, self.patients * values, sums), dtype=float)


def terms_of(sums: Sequence[Floats]) -> Terms:
    """From each patient's chance in each sum."""
    chances, counts = [], []
    for patients in sums:
        distinct, count = np.unique(patients, return_counts=True)
        chances.append(distinct)
        counts.append(count)
    owner = np.repeat(np.arange(len(sums)), list(map(len, chances)))
    return Terms(owner, np.concatenate(chances), np.concatenate(counts))


def p_of(log_p: float) -> float:
    return float(np.maximum(np.exp(log_p), SMALLEST_P))


def log_upper_tails(terms: Terms, supports: Ints) -> Floats:
    """For each sum, log P(sum ≥ its support).

    At least two of three fair coins come up in 4 of 8 throws. In the second sum one patient is
    certain, so a support of 2 needs either of the others: 1 − 0.9 × 0.8:

    >>> terms = terms_of([np.array([0.5, 0.5, 0.5]), np.array([1, 0.1, 0.2])])
    >>> np.exp(log_upper_tails(terms, np.array([2, 2]))).round(6).tolist()
    [0.5, 0.28]
    """
    sums = len(supports)
    needed = supports - terms.total(terms.chance >= 1, sums).astype(np.int64)
    unsure = (terms.chance > 0) & (terms.chance < 1)
    terms = Terms(terms.owner[unsure], terms.chance[unsure], terms.patients[unsure])
    patients = terms.total(terms.chance > 0, sums).astype(np.int64)
    log_ps = np.where(needed > 0, terms.total(np.log(terms.chance), sums), 0.0)
    between = (needed > 0) & (needed < patients)
    if between.any():
        log_ps[between] = _by_tilting(terms.of(between), needed[between], patients[between])
    return log_ps


def _tilt_towards(terms: Terms, needed: Ints) -> tuple[Floats, Floats, Floats, Floats]:
    """Each sum's tilt, in log odds; the terms' chances under it; each sum's mean and variance."""
    sums = len(needed)
    odds = terms.chance / (1 - terms.chance)
    tilt = np.zeros(sums)
    low, high = np.zeros(sums), np.full(sums, np.inf)  # Newton's method overshoots in large cohorts
    while True:
        tilted = 1 / (1 + np.exp(-tilt)[terms.owner] / odds)
        mean = terms.total(tilted, sums)
        variance = terms.total(tilted * (1 - tilted), sums)
        gap = needed - mean
        near = 0.5 * np.sqrt(variance) + 0.1
        short = gap > near
        past = (gap < -near) & (tilt > 0)
        if not (short | past).any():
            return tilt, tilted, mean, variance
        low, high = np.where(short, tilt, low), np.where(past, tilt, high)
        proposed = tilt + np.minimum(1, gap / variance)
        proposed = np.where((low < proposed) & (proposed < high), proposed, (low + high) / 2)
        tilt = np.where(short | past, proposed, tilt)


def _by_tilting(terms: Terms, needed: Ints, patients: Ints) -> Floats:
    sums = len(needed)
    tilt, tilted, mean, variance = _tilt_towards(terms, needed)
    # Eight standard deviations each way hold all the mass. Sums share a few widths.
    reaches = np.minimum(patients / 2, 8 * np.sqrt(variance) + 20)
    reaches = 2 ** np.ceil(np.log2(np.maximum(reaches, 8))).astype(np.int64)
    tails = np.empty(sums)
    for reach in set(reaches.tolist()):
        alike = reaches == reach
        points = 2 * reach + 1
        first = np.where(patients[alike] < points, 0, np.rint(mean[alike]).astype(np.int64) - reach)
        window = first[:, None] + np.arange(points)
        mass = _masses(terms._replace(chance=tilted).of(alike), points)
        beyond = window - needed[alike, None]
        inside = (beyond >= 0) & (window <= patients[alike, None])
        weights = inside * np.exp(-tilt[alike, None] * np.maximum(beyond, 0))
        tails[alike] = (np.take_along_axis(mass, window % points, axis=1) * weights).sum(axis=1)
    untilted = terms.total(np.log1p(terms.chance * np.expm1(tilt)[terms.owner]), sums)
    return np.asarray(np.minimum(0, np.log(tails) - tilt * needed + untilted))


def _masses(terms: Terms, points: int) -> Floats:
    """Each sum's distribution, wrapped around `points` values."""
    angles = -2 * np.pi / points * np.arange(points // 2 + 1)
    starts = np.flatnonzero(np.diff(terms.owner, prepend=-1))
    chance, count = terms.chance, terms.patients
    spectrum = np.empty((len(angles), len(starts)), dtype=complex)
    batch_size = max(1, CELLS_AT_ONCE // len(chance))
    for first in range(0, len(angles), batch_size):
        angle = angles[first : first + batch_size, None]
        real, imaginary = 1 + chance * (np.cos(angle) - 1), chance * np.sin(angle)
        size = np.add.reduceat(count / 2 * np.log(real**2 + imaginary**2), starts, axis=1)
        turn = np.add.reduceat(count * np.arctan2(imaginary, real), starts, axis=1)
        spectrum[first : first + batch_size] = np.exp(size + 1j * turn)
    return np.fft.irfft(spectrum.T, points)
