"""Each gene's best parents within the poset, by branch and bound on bit sets of patients."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evotrail.analytics.arrays import Bools, Floats

WORK_LIMIT = 20_000_000  # words of bits at one level of one gene's search
TIE = 1e-9

Bits = NDArray[np.uint64]


class Network(NamedTuple):
    arcs: Bools  # (parent, child)
    score: float
    proven: Bools


def best_network(carried: Bools, assayed: Bools, poset: Bools, criterion: str) -> Network:
    """Maximises logL − k (aic) or logL − k/2 · ln n (bic), with k = Σ 2^parents."""
    present, absent = _bits(carried), _bits(assayed & ~carried)
    counts = np.arange(len(carried) + 1, dtype=float)
    x_log_x = counts * np.log(np.maximum(counts, 1))
    arcs = np.zeros_like(poset)
    proven = np.ones(len(poset), dtype=bool)
    patients, carriers = assayed.sum(axis=0), carried.sum(axis=0)
    losses = x_log_x[patients] - x_log_x[carriers] - x_log_x[patients - carriers]
    prices = np.log(np.maximum(patients, 1)) / 2 if criterion == "bic" else np.ones(len(poset))
    score = -float((losses + prices).sum())
    for child in np.flatnonzero(poset.any(axis=0)):
        (candidates,) = poset[:, child].nonzero()
        search = _Search(present, absent, child, candidates, x_log_x)
        gain, parents, proven[child] = search.run(losses[child], prices[child])
        arcs[parents, child] = True
        score += gain
    return Network(arcs, score, proven)


class _Search:
    """A set of parents is scored by its gain over no parents, in the patients assayed for all of
    it. With complete data, that is the usual score less a constant."""

    def __init__(
        self,
        present: Bits,
        absent: Bits,
        child: np.intp,
        candidates: NDArray[np.intp],
        x_log_x: Floats,
    ) -> None:
        self.x_log_x, self.candidates = x_log_x, candidates
        self.child, self.rows = present[child], present[child] | absent[child]
        self.splits = np.stack([present[candidates], absent[candidates]], axis=1) & self.rows
        self.complete = bool(((self.splits[:, 0] | self.splits[:, 1]) == self.rows).all())
        # A parent cannot add more to the likelihood than its own entropy.
        sides = np.bitwise_count(self.splits).sum(axis=2)
        self.worth = self._entropy(sides[:, 0], sides.sum(axis=1))

    def run(self, loss: float, price: float) -> tuple[float, list[int], bool]:
        best, parents, proven = 0.0, [], True
        cells = self.rows[None, None]  # (set, combination of its parents' states, word)
        sets = np.zeros((1, 0), dtype=np.intp)
        last = np.array([-1])
        gains = np.zeros(1)
        for size in range(1, len(self.candidates) + 1):
            penalty = price * (2**size - 1)
            if loss - penalty <= best + TIE:
                break
            useful = np.ones(len(self.candidates), dtype=bool)
            promising = np.ones(len(sets), dtype=bool)
            if self.complete:
                # Each parent of the best set pays for the half of the parameters that it adds.
                useful = self.worth > price * 2 ** (size - 1)
                promising = useful[sets].all(axis=1)
                if size > 2:
                    promising &= self._ceiling(cells, useful, last, loss) - penalty > best + TIE
            row, last = np.nonzero(
                promising[:, None] & useful & (np.arange(len(useful)) > last[:, None])
            )
            room = max(1, WORK_LIMIT // (2**size * cells.shape[2]))
            if len(row) > room:
                proven = False
                kept = np.sort(np.argsort(-gains[row], kind="stable")[:room])
                row, last = row[kept], last[kept]
            if not len(row):
                break
            sets = np.column_stack([sets[row], last])
            cells = (cells[row, :, None] & self.splits[last, None]).reshape(len(row), 2**size, -1)
            gains = self._gains(cells)
            top = int((gains >= gains.max() - TIE).argmax())
            if gains[top] - penalty > best + TIE:
                best, parents = float(gains[top] - penalty), self.candidates[sets[top]].tolist()
        return best, parents, proven

    def _gains(self, cells: Bits) -> Floats:
        totals = np.bitwise_count(cells).sum(axis=2, dtype=np.intp)
        carriers = np.bitwise_count(cells & self.child).sum(axis=2, dtype=np.intp)
        before = self._entropy(carriers.sum(axis=1), totals.sum(axis=1))
        return np.asarray(before - self._entropy(carriers, totals).sum(axis=1))

    def _ceiling(self, cells: Bits, useful: Bools, last: NDArray[np.intp], loss: float) -> Floats:
        """No superset gains more than if the patients who carry any later candidate were all
        predicted perfectly."""
        later = np.bitwise_or.accumulate((self.splits[:, 0] * useful[:, None])[::-1])[::-1]
        untouched = cells & ~np.vstack([later[1:], later[:1] * 0])[last, None]
        totals = np.bitwise_count(untouched).sum(axis=2, dtype=np.intp)
        carriers = np.bitwise_count(untouched & self.child).sum(axis=2, dtype=np.intp)
        return np.asarray(loss - self._entropy(carriers, totals).sum(axis=1))

    def _entropy(self, part: NDArray[np.integer], whole: NDArray[np.integer]) -> Floats:
        return np.asarray(self.x_log_x[whole] - self.x_log_x[part] - self.x_log_x[whole - part])


def _bits(matrix: Bools) -> Bits:
    """(gene, word)."""
    padded = np.zeros((matrix.shape[1], -(-len(matrix) // 64) * 64), dtype=bool)
    padded[:, : len(matrix)] = matrix.T
    return np.packbits(padded, axis=1).view(np.uint64)
