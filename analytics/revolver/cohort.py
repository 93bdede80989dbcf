"""Fits a cohort, or any part of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from evotrail.analytics.revolver.expansion import Expanded, expand
from evotrail.analytics.revolver.selection import TreeChoice, select
from evotrail.analytics.revolver.trajectories import Candidate, DriverTrees, NumberedEdge
from evotrail.model.names import GERMLINE, Edge
from evotrail.model.relations import Closure
from evotrail.model.runs import Fit
from evotrail.model.settings import RevolverSettings


class Solution(NamedTuple):
    fitted: list[int]  # the patients that have a recurrent driver
    selected: list[Candidate]
    expanded: list[Expanded]
    selection: TreeChoice


class TreeCohort:
    def __init__(self, closures: list[Closure]) -> None:
        self.closures = closures
        drivers = {name for closure in closures for clone in closure.drivers for name in clone}
        self.names = [GERMLINE, *sorted(drivers)]
        numbers = {name: number for number, name in enumerate(self.names)}
        self._trees = [DriverTrees(closure, numbers) for closure in closures]

    def solve(
        self, members: Sequence[int], settings: RevolverSettings, rng: np.random.Generator
    ) -> Solution:
        counts = Counter(driver for member in members for driver in self._trees[member].drivers)
        recurrent = frozenset(d for d, count in counts.items() if count >= settings.min_patients)
        fitted = [m for m in members if not recurrent.isdisjoint(self._trees[m].drivers)]
        if not fitted:
            return Solution([], [], [], TreeChoice([], {}, 0, True, 0))
        patients = [self._trees[member].options(recurrent) for member in fitted]
        selection = select(patients, settings.alpha, settings.restarts, rng)
        selected, expanded = [], []
        for member, candidates, choice in zip(fitted, patients, selection.choices, strict=True):
            option = candidates.options[choice]
            edges = expand(candidates.clones, option.parents, selection.consensus)
            edges.observed.difference_update(self._trees[member].unordered)
            selected.append(option)
            expanded.append(edges)
        return Solution(fitted, selected, expanded, selection)

    def named(self, edges: Iterable[NumberedEdge]) -> list[Edge]:
        return [(self.names[earlier], self.names[later]) for earlier, later in sorted(edges)]

    def fits(self, solution: Solution) -> list[Fit]:
        fits = [
            Fit(
                closure.study,
                closure.patient,
                reason="no recurrent driver" if closure.weights else "no tree",
                group=0,
                hits=_hits(closure),
            )
            for closure in self.closures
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


def _between_twins(closure: Closure) -> set[Edge]:
    """The patient's data cannot order clones with equal CCFs, whichever tree was selected."""
    drivers = dict(zip(closure.clones, closure.drivers, strict=True))
    return {(x, y) for a, b in closure.twins for x in drivers[a] for y in drivers[b]}
