"""Keeps apart only those of the cut's groups that independent drivers would not give."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import ClusterNode, fcluster, leaves_list, to_tree
from threadpoolctl import threadpool_limits

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.independence import independence_p
from evotrail.analytics.revolver.grouping import Grouping, numbered_by_size
from evotrail.model.thresholds import SIGNIFICANT


class DistinctGroups(NamedTuple):
    labels: Ints
    p: float | None  # of the whole cohort
    p_of_group: dict[int, float]


def split_while_dependent(
    grouping: Grouping, carried: Bools, strata: Ints, rng: np.random.Generator
) -> DistinctGroups:
    """From the whole cohort down, a branch is split only if its patients' drivers are dependent.

    A branch's p is multiplied by the cohort's size over its own, to allow for the number of
    branches (Meinshausen, Biometrika 95:265, 2008).
    """
    labels = grouping.labels

    def p_of(members: Bools) -> float:
        p = independence_p(carried[members], strata[members], rng)
        return min(1.0, p * len(members) / int(members.sum()))

    def members_of(branch: ClusterNode) -> Bools:
        return np.isin(labels - 1, branch.pre_order())

    def split(branch: ClusterNode, p: float) -> Iterator[tuple[Bools, float]]:
        for half in (branch.left, branch.right):
            members = members_of(half)
            within = 1.0 if half.is_leaf() else max(p, p_of(members))
            yield from split(half, within) if within < SIGNIFICANT else [(members, p)]

    with threadpool_limits(1):  # the matrices are too small to share out
        whole = p_of(np.ones(len(labels), dtype=bool))
        if whole >= SIGNIFICANT or labels.max(initial=0) < 2:
            return DistinctGroups(np.zeros_like(labels), whole, {})
        groups = list(split(to_tree(_linkage_of_groups(grouping)), whole))
    merged = numbered_by_size(np.arange(1, len(groups) + 1) @ [members for members, _ in groups])
    return DistinctGroups(merged, whole, {int(merged[members][0]): p for members, p in groups})


def merge_into(count: int, grouping: Grouping) -> Ints:
    """Joins the most alike of the groups until there are so many, for a resample."""
    if grouping.labels.max(initial=0) <= count:
        return grouping.labels
    merged = fcluster(_linkage_of_groups(grouping), count, "maxclust")
    return np.asarray(np.r_[0, merged][grouping.labels])


def _linkage_of_groups(grouping: Grouping) -> Floats:
    """The patients' dendrogram, pruned to the middle member of each group."""
    leaves = leaves_list(grouping.linkage)
    labels = grouping.labels[grouping.clustered][leaves]
    count = int(labels.max())
    members = [leaves[labels == label] for label in range(1, count + 1)]
    pruned_node = {int(group[len(group) // 2]): node for node, group in enumerate(members)}
    sizes, rows = [1] * count, []
    for node, (left, right, height, _) in enumerate(grouping.linkage.tolist(), len(leaves)):
        below = [pruned_node[int(child)] for child in (left, right) if child in pruned_node]
        if len(below) == 2:
            pruned_node[node] = len(sizes)
            sizes.append(sizes[below[0]] + sizes[below[1]])
            rows.append([*below, height, sizes[-1]])
        elif below:
            pruned_node[node] = below[0]
    return np.array(rows, dtype=float)
