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
    """The best of the trees that emit one set of pairs."""

    rank: int
    parents: tuple[int, ...]  # of each clone with a recurrent driver; -1 is the germline
    pairs: list[NumberedEdge]


class Candidates(NamedTuple):
    clones: list[tuple[int, ...]]  # the recurrent drivers of each clone that has any
    options: list[Candidate]  # best first
    log_weights: Floats
    entries: Ints  # a row for each pair of each option: option, from, to, pairs into `to`


class DriverTrees:
    def __init__(self, closure: Closure, numbers: Mapping[str, int]) -> None:
        self._clones = [tuple(sorted({numbers[d] for d in own})) for own in closure.drivers]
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
        own = self.drivers & recurrent
        if own not in self._known:
            self._known[own] = self._options(own)
        return self._known[own]

    def _options(self, recurrent: frozenset[int]) -> Candidates:
        holders = [i for i, clone in enumerate(self._clones) if not recurrent.isdisjoint(clone)]
        clones = [tuple(d for d in self._clones[i] if d in recurrent) for i in holders]
        mask = sum(1 << i for i in holders)
        distinct: dict[frozenset[NumberedEdge], Candidate] = {}
        for shape, rank in self._shapes.items():
            # A clone's nearest ancestor is the one whose lineage equals the clone's ancestors.
            lineages = {shape[i] & mask | 1 << i: place for place, i in enumerate(holders)}
            parents = tuple(lineages.get(shape[i] & mask, -1) for i in holders)
            pairs = frozenset(
                (earlier, later)
                for parent, clone in zip(parents, clones, strict=True)
                for earlier in (clones[parent] if parent >= 0 else (GL,))
                for later in clone
                if earlier != later and (earlier, later) not in self.unordered
            )
            if pairs not in distinct:
                distinct[pairs] = Candidate(rank, parents, sorted(pairs))

        options = list(distinct.values())
        entries = []
        for number, option in enumerate(options):
            into = Counter(later for _, later in option.pairs)
            entries += [(number, earlier, later, into[later]) for earlier, later in option.pairs]
        weights = [max(self._weights[option.rank - 1], 1e-300) for option in options]
        return Candidates(clones, options, np.log(weights), np.array(entries))
