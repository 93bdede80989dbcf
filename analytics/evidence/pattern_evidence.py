"""One pattern's carriers among the selected patients, and the tables that they give."""

from collections import Counter
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from evotrail.analytics.arrays import Ints
from evotrail.analytics.evidence.placement import Matrices
from evotrail.analytics.evidence.tally import OUTCOMES, Carriers, numbered_units, tally
from evotrail.analytics.reads.foreign import SUSPECT_GENES
from evotrail.model.patterns import Pattern
from evotrail.model.selection import Assayed, Key, SelectedPeople, StoredCarriers
from evotrail.model.stored import CarrierHits

if TYPE_CHECKING:
    from evotrail.analytics.evidence.summary import Summary


class Evidence:
    def __init__(
        self,
        pattern: Pattern,
        stored: StoredCarriers,
        people: SelectedPeople,
        assayed: Assayed,
        unit_of: dict[str, str],
        by_study: bool,
    ) -> None:
        """Each study's row holds all of its patients. A wider unit's holds each person once."""
        self.pattern, self.unsure = pattern, assayed.unsure
        self._units, self._unit_number = numbered_units(unit_of)
        keys = list(zip(stored.studies, stored.patients, strict=True))
        counted = np.array([key not in people.elsewhere for key in keys], dtype=bool)
        kept = np.array(list(map(people.holds, keys)), dtype=bool) & (counted | by_study)
        self.keys: list[Key] = list(compress(keys, kept.tolist()))
        self._stored = stored
        self._readings = [reading for carrier in stored.readings for reading in carrier]
        self._timings = [timings for carrier in stored.timings for timings in carrier]
        has_reading = np.array(list(map(any, zip(self._readings, self._timings, strict=True))))
        numbers = np.where(has_reading, np.arange(len(has_reading)), -1)
        self.carriers = Carriers(
            Matrices(stored.relations),
            np.flatnonzero(kept),
            np.array(stored.places, dtype=np.int64).reshape(-1, len(pattern.names))[kept],
            np.array([self._unit_number[people.part_of(key)] for key in self.keys], np.int64),
            counted[kept],
            np.array(stored.single_biopsy, dtype=bool)[kept],
            numbers.reshape(-1, len(pattern.names))[kept],
        )
        self._assayed_once = self._by_unit(assayed.for_all - assayed.elsewhere)
        self._assayed = self._by_unit(assayed.for_all) if by_study else self._assayed_once

    def _by_unit(self, by_study: Counter[str]) -> Ints:
        counts = [by_study[study] for study in self._unit_number]
        return np.bincount(list(self._unit_number.values()), counts).astype(np.int64)

    @cached_property
    def _outcome(self) -> Ints:
        return tally(self.pattern, self.carriers)

    @cached_property
    def _summary(self) -> "Summary":
        from evotrail.analytics.evidence.sources import Sources  # SciPy is slow to import
        from evotrail.analytics.evidence.summary import Summary

        stored, carriers = self._stored, self.carriers
        weights = (stored.order_weights, stored.purity_weights)
        sources = Sources(carriers.matrices, *weights, self._readings, self._timings)
        return Summary(self.pattern, self._outcome, carriers, sources, self._units)

    def table(self, tests: int = 1) -> pd.DataFrame:
        """A row for each unit, then the pooled row. Statuses allow for so many `tests`."""
        return pd.DataFrame(self._summary.rows(self._assayed, self._assayed_once, tests))

    def has_timed_events(self) -> bool:
        """Whether a doubling or an arm event from segments bears on one of its orders."""
        texts = zip(self._readings, self._timings, strict=True)
        return bool(self.pattern.orders()) and any(timed and not read for read, timed in texts)

    def withdrawn(self) -> dict[str, int]:
        """For each driver, the carriers with read counts in whom it is kept out of the test."""
        with_reads = np.array(list(map(bool, self._stored.purity_weights)), bool)
        lacking = self.carriers.readings[with_reads[self.carriers.rows]] < 0
        counts = zip(self.pattern.names, lacking.sum(axis=0).tolist(), strict=True)
        return {name: count for name, count in counts if count and name in SUSPECT_GENES}

    def people_by_outcome(self) -> dict[str, list[Key]]:
        """Each person once, under how it stands to the pattern."""
        people = {}
        for number, outcome in enumerate(OUTCOMES):
            rows = np.flatnonzero((self._outcome == number) & self.carriers.counted)
            if len(rows):
                people[outcome] = sorted(self.keys[row] for row in rows)
        return people

    def carrier_table(self, hits: list[CarrierHits]) -> pd.DataFrame:
        by_key = {(carrier.study, carrier.patient): carrier for carrier in hits}
        carriers = [by_key[key] for key in self.keys]

        def by_driver(lists: list[list[str]]) -> dict[str, list[str]]:
            return dict(zip(self.pattern.names, lists, strict=True))

        frame = pd.DataFrame(self.keys, columns=["study", "patient"]).assign(
            relation=[OUTCOMES[outcome] for outcome in self._outcome],
            single_biopsy=self.carriers.single_biopsy,
            counted=self.carriers.counted,
            clones=pd.Series([by_driver(found.clones) for found in carriers], dtype=object),
            variants=pd.Series([by_driver(found.variants) for found in carriers], dtype=object),
        )
        return frame.sort_values(["study", "patient"], ignore_index=True)
