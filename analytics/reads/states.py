"""The VAFs that a mutation may have, given the purity, its copy state and whether it is clonal."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Floats
from evotrail.model.readings import Traits

PURITIES = np.linspace(0.06, 1, 32)
SUBCLONAL_CCFS = np.linspace(0.05, 0.8, 31)
# Evenly spaced in standard errors, so that one grid serves low and high VAFs.
VAFS = np.sin(np.linspace(np.arcsin(np.sqrt(0.0005)), np.arcsin(np.sqrt(0.995)), 128)) ** 2

CLONAL, SUBCLONAL = range(2)
LEVEL, RAISED, LOWERED, GERMLINE = range(4)
GERMLINE_PRIOR = 0.02
IN_CANCER_GENE = np.r_[np.array([0.50, 0.42, 0.08]) * (1 - GERMLINE_PRIOR), GERMLINE_PRIOR]
ELSEWHERE = np.r_[np.array([0.72, 0.18, 0.10]) * (1 - GERMLINE_PRIOR), GERMLINE_PRIOR]

INDEL_FACTORS = (1, 0.85, 0.7, 0.55)  # an indel's VAF reads low
STILL_POSSIBLE = 0.1  # of the usual copies, whatever is stated of them
STATE_CHANGE = 0.25  # that one of several samples draws a mutation's state anew
ABSENT_SHARE = 0.3  # of a patient's subclones, from any one of several samples


class Copies(NamedTuple):
    mutant: int
    total: int


Mixture = dict[Copies, float]


def _mixture(*rows: tuple[int, int, float]) -> Mixture:
    return {Copies(mutant, total): weight for mutant, total, weight in rows}


_USUAL = [
    _mixture((1, 2, 1)),
    _mixture((1, 1, 0.3), (2, 2, 0.25), (2, 3, 0.25), (3, 4, 0.08))
    | _mixture((3, 3, 0.04), (5, 6, 0.04), (10, 12, 0.04)),
    _mixture((1, 3, 0.8), (1, 4, 0.2)),
]
_ON_ONE_COPY = [_mixture((1, 1, 1)), _mixture((2, 2, 0.8), (3, 3, 0.2)), _mixture((1, 2, 1))]
# Mostly the mutant allele is the amplified one.
_AMPLIFIED = _mixture((3, 4, 0.15), (5, 6, 0.3), (10, 12, 0.3), (1, 6, 0.15), (1, 12, 0.1))


def state_prior(traits: Floats) -> Floats:
    """(..., state), from each mutation's traits."""
    is_driver = traits.astype(np.int64) & Traits.DRIVER.value > 0
    return np.asarray(np.where(is_driver[..., None], IN_CANCER_GENE, ELSEWHERE), float)


def copies_by_state(traits: Traits, stated_total: int) -> list[Mixture]:
    """For the three somatic states. What is known narrows them, but never to certainty."""
    usual = _ON_ONE_COPY if Traits.ONE_COPY in traits else _USUAL
    if Traits.CORRECTED in traits:
        known = [usual[LEVEL]] * 3
    elif stated_total:
        on_one = _mixture((1, stated_total, 1))
        on_several = {
            Copies(mutant, stated_total): 1 / (stated_total - 1)
            for mutant in range(2, stated_total + 1)
        }
        known = [on_one, on_several or on_one, on_one]
    elif Traits.AMPLIFIED in traits:
        known = [_AMPLIFIED] * 3
    else:
        return usual
    return [
        {
            copies: STILL_POSSIBLE * old.get(copies, 0) + (1 - STILL_POSSIBLE) * new.get(copies, 0)
            for copies in {**old, **new}
        }
        for old, new in zip(usual, known, strict=True)
    ]


def expected_vaf(copies: Copies, purity: Floats, ccf: Floats, normal: int) -> Floats:
    """A change that raises the VAF came with the mutation, and any other is in the whole tumour.

    In a pure tumour, a mutation in half of the cells that lost its other allele there has one copy
    among 1.5 a cell:

    >>> round(float(expected_vaf(Copies(1, 1), np.array(1.0), np.array(0.5), normal=2)), 3)
    0.333
    """
    cells = purity * ccf
    changed = cells if copies.mutant > 1 or copies.total < normal else purity
    return np.asarray(cells * copies.mutant / (changed * copies.total + normal * (1 - changed)))


@lru_cache(maxsize=512)
def vaf_chances(traits: Traits, stated_total: int) -> Floats:
    """(VAF, purity, clonal or not, state): the chance of each VAF of the grid."""
    chances = np.zeros((len(VAFS), len(PURITIES), 2, 4))
    normal = 1 if Traits.ONE_COPY in traits else 2
    factors = np.array(INDEL_FACTORS if Traits.INDEL in traits else (1.0,))
    for state, mixture in enumerate(copies_by_state(traits, stated_total)):
        for copies, weight in mixture.items():
            for clonality, ccfs in ((CLONAL, np.ones(1)), (SUBCLONAL, SUBCLONAL_CCFS)):
                vafs = expected_vaf(copies, PURITIES[:, None], ccfs, normal)[..., None] * factors
                chances[:, :, clonality, state] += weight * on_grid(vafs)
    if Traits.SEVERAL_SAMPLES in traits:
        somatic = chances[..., :GERMLINE]
        somatic += STATE_CHANGE * (somatic.mean(axis=3, keepdims=True) - somatic)
        chances[:, :, SUBCLONAL] *= 1 - ABSENT_SHARE
        chances[0, :, SUBCLONAL, :GERMLINE] += ABSENT_SHARE
    if Traits.SUPPLIED not in traits:
        inherited = {1.0: 1.0} if normal == 1 else {0.5: 0.9, 1.0: 0.1}
        for vaf, weight in inherited.items():
            vafs = np.full((len(PURITIES), 1), vaf) * factors
            chances[:, :, :, GERMLINE] += weight * on_grid(vafs)[..., None]
    return chances


def on_grid(vafs: Floats) -> Floats:
    """(grid VAF, purity), from equally likely (purity, ...) VAFs, each shared by its neighbours."""
    vafs = vafs.reshape(len(PURITIES), -1)
    place = np.interp(vafs, VAFS, np.arange(len(VAFS)))
    below = np.minimum(place.astype(np.int64), len(VAFS) - 2)
    cell = below * len(PURITIES) + np.arange(len(PURITIES))[:, None]
    cells = np.r_[cell.ravel(), cell.ravel() + len(PURITIES)]
    shares = np.r_[(below + 1 - place).ravel(), (place - below).ravel()] / vafs.shape[1]
    return np.asarray(np.bincount(cells, shares, len(VAFS) * len(PURITIES)), float).reshape(
        len(VAFS), -1
    )
