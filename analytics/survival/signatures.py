"""Evolutionary steps, and the cuts that make risk groups of their risks."""

from itertools import pairwise

import numpy as np

from evotrail.analytics.arrays import Floats, Ints
from evotrail.analytics.genotypes import Matrix
from evotrail.analytics.survival.baseline import NOTHING, Baseline, Z
from evotrail.model.names import GERMLINE, Edge

FEWEST_IN_GROUP = 10
STRONG = np.log(4)  # a hazard ratio
DECIMALS = 9  # patients with the same steps have the same risk, whatever the rounding


def steps_of(genes: list[str], edges: list[Edge]) -> list[Edge]:
    children = {later for _, later in edges}
    return sorted([*((GERMLINE, gene) for gene in genes if gene not in children), *edges])


def step_matrix(genes: Matrix, steps: list[Edge]) -> Matrix:
    """A patient has a step if it has both of its ends."""
    column = {name: position for position, name in enumerate(genes.names)}
    ends = np.array([(column[a or b], column[b]) for a, b in steps], dtype=int).reshape(-1, 2)
    carried = np.asarray(genes.carried[:, ends].all(axis=2))
    assayed = np.asarray(genes.assayed[:, ends].all(axis=2))
    return Matrix([f"{a}>{b}" for a, b in steps], carried, assayed)


def risk_cuts(risk: Floats) -> list[float]:
    """The distinct quartiles (Tukey's hinges). A risk equal to a cut goes up.

    Eight evenly spread risks are cut into pairs. Where most patients have no step, all three
    quartiles are 0 and part nobody, so the cut is at the next risk up:

    >>> risk_cuts(np.arange(8) / 4)
    [0.375, 0.875, 1.375]
    >>> risk_cuts(np.array([0, 0, 0, 0, 0, 0, 0, 0.5]))
    [0.5]
    """
    ordered = np.sort(np.round(risk, DECIMALS))
    half = (len(ordered) + 1) // 2
    low, middle, high = (
        float(np.median(part)) for part in (ordered[:half], ordered, ordered[-half:])
    )
    cuts = {low, middle, high}
    if middle == high < ordered[-1]:
        cuts.add(float(ordered[ordered > high][0]))  # a rare step still forms its group
    # Of cuts with no patient between them, one is enough.
    by_place = {int(np.searchsorted(ordered, cut)): cut for cut in sorted(cuts, reverse=True)}
    found = sorted(cut for place, cut in by_place.items() if place)
    # So does a strong one, which quartiles would pool with patients of far lower risk.
    top = ordered[ordered >= found[-1]] if found else ordered
    gaps = np.diff(top, prepend=top[0])
    if gaps.max() > STRONG:
        if len(found) > 2:
            found = [found[0], found[-1]]  # so that there are four groups at most
        found.append(float(top[gaps.argmax()]))
    return found


def centred(risk: Floats, cuts: list[float]) -> list[float]:
    """Each cut halfway between its two groups' mean risks, so that like risks stay together.

    >>> centred(np.array([-2, -2, -1.9, 0, 0, 0, 0, 0.9, 1]), [-1.95])
    [-1.0]
    """
    groups = risk_groups(risk, cuts)
    means = [risk[groups == group].mean() for group in range(1, len(cuts) + 2)]
    return [round(float(low + high) / 2, DECIMALS) for low, high in pairwise(means)]


def merge_alike(risk: Floats, cuts: list[float], baseline: Baseline) -> list[float]:
    """Drops cuts, the weakest first, until no group is tiny and each fares worse than the last."""
    cuts = list(cuts)
    while cuts:
        groups = risk_groups(risk, cuts)
        above = (groups[:, None] > np.arange(1, len(cuts) + 1)).astype(float)
        strengths = np.zeros(len(cuts))
        for cut in range(len(cuts)):
            others = baseline.also_allowing_for(np.delete(above, cut, axis=1))
            excess, variance = others.score(above[:, [cut]])
            strengths[cut] = excess[0] / np.sqrt(max(variance[0, 0], NOTHING))
        tiny = np.bincount(groups, minlength=len(cuts) + 2)[1:] < FEWEST_IN_GROUP
        failing = tiny[:-1] | tiny[1:] if tiny.any() else strengths < Z
        if not failing.any():
            break
        del cuts[int(np.where(failing, strengths, np.inf).argmin())]
    return cuts


def risk_groups(risk: Floats, cuts: list[float]) -> Ints:
    """From 1, the lowest risk."""
    return np.searchsorted(cuts, np.round(risk, DECIMALS), side="right") + 1
