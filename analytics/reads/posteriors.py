"""What each patient's own reads say of its purity, and of which mutations are clonal."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.reads.counts import ReadCounts
from evotrail.analytics.reads.likelihood import (
    BY_SHARE,
    as_stored,
    log_prior,
    over_samples,
    pair_likelihoods,
    tabulate,
)
from evotrail.analytics.reads.states import CLONAL, GERMLINE, PURITIES, SUBCLONAL, state_prior
from evotrail.model.readings import READING_FIELDS

ROWS_AT_ONCE = 4_000
IN_TRUNK = np.array([0.6, 0.4])  # the prior of clonal in all of several samples, or not


class Posterior(NamedTuple):
    """Of one patient."""

    log_weights: NDArray[np.float16]  # (sample, purity, share)
    purity: Floats  # of each sample
    purity_by_reads: Floats  # the same, without a stated purity
    clonal: Floats  # for each mutation, if it is somatic: that it is clonal in every sample
    germline: Floats
    clonal_in_sample: Bools  # (mutation, sample)


def posteriors_of(cohort: list[ReadCounts]) -> list[Posterior]:
    """All patients' rows are laid end to end, a mutation's samples together."""
    readings = np.concatenate([counts.readings.reshape(-1, READING_FIELDS) for counts in cohort])
    mutations = np.array([len(counts.variants) for counts in cohort])
    samples = np.array([len(counts.samples) for counts in cohort])
    first_sample, rows = samples.cumsum() - samples, mutations * samples
    patient = np.repeat(np.arange(len(cohort)), rows)
    within = np.arange(len(patient)) - (rows.cumsum() - rows)[patient]
    sample = first_sample[patient] + within % samples[patient]

    stated, spread = np.array([row for counts in cohort for row in counts.stated_purities()]).T
    by_reads = _sum_by_sample(readings, sample)
    log_weights = as_stored(by_reads + log_prior(stated, spread))
    purity = _mean_purity(log_weights)
    purity_by_reads = _mean_purity(as_stored(by_reads + log_prior(stated * np.nan, spread)))

    table, prior = _by_row(readings, sample, log_weights)
    states = state_prior(readings[:, 3])[:, None, :]
    here = (table * states)[:, :, :GERMLINE].sum(axis=2) * prior
    clonal_here = (here[:, CLONAL] > here[:, SUBCLONAL]) & (readings[:, 0] > 0)

    starts = np.flatnonzero(sample == first_sample[patient])
    several = samples[patient[starts]] > 1
    joint = over_samples(table, starts, axes=(1,)) * states[starts]
    joint *= np.where(several[:, None], IN_TRUNK, prior[starts])[:, :, None]
    somatic = joint[:, :, :GERMLINE].sum(axis=2) + 1e-300
    clonal = somatic[:, CLONAL] / somatic.sum(axis=1)
    germline = joint[:, :, GERMLINE].sum(axis=1) / joint.sum(axis=(1, 2))

    return [
        Posterior(
            log_weights[its_samples],
            purity[its_samples],
            purity_by_reads[its_samples],
            clonal[its_mutations],
            germline[its_mutations],
            clonal_here[its_rows].reshape(-1, its_samples.stop - its_samples.start),
        )
        for its_samples, its_mutations, its_rows in zip(
            _slices(samples), _slices(mutations), _slices(rows), strict=True
        )
    ]


def order_posteriors(
    readings: Floats, log_weights: NDArray[np.float16], pairs: Ints, samples: Ints
) -> Floats:
    """That the first of each pair is clonal and the second is not, and that both are somatic.

    `pairs` is (pair, where the first's readings, the second's and their weights start).
    """
    tables, weights = tabulate(readings), np.exp(log_weights.astype(np.float32))
    states = state_prior(readings[:, 3])
    posteriors = np.empty(len(pairs))
    for batch in _batches(len(pairs), max(1, ROWS_AT_ONCE // samples.max(initial=1))):
        first, second, sample = pairs[batch].T
        table, shares = pair_likelihoods(tables, weights, first, second, sample, samples[batch])
        prior = np.einsum("pk,ak,bk->pab", shares, BY_SHARE, BY_SHARE)
        prior[samples[batch] > 1] = np.outer(IN_TRUNK, IN_TRUNK)
        table *= prior[:, :, :, None, None]
        table *= (states[first][:, :, None] * states[second][:, None, :])[:, None, None]
        ordered = table[:, CLONAL, SUBCLONAL, :GERMLINE, :GERMLINE].sum(axis=(1, 2))
        posteriors[batch] = ordered / table.sum(axis=(1, 2, 3, 4))
    return posteriors


def _sum_by_sample(readings: Floats, sample: Ints) -> Floats:
    """(sample, purity, share): the log likelihood of all of its mutations."""
    totals = np.zeros((sample.max() + 1, *log_prior(np.ones(1), np.ones(1)).shape[1:]))
    by_sample = sample.argsort(kind="stable")
    for batch in _batches(len(sample), ROWS_AT_ONCE):
        rows = by_sample[batch]
        distinct, starts = np.unique(sample[rows], return_index=True)
        logs = np.log(tabulate(readings[rows]).marginals)
        totals[distinct] += np.add.reduceat(logs, starts, dtype=float)
    return totals


def _by_row(
    readings: Floats, sample: Ints, log_weights: NDArray[np.float16]
) -> tuple[Floats, Floats]:
    """As the sample's other mutations weigh purity and share: each row's likelihood (clonal or
    not, state), and its prior of being clonal or not."""
    table, prior = np.empty((len(readings), 2, 4)), np.empty((len(readings), 2))
    weights = np.exp(log_weights.astype(np.float32))
    for batch in _batches(len(readings), ROWS_AT_ONCE):
        likelihoods, marginals = tabulate(readings[batch])
        others = weights[sample[batch]] / marginals
        others /= others.sum(axis=(1, 2), keepdims=True)
        by_purity = likelihoods.reshape(len(others), len(PURITIES), -1)
        table[batch] = (others.sum(axis=2)[:, None] @ by_purity).reshape(-1, 2, 4)
        prior[batch] = others.sum(axis=1) @ BY_SHARE.T
    return table, prior


def _mean_purity(log_weights: NDArray[np.float16]) -> Floats:
    weights = np.exp(log_weights.astype(float)).sum(axis=2)
    return np.asarray(weights @ PURITIES / weights.sum(axis=1))


def _slices(sizes: Ints) -> Iterator[slice]:
    ends = sizes.cumsum()
    return map(slice, (ends - sizes).tolist(), ends.tolist())


def _batches(count: int, size: int) -> Iterator[slice]:
    return (slice(first, first + size) for first in range(0, count, size))
