"""Many patients' relations, held for questions about many patterns."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

import numpy as np

from evotrail.analytics.arrays import is_among
from evotrail.analytics.evidence.placement import Matrices
from evotrail.analytics.evidence.sources import Sources
from evotrail.analytics.evidence.tally import Carriers, numbered_units
from evotrail.model.relations import Order
from evotrail.model.selection import Key, Related

_NOBODY = np.zeros((3, 0), dtype=np.int64)


class Cohort:
    def __init__(
        self,
        patients: list[Related],
        unit_of: dict[str, str],
        only: Collection[str] | None = None,
        parts: Mapping[Key, str] | None = None,
    ) -> None:
        """`unit_of` gives each study's unit of replication: or that of each of its `parts`.

        With `only`, no other driver can be asked about.
        """
        self.patients = patients
        self.units, number = numbered_units(unit_of)
        in_part = ((parts or {}).get((p.study, p.patient), p.study) for p in patients)
        self._unit = np.array([number[part] for part in in_part], dtype=np.int64)
        self._single = np.array([patient.single_biopsy for patient in patients], dtype=bool)
        self.matrices = Matrices([patient.relations.matrix for patient in patients])
        self._readings: list[tuple[str, str]] = []  # with the timings
        found = defaultdict(list)
        for row, patient in enumerate(patients):
            places = {name: place for place, name in enumerate(patient.relations.placed)}
            readings = {
                name: (reading, timings) for name, reading, timings in patient.measured.readings
            }
            for name in patient.drivers:
                if only is None or name in only:
                    reading = len(self._readings) if name in readings else -1
                    found[name].append((row, places.get(name, -1), reading))
                    if name in readings:
                        self._readings.append(readings[name])
        # For each driver: its carriers' rows, its place in each one's matrix, and its reading.
        self._holders = {name: np.array(entries).T.copy() for name, entries in found.items()}

    @classmethod
    def by_study(cls, patients: list[Related], only: Collection[str] | None = None) -> "Cohort":
        return cls(patients, {patient.study: patient.study for patient in patients}, only)

    @cached_property
    def sources(self) -> Sources:
        measured = [patient.measured for patient in self.patients]
        order_weights = [patient.order_weights for patient in measured]
        purity_weights = [patient.purity_weights for patient in measured]
        readings, timings = ([texts[n] for texts in self._readings] for n in (0, 1))
        return Sources(self.matrices, order_weights, purity_weights, readings, timings)

    def carriers(self, names: Sequence[str]) -> Carriers:
        holders = [self._holders.get(name, _NOBODY) for name in names]
        rows = min((held[0] for held in holders), key=len)
        for held in holders:
            rows = rows[is_among(rows, held[0])]
        _, places, readings = np.stack(
            [held[:, np.searchsorted(held[0], rows)] for held in holders], axis=2
        )
        counted = np.ones(len(rows), bool)
        unit, single = self._unit[rows], self._single[rows]
        return Carriers(self.matrices, rows, places, unit, counted, single, readings)


def order_counts(patients: list[Related]) -> Counter[Order]:
    return Counter(order for patient in patients for order in patient.relations.orders())
