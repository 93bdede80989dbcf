"""Fits a cohort, or any part of it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np
from msgspec import structs

from evotrail.analytics.revolver.expansion import DriverTree, Expanded, expand_all
from evotrail.analytics.revolver.selection import AllOptions, TreeChoice, select
from evotrail.analytics.revolver.trajectories import Candidate, DriverTrees, NumberedEdge
from evotrail.model.names import GERMLINE, Edge
from evotrail.model.relations import Closure, relate, split_trunk
from evotrail.model.runs import Fit
from evotrail.model.settings import RevolverSettings

T = TypeVar("T")


class Solution(NamedTuple):
    fitted: list[int]  # the patients that have a recurrent driver
    selected: list[Candidate]
    expanded: list[Expanded]
    selection: TreeChoice

    def edges(self) -> set[NumberedEdge]:
        return set[NumberedEdge]().union(*chain.from_iterable(self.expanded))


class TreeCohort:
    def __init__(self, closures: list[Closure], published: bool) -> None:
        self._as_stored, closures = closures, list(map(split_trunk, closures))
        self.closures = closures if published else list(map(_with_twins_unordered, closures))
        self.published = published
        drivers = {name for closure in closures for clone in closure.drivers for name in clone}
        self.names = [GERMLINE, *sorted(drivers)]
        numbers = {name: number for number, name in enumerate(self.names)}
        self._trees = [DriverTrees(closure, numbers) for closure in self.closures]

    def recurrent(self, members: Sequence[int], min_patients: int) -> frozenset[int]:
        counts = Counter(driver for member in members for driver in self._trees[member].drivers)
        return frozenset(driver for driver, count in counts.items() if count >= min_patients)

    def drivers_of(self, member: int) -> frozenset[int]:
        return self._trees[member].drivers

    def contradicted(self) -> set[NumberedEdge]:
        """The orders whose reverse is as common in the patients' own data.

        Where trees are unsure, the selection can turn an even split into agreement.
        """
        number = {name: place for place, name in enumerate(self.names)}
        orders = Counter(order for closure in self.closures for order in relate(closure)[1])
        return {(number[b], number[a]) for (a, b), count in orders.items() if count >= orders[b, a]}

    def solve(
        self, members: Sequence[int], settings: RevolverSettings, rng: np.random.Generator
    ) -> Solution:
        recurrent = self.recurrent(members, settings.min_patients)
        fitted = [m for m in members if not recurrent.isdisjoint(self._trees[m].drivers)]
        if not fitted:
            return Solution([], [], [], TreeChoice([], {}, 0, True, 0))
        patients = [self._trees[member].options(recurrent) for member in fitted]
        selection = select(AllOptions.of(patients), settings.alpha, settings.restarts, rng)
        selected, trees = [], []
        for member, candidates, choice in zip(fitted, patients, selection.choices, strict=True):
            option = candidates.options[choice]
            selected.append(option)
            trees.append(
                DriverTree(candidates.clones, option.parents, self._trees[member].unordered)
            )
        expanded = expand_all(trees, selection.consensus, self.published)
        return Solution(fitted, selected, expanded, selection)

    def named(self, edges: Iterable[NumberedEdge]) -> list[Edge]:
        return [(self.names[earlier], self.names[later]) for earlier, later in sorted(edges)]

    def by_name(self, values: Mapping[NumberedEdge, T]) -> dict[Edge, T]:
        return {(self.names[a], self.names[b]): value for (a, b), value in values.items()}

    def fits(self, solution: Solution) -> list[Fit]:
        fits = [
            Fit(
                closure.study,
                closure.patient,
                reason="no recurrent driver" if closure.weights else "no tree",
                group=0,
                hits=_hits(closure),
            )
            for closure in self._as_stored
        ]
        for member, option, expanded in zip(
            solution.fitted, solution.selected, solution.expanded, strict=True
        ):
            fit = fits[member]
            fit.rank, fit.reason = option.rank, None
            fit.tree_edges = self.named(option.edges)
            observed = self.named(expanded.observed)
            transferred = self.named(expanded.transferred)
            tied = _between_twins(self.closures[member]).intersection(observed)
            fit.observed = [edge for edge in observed if edge not in tied]
            fit.transferred = sorted([*transferred, *tied])
        return fits


def _hits(closure: Closure) -> list[tuple[str, str]]:
    """Each clone with each of its drivers."""
    clones = zip(closure.clones, closure.drivers, strict=True)
    return sorted({(clone, driver) for clone, drivers in clones for driver in drivers})


def _with_twins_unordered(closure: Closure) -> Closure:
    """The published method draws an edge between them by lot, and then counts it."""
    if not closure.twins:
        return closure
    unordered = sorted({*closure.unordered, *_between_twins(closure)})
    return structs.replace(closure, twins=[], unordered=unordered)


def _between_twins(closure: Closure) -> set[Edge]:
    """The patient's data cannot order clones with equal CCFs, whichever tree was selected."""
    drivers = dict(zip(closure.clones, closure.drivers, strict=True))
    return {(x, y) for a, b in closure.twins for x in drivers[a] for y in drivers[b]}
