"""Describes each subgroup by its characteristic trajectories."""

from collections import Counter

import numpy as np

from evotrail.analytics.arrays import Ints
from evotrail.analytics.revolver.stability import group_stability
from evotrail.model.names import GERMLINE_LABEL, Edge
from evotrail.model.runs import EdgeTest, Fit, Subgroup

MOST_EDGES = 3


def describe(
    fits: list[Fit],
    resampled: Ints | None,
    tests: dict[Edge, EdgeTest],
    p_of_group: dict[int, float],
) -> list[Subgroup]:
    """An edge is characteristic if its share in the group most exceeds its share outside."""
    fitted = [fit for fit in fits if fit.rank]
    everywhere = Counter(edge for fit in fitted for edge in fit.observed + fit.transferred)
    labels = np.array([fit.group for fit in fits])
    subgroups = []
    for label in range(1, labels.max(initial=0) + 1):
        (members,) = (labels == label).nonzero()
        inside = Counter(edge for m in members for edge in fits[m].observed + fits[m].transferred)
        others = max(1, len(fitted) - len(members))
        lift = {
            e: n / len(members) - (everywhere[e] - n) / others for e, n in sorted(inside.items())
        }
        marks = sorted((edge for edge in lift if lift[edge] > 0), key=lambda edge: -lift[edge])
        trajectories = ", ".join(
            _in_words(edge, inside[edge] / len(members), tests.get(edge))
            for edge in marks[:MOST_EDGES]
        )
        stability = None if resampled is None else group_stability(resampled[members])
        subgroups.append(
            Subgroup(label, len(members), stability, trajectories, p_of_group.get(label))
        )
    return subgroups


def _in_words(edge: Edge, share: float, test: EdgeTest | None) -> str:
    earlier, later = edge
    doubt = " (hypothesis)" if test and not test.supported else ""
    return f"{earlier or GERMLINE_LABEL} > {later} {share:.0%}{doubt}"
