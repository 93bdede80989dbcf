"""The null of random placement: a patient's placed drivers are shuffled over its matrix."""

from collections import defaultdict
from collections.abc import Sequence
from math import isqrt, perm

import numpy as np
from numpy.typing import NDArray

from evotrail.analytics.arrays import Floats
from evotrail.model.patterns import FREE, SAME

WORK_LIMIT = 4_000_000  # partial matches × drivers; past it, a random share of them stands for all
SMALLEST_P = 1e-300

Codes = NDArray[np.uint8]


def codes(text: str) -> Codes:
    return np.frombuffer(text.encode("ascii"), np.uint8)


class Matrices:
    """Patients' matrices of relations. Equal ones are held once."""

    def __init__(self, relations: Sequence[str]) -> None:
        distinct = {text: number for number, text in enumerate(dict.fromkeys(relations))}
        self.of = np.array([distinct[text] for text in relations], dtype=np.int64)
        self.sizes = np.array([isqrt(len(text)) for text in distinct], dtype=np.int64)
        self.cells = codes("".join(distinct))
        self.starts = (self.sizes**2).cumsum() - self.sizes**2
        self.estimated = False
        by_size = defaultdict(list)
        for text, number in distinct.items():
            by_size[isqrt(len(text))].append((number, text))
        self._stacks = []
        for size, own in by_size.items():
            stack = codes("".join(text for _, text in own)).reshape(len(own), size, size).copy()
            stack[:, range(size), range(size)] = 0  # a driver cannot be chosen twice
            self._stacks.append((np.array([number for number, _ in own]), stack))

    def relation(
        self, patients: NDArray[np.integer], a: NDArray[np.integer], b: NDArray[np.integer]
    ) -> Codes:
        matrix = self.of[patients]
        return np.asarray(self.cells[self.starts[matrix] + a * self.sizes[matrix] + b])

    def chances(self, pattern: str) -> Floats:
        """For each patient: the share of ordered choices of its drivers that match."""
        size = isqrt(len(pattern))
        shares = np.zeros(len(self.sizes))
        for numbers, stack in self._stacks:
            if stack.shape[1] >= size:
                shares[numbers] = self._matches(stack, pattern, size) / perm(stack.shape[1], size)
        return np.asarray(np.minimum(shares, 1)[self.of])

    def _matches(self, stack: Codes, pattern: str, size: int) -> Floats:
        count, drivers, _ = stack.shape
        matrix, first = np.divmod(np.arange(count * drivers), drivers)
        chosen, weight = [first], 1.0
        for place in range(1, size):
            if (room := WORK_LIMIT // drivers) < len(matrix) and place > 1:
                self.estimated, weight = True, weight * len(matrix) / room
                kept = np.random.default_rng(0).choice(len(matrix), room, replace=False)
                matrix, chosen = matrix[kept], [own[kept] for own in chosen]
            fits = np.ones((len(matrix), drivers), dtype=bool)
            for earlier, driver in enumerate(chosen):
                wanted, row = pattern[earlier * size + place], stack[matrix, driver]
                fits &= row > 0 if wanted == FREE else row == ord(wanted)
            if place < size - 1:
                kept, driver = np.nonzero(fits)
                matrix, chosen = matrix[kept], [*(own[kept] for own in chosen), driver]
        return np.asarray(np.bincount(matrix, fits.sum(axis=1), count) * weight)


def shape_of(pattern: str) -> str:
    """The pattern with its members sorted by their relations, so that like shapes mostly agree."""
    size = isqrt(len(pattern))
    rows = [pattern[a * size :][:size] for a in range(size)]
    order = sorted(range(size), key=lambda a: (rows[a].count(SAME), sorted(rows[a])))
    return "".join(rows[a][b] for a in order for b in order)


def log_upper_tail(chances: Floats, support: int) -> float:
    """The Poisson-binomial log P(sum ≥ support), exact however small.

    The chances are tilted until `support` is their mean, where a Fourier transform is accurate.
    """
    p, counts = np.unique(chances[(chances > 0) & (chances < 1)], return_counts=True)
    support -= int((chances >= 1).sum())
    total = int(counts.sum())
    if support <= 0:
        return 0.0
    if support >= total:
        return float(counts @ np.log(p))
    odds, tilt = p / (1 - p), 0.0
    for _ in range(100):
        tilted = 1 / (1 + np.exp(-tilt) / odds)
        shortfall, variance = support - counts @ tilted, counts @ (tilted * (1 - tilted))
        if shortfall <= 0.5 * variance**0.5 + 0.1:
            break
        tilt += min(1, shortfall / variance)

    mean = round(support - shortfall)
    points = min(total + 1, 2 * int(8 * variance**0.5) + 41)
    angles = np.exp(-2j * np.pi / points * np.arange(points // 2 + 1))
    factors = 1 + tilted[:, None] * (angles - 1)
    mass = np.fft.irfft(np.exp(counts @ np.log(factors + 1e-300)), points)
    window = (
        np.arange(total + 1)
        if points > total
        else np.arange(mean - points // 2, mean + points // 2 + 1)
    )
    sums = window[(window >= support) & (window <= total)]
    tail = mass[sums % points] @ np.exp(-tilt * (sums - support))
    return min(0.0, float(np.log(tail) - tilt * support + counts @ np.log1p(p * np.expm1(tilt))))


def p_of(log_p: float) -> float:
    return max(SMALLEST_P, float(np.exp(log_p)))
