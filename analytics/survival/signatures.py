"""Risk groups from evolutionary steps, with a valid test that any step is prognostic."""

import numpy as np

from evotrail.analytics.arrays import Floats, Ints
from evotrail.analytics.genotypes import Matrix
from evotrail.analytics.survival.cox import Cox, Outcomes
from evotrail.model.names import GERMLINE, Edge

CELLS_AT_ONCE = 4_000_000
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


def permutation_p(x: Floats, outcomes: Outcomes, shuffles: int, rng: np.random.Generator) -> float:
    """The statistic is the largest standardised Cox score, where the lasso path starts. Time and
    status move together within a stratum, which is to shuffle the residuals there."""
    varying = x[:, x.std(axis=0) > 0]
    if not varying.size:
        return 1.0
    standardised = (varying - varying.mean(axis=0)) / varying.std(axis=0)
    residuals = Cox(x, outcomes).residuals()
    observed = np.abs(residuals @ standardised).max()
    strata = [outcomes.stratum == stratum for stratum in np.unique(outcomes.stratum)]
    # SciPy's permutation_test has no strata, and sorting its shuffles into them doubles the time.
    batch_size = max(1, CELLS_AT_ONCE // len(x))
    beaten = 0
    for done in range(0, shuffles, batch_size):
        rows = min(batch_size, shuffles - done)
        scores = sum(
            rng.permuted(np.tile(residuals[inside], (rows, 1)), axis=1) @ standardised[inside]
            for inside in strata
        )
        beaten += int((np.abs(scores).max(axis=1) >= observed - 1e-9).sum())
    return (1 + beaten) / (1 + shuffles)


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


def risk_groups(risk: Floats, cuts: list[float]) -> Ints:
    """From 1, the lowest risk."""
    return np.searchsorted(cuts, np.round(risk, DECIMALS), side="right") + 1
