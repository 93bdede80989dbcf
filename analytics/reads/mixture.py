"""Binomial mixtures chosen by BIC, for many sets of mutations at once."""

import numpy as np

from evotrail.analytics.arrays import Floats, Ints

MOST_COMPONENTS = 8
ROUNDS = 40
OVERDISPERSION = 0.005  # VAFs vary more than sampling explains, so depth past ~200 adds little


def cluster(alt: Floats, depth: Floats, expected: Floats, sizes: Ints) -> Ints:
    """Each mutation's component. Arrays are (mutation, sample), with the sets end to end.

    A component is added at the worst-fitted mutation for as long as that lowers the set's BIC.

    Every mutation has 100 reads in one sample. In the first set, two have about 40 that show them
    and two about 10, too far apart for one binomial. The second set's 20 and 24 are not:

    >>> alt = np.array([[40.0], [42], [10], [9], [20], [24]])
    >>> depth, expected = np.full_like(alt, 100), np.full_like(alt, 0.5)
    >>> cluster(alt, depth, expected, sizes=np.array([4, 2])).tolist()
    [0, 0, 1, 1, 0, 0]
    """
    shrink = 1 / (1 + np.maximum(depth - 1, 0) * OVERDISPERSION)
    alt, depth = alt * shrink, depth * shrink
    labels = np.zeros(len(alt), dtype=np.int64)
    rows = np.arange(len(alt))
    best = np.full(len(sizes), np.inf)
    shares = np.ones((len(alt), 1))
    for components in range(1, MOST_COMPONENTS + 1):
        starts = sizes.cumsum() - sizes
        owner = np.repeat(np.arange(len(sizes)), sizes)
        for _ in range(ROUNDS if components > 1 else 1):
            fits = _log_likelihoods(alt, depth, expected, shares, starts, owner)
            total = np.logaddexp.reduce(fits, axis=1)
            shares = np.exp(fits - total[:, None])

        measured = (np.add.reduceat(depth, starts) > 0).sum(axis=1)
        reads = np.add.reduceat(depth.sum(axis=1), starts)
        parameters = components * (measured + 1) - 1
        bic = parameters * np.log(reads + 1) - 2 * np.add.reduceat(total, starts)
        improved = bic < best
        labels[rows[improved[owner]]] = shares.argmax(axis=1)[improved[owner]]

        vaf = np.clip(alt / np.maximum(depth, 1e-9), 1e-6, 1 - 1e-6)
        best_possible = (alt * np.log(vaf) + (depth - alt) * np.log1p(-vaf)).sum(axis=1)
        misfit = best_possible - total
        worst = np.lexsort((-misfit, owner))[starts]
        shares = np.column_stack([shares, np.zeros(len(shares))])
        shares[worst] = np.eye(components + 1)[-1]

        going = improved & (sizes > components)
        kept = going[owner]
        alt, depth, expected = alt[kept], depth[kept], expected[kept]
        shares, rows = shares[kept], rows[kept]
        sizes, best = sizes[going], bic[going]
        if not len(sizes):
            break
    return labels


def _log_likelihoods(
    alt: Floats, depth: Floats, expected: Floats, shares: Floats, starts: Ints, owner: Ints
) -> Floats:
    """(mutation, component), with each component fitted to its share of the mutations."""
    sizes = np.add.reduceat(shares, starts)
    fits = np.log(np.maximum(sizes / sizes.sum(axis=1, keepdims=True), 1e-300))[owner]
    for component, share in enumerate(shares.T[:, :, None]):
        seen = np.add.reduceat(share * alt, starts)
        ccf = seen / np.maximum(np.add.reduceat(share * depth * expected, starts), 1e-300)
        vaf = np.clip(ccf[owner] * expected, 1e-3, 1 - 1e-3)
        fits[:, component] += (alt * np.log(vaf) + (depth - alt) * np.log1p(-vaf)).sum(axis=1)
    return np.asarray(fits)
