"""The evolutionary distance between patients, and their subgroups."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from scipy.spatial.distance import cdist, pdist

from evotrail.analytics.arrays import Floats, Ints
from evotrail.analytics.revolver.expansion import Expanded
from evotrail.analytics.revolver.tree_cut import dynamic_cut

MOST_CLUSTERED = 12_000  # the distances of so many patients fill 600 MB
REFERENCES = 200  # members of each group, by which the patients past that are placed


class Grouping(NamedTuple):
    labels: Ints  # from 1, the largest group; 0 is unassigned
    clustered: Ints  # the patients in the dendrogram
    linkage: Floats


def profiles_of(expanded: Sequence[Expanded], drivers: int) -> Floats:
    """For each patient and driver, the cohort's support for the patient's edges into it.

    Both patients have 0 → 1, which so counts 2 in column 1. Only the first has 1 → 2:

    >>> patients = [Expanded({(0, 1)}, {(1, 2)}), Expanded({(0, 1)}, set())]
    >>> profiles_of(patients, drivers=3).tolist()
    [[0.0, 2.0, 1.0], [0.0, 2.0, 0.0]]
    """
    patients = [patient.observed | patient.transferred for patient in expanded]
    counts = Counter(edge for edges in patients for edge in edges)
    places, weights = [], []
    for row, edges in enumerate(patients):
        for edge in edges:
            _, later = edge
            places.append(row * drivers + later)
            weights.append(counts[edge])
    totals = np.bincount(np.array(places, dtype=np.int64), weights, len(patients) * drivers)
    return totals.reshape(-1, drivers).astype(float)


def distances_of(profiles: Floats) -> Floats:
    """Each pair once, in the order of itertools.combinations."""
    return np.asarray(pdist(profiles, "cityblock"))


def group(profiles: Floats, fixed: int | None, min_size: int, rng: np.random.Generator) -> Grouping:
    count = len(profiles)
    clustered = np.sort(rng.permutation(count)[:MOST_CLUSTERED])
    if count < 2:
        return Grouping(np.full(count, 1 if fixed else 0), clustered, np.zeros((0, 4)))
    profiles = profiles[:, profiles.any(axis=0)]
    sample = profiles[clustered]
    linkage = ward(distances_of(sample))
    found = _cut(linkage, sample, fixed, min_size, count)

    labels = np.zeros(count, dtype=np.int64)
    labels[clustered] = numbered_by_size(found)
    if count > len(clustered) and labels.any():
        rest = np.setdiff1d(np.arange(count), clustered)
        labels[rest] = _nearest_groups(profiles[rest], profiles, labels, rng)
    return Grouping(labels, clustered, linkage)


def numbered_by_size(found: Ints) -> Ints:
    """From 1, the largest group. 0 stays."""
    labels = np.zeros(len(found), dtype=np.int64)
    for label, (old, _) in enumerate(Counter(found[found > 0].tolist()).most_common(), 1):
        labels[found == old] = label
    return labels


def _cut(linkage: Floats, sample: Floats, fixed: int | None, min_size: int, patients: int) -> Ints:
    """A label for each profile of the sample, in no particular order."""

    def between(rows: Sequence[int], columns: Sequence[int]) -> Floats:
        distances = cdist(sample.take(rows, axis=0), sample.take(columns, axis=0), "cityblock")
        return np.asarray(distances)

    heights = linkage[:, 2]
    if fixed:
        return np.asarray(fcluster(linkage, min(fixed, 1 + np.count_nonzero(heights)), "maxclust"))
    if not heights.any():  # all patients are alike
        return np.full(len(sample), 1 if patients >= min_size else 0)
    return dynamic_cut(linkage, between, min_size)


def _nearest_groups(rest: Floats, profiles: Floats, labels: Ints, rng: np.random.Generator) -> Ints:
    """For each of the rest, the group whose members are nearest on average."""
    means = []
    for label in range(1, labels.max() + 1):
        references = rng.permutation(profiles[labels == label])[:REFERENCES]
        means.append(cdist(rest, references, "cityblock").mean(axis=1))
    return np.asarray(np.argmin(means, axis=0) + 1)
