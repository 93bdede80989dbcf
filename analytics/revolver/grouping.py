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
    """For each patient and driver, the cohort's support for the patient's edges into it."""
    edges = [own.observed | own.transferred for own in expanded]
    counts = Counter(edge for own in edges for edge in own)
    cells = [(row * drivers + e[1], counts[e]) for row, own in enumerate(edges) for e in own]
    places, weights = np.array(cells, dtype=np.int64).reshape(-1, 2).T
    return np.bincount(places, weights, len(edges) * drivers).reshape(-1, drivers).astype(float)


def distances_of(profiles: Floats) -> Floats:
    """Each pair once, in the order of itertools.combinations."""
    return np.asarray(pdist(profiles, "cityblock"))


def group(profiles: Floats, fixed: int | None, min_size: int, rng: np.random.Generator) -> Grouping:
    count = len(profiles)
    clustered = np.sort(rng.permutation(count)[:MOST_CLUSTERED])
    if count < 2:
        return Grouping(np.full(count, int(bool(fixed))), clustered, np.zeros((0, 4)))
    profiles = profiles[:, profiles.any(axis=0)]
    sample = profiles[clustered]
    linkage = ward(distances_of(sample))

    def between(rows: Sequence[int], columns: Sequence[int]) -> Floats:
        return np.asarray(
            cdist(sample.take(rows, axis=0), sample.take(columns, axis=0), "cityblock")
        )

    if fixed:
        found = fcluster(linkage, min(fixed, 1 + np.count_nonzero(linkage[:, 2])), "maxclust")
    elif not linkage[:, 2].any():  # all patients are alike
        found = np.full(len(sample), int(count >= min_size))
    else:
        found = dynamic_cut(linkage, between, min_size)

    labels = np.zeros(count, dtype=np.int64)
    sizes = Counter(found[found > 0].tolist())
    for label, (old, _) in enumerate(sizes.most_common(), 1):
        labels[clustered[found == old]] = label
    if count > len(clustered) and sizes:
        rest = np.setdiff1d(np.arange(count), clustered)
        references = [
            rng.permutation(profiles[labels == n])[:REFERENCES] for n in range(1, len(sizes) + 1)
        ]
        means = [cdist(profiles[rest], own, "cityblock").mean(axis=1) for own in references]
        labels[rest] = np.argmin(means, axis=0) + 1
    return Grouping(labels, clustered, linkage)
