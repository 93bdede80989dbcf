"""On how many copies each of a sample's mutations lies, given its segment."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from evotrail.analytics.arrays import Floats
from evotrail.analytics.reads.likelihood import (
    BY_SHARE,
    STRAY,
    log_prior,
    read_likelihoods,
)
from evotrail.analytics.reads.states import (
    ELSEWHERE,
    INDEL_FACTORS,
    PURITIES,
    SUBCLONAL_CCFS,
    VAFS,
    on_grid,
    vaf_chances,
)
from evotrail.model.genome import vaf_of
from evotrail.model.readings import Traits

# What a mutation may be. The last two hold where its segment is wrong.
ON_ONE, ON_TWO, ON_MORE, IN_SUBCLONE, WRONG_CLONAL, WRONG_SUBCLONAL = range(6)
WRONG_SEGMENT = 0.1
EARLY_SHARES = (0.1, 0.5, 0.9)  # that a sample may have, of its clonal mutations on gained copies
PURITY_SD = 0.08  # of a copy-number caller
MOST_PURITY_ERROR = 0.25
LEAST_GAIN = -np.log(100)  # of the segments' log likelihood over that of unknown copy numbers
ROWS_AT_ONCE = 5_000


class Multiplicities(NamedTuple):
    chances: Floats  # (mutation, what it may be)
    purity: float
    gain: float  # in log likelihood, from knowing the segments

    def contradict(self, stated_purity: float | None) -> bool:
        """A wrong ploidy shows as VAFs that fit unknown copies better, or another purity."""
        error = abs(self.purity - stated_purity) if stated_purity else 0
        return self.gain < LEAST_GAIN or error > MOST_PURITY_ERROR


def weigh_copies(mutations: Floats, stated_purity: float | None) -> Multiplicities:
    """From one sample's rows of variant reads, depth, major copies, minor copies and 1 if an indel.

    At a purity of 0.5, one of four copies gives a VAF of 1/6, and two give 1/3:

    >>> found = weigh_copies(np.array([[50, 300, 2, 2, 0], [100, 300, 2, 2, 0]] * 10), 0.5)
    >>> found.chances[:2].argmax(axis=1).tolist() == [ON_ONE, ON_TWO], round(found.purity, 1)
    (True, 0.5)
    """
    batches = np.array_split(mutations, -(-len(mutations) // ROWS_AT_ONCE))
    tables = [_likelihoods(batch) for batch in batches]
    priors = np.stack([_priors(share) for share in EARLY_SHARES], axis=2)
    by_cell = priors.reshape(len(priors), -1)

    def marginals(table: Floats) -> Floats:
        return np.asarray(table.reshape(-1, len(priors)) @ by_cell).reshape(
            len(table), len(PURITIES), *priors.shape[1:]
        )

    def prior_of(purity: float | None) -> Floats:
        return np.asarray(log_prior(np.array([purity or np.nan]), np.array([PURITY_SD]))[0])

    logs = sum(np.log(marginals(table)).sum(axis=0, dtype=float) for table in tables)
    logs = logs + prior_of(stated_purity)[..., None] - np.log(len(EARLY_SHARES))
    unknown = sum(np.log(table[..., WRONG_CLONAL:] @ BY_SHARE).sum(axis=0) for table in tables)
    weights = softmax(logs)

    chances = []
    for table in tables:
        # The other mutations weigh the purity and the subclonal share. Early and late stay equally
        # likely, since a driver need not keep the passengers' time.
        others = (weights / marginals(table)).sum(axis=3)
        joint = ((others @ _priors(0.5).T) * table).sum(axis=1)
        chances.append(joint / joint.sum(axis=1, keepdims=True))
    gain = logsumexp(logs) - logsumexp(unknown + prior_of(None))
    return Multiplicities(
        np.concatenate(chances), float(weights.sum(axis=(1, 2)) @ PURITIES), float(gain)
    )


def _priors(early: float) -> Floats:
    """(what it may be, subclonal share). What depends on its state is in `_vaf_chances`."""
    clonal, subclonal = BY_SHARE
    by_segment = [(1 - early) * clonal, early * clonal, early * clonal, subclonal]
    return np.vstack([(1 - WRONG_SEGMENT) * np.array(by_segment), WRONG_SEGMENT * BY_SHARE])


def _likelihoods(mutations: Floats) -> Floats:
    """(mutation, purity, what it may be)."""
    by_vaf = read_likelihoods(mutations[:, 0], mutations[:, 1])
    table = np.empty((len(mutations), len(PURITIES), 6))
    states, which = np.unique(mutations[:, 2:].astype(int), axis=0, return_inverse=True)
    for number, state in enumerate(states.tolist()):
        rows = which == number
        table[rows] = ((by_vaf[rows] + STRAY) @ _vaf_chances(*state)).reshape(-1, *table.shape[1:])
    return table


@lru_cache(maxsize=1_024)
def _vaf_chances(major: int, minor: int, is_indel: int) -> Floats:
    """(VAF, purity × what it may be): the chance of each VAF of the grid."""
    factors = np.array(INDEL_FACTORS if is_indel else (1.0,))

    def with_copies(copies: Floats) -> Floats:
        return on_grid(vaf_of(copies, major + minor, PURITIES[:, None])[..., None] * factors)

    chances = np.zeros((len(VAFS), len(PURITIES), 6))
    chances[..., ON_ONE] = with_copies(np.ones(1))
    chances[..., IN_SUBCLONE] = with_copies(SUBCLONAL_CCFS)
    on_more = 0.5 if major > 2 else 0
    # With no copy gained, to come early is to lie on one copy too.
    chances[..., ON_TWO] = (1 - on_more) * with_copies(np.array([min(major, 2)]))
    if on_more:
        chances[..., ON_MORE] = on_more * with_copies(np.arange(3.0, major + 1))
    chances[..., WRONG_CLONAL:] = (
        vaf_chances(Traits.INDEL if is_indel else Traits(0), 0) @ ELSEWHERE
    )
    return chances.reshape(len(VAFS), -1)
