"""The test of direction for every pair of the analysed genes, in any subset of the patients."""

from itertools import combinations

import numpy as np
from scipy.sparse import csc_array
from scipy.special import ndtr, ndtri

from evotrail.analytics.arrays import Bools, Floats
from evotrail.analytics.evidence.cohort import Cohort
from evotrail.analytics.evidence.direction import weigh_orders
from evotrail.analytics.evidence.sources import OrderCarriers
from evotrail.model.cohorts import Orders
from evotrail.model.selection import Related
from evotrail.model.thresholds import SIGNIFICANT

ONE_TEST = float(-ndtri(SIGNIFICANT / 2))  # the normal score that is significant by itself
SELDOM = 0.25  # of the later gene's carriers lack the earlier
OFTEN = 2  # times that share of the earlier gene's carriers lack the later


class GeneDirections:
    def __init__(self, patients: list[Orders], genes: list[str]) -> None:
        related = [
            Related(p.study, p.patient, p.drivers, p.relations, p.is_biopsy, p.panels, p.measured)
            for p in patients
        ]
        cohort = Cohort.by_study(related, set(genes))
        place = {gene: position for position, gene in enumerate(genes)}
        carried = (sorted(place.keys() & patient.drivers) for patient in patients)
        pairs = sorted({pair for names in carried for pair in combinations(names, 2)})
        orders = [OrderCarriers.among(cohort.carriers(pair)) for pair in pairs]
        influences = [
            tested.influences()
            for tested in weigh_orders(cohort.sources, orders, len(cohort.units))
        ]
        rows = np.concatenate([np.zeros(0, int), *(order.rows for order in orders)])
        starts = np.cumsum([0, *(len(order.rows) for order in orders)])

        def by_patient_and_pair(values: list[Floats]) -> csc_array:
            cells = np.concatenate([np.zeros(0), *values])
            return csc_array((cells, rows, starts), (len(patients), len(pairs)))

        self._parts = by_patient_and_pair([parts for parts, _ in influences])
        self._variances = by_patient_and_pair([variances for _, variances in influences])
        self._first = np.array([place[first] for first, _ in pairs], dtype=int)
        self._second = np.array([place[second] for _, second in pairs], dtype=int)
        self._genes = len(genes)

    def scores(self, members: Bools) -> Floats:
        """(u, v): the normal score for u before v."""
        chosen = members.astype(float)
        z = chosen @ self._parts / np.sqrt(np.maximum(chosen @ self._variances, 1e-12))
        scores = np.zeros((self._genes, self._genes))
        scores[self._first, self._second], scores[self._second, self._first] = z, -z
        return scores

    def favoured(self, scores: Floats) -> Bools:
        """At a false discovery rate of 5% over the pairs that anyone carries."""
        strengths = -np.sort(-np.abs(scores[self._first, self._second]))
        allowed = SIGNIFICANT * np.arange(1, len(strengths) + 1) / max(1, len(strengths))
        return np.asarray(scores >= strengths[2 * ndtr(-strengths) <= allowed].min(initial=np.inf))


def nested(both: Floats, carrying: Floats) -> Bools:
    """(u, v): v seldom occurs without u, while u often occurs without v.

    `carrying` counts the carriers of u who were assayed for v. Here 100 have u, 40 have v, and 36
    have both. So 10% of v's carriers lack u, and 64% of u's lack v:

    >>> nested(np.array([[100, 36], [36, 40]]), np.array([[100, 100], [40, 40]])).tolist()
    [[False, True], [False, False]]
    """
    alone = 1 - both / np.maximum(carrying, 1)
    return np.asarray((alone.T <= SELDOM) & (alone > np.maximum(OFTEN * alone.T, SELDOM)))
