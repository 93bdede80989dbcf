"""Finds the complete patterns that recur, in a cohort and in its shuffles."""

from collections.abc import Iterator
from itertools import pairwise, zip_longest
from math import comb
from typing import NamedTuple

import numpy as np
import pandas as pd

from evotrail.analytics.arrays import Bools, Floats, Ints, is_among
from evotrail.analytics.evidence.bounds import least_log_chance
from evotrail.analytics.evidence.cohort import Cohort
from evotrail.analytics.evidence.placement import Codes
from evotrail.analytics.evidence.significance import Test, Tester
from evotrail.model import limits
from evotrail.model.patterns import Pattern
from evotrail.model.relations import APART, BEFORE, SAME, UNCERTAIN

SUBSETS_PER_PATIENT = 5_000  # of one size; a patient with more sits out that size and the larger
FEWEST_PATIENTS = 2
ROUNDING = 1e-6  # of a log p


class _Recurrent(NamedTuple):
    """The recurrent patterns of one size. Sets are told apart by sums of random 64-bit numbers."""

    genes: Ints  # (pattern, member)
    relations: Codes  # (pattern, member, member)
    support: Ints
    supporters: Ints

    def rows(self, kept: Bools) -> "_Recurrent":
        return _Recurrent(
            self.genes[kept], self.relations[kept], self.support[kept], self.supporters[kept]
        )


class _Growth(NamedTuple):
    """One search. Patterns within one clone are many but weak, and few patients show any other."""

    entries: Ints  # that it starts from
    least: Floats  # for each patient, the least log chance of any pattern that it looks for
    cutoff: float
    in_one_clone: bool | None  # which patterns it looks for; None is all


class Miner:
    """Grows patterns by one driver at a time, from those that at least two patients show.

    Two patients have A > B > C, and a third has only A > B. B > C and A > C are left out, as
    A > B > C holds them in the same patients. Shuffled drivers would show A > B in each patient
    with a chance of 1/2, and the chain with 1/6, so the p-values are 1/8 and 1/36:

    >>> from evotrail.model.relations import Relations
    >>> from evotrail.model.selection import Related
    >>> def patient(names, matrix):
    ...     return Related("s", "P", list(names), Relations(list(names), matrix), False, [])
    >>> chain = patient("ABC", "=>><=><<=")
    >>> cohort = Cohort([chain, chain, patient("AB", "=><=")], {"s": "s"})
    >>> patterns, log_ps = Miner(cohort).observed()
    >>> list(map(str, patterns)), np.exp(-log_ps).round().tolist()
    (['A > B', 'A > B > C'], [8.0, 36.0])
    """

    def __init__(self, cohort: Cohort) -> None:
        self._matrices = cohort.matrices
        placed = [patient.relations.placed for patient in cohort.patients]
        self._names = sorted({name for names in placed for name in names})
        number = {name: gene for gene, name in enumerate(self._names)}
        # An entry is one placed driver of one patient, and a patient's are in the order of genes.
        entries = [
            (row, number[name], place)
            for row, names in enumerate(placed)
            for name, place in sorted(zip(names, range(len(names)), strict=True))
        ]
        self._patient, self._gene, self._place = np.array(entries, dtype=np.int64).reshape(-1, 3).T
        sizes = np.array(list(map(len, placed)), dtype=np.int64)
        self._start, self._end = sizes.cumsum() - sizes, sizes.cumsum()
        by_size = {size: _largest_pattern(size) for size in set(sizes.tolist())}
        largest = np.array([by_size[size] for size in self._matrices.sizes.tolist()], np.int64)
        self._largest = largest[self._matrices.of]
        self.limited = int((self._largest < np.minimum(sizes, limits.PATTERN_SIZE)).sum())

        rng = np.random.default_rng(0)
        self._gene_keys = rng.integers(1 << 62, size=len(number))
        self._patient_keys = rng.integers(1 << 62, size=len(placed))
        self._searches = [_Growth(np.arange(len(entries)), np.zeros(len(placed)), np.inf, None)]
        self._tester = Tester(self._matrices, self._patient, self._gene, largest)

    def observed(self) -> tuple[list[Pattern], Floats]:
        """The patterns, and their log p-values."""
        tests = self._tests(self._place)
        patterns = [
            Pattern(tuple(self._names[gene] for gene in genes), relations)
            for genes, relations, _ in tests
        ]
        return patterns, np.array(self._tester.log_ps(tests))

    def sitting_out(self, rows: Ints, size: int) -> int:
        """How many of these patients have too many drivers for patterns of this size."""
        return int((self._largest[rows] < size).sum())

    def keep_only_below(self, log_p: float) -> None:
        """From now on, shuffles may leave out the patterns whose log p is above this."""
        matrices, cutoff = self._matrices, log_p + ROUNDING
        largest = dict(zip(matrices.of.tolist(), self._largest.tolist(), strict=True))
        has_more = np.array([BEFORE in text or APART in text for text in matrices.texts], bool)
        of_any = [
            least_log_chance(text, largest[number]) if has_more[number] else 0.0
            for number, text in enumerate(matrices.texts)
        ]
        shares = [self._tester.shares(SAME * size**2) for size in range(2, limits.PATTERN_SIZE + 1)]
        of_one_clone = np.log(np.min(shares, axis=0, where=np.greater(shares, 0), initial=1))
        entries = np.arange(len(self._patient))
        with_more = entries[has_more[matrices.of[self._patient]]]
        self._searches = [
            _Growth(entries, of_one_clone[matrices.of], cutoff, in_one_clone=True),
            _Growth(with_more, np.array(of_any)[matrices.of], cutoff, in_one_clone=False),
        ]
        self._tester.forget()

    def shuffled(self, rng: np.random.Generator) -> Floats:
        """The log p-values after each patient's drivers are shuffled over its matrix."""
        order = np.argsort(self._patient + rng.random(len(self._patient)) / 2)
        return np.array(self._tester.log_ps(self._tests(order - self._start[self._patient])))

    def _tests(self, place: Ints) -> list[Test]:
        tests: list[Test] = []
        for level in self._closed(place):
            text = level.relations.tobytes().decode()
            cells = level.genes.shape[1] ** 2
            relations = (text[first : first + cells] for first in range(0, len(text), cells))
            genes = map(tuple, level.genes.tolist())
            tests += zip(genes, relations, level.support.tolist(), strict=True)
        return tests

    def _closed(self, place: Ints) -> Iterator[_Recurrent]:
        """Leaves out a pattern that a larger one with the same supporters holds."""
        by_size = zip_longest(*(self._levels(place, search) for search in self._searches))
        levels = [
            _Recurrent(*map(np.concatenate, zip(*filter(None, found), strict=True)))
            for found in by_size
        ]
        levels = [level for level in levels if len(level.genes)]
        for level, larger in pairwise(levels):
            keys, larger_keys = self._gene_keys[level.genes], self._gene_keys[larger.genes]
            # The key of each larger pattern with its supporters, less each one of its genes.
            within = (larger_keys.sum(axis=1) + larger.supporters)[:, None] - larger_keys
            held = is_among(keys.sum(axis=1) + level.supporters, np.sort(within, axis=None))
            yield level.rows(~held)
        if levels:
            yield levels[-1]

    def _levels(self, place: Ints, search: _Growth) -> Iterator[_Recurrent]:
        relation = self._matrices.relation
        members = search.entries[:, None]  # (occurrence, member), as entries
        identity = self._gene_keys[self._gene[search.entries]]
        for size in range(2, limits.PATTERN_SIZE + 1):
            row, added = self._extensions(members[:, -1], size)
            patient, members = self._patient[added], members[row]
            found = relation(patient[:, None], place[members], place[added, None])
            identity = identity[row] * 6364136223846793005 + self._gene_keys[self._gene[added]]
            for column in found.T:
                identity = (identity ^ (identity >> 31)) * 3935559000370003845 + column

            pattern = pd.factorize(identity)[0]
            support = np.bincount(pattern)
            example = np.empty(len(support), dtype=np.int64)
            example[pattern] = np.arange(len(pattern))
            certain = (found[example] != ord(UNCERTAIN)).all(axis=1)
            recurrent = (support >= FEWEST_PATIENTS) & certain
            if search.in_one_clone:
                recurrent &= (found[example] == ord(SAME)).all(axis=1)
            # No larger pattern has a smaller p than if each of these showed its rarest.
            recurrent &= np.bincount(pattern, search.least[patient]) <= search.cutoff
            if not recurrent.any():
                return
            supporters = np.zeros(len(support), dtype=np.int64)
            kept = recurrent[pattern]
            np.add.at(supporters, pattern[kept], self._patient_keys[patient[kept]])
            example = example[recurrent]
            shown = np.column_stack([members[example], added[example]])
            places = place[shown]
            matrices = relation(
                patient[example, None, None], places[:, :, None], places[:, None, :]
            )
            genes = self._gene[shown]
            level = _Recurrent(genes, matrices, support[recurrent], supporters[recurrent])
            if search.in_one_clone is False:
                level = level.rows((matrices != ord(SAME)).any(axis=(1, 2)))
            yield level
            members, identity = np.column_stack([members[kept], added[kept]]), identity[kept]

    def _extensions(self, last: Ints, size: int) -> tuple[Ints, Ints]:
        """Each occurrence, by its row, with each of its patient's entries after its last."""
        patient = self._patient[last]
        further = np.where(self._largest[patient] >= size, self._end[patient] - last - 1, 0)
        row = np.repeat(np.arange(len(last)), further)
        first = further.cumsum() - further
        return row, last[row] + 1 + np.arange(len(row)) - first[row]


def _largest_pattern(drivers: int) -> int:
    for size in range(3, limits.PATTERN_SIZE + 1):
        if comb(drivers, size) > SUBSETS_PER_PATIENT:
            return size - 1
    return limits.PATTERN_SIZE
