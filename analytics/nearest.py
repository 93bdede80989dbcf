"""The patients whose drivers are most like another's."""

import numpy as np

from evotrail.analytics.arrays import Bools
from evotrail.analytics.genotypes import Matrix


def nearest(cohort: Matrix, carried: Bools, assayed: Bools, most: int) -> list[tuple[int, float]]:
    """Rows of the cohort, with Jaccard's similarity over the drivers that both were assayed for.

    The first shares one of two drivers. So does the second, but it was not assayed for the other:

    >>> carried, assayed = np.array([[[1, 0], [1, 0]], [[1, 1], [1, 0]]], bool)
    >>> cohort = Matrix(["A", "B"], carried, assayed)
    >>> nearest(cohort, np.ones(2, bool), np.ones(2, bool), 5)
    [(1, 1.0), (0, 0.5)]
    """
    shared = (cohort.carried & carried).sum(axis=1)
    either = ((cohort.carried | carried) & cohort.assayed & assayed).sum(axis=1)
    similarity = shared / np.maximum(either, 1)
    rows = np.lexsort((-shared, -similarity))[:most].tolist()
    return [(row, float(similarity[row])) for row in rows if shared[row]]
