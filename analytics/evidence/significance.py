"""The p-values of mined patterns, and their adjustment by permutation."""

from collections import defaultdict
from collections.abc import Iterator
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from evotrail.analytics.arrays import Floats, Ints, packed
from evotrail.analytics.evidence.placement import Matrices, shape_of
from evotrail.analytics.evidence.tails import Terms, log_upper_tails
from evotrail.model.thresholds import SIGNIFICANT

WORDS_AT_ONCE = 200_000  # patterns × words of patients' bits
MOST_KEPT = 1_000_000  # p-values

Test = tuple[tuple[int, ...], str, int]  # a pattern's genes and relations, and its support


class Tester:
    """Shuffling changes neither a pattern's carriers nor their chances, so p-values are kept."""

    def __init__(self, matrices: Matrices, patient: Ints, gene: Ints, largest: Ints) -> None:
        """Each `patient` has that `gene` placed. `largest` is each matrix's largest pattern."""
        self._matrices, self._largest = matrices, largest
        self._holders = packed(gene, patient, (gene.max(initial=0) + 1, len(matrices.of)))
        self._chances: dict[str, tuple[Floats, NDArray[np.integer]]] = {}
        self._log_ps: dict[Test, float] = {}

    def forget(self) -> None:
        self._log_ps.clear()

    def log_ps(self, tests: list[Test]) -> list[float]:
        if len(self._log_ps) > MOST_KEPT:
            self.forget()
        tests = [(genes, shape_of(relations), support) for genes, relations, support in tests]
        new = defaultdict(list)
        for test in tests:
            if test not in self._log_ps:
                _, shape, _ = test
                new[shape].append(test)
        if new:
            ordered = [test for alike in new.values() for test in alike]
            batches = list(self._terms(new))
            terms = Terms(
                np.concatenate([batch.owner for batch in batches]),
                np.concatenate([batch.chance for batch in batches]),
                np.concatenate([batch.patients for batch in batches]),
            )
            found = log_upper_tails(terms, np.array([support for _, _, support in ordered]))
            self._log_ps.update(zip(ordered, found.round(9).tolist(), strict=True))
        return [self._log_ps[test] for test in tests]

    def shares(self, shape: str) -> Floats:
        """Each matrix's chance of showing it."""
        chances, of_matrix = self._distinct_chances(shape)
        return np.asarray(chances[of_matrix])

    def _terms(self, by_shape: dict[str, list[Test]]) -> Iterator[Terms]:
        """Counts each pattern's carriers by their chance of showing it."""
        done = 0
        for shape, tests in by_shape.items():
            chances, of_matrix = self._distinct_chances(shape)
            batch_size = max(1, WORDS_AT_ONCE // max(self._holders.shape[1], len(chances)))
            for first in range(0, len(tests), batch_size):
                genes = np.array([genes for genes, *_ in tests[first : first + batch_size]])
                pattern, patient = self._carriers(genes)
                counts = np.bincount(pattern * len(chances) + of_matrix[self._matrices.of[patient]])
                (cells,) = counts.nonzero()
                owner, chance = np.divmod(cells, len(chances))
                yield Terms(done + owner, chances[chance], counts[cells])
                done += len(genes)

    def _carriers(self, genes: Ints) -> tuple[Ints, Ints]:
        """Pairs of a row of `genes`, and a patient who has them all."""
        words = np.bitwise_and.reduce(self._holders[genes.T]).ravel()
        used = np.flatnonzero(words != 0)
        bits = np.flatnonzero(np.unpackbits(words[used].view(np.uint8)).view(bool))
        row, word = np.divmod(used, self._holders.shape[1])
        return row[bits >> 6], 64 * word[bits >> 6] + (bits & 63)

    def _distinct_chances(self, shape: str) -> tuple[Floats, NDArray[np.integer]]:
        """Also which of them each matrix has."""
        if shape not in self._chances:
            shares = self._matrices.shares(shape, self._largest >= isqrt(len(shape)))
            distinct, which = np.unique(shares, return_inverse=True)
            self._chances[shape] = distinct, which.astype(np.min_scalar_type(len(distinct)))
        return self._chances[shape]


def adjusted(log_ps: Floats, shuffles: list[Floats]) -> tuple[Floats, Floats]:
    """Westfall and Young's family-wise p-values, and the false discovery rate at each p.

    No shuffle of three reaches −5, so its family-wise p is (1 + 0) / (1 + 3). One reaches −2, which
    gives 2/4. That is also how many patterns are expected there by chance, and two were found, so
    the rate is 1/4:

    >>> shuffles = [np.array([-3.0, -1]), np.array([-1.0]), np.array([])]
    >>> family, rate = adjusted(np.array([-5.0, -2]), shuffles)
    >>> family.tolist(), rate.tolist()
    ([0.25, 0.5], [0.25, 0.25])
    """
    minima = np.sort([shuffle.min(initial=1) for shuffle in shuffles])
    family = (1 + np.searchsorted(minima, log_ps, "right")) / (1 + len(shuffles))
    ordered = np.sort(log_ps)
    below = np.searchsorted(np.sort(np.concatenate(shuffles)), ordered, "right")
    expected = (1 + below) / (1 + len(shuffles))
    rates = expected / np.searchsorted(ordered, ordered, "right")
    # The significant patterns' rates rest on none of the others, which a shuffle may leave out.
    parts = np.split(rates, [(family <= SIGNIFICANT).sum()])
    rates = np.concatenate([np.minimum.accumulate(part[::-1])[::-1] for part in parts])
    return family, np.minimum(rates, 1)[np.searchsorted(ordered, log_ps)]
