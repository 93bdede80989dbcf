"""One pattern's carriers among the selected patients, and the tables that they give."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from evotrail.analytics.arrays import Ints
from evotrail.analytics.evidence.placement import Matrices
from evotrail.analytics.evidence.tally import OUTCOMES, Carriers, numbered_units, tally
from evotrail.analytics.reads.foreign import SUSPECT_GENES
from evotrail.model.patterns import Pattern
from evotrail.model.selection import Assayed, Key, SelectedPeople, Selection, StoredCarriers
from evotrail.model.stored import DriverHit

if TYPE_CHECKING:
    from evotrail.analytics.evidence.summary import Summary


class Evidence:
    def __init__(
        self,
        pattern: Pattern,
        stored: StoredCarriers,
        selection: Selection,
        people: SelectedPeople,
        assayed: Assayed,
        unit_of: dict[str, str],
        by_study: bool,
        tested: "Evidence | None" = None,
    ) -> None:
        """Each study's row holds all of its patients. A wider unit's holds each person once.

        With `tested`, the tests and estimates are those of that other view of the carriers.
        """
        self.pattern, self.unsure, self._tested = pattern, assayed.unsure, tested
        self._units, self._unit_number = numbered_units(unit_of)
        keys = stored.keys()
        counted = np.array([key not in people.elsewhere for key in keys], dtype=bool)
        kept = counted | by_study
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
            np.array([self._unit_number[selection.part_of(key)] for key in self.keys], np.int64),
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
        return pd.DataFrame(self.rows(tests))

    def rows(self, tests: int = 1) -> list[dict[str, Any]]:
        rows = self._summary.rows(self._assayed, self._assayed_once, tests)
        if self._tested is None:
            return rows
        from evotrail.analytics.evidence.summary import with_tests_of  # SciPy is slow to import

        return list(map(with_tests_of, rows, self._tested.rows(tests)))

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

    def carrier_table(self, hits: Iterable[DriverHit]) -> pd.DataFrame:
        """`hits` have the pattern's names as their alterations."""
        by_driver = defaultdict(list)
        for hit in hits:
            by_driver[hit.study, hit.patient, hit.alteration].append(hit)
        clones, variants = [], []
        for study, patient in self.keys:
            found = {name: by_driver[study, patient, name] for name in self.pattern.names}
            clones.append({n: sorted({h.clone for h in found[n] if h.clone}) for n in found})
            variants.append({n: sorted(h.variant or n for h in found[n]) for n in found})
        frame = pd.DataFrame(self.keys, columns=["study", "patient"]).assign(
            relation=[OUTCOMES[outcome] for outcome in self._outcome],
            single_biopsy=self.carriers.single_biopsy,
            counted=self.carriers.counted,
            clones=pd.Series(clones, dtype=object),
            variants=pd.Series(variants, dtype=object),
        )
        return frame.sort_values(["study", "patient"], ignore_index=True)
