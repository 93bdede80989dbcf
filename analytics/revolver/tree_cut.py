"""The hybrid dynamic tree cut (Langfelder, Zhang and Horvath, Bioinformatics 24:719, 2008).

Walking up the dendrogram, a branch stays a cluster of its own if it is large enough, its core is
tight, and it joins the rest well above that core. What is left over then goes to the nearest
cluster on its own part of the tree. The constants are those of deep split 1.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from evotrail.analytics.arrays import Floats, Ints

MOST_SCATTER = 0.73  # as shares of the dendrogram's height
LEAST_GAP = (1 - MOST_SCATTER) * 3 / 4

Distances = Callable[[Sequence[int], Sequence[int]], Floats]


@dataclass(eq=False)
class _Branch:
    size: int
    members: list[int] = field(default_factory=list)  # of a simple branch, its core first
    parts: list["_Branch"] = field(default_factory=list)  # the simple branches of a composite
    joins_at: float | None = None


class _Cut:
    def __init__(self, heights: Floats, distances: Distances, min_size: int) -> None:
        self.distances, self.min_size = distances, min_size
        self.floor = float(np.sort(heights)[max(1, round(len(heights) * 0.05)) - 1])
        span = 0.99 * (float(heights.max()) - self.floor)
        self.top = self.floor + span
        self.most_scatter, self.least_gap = self.floor + MOST_SCATTER * span, LEAST_GAP * span
        self.simple: dict[_Branch, None] = {}
        self.strays: list[tuple[list[int], _Branch]] = []  # and the composite that they hang on

    def scatter(self, branch: _Branch) -> float:
        base = self.min_size / 2 + 1
        size = int(base + (branch.size - base) ** 0.5) if base < branch.size else branch.size
        core = branch.members[:size]
        return float(self.distances(core, core).sum()) / (size * (size - 1))

    def is_loose(self, branch: _Branch, height: float) -> bool:
        if height < self.least_gap:
            return True
        scatter = self.scatter(branch)
        return scatter > self.most_scatter or height - scatter < self.least_gap

    def join(self, a: "int | _Branch", b: "int | _Branch", height: float) -> _Branch:
        if isinstance(a, int):
            if isinstance(b, int):
                pair = _Branch(2, [a, b])
                self.simple[pair] = None
                return pair
            return self._absorb(b, [a], together=False)
        if isinstance(b, int):
            return self._absorb(a, [b], together=False)
        small, large = sorted((a, b), key=lambda branch: branch.size)
        for one, other in ((small, large), (large, small)):
            if one.members:
                loose = self.is_loose(one, height)
                if loose or one.size < self.min_size or height < self.floor:
                    del self.simple[one]
                    return self._absorb(other, one.members, together=not loose)
        a.joins_at = b.joins_at = height
        return _Branch(a.size + b.size, parts=[*(a.parts or [a]), *(b.parts or [b])])

    def _absorb(self, branch: _Branch, members: list[int], together: bool) -> _Branch:
        branch.size += len(members)
        if branch.members:
            branch.members += members
        elif together:
            self.strays.append((members, branch))
        else:
            self.strays += [([member], branch) for member in members]
        return branch

    def is_cluster(self, branch: _Branch) -> bool:
        height = self.top if branch.joins_at is None else branch.joins_at
        scatter = self.scatter(branch)
        tight = scatter < self.most_scatter and height - scatter > self.least_gap
        return branch.size >= self.min_size and tight

    def diameter(self, branch: _Branch) -> float:
        totals = self.distances(branch.members, branch.members).sum(axis=1)
        return float(totals.max()) / (branch.size - 1)


def dynamic_cut(linkage: Floats, distances: Distances, min_size: int) -> Ints:
    """A label for each leaf of SciPy's linkage; 0 is unassigned.

    Points on a line form two tight branches of three, far below the top of the dendrogram. The
    last point joins only at the top, which is above the cut:

    >>> from scipy.cluster.hierarchy import ward
    >>> points = np.array([0.0, 1, 3, 20, 22, 25, 60])
    >>> def distances(rows, columns):
    ...     return np.abs(points[rows, None] - points[columns])
    >>> dynamic_cut(ward(points[:, None]), distances, min_size=3).tolist()
    [1, 1, 1, 2, 2, 2, 0]
    """
    cut = _Cut(linkage[:, 2], distances, min_size)
    leaves = len(linkage) + 1
    nodes: list[int | _Branch] = list(range(leaves))
    for a, b, height, _ in linkage[linkage[:, 2] <= cut.top].tolist():
        nodes.append(cut.join(nodes[int(a)], nodes[int(b)], height))

    labels = np.zeros(leaves, dtype=np.int64)
    clusters = {branch: n for n, branch in enumerate(filter(cut.is_cluster, cut.simple), 1)}
    for branch, label in clusters.items():
        labels[branch.members] = label
    for members, composite in cut.strays:
        nearby = [part for part in composite.parts if part in clusters]
        if not nearby:
            continue
        means = [float(distances(members, part.members).mean()) for part in nearby]
        nearest = nearby[int(np.argmin(means))]
        if min(means) < cut.top or min(means) < cut.diameter(nearest):
            labels[members] = clusters[nearest]
    return labels
