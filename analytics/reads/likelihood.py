"""One likelihood for a sample's reads, over purity, copy state and cell fraction.

A sample's weights are its posterior over (purity, subclonal share), from all of its mutations. With
them and two mutations' readings, the pair's likelihood needs nothing else of the sample.
"""

from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from evotrail.analytics.arrays import Floats, Ints
from evotrail.analytics.reads.states import (
    CLONAL,
    PURITIES,
    SUBCLONAL,
    VAFS,
    state_prior,
    vaf_chances,
)
from evotrail.model.readings import MOST_COPIES, WEIGHT_LETTERS, Traits

Singles = NDArray[np.float32]

CONCENTRATION = 300  # of the beta-binomial: VAFs vary more than sampling explains
STRAY = 1e-5  # any state may give any reads, this much less likely than the best VAF does
UNCALLED_DEPTH = 100  # a call with no row counts as none of so many reads,
MISSED_CALL = 0.002  # but a caller misses this share of plain ones too
SUBCLONAL_SHARES = np.array([0.03, 0.2, 0.5])
SHARE_PRIOR = np.array([0.4, 0.4, 0.2])
STATED_WEIGHT = 0.85  # of a stated purity; the rest of the prior stays broad
PATHOLOGIST_SD, CALLER_SD = 0.12, 0.06

BY_SHARE = np.array([1 - SUBCLONAL_SHARES, SUBCLONAL_SHARES])  # (clonal or not, share)
_WEIGHTS_SHAPE = (len(PURITIES), len(SUBCLONAL_SHARES))
_LEAST_LOG_WEIGHT = -60  # no two mutations outweigh that, as each is at least STRAY


class Tables(NamedTuple):
    """Each row is one mutation in one sample."""

    likelihoods: Singles  # (row, purity, clonal or not, state)
    marginals: Singles  # (row, purity, share): what it adds to its sample's weights


def tabulate(readings: Floats) -> Tables:
    """From (row, the four numbers of a reading). Each row's scale is arbitrary."""
    alt, depth, totals, traits = readings.T
    uncalled = traits.astype(np.int64) & Traits.UNCALLED.value > 0
    depth = np.where(uncalled, UNCALLED_DEPTH, depth)
    by_vaf = read_likelihoods(alt, depth)
    by_vaf[uncalled] += MISSED_CALL
    likelihoods = np.empty((len(readings), len(PURITIES), 2, 4), np.float32)
    marginals = np.empty((len(readings), *_WEIGHTS_SHAPE), np.float32)
    kinds = (traits * (MOST_COPIES + 1) + totals).astype(np.int64)
    for kind in np.unique(kinds).tolist():
        rows = np.flatnonzero(kinds == kind)
        flags, total = divmod(kind, MOST_COPIES + 1)
        chances = vaf_chances(Traits(flags), total)
        by_share = chances @ state_prior(np.array(flags)) @ BY_SHARE
        for table, mixing in ((likelihoods, chances), (marginals, by_share)):
            # In double precision, so that the rounded product does not depend on the other rows.
            flat = by_vaf[rows] @ mixing.reshape(len(VAFS), -1)
            table[rows] = flat.reshape(-1, *table.shape[1:])
    likelihoods += STRAY
    marginals += STRAY
    # Absence says nothing of purity, and a missing value nothing at all.
    marginals[alt == 0] = 1
    likelihoods[depth == 0] = 1
    return Tables(likelihoods, marginals)


def read_likelihoods(alt: Floats, depth: Floats) -> Floats:
    """(row, VAF), with a maximum of 1."""

    def log_terms(reads: Floats, shape: Floats) -> Floats:
        distinct, which = np.unique(reads, return_inverse=True)
        return np.asarray((gammaln(distinct[:, None] + shape) - gammaln(shape))[which])

    logs = log_terms(alt, CONCENTRATION * VAFS)
    logs += log_terms(depth - alt, CONCENTRATION * (1 - VAFS))
    logs -= logs.max(axis=1, keepdims=True)
    # Far below STRAY nothing matters, and arithmetic on the tiniest numbers is slow.
    return np.exp(np.maximum(logs, -40).astype(np.float32)).astype(float)


def log_prior(stated: Floats, spread: Floats) -> Floats:
    """(sample, purity, share), from each sample's stated purity (NaN if none) and its SD."""
    broad = PURITIES**0.5 * (1.1 - PURITIES) ** 0.5
    broad /= broad.sum()
    near = np.exp(-0.5 * ((PURITIES - stated[:, None]) / spread[:, None]) ** 2)
    mixed = STATED_WEIGHT * near / near.sum(axis=1, keepdims=True) + (1 - STATED_WEIGHT) * broad
    purity = np.where(np.isnan(mixed), broad, mixed)
    return np.asarray(np.log(purity[:, :, None] * SHARE_PRIOR))


def as_stored(log_weights: Floats) -> NDArray[np.float16]:
    """Rounded at once, so that a load and a later question use the very same weights."""
    relative = log_weights - log_weights.max(axis=(1, 2), keepdims=True)
    return np.asarray(np.maximum(relative, _LEAST_LOG_WEIGHT), "<f2")


def weights_as_text(log_weights: NDArray[np.float16]) -> str:
    """Half-precision logs in base 64."""
    return b64encode(log_weights.tobytes()).decode()


def weights_in_texts(texts: Iterable[str]) -> Singles:
    """(sample, purity, share), for all the texts' samples in turn."""
    logs = np.frombuffer(b64decode("".join(texts)), "<f2").reshape(-1, *_WEIGHTS_SHAPE)
    return np.exp(logs.astype(np.float32))


def samples_in_text(text: str) -> int:
    return len(text) // WEIGHT_LETTERS


class PairLikelihoods(NamedTuple):
    table: Floats  # (pair, A clonal or not, B clonal or not, A's state, B's state), summing to 1
    shares: Floats  # (pair, share): the subclonal share, by its first sample's other mutations


def pair_likelihoods(
    tables: Tables, weights: Singles, first: Ints, second: Ints, sample: Ints, samples: Ints
) -> PairLikelihoods:
    """Of two mutations' reads, summed over purity as the other mutations weigh it.

    Each pair has `samples` samples. Its rows of `tables` start at `first` and `second`, and its
    rows of `weights` at `sample`. Clonal means clonal in every sample.

    Four mutations at a VAF of 0.3 show the purity. Beside one of them, one at 0.1 is subclonal:

    >>> tables = tabulate(np.array([[180, 600, 0, 0]] * 4 + [[60, 600, 0, 0]], float))
    >>> prior = log_prior(np.array([np.nan]), np.array([1.0]))
    >>> weights = np.exp(prior) * tables.marginals.prod(axis=0)
    >>> found = pair_likelihoods(tables, weights, *np.array([[0], [4], [0], [1]]))
    >>> level = found.table[0, :, :, 0, 0]
    >>> (level / level.sum()).round(1).tolist()
    [[0.0, 1.0], [0.0, 0.0]]
    """
    starts = samples.cumsum() - samples
    pair = np.repeat(np.arange(len(samples)), samples)
    offset = np.arange(len(pair)) - starts[pair]
    a, b = first[pair] + offset, second[pair] + offset
    others = weights[sample[pair] + offset] / (tables.marginals[a] * tables.marginals[b])
    others /= others.sum(axis=(1, 2), keepdims=True)
    of_a = tables.likelihoods[a].reshape(len(pair), len(PURITIES), 8)
    of_b = tables.likelihoods[b].reshape(len(pair), len(PURITIES), 8)
    joint = (of_a * others.sum(axis=2, keepdims=True)).mT @ of_b
    table = joint.reshape(-1, 2, 4, 2, 4).transpose(0, 1, 3, 2, 4).astype(float)
    if len(pair) > len(samples):
        table = over_samples(table, starts, axes=(1, 2))
    table /= table.sum(axis=(1, 2, 3, 4), keepdims=True)
    return PairLikelihoods(table, others[starts].sum(axis=1).astype(float))


def over_samples(table: Floats, starts: Ints, axes: tuple[int, ...]) -> Floats:
    """Joins the rows from each start to the next. On each of `axes`, "clonal here, or not" becomes
    "clonal everywhere, or not". A mutation has one usual state for all samples."""
    samples = np.diff(starts, append=len(table))
    several = samples > 1
    joined = table[starts]
    rows = np.moveaxis(table[np.repeat(several, samples)], axes, range(-len(axes), 0))
    samples = samples[several]
    # Each sample is clonal or not. So "either" multiplies, and "not" is "either" less "clonal".
    for axis in range(-len(axes), 0):
        view = np.moveaxis(rows, axis, 0)
        view[SUBCLONAL] = (view[CLONAL] + view[SUBCLONAL]) / 2
    logs = np.add.reduceat(np.log(np.maximum(rows, 1e-300)), samples.cumsum() - samples)
    products = np.exp(logs - logs.max(axis=tuple(range(1, logs.ndim)), keepdims=True))
    all_clonal = (0.5**samples).reshape(-1, *[1] * (products.ndim - 2))
    for axis in range(-len(axes), 0):
        view = np.moveaxis(products, axis, 0)
        view[SUBCLONAL] = (view[SUBCLONAL] - all_clonal * view[CLONAL]) / (1 - all_clonal)
    joined[several] = np.moveaxis(np.maximum(products, 0), range(-len(axes), 0), axes)
    return joined
