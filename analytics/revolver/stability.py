"""The jackknife: how often edges and groups recur when a tenth of the patients is left out."""

from collections import Counter
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Floats, Ints
from evotrail.analytics.revolver.cohort import TreeCohort
from evotrail.analytics.revolver.grouping import group, profiles_of
from evotrail.analytics.revolver.splitting import merge_into
from evotrail.analytics.revolver.trajectories import NumberedEdge
from evotrail.model.settings import RevolverSettings

LEFT_OUT = 0.1
ABSENT = -1  # the label of a patient who is not in a resample
MOST_COMPARED = 300  # members of a group, for the median over its pairs


class Resample(NamedTuple):
    edges: list[NumberedEdge]
    labels: Ints


@dataclass
class Jackknife:
    cohort: TreeCohort
    settings: RevolverSettings
    groups: int | None  # how many the tests left, if they chose

    def resample(self, rng: np.random.Generator) -> Resample:
        count = len(self.cohort.closures)
        members = np.sort(rng.permutation(count)[max(1, round(LEFT_OUT * count)) :])
        solution = self.cohort.solve(members.tolist(), self.settings, rng)
        labels = np.full(count, ABSENT)
        labels[members] = 0
        if self.groups != 0:
            profiles = profiles_of(solution.expanded, len(self.cohort.names))
            cut = group(profiles, self.settings.groups, self.settings.min_group_size, rng)
            labels[solution.fitted] = merge_into(self.groups, cut) if self.groups else cut.labels
        return Resample(sorted(solution.edges()), labels)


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
