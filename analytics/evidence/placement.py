"""The null of random placement: a patient's placed drivers are shuffled over its matrix."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.model.patterns import FREE
from evotrail.model.relations import SAME

WORK_LIMIT = 4_000_000  # one patient's partial matches × kinds; past it, they are sampled

Codes = NDArray[np.uint8]


def codes(text: str) -> Codes:
    return np.frombuffer(text.encode("ascii"), np.uint8)


class Matrices:
    """Patients' matrices of relations. Equal ones are held once."""

    def __init__(self, relations: Sequence[str]) -> None:
        distinct = {text: number for number, text in enumerate(dict.fromkeys(relations))}
        self.texts = list(distinct)
        self.of = np.array([distinct[text] for text in relations], dtype=np.int64)
        self.sizes = np.array([isqrt(len(text)) for text in distinct], dtype=np.int64)
        self.cells = codes("".join(distinct))
        self.starts = (self.sizes**2).cumsum() - self.sizes**2
        self.estimated = False

    @cached_property
    def _stacks(self) -> list[tuple[Ints, Codes, Ints]]:
        """Drivers with equal rows are of one kind. For each number of kinds: the matrices that have
        it, the relations between their kinds, and how many drivers each kind has."""
        by_kinds = defaultdict(list)
        for number, text in enumerate(self.texts):
            rows = rows_of(text)
            counts = Counter(rows)
            places = list(map(rows.index, counts))
            cells = "".join([row[place] for row in counts for place in places])
            by_kinds[len(counts)].append((number, cells, list(counts.values())))
        stacks = []
        for kinds, alike in by_kinds.items():
            numbers, texts, sizes = zip(*alike, strict=True)
            if kinds:
                stack = codes("".join(texts)).reshape(-1, kinds, kinds)
                stacks.append((np.array(numbers), stack, np.array(sizes)))
        return stacks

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
        for numbers, stack, counts in self._stacks:
            chosen = wanted[numbers] & (self.sizes[numbers] >= size)
            if chosen.any():
                drivers = self.sizes[numbers[chosen], None]
                choices = np.prod(drivers - np.arange(size), axis=1, dtype=float)
                matches = self._matches(stack[chosen], counts[chosen], shape, size)
                shares[numbers[chosen]] = matches / choices
        return np.minimum(shares, 1)

    def _matches(self, stack: Codes, counts: Ints, pattern: str, size: int) -> Floats:
        """A partial match is a choice of kinds, and stands for so many `ways` to choose drivers."""
        count, kinds, _ = stack.shape
        matrix, first = np.divmod(np.arange(count * kinds), kinds)
        chosen, ways, is_sampled = [first], counts.ravel().astype(float), False
        room = WORK_LIMIT // kinds
        for place in range(1, size):
            if place > 1 and len(matrix) > room:
                if count > 1:  # a patient's chance must not depend on who else is here
                    parts = np.array_split(np.arange(count), min(count, 2 * len(matrix) // room))
                    found = [self._matches(stack[n], counts[n], pattern, size) for n in parts]
                    return np.concatenate(found)
                self.estimated = is_sampled = True
                kept = np.random.default_rng(0).choice(len(matrix), room, replace=False)
                matrix, ways = matrix[kept], ways[kept] * len(matrix) / room
                chosen = [member[kept] for member in chosen]
            left = counts[matrix]
            for earlier, kind in enumerate(chosen):
                left[np.arange(len(matrix)), kind] -= 1  # a driver cannot be chosen twice
                if (wanted := pattern[earlier * size + place]) != FREE:
                    left *= stack[matrix, kind] == ord(wanted)
            np.maximum(left, 0, out=left)
            if place < size - 1:
                kept, kind = np.nonzero(left)
                matrix, ways = matrix[kept], ways[kept] * left[kept, kind]
                chosen = [member[kept] for member in chosen] + [kind]
        matches = np.bincount(matrix, ways * left.sum(axis=1), count)
        # A sample can miss a rare match, and a chance of 0 would call it impossible.
        return np.asarray(np.maximum(matches, 1) if is_sampled else matches)


def rows_of(matrix: str) -> list[str]:
    size = isqrt(len(matrix))
    return [matrix[row * size : (row + 1) * size] for row in range(size)]


@lru_cache(100_000)
def shape_of(pattern: str) -> str:
    """The pattern with its members sorted by their relations, so that like shapes mostly agree."""
    rows = rows_of(pattern)
    order = sorted(range(len(rows)), key=lambda a: (rows[a].count(SAME), sorted(rows[a])))
    return "".join(rows[a][b] for a in order for b in order)
