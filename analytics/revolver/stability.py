"""The jackknife: how often edges and groups recur when a tenth of the patients is left out."""

from collections import Counter
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Floats, Ints
from evotrail.analytics.revolver.cohort import Solution, TreeCohort
from evotrail.analytics.revolver.grouping import Grouping, group, profiles_of
from evotrail.analytics.revolver.trajectories import NumberedEdge
from evotrail.model.settings import RevolverSettings

LEFT_OUT = 0.1
ABSENT = -1  # the label of a patient who is not in a resample
DEFAULT_RESAMPLES = 1_000
FEWEST_PATIENTS = 10  # by default; of fewer, a tenth cannot be left out
MOST_COMPARED = 300  # members of a group, for the median over its pairs


class Resample(NamedTuple):
    edges: list[NumberedEdge]
    labels: Ints


@dataclass
class RevolverAnalysis:
    cohort: TreeCohort
    settings: RevolverSettings

    def run(
        self, members: list[int], rng: np.random.Generator
    ) -> tuple[Solution, Floats, Grouping]:
        solution = self.cohort.solve(members, self.settings, rng)
        profiles = profiles_of(solution.expanded, len(self.cohort.names))
        grouping = group(profiles, self.settings.groups, self.settings.min_group_size, rng)
        return solution, profiles, grouping

    def resample(self, rng: np.random.Generator) -> Resample:
        count = len(self.cohort.closures)
        members = np.sort(rng.permutation(count)[max(1, round(LEFT_OUT * count)) :])
        solution, _, grouping = self.run(members.tolist(), rng)
        labels = np.full(count, ABSENT)
        labels[members] = 0
        labels[solution.fitted] = grouping.labels
        edges: set[NumberedEdge] = set()
        for patient in solution.expanded:
            edges.update(patient.observed, patient.transferred)
        return Resample(sorted(edges), labels)

    def affordable_resamples(self, solution: Solution) -> int:
        """All, if two cores would need under a minute. Judged by size, so that it is repeatable."""
        patients, starts = len(solution.fitted), self.settings.restarts + 1
        within_clones = sum(
            len(clone) ** 2 for closure in self.cohort.closures for clone in closure.drivers
        )
        seconds = 6e-5 * patients + 2e-8 * patients**2 + 1.5e-7 * within_clones  # of one resample
        seconds += starts * (3e-4 + 2e-7 * solution.selection.entries)
        if DEFAULT_RESAMPLES * seconds / 2 < 60 and patients >= FEWEST_PATIENTS:
            return DEFAULT_RESAMPLES
        return 0


def edge_stability(resamples: list[Resample]) -> dict[NumberedEdge, float]:
    counts = Counter(edge for resample in resamples for edge in resample.edges)
    return {edge: count / len(resamples) for edge, count in counts.items()}


def togetherness(labels: Ints) -> Floats:
    """From (patient, resample) labels: for each pair once, the share of the resamples holding both
    in which they are in one group."""
    shares = []
    for row, patient in enumerate(labels[:-1], 1):
        both = ((patient != ABSENT) & (labels[row:] != ABSENT)).sum(axis=1)
        together = ((patient > 0) & (labels[row:] == patient)).sum(axis=1)
        shares.append(np.where(both, together / np.maximum(both, 1), np.nan))
    return np.concatenate([np.zeros(0), *shares])


def group_stability(labels: Ints) -> float | None:
    stride = ceil(len(labels) / MOST_COMPARED)
    shares = togetherness(labels[::stride])
    return None if np.isnan(shares).all() else float(np.nanmedian(shares))
