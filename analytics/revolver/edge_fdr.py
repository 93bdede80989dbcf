"""The false discovery rate of each edge, from the fits of shuffled cohorts."""

from collections import Counter
from collections.abc import Collection

import numpy as np
from scipy.sparse import csr_array

from evotrail.analytics.arrays import Floats
from evotrail.analytics.revolver.trajectories import NumberedEdge
from evotrail.model.runs import EdgeTest
from evotrail.model.thresholds import SIGNIFICANT


def assess_edges(
    edges: Collection[NumberedEdge],
    observed: Counter[NumberedEdge],
    shuffled: list[Counter[NumberedEdge]],
    contradicted: Collection[NumberedEdge] = (),
) -> dict[NumberedEdge, EdgeTest]:
    """An edge that is commoner than its reverse scores by how far it exceeds its usual count.

    Its FDR is the number of edges that a shuffle gives with so high a score, over the number that
    the data give. The data count as one more shuffle, so all are treated alike.

    >>> shuffled = [Counter({(1, 2): 2 + n % 3, (2, 1): 4 - n % 3}) for n in range(99)]
    >>> tests = assess_edges([(1, 2), (2, 1)], Counter({(1, 2): 9, (2, 1): 1}), shuffled)
    >>> tests[1, 2], tests[2, 1].supported
    (EdgeTest(expected=3.0, fdr=0.01, supported=True), False)
    """
    fits = [observed, *shuffled]
    column = {edge: place for place, edge in enumerate(sorted(set(edges).union(*fits)))}
    rows = np.repeat(np.arange(len(fits)), list(map(len, fits)))
    columns = np.array([column[edge] for fit in fits for edge in fit], dtype=np.int64)
    counts = np.array([count for fit in fits for count in fit.values()], dtype=float)
    mean = np.bincount(columns, counts, len(column)) / len(fits)
    variance = np.bincount(columns, counts**2, len(column)) / len(fits) - mean**2
    # The 1 keeps an edge that chance seldom gives from scoring high on a patient or two.
    scores = np.maximum(counts - mean[columns], 0) / np.sqrt(variance[columns] + 1)
    # Otherwise two drivers that are merely neighbours could be supported both ways round.
    scores *= [count > fit[b, a] for fit in fits for (a, b), count in fit.items()]
    table = csr_array((scores.round(9), (rows, columns)), shape=(len(fits), len(column)))

    found = table[[0]].toarray()[0]
    by_chance = _at_least(table.data, found) / len(fits)
    rates = _monotone(by_chance / _at_least(found, found), found)
    # Edges rise and fall together. This keeps to 5% the cohorts that give any by chance alone.
    highest = table.max(axis=1).toarray().ravel()
    any_edge = float((highest >= highest[0]).mean())
    rates = np.where(found > 0, np.clip(rates, any_edge, 1), 1)
    rates[[column[edge] for edge in contradicted if edge in column]] = 1

    totals = mean * len(fits)
    return {
        edge: EdgeTest(
            expected=round(float(totals[column[edge]] - observed[edge]) / len(shuffled), 2),
            fdr=float(rates[column[edge]]),
            supported=bool(rates[column[edge]] < SIGNIFICANT),
        )
        for edge in edges
    }


def _at_least(values: Floats, thresholds: Floats) -> Floats:
    return (len(values) - np.searchsorted(np.sort(values), thresholds)).astype(float)


def _monotone(rates: Floats, scores: Floats) -> Floats:
    """An edge has the lowest rate of any list of the top edges that holds it."""
    rising = np.argsort(scores)
    lowest = np.empty_like(rates)
    lowest[rising] = np.minimum.accumulate(rates[rising])
    return lowest
