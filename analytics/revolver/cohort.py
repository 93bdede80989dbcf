"""Fits a cohort, or any part of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evotrail.analytics.revolver.expansion import Expanded, expand
from evotrail.analytics.revolver.selection import TreeChoice, select
from evotrail.analytics.revolver.trajectories import Candidate, DriverTrees, NumberedEdge
from evotrail.model.errors import require
from evotrail.model.names import GERMLINE, Edge
from evotrail.model.relations import Closure
from evotrail.model.runs import Fit


@dataclass(frozen=True)
class RevolverSettings:
    restarts: int = 10
    min_patients: int = 2  # for a driver to be recurrent
    alpha: float = 1.0
    groups: int | None = None  # a fixed number, instead of the dynamic cut
    min_group_size: int = 3

    def __post_init__(self) -> None:
        require(0 <= self.restarts <= 10_000, "--restarts must be from 0 to 10,000.")
        require(self.min_patients >= 1, "--min-patients must be at least 1.")
        require(0 <= self.alpha < np.inf, "--alpha must be a number from 0 up.")
        require(self.groups is None or self.groups >= 1, "--groups must be at least 1.")
        require(self.min_group_size >= 2, "--min-group-size must be at least 2.")


class Solution(NamedTuple):
    fitted: list[int]  # the patients that have a recurrent driver
    selected: list[Candidate]
    expanded: list[Expanded]
    selection: TreeChoice


class TreeCohort:
    def __init__(self, closures: list[Closure]) -> None:
        self.closures = closures
        drivers = {name for closure in closures for own in closure.drivers for name in own}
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
        options = [self._trees[member].options(recurrent) for member in fitted]
        selection = select(options, settings.alpha, settings.restarts, rng)
        selected = [own.options[i] for own, i in zip(options, selection.choices, strict=True)]
        expanded = [
            expand(own.clones, option.parents, selection.consensus)
            for own, option in zip(options, selected, strict=True)
        ]
        for member, own in zip(fitted, expanded, strict=True):
            own.observed.difference_update(self._trees[member].unordered)
        return Solution(fitted, selected, expanded, selection)

    def named(self, pairs: Iterable[NumberedEdge]) -> list[Edge]:
        return [(self.names[earlier], self.names[later]) for earlier, later in sorted(pairs)]

    def fits(self, solution: Solution) -> list[Fit]:
        fits = [
            Fit(
                closure.study,
                closure.patient,
                reason="no recurrent driver" if closure.weights else "no tree",
                group=0,
                hits=sorted(
                    {
                        (clone, driver)
                        for clone, own in zip(closure.clones, closure.drivers, strict=True)
                        for driver in own
                    }
                ),
            )
            for closure in self.closures
        ]
        for member, option, expanded in zip(
            solution.fitted, solution.selected, solution.expanded, strict=True
        ):
            fit = fits[member]
            fit.rank, fit.reason, fit.tree_edges = option.rank, None, self.named(option.pairs)
            observed, transferred = map(self.named, expanded)
            tied = _between_twins(self.closures[member]).intersection(observed)
            fit.observed = [edge for edge in observed if edge not in tied]
            fit.transferred = sorted([*transferred, *tied])
        return fits


def _between_twins(closure: Closure) -> set[Edge]:
    """The patient's data cannot order clones with equal CCFs, whichever tree was selected."""
    drivers = dict(zip(closure.clones, closure.drivers, strict=True))
    return {(x, y) for a, b in closure.twins for x in drivers[a] for y in drivers[b]}
