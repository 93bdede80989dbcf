"""A single biopsy's drivers as levels of CCF, which is how ASCETIC's paper orders them.

The levels form a chain of clones, so a driver is before another when its highest hit is higher.
"""

from typing import NamedTuple

from evotrail.model.cohorts import BiopsyHit, Orders

CLONAL = 2.0  # above every CCF, so that clonal drivers tie


class Level(NamedTuple):
    ccf: float
    alt: int = 0  # 0 alt and 0 ref reads: the level cannot be redrawn
    ref: int = 0
    ccf_per_vaf: float = 0.0


def highest_levels(patient: Orders) -> dict[str, Level]:
    levels = sorted((_level(hit, patient), hit.driver) for hit in patient.biopsy_hits)
    return {driver: level for level, driver in levels}


def _level(hit: BiopsyHit, patient: Orders) -> Level:
    depth = hit.alt + hit.ref
    input_clustered_it = not (hit.in_derived_clone or depth)
    if hit.in_trunk and (input_clustered_it or patient.source == "reads"):
        return Level(CLONAL)
    if input_clustered_it:
        return Level(hit.clone_ccf)
    if not hit.alt:
        return Level(hit.ccf)
    if hit.ccf < 1:
        return Level(hit.ccf, hit.alt, hit.ref, hit.ccf * depth / hit.alt)
    # A CCF that was capped at 1 no longer shows its scale.
    scale = max(hit.copies / (patient.purity or 1.0), depth / hit.alt)
    return Level(hit.ccf, hit.alt, hit.ref, scale)
