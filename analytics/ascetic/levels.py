"""A single biopsy's drivers as levels of CCF, which is how ASCETIC's paper orders them.

A CCF is as given, or copy number × VAF, and is taken as exact. The levels form a chain of clones,
so a driver is before another when its highest hit is higher.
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
    if hit.in_given_trunk:
        return Level(CLONAL)
    if not hit.alt:
        return Level(hit.ccf)
    if patient.source == "reads":
        return Level(min(1.0, hit.copies * hit.alt / depth), hit.alt, hit.ref, hit.copies)
    if hit.ccf < 1:
        return Level(hit.ccf, hit.alt, hit.ref, hit.ccf * depth / hit.alt)
    # A CCF that was capped at 1 no longer shows its scale.
    return Level(hit.ccf, hit.alt, hit.ref, max(hit.copies, depth / hit.alt))
