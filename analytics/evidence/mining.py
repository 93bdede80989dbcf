"""Finds the complete patterns that recur, and controls the error rate by permutation."""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.evidence.cohort import Cohort
from evotrail.analytics.evidence.placement import Codes, log_upper_tail, shape_of
from evotrail.model import limits
from evotrail.model.patterns import UNCERTAIN, Pattern

SUBSETS_PER_PATIENT = 5_000  # of one size; a patient with more sits out that size and the larger
FEWEST_PATIENTS = 2


class _Level(NamedTuple):
    """The recurrent patterns of one size. Sets are told apart by sums of random 64-bit numbers."""

    genes: Ints  # (pattern, member)
    relations: Codes  # (pattern, member, member)
    support: Ints
    identity: Ints  # of the genes and their relations
    supporters: Ints


class Miner:
    def __init__(self, cohort: Cohort) -> None:
        self._cohort = cohort
        placed = [patient.placed for patient in cohort.patients]
        self._names = sorted({name for own in placed for name in own})
        number = {name: gene for gene, name in enumerate(self._names)}
        # An entry is one placed driver of one patient, and a patient's are in the order of genes.
        entries = [
            (row, number[name], place)
            for row, own in enumerate(placed)
            for name, place in sorted(zip(own, range(len(own)), strict=True))
        ]
        self._patient, self._gene, self._place = np.array(entries, dtype=np.int64).reshape(-1, 3).T
        sizes = np.array(list(map(len, placed)), dtype=np.int64)
        self._start, self._end = sizes.cumsum() - sizes, sizes.cumsum()
        largest = {size: _largest_pattern(size) for size in set(sizes.tolist())}
        self._largest = np.array([largest[size] for size in sizes.tolist()])
        self.limited = int((self._largest < np.minimum(sizes, limits.PATTERN_SIZE)).sum())

        rng = np.random.default_rng(0)
        self._gene_keys, self._patient_keys = (
            rng.integers(1 << 62, size=n) for n in (len(number), len(placed))
        )
        self._chances: dict[str, Floats] = {}
        self._log_ps: dict[tuple[int, int], float] = {}
        self._tails: dict[tuple[bytes, str, int], float] = {}

    def observed(self) -> tuple[list[Pattern], Floats]:
        """The patterns, and their log p-values."""
        patterns, log_ps = [], []
        for level in self._closed(self._place):
            log_ps += self._test(level)
            patterns += [
                Pattern(tuple(self._names[gene] for gene in genes), relations.tobytes().decode())
                for genes, relations in zip(level.genes.tolist(), level.relations, strict=True)
            ]
        return patterns, np.array(log_ps)

    def sitting_out(self, rows: Ints, size: int) -> int:
        """How many of these patients have too many drivers for patterns of this size."""
        return int((self._largest[rows] < size).sum())

    def shuffled(self, rng: np.random.Generator) -> Floats:
        """The log p-values after each patient's drivers are shuffled over its matrix."""
        order = np.argsort(self._patient + rng.random(len(self._patient)) / 2)
        levels = self._closed(order - self._start[self._patient])
        return np.array([log_p for level in levels for log_p in self._test(level)], dtype=float)

    def _closed(self, place: Ints) -> Iterator[_Level]:
        """Leaves out a pattern that a larger one with the same supporters holds."""
        levels = list(self._levels(place))
        for level, larger in zip(levels, [*levels[1:], None], strict=False):
            if larger is None:
                yield level
                continue
            keys, larger_keys = self._gene_keys[level.genes], self._gene_keys[larger.genes]
            within = (larger_keys.sum(axis=1) + larger.supporters)[:, None] - larger_keys
            kept: Bools = ~np.isin(keys.sum(axis=1) + level.supporters, within)
            yield _Level(*(own[kept] for own in level))  # type: ignore[arg-type]

    def _levels(self, place: Ints) -> Iterator[_Level]:
        relation = self._cohort.matrices.relation
        members = np.arange(len(place))[:, None]  # (occurrence, member), as entries
        identity = self._gene_keys[self._gene]
        for size in range(2, limits.PATTERN_SIZE + 1):
            last, patient = members[:, -1], self._patient[members[:, -1]]
            further = (self._end[patient] - last - 1) * (self._largest[patient] >= size)
            row = np.repeat(np.arange(len(last)), further)
            added = last[row] + 1 + np.arange(len(row)) - (further.cumsum() - further)[row]
            patient, members = patient[row], members[row]
            found = relation(patient[:, None], place[members], place[added, None])
            identity = identity[row] * 6364136223846793005 + self._gene_keys[self._gene[added]]
            for column in found.T:
                identity = (identity ^ (identity >> 31)) * 3935559000370003845 + column

            keys, first, pattern, support = np.unique(identity, True, True, True)
            recurrent = (support >= FEWEST_PATIENTS) & (found[first] != ord(UNCERTAIN)).all(axis=1)
            if not recurrent.any():
                return
            supporters = np.zeros(len(keys), dtype=np.int64)
            np.add.at(supporters, pattern, self._patient_keys[patient])
            members, first = np.column_stack([members, added]), first[recurrent]
            places = place[members[first]]
            matrices = relation(patient[first, None, None], places[:, :, None], places[:, None, :])
            yield _Level(
                self._gene[members[first]],
                matrices,
                support[recurrent],
                keys[recurrent],
                supporters[recurrent],
            )
            members, identity = members[recurrent[pattern]], identity[recurrent[pattern]]

    def _test(self, level: _Level) -> list[float]:
        keys = list(zip(level.identity.tolist(), level.support.tolist(), strict=True))
        for number, key in enumerate(keys):
            if key not in self._log_ps:
                shape = shape_of(level.relations[number].tobytes().decode())
                self._log_ps[key] = self._log_p(level.genes[number], shape, key[1])
        return [self._log_ps[key] for key in keys]

    def _log_p(self, genes: Ints, shape: str, support: int) -> float:
        """Shuffling changes neither a pattern's carriers nor their chances, so this is kept."""
        key = (genes.tobytes(), shape, support)
        if key not in self._tails:
            if shape not in self._chances:
                self._chances[shape] = self._cohort.matrices.chances(shape) * (
                    self._largest >= len(genes)
                )
            carriers = self._cohort.carriers([self._names[gene] for gene in genes])
            rows = carriers.rows[(carriers.places >= 0).all(axis=1)]
            self._tails[key] = round(log_upper_tail(self._chances[shape][rows], support), 9)
        return self._tails[key]


def _largest_pattern(drivers: int) -> int:
    sizes = range(3, limits.PATTERN_SIZE + 1)
    return next(
        (size - 1 for size in sizes if comb(drivers, size) > SUBSETS_PER_PATIENT), sizes[-1]
    )


def adjusted(log_ps: Floats, shuffles: list[Floats]) -> tuple[Floats, Floats]:
    """Westfall and Young's family-wise p-values, and the false discovery rate at each p."""
    minima = np.sort([own.min(initial=1) for own in shuffles])
    family = (1 + np.searchsorted(minima, log_ps, "right")) / (1 + len(shuffles))
    ordered = np.sort(log_ps)
    expected = (1 + np.searchsorted(np.sort(np.concatenate(shuffles)), ordered, "right")) / (
        1 + len(shuffles)
    )
    rates = np.minimum.accumulate((expected / np.searchsorted(ordered, ordered, "right"))[::-1])[
        ::-1
    ]
    return family, np.minimum(rates, 1)[np.searchsorted(ordered, log_ps)]
