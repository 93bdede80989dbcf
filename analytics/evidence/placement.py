"""The null of random placement: a patient's placed drivers are shuffled over its matrix."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import isqrt, perm

import numpy as np
from numpy.typing import NDArray

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.model.patterns import FREE
from evotrail.model.relations import SAME

WORK_LIMIT = 4_000_000  # one patient's partial matches × drivers; past it, they are sampled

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
        for size, alike in by_size.items():
            cells = codes("".join(text for _, text in alike))
            stack = cells.reshape(len(alike), size, size).copy()
            stack[:, range(size), range(size)] = 0  # a driver cannot be chosen twice
            self._stacks.append((np.array([number for number, _ in alike]), stack))

    def relation(
        self, patients: NDArray[np.integer], a: NDArray[np.integer], b: NDArray[np.integer]
    ) -> Codes:
        matrix = self.of[patients]
        return np.asarray(self.cells[self.starts[matrix] + a * self.sizes[matrix] + b])

    def chances(self, pattern: str, patients: Ints) -> Floats:
        """For each of these patients: the share of ordered choices of its drivers that match.

        Three drivers give six ordered choices of two. In a chain, three of them are an order. In a
        trunk with two branches, two are:

        >>> matrices = Matrices(["=>>" + "<=>" + "<<=", "=>>" + "<=|" + "<|="])
        >>> matrices.chances("=>" + "<=", np.array([0, 1])).round(2).tolist()
        [0.5, 0.33]
        """
        wanted = np.zeros(len(self.sizes), dtype=bool)
        wanted[self.of[patients]] = True
        return self.shares(shape_of(pattern), wanted).take(self.of[patients])

    def shares(self, shape: str, wanted: Bools) -> Floats:
        """The same for each matrix, or 0 where it is not wanted."""
        size = isqrt(len(shape))
        shares = np.zeros(len(self.sizes))
        for numbers, stack in self._stacks:
            drivers = stack.shape[1]
            if drivers < size:
                continue
            chosen = wanted[numbers]
            if chosen.any():
                matches = self._matches(stack[chosen], shape, size)
                shares[numbers[chosen]] = matches / perm(drivers, size)
        return np.minimum(shares, 1)

    def _matches(self, stack: Codes, pattern: str, size: int) -> Floats:
        count, drivers, _ = stack.shape
        matrix, first = np.divmod(np.arange(count * drivers), drivers)
        chosen, weight = [first], 1.0
        room = WORK_LIMIT // drivers
        for place in range(1, size):
            if place > 1 and len(matrix) > room:
                if count > 1:  # a patient's chance must not depend on who else is here
                    parts = np.array_split(stack, min(count, 2 * len(matrix) // room))
                    return np.concatenate([self._matches(part, pattern, size) for part in parts])
                self.estimated = True
                weight = weight * len(matrix) / room
                kept = np.random.default_rng(0).choice(len(matrix), room, replace=False)
                matrix = matrix[kept]
                chosen = [member[kept] for member in chosen]
            fits = np.ones((len(matrix), drivers), dtype=bool)
            for earlier, driver in enumerate(chosen):
                wanted = pattern[earlier * size + place]
                row = stack[matrix, driver]
                if wanted == FREE:
                    fits &= row > 0
                else:
                    fits &= row == ord(wanted)
            if place < size - 1:
                kept, driver = np.nonzero(fits)
                matrix = matrix[kept]
                chosen = [member[kept] for member in chosen] + [driver]
        matches = np.bincount(matrix, fits.sum(axis=1), count)
        if weight > 1:
            # A sample can miss a rare match, and a chance of 0 would call it impossible.
            matches = np.maximum(matches, 1)
        return np.asarray(matches * weight)


@lru_cache(100_000)
def shape_of(pattern: str) -> str:
    """The pattern with its members sorted by their relations, so that like shapes mostly agree."""
    size = isqrt(len(pattern))
    rows = [pattern[a * size :][:size] for a in range(size)]
    order = sorted(range(size), key=lambda a: (rows[a].count(SAME), sorted(rows[a])))
    return "".join(rows[a][b] for a in order for b in order)
