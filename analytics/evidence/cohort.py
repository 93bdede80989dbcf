"""Many patients' relations, held for questions about many patterns."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from evotrail.analytics.arrays import is_among
from evotrail.analytics.evidence.placement import Matrices
from evotrail.analytics.evidence.tally import Carriers, numbered_units
from evotrail.model.relations import Order
from evotrail.model.selection import Related

_NOBODY = (np.zeros(0, dtype=np.int64), np.zeros(0, dtype=np.int64))


class Cohort:
    def __init__(self, patients: list[Related], unit_of: dict[str, str]) -> None:
        """`unit_of` gives each study's unit of replication: itself, or its cancer type."""
        self.patients = patients
        self.units, number = numbered_units(unit_of)
        self._unit = np.array([number[patient.study] for patient in patients], dtype=np.int64)
        self._single = np.array([patient.single_biopsy for patient in patients], dtype=bool)
        self.matrices = Matrices([patient.relations.matrix for patient in patients])
        found = defaultdict(list)
        for row, patient in enumerate(patients):
            places = {name: place for place, name in enumerate(patient.relations.placed)}
            for name in patient.drivers:
                found[name].append((row, places.get(name, -1)))
        # For each driver: its carriers' rows, and its place in each one's matrix.
        self._holders = {name: tuple(np.array(entries).T) for name, entries in found.items()}

    def carriers(self, names: Sequence[str]) -> Carriers:
        holders = [self._holders.get(name, _NOBODY) for name in names]
        rows = min((held_by for held_by, _ in holders), key=len)
        for held_by, _ in holders:
            rows = rows[is_among(rows, held_by)]
        places = [place[np.searchsorted(held_by, rows)] for held_by, place in holders]
        return Carriers(
            self.matrices,
            rows,
            np.column_stack(places),
            self._unit[rows],
            np.ones(len(rows), bool),
            self._single[rows],
        )


def order_counts(patients: list[Related]) -> Counter[Order]:
    return Counter(order for patient in patients for order in patient.relations.orders())
