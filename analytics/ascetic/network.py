"""Each gene's best parents within the poset, by branch and bound on bit sets of patients."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evotrail.analytics.arrays import Bits, Bools, Floats, Ints, packed
from evotrail.model.choices import Criterion

WORK_LIMIT = 20_000_000  # words of bits at one level of one gene's search
TIE = 1e-9


class Network(NamedTuple):
    edges: Bools  # (parent, child)
    score: float
    proven: Bools


class _Words(NamedTuple):
    """Patients as bits. In each word, a bit stands for `weights` patients with one genotype."""

    present: Bits  # (gene, word)
    absent: Bits
    weights: NDArray[np.float32]


def best_network(carried: Bools, assayed: Bools, poset: Bools, criterion: str) -> Network:
    """Maximises logL − k (aic) or logL − k/2 · ln n (bic), with k = Σ 2^parents.

    Gene 1 is in just the four of eight patients who have gene 0, so that parent gains 8 ln 2 = 5.5
    for one more parameter. Gene 2 is in half of either kind, and gains nothing. The score is
    −8 ln 2 for each of genes 0 and 2, less 4 parameters:

    >>> carried = np.array([[1, 1, 1], [1, 1, 0], [0, 0, 1], [0, 0, 0]] * 2, dtype=bool)
    >>> poset = np.array([[0, 1, 1], [0, 0, 0], [0, 0, 0]], dtype=bool)
    >>> network = best_network(carried, np.ones_like(carried), poset, "aic")
    >>> np.argwhere(network.edges).tolist(), round(float(network.score), 2)
    ([[0, 1]], -15.09)
    """
    words = _words(carried, assayed)
    counts = np.arange(len(carried) + 1, dtype=float)
    x_log_x = counts * np.log(np.maximum(counts, 1))
    edges = np.zeros_like(poset)
    proven = np.ones(len(poset), dtype=bool)
    patients, carriers = assayed.sum(axis=0), carried.sum(axis=0)
    losses = x_log_x[patients] - x_log_x[carriers] - x_log_x[patients - carriers]
    if criterion == Criterion.BIC:
        prices = np.log(np.maximum(patients, 1)) / 2
    else:
        prices = np.ones(len(poset))
    score = -float((losses + prices).sum())
    for child in np.flatnonzero(poset.any(axis=0)):
        (candidates,) = poset[:, child].nonzero()
        search = _Search(words, child, candidates, x_log_x)
        gain, parents, proven[child] = search.run(losses[child], prices[child])
        edges[parents, child] = True
        score += gain
    return Network(edges, score, proven)


class _Search:
    """A set of parents is scored by its gain over no parents, in the patients assayed for all of
    it. With complete data, that is the usual score less a constant."""

    def __init__(
        self, words: _Words, child: np.intp, candidates: NDArray[np.intp], x_log_x: Floats
    ) -> None:
        present, absent, self.weights = words.present, words.absent, words.weights
        self.x_log_x, self.candidates = x_log_x, candidates
        self.child, self.rows = present[child], present[child] | absent[child]
        self.splits = np.stack([present[candidates], absent[candidates]], axis=1) & self.rows
        self.complete = bool(((self.splits[:, 0] | self.splits[:, 1]) == self.rows).all())
        # A parent cannot add more to the likelihood than its own entropy.
        sides = self._count(self.splits)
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
                promising &= last < np.flatnonzero(useful).max(initial=-1)
                if size > 2:
                    ceiling = self._ceiling(cells[promising], useful, last[promising], loss)
                    promising[promising] = ceiling - penalty > best + TIE
            # Candidates join in rising order, so that each set is made once.
            comes_later = np.arange(len(useful)) > last[:, None]
            row, last = np.nonzero(promising[:, None] & useful & comes_later)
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
        totals, carriers = self._count(cells), self._count(cells & self.child)
        before = self._entropy(carriers.sum(axis=1), totals.sum(axis=1))
        return np.asarray(before - self._entropy(carriers, totals).sum(axis=1))

    def _ceiling(self, cells: Bits, useful: Bools, last: NDArray[np.intp], loss: float) -> Floats:
        """No superset gains more than if the patients who carry any later candidate were all
        predicted perfectly."""
        carrying = self.splits[:, 0] * useful[:, None]
        from_here_on = np.bitwise_or.accumulate(carrying[::-1])[::-1]
        after = np.vstack([from_here_on[1:], np.zeros_like(from_here_on[:1])])
        untouched = cells & ~after[last, None]
        totals, carriers = self._count(untouched), self._count(untouched & self.child)
        return np.asarray(loss - self._entropy(carriers, totals).sum(axis=1))

    def _count(self, bits: Bits) -> Ints:
        return (np.bitwise_count(bits).astype(np.float32) @ self.weights).astype(np.int64)

    def _entropy(self, part: NDArray[np.integer], whole: NDArray[np.integer]) -> Floats:
        return np.asarray(self.x_log_x[whole] - self.x_log_x[part] - self.x_log_x[whole - part])


def _words(carried: Bools, assayed: Bools) -> _Words:
    """A genotype gets a bit for each binary digit of its count, so large cohorts stay small."""
    states = np.hstack([carried, assayed & ~carried])
    octets = np.packbits(states, axis=1)
    keys = np.ascontiguousarray(octets).view(f"V{octets.shape[1]}").ravel()
    _, examples, counts = np.unique(keys, return_index=True, return_counts=True)
    words, weights = [], []
    for weight in 2 ** np.arange(int(counts.max(initial=1)).bit_length()):
        with_digit = states[examples[counts & weight > 0]].T
        state, genotype = with_digit.nonzero()
        words.append(packed(state, genotype, with_digit.shape))
        weights += [weight] * words[-1].shape[1]
    present, absent = np.split(np.hstack(words), 2)
    return _Words(present, absent, np.array(weights, dtype=np.float32))
