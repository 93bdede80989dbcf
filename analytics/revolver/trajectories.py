"""The edges between recurrent drivers that each of a patient's trees emits."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Floats, Ints
from evotrail.model.relations import Closure

GL = 0  # drivers are numbered from 1
NumberedEdge = tuple[int, int]


class Candidate(NamedTuple):
    """The best of the trees that emit one set of edges."""

    rank: int
    parents: tuple[int, ...]  # of each clone with a recurrent driver; -1 is the germline
    edges: list[NumberedEdge]


class Candidates(NamedTuple):
    clones: list[tuple[int, ...]]  # the recurrent drivers of each clone that has any
    options: list[Candidate]  # best first
    log_weights: Floats
    entries: Ints  # a row for each edge of each option: option, from, to, edges into `to`


class DriverTrees:
    """A patient's trees, as seen through any set of recurrent drivers.

    The heavier tree is A → B → C, and the lighter has B and C both below A. The germline is 0.
    If B is not recurrent, both trees emit A → C, and the better one stands for both:

    >>> ancestry = [("a", "b", [1, 2]), ("a", "c", [1, 2]), ("b", "c", [1])]
    >>> drivers = [["A"], ["B"], ["C"]]
    >>> closure = Closure("s", "P", [0.7, 0.3], list("abc"), drivers, ancestry, [], [])
    >>> trees = DriverTrees(closure, {"A": 1, "B": 2, "C": 3})
    >>> [option.edges for option in trees.options(frozenset({1, 2, 3})).options]
    [[(0, 1), (1, 2), (2, 3)], [(0, 1), (1, 2), (1, 3)]]
    >>> trees.options(frozenset({1, 3})).options
    [Candidate(rank=1, parents=(-1, 0), edges=[(0, 1), (1, 3)])]
    """

    def __init__(self, closure: Closure, numbers: Mapping[str, int]) -> None:
        self._clones = [tuple(sorted({numbers[d] for d in drivers})) for drivers in closure.drivers]
        self._weights = closure.weights
        self.unordered = {(numbers[a], numbers[b]) for a, b in closure.unordered}
        self._known: dict[frozenset[int], Candidates] = {}
        self.drivers = frozenset().union(*self._clones) if closure.weights else frozenset[int]()

        place = {clone: position for position, clone in enumerate(closure.clones)}
        ancestors = [[0] * len(place) for _ in closure.weights]  # by tree and clone, as bits
        for ancestor, descendant, ranks in closure.ancestry:
            bit, column = 1 << place[ancestor], place[descendant]
            for rank in ranks:
                ancestors[rank - 1][column] |= bit
        self._shapes: dict[tuple[int, ...], int] = {}
        for rank, shape in enumerate(ancestors, 1):
            self._shapes.setdefault(tuple(shape), rank)

    def options(self, recurrent: frozenset[int]) -> Candidates:
        carried = self.drivers & recurrent
        if carried not in self._known:
            self._known[carried] = self._options(carried)
        return self._known[carried]

    def _options(self, recurrent: frozenset[int]) -> Candidates:
        holders = [i for i, clone in enumerate(self._clones) if not recurrent.isdisjoint(clone)]
        clones = [tuple(d for d in self._clones[i] if d in recurrent) for i in holders]
        mask = sum(1 << i for i in holders)
        distinct: dict[frozenset[NumberedEdge], Candidate] = {}
        for shape, rank in self._shapes.items():
            # A clone's nearest ancestor is the one whose lineage equals the clone's ancestors.
            lineages = {shape[i] & mask | 1 << i: place for place, i in enumerate(holders)}
            parents = tuple(lineages.get(shape[i] & mask, -1) for i in holders)
            edges = frozenset(
                (earlier, later)
                for parent, clone in zip(parents, clones, strict=True)
                for earlier in (clones[parent] if parent >= 0 else (GL,))
                for later in clone
                if earlier != later and (earlier, later) not in self.unordered
            )
            if edges not in distinct:
                distinct[edges] = Candidate(rank, parents, sorted(edges))

        options = list(distinct.values())
        weights = [max(self._weights[option.rank - 1], 1e-300) for option in options]
        return Candidates(clones, options, np.log(weights), _entries(options))


def _entries(options: list[Candidate]) -> Ints:
    entries = []
    for number, option in enumerate(options):
        into = Counter(later for _, later in option.edges)
        entries += [(number, earlier, later, into[later]) for earlier, later in option.edges]
    return np.array(entries)
