"""Finds the pairs of drivers whose read counts do not justify an order."""

from collections.abc import Collection

import numpy as np

from evotrail.analytics.reads.fractions import ReadCounts, amplified_in
from evotrail.model.study import Patient

Z = 1.96


def unordered_pairs(
    patient: Patient, counts: ReadCounts, suppressors: Collection[str]
) -> list[tuple[str, str]]:
    """Two drivers are ordered only if, in some sample, one's VAF is the higher beyond sampling
    error. It must be twice as high where a lost allele could have doubled it, or where the lower
    is an indel, whose VAF reads low. A driver hit twice is judged by its highest hit."""
    heights = np.nansum(counts.ccf, axis=1)
    trunk = next((clone.id for clone in patient.clones if clone.trunk), None)
    placed = [row for row, v in enumerate(counts.variants) if v.driver and v.clone]
    placed.sort(key=lambda row: (counts.variants[row].clone == trunk, heights[row]))
    top = {counts.variants[row].alteration: row for row in placed}
    if len(top) < 2:
        return []
    names = sorted(top)
    rows = [top[name] for name in names]
    hits = [counts.variants[row] for row in rows]

    amplified = amplified_in(patient)
    one_x_possible = patient.sex() is None
    inflated = np.array(
        [
            hit.alteration in suppressors
            or hit.alteration in amplified
            or (one_x_possible and hit.locus is not None and hit.locus.chromosome == "X")
            for hit in hits
        ]
    )
    margin = np.log(2) * (inflated[:, None] | np.array([hit.is_indel() for hit in hits]))

    alt, depth = counts.alt[rows] + 0.5, counts.depth[rows] + 1
    level = np.log(alt / depth / counts.expected[rows])
    variance = np.where(counts.depth[rows] > 0, 1 / alt - 1 / depth, np.inf)
    gap = level[:, None] - level[None, :] - Z * np.sqrt(variance[:, None] + variance[None, :])
    only_first = (counts.alt[rows] > 0)[:, None] & counts.absent[rows][None, :]
    higher = np.asarray(((gap > margin[:, :, None]) | only_first).any(axis=2))

    in_trunk = np.array([hit.clone == trunk for hit in hits])
    unordered = ~(higher | higher.T) & ~(in_trunk[:, None] & in_trunk)
    return [(names[a], names[b]) for a, b in np.argwhere(np.triu(unordered, 1)).tolist()]
