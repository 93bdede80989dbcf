"""Which alteration comes next: a conditional logit, learned by taking patients' trees apart."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from evotrail.analytics.arrays import Bools, Floats
from evotrail.analytics.genotypes import matrix_of
from evotrail.model.cohorts import Panels
from evotrail.model.names import commonest
from evotrail.model.relations import BEFORE, SAME, UNCERTAIN
from evotrail.model.selection import Related

MOST_ALTERATIONS = 100
MOST_PATIENTS = 8_000
PEELINGS = 8  # of each patient, in a cohort small enough to need them
EFFECT_SD = 1.0  # priors, in log odds: one alteration's effect on another
BASE_SD = 3.0  # an alteration's own rate


class Forecast(NamedTuple):
    names: list[str]
    weights: Floats  # (feature, alteration)
    patients: int  # whom it was learned from

    def probabilities(self, given: Collection[str]) -> Floats:
        """That each alteration is the next, if one of them follows."""
        present = np.isin(self.names, list(given))
        scores = (_features(present[None]) @ self.weights)[0]
        return np.asarray(softmax(np.where(present, -np.inf, scores)))


def leaves(patient: Related, remaining: Collection[int]) -> list[int]:
    size = len(patient.relations.placed)
    return [
        a
        for a in remaining
        if all(patient.relations.matrix[a * size + b] != BEFORE for b in remaining)
    ]


def learn(patients: list[Related], panels: Panels, also: Collection[str] = ()) -> Forecast:
    counts = Counter(name for patient in patients for name in patient.relations.placed)
    common = commonest(counts, MOST_ALTERATIONS)
    names = sorted({*common, *counts.keys() & also})
    column = {name: position for position, name in enumerate(names)}
    rng = np.random.default_rng(0)
    placed = [patient for patient in patients if patient.relations.placed]
    chosen = [placed[row] for row in np.sort(rng.permutation(len(placed))[:MOST_PATIENTS])]
    peelings = max(1, min(PEELINGS, MOST_PATIENTS // max(1, len(chosen))))
    assayed = matrix_of(chosen, panels, names).assayed

    # Steps with the same alterations present and the same ones possible are one row.
    steps: dict[tuple[bytes, bytes], Floats] = {}
    for patient, known in zip(chosen, assayed, strict=True):
        for present, closed, target in (s for _ in range(peelings) for s in _peel(patient, rng)):
            if target in column:
                has, possible = np.zeros(len(names), dtype=bool), known.copy()
                has[[column[name] for name in present if name in column]] = True
                possible[[column[name] for name in closed if name in column]] = False
                key = (has.tobytes(), possible.tobytes())
                steps.setdefault(key, np.zeros(len(names)))[column[target]] += 1 / peelings
    states, options = (
        np.frombuffer(b"".join(key[n] for key in steps), bool).reshape(-1, len(names))
        for n in (0, 1)
    )
    with threadpool_limits(1):  # NumPy's and SciPy's threads would wait on each other
        weights = fit(_features(states), options, np.array(list(steps.values())))
    return Forecast(names, weights, len(chosen))


def _peel(patient: Related, rng: np.random.Generator) -> Iterator[tuple[list[str], list[str], str]]:
    """Removes leaf clones in a random order. Yields what was present, what could not come, and
    what came. Drivers in the same clone, or of unknown order, are no evidence of what came next."""
    names, size = patient.relations.placed, len(patient.relations.placed)
    unplaced = sorted(set(patient.drivers).difference(names))
    remaining = sorted(range(size), key=names.__getitem__)
    while ends := leaves(patient, remaining):
        leaf = ends[rng.integers(len(ends))]
        clone = [a for a in ends if patient.relations.matrix[leaf * size + a] == SAME]
        for a in clone:
            rest = [b for b in remaining if b != a]
            present = [
                names[b]
                for b in rest
                if patient.relations.matrix[a * size + b] not in (SAME, UNCERTAIN)
            ]
            yield present, [*unplaced, *(names[b] for b in rest)], names[a]
        remaining = [a for a in remaining if a not in clone]


def _features(present: Bools) -> Floats:
    """What is present, how much of it, and a constant."""
    count = present.sum(axis=1, keepdims=True)
    return np.hstack([present, count == 0, np.log1p(count), np.ones_like(count)], dtype=float)


def fit(features: Floats, possible: Bools, events: Floats) -> Floats:
    """The most probable weights. `possible` and `events` are (step, alteration)."""
    shape = (features.shape[1], events.shape[1])
    precision = np.r_[np.full(shape[0] - 1, EFFECT_SD**-2), BASE_SD**-2][:, None]
    observed, totals = features.T @ events, events.sum(axis=1)
    excluded = np.where(possible, 0, -np.inf)
    # Whitening each alteration's weights by their likely curvature lets the optimiser go straight.
    curvatures = [
        np.diag(precision[:, 0]) + (features[own > 0].T * own[own > 0]) @ features[own > 0]
        for own in events.T
    ]
    whitening = np.linalg.inv(np.linalg.cholesky(curvatures))

    def weights_of(flat: Floats) -> Floats:
        return (flat.reshape(shape[1], 1, -1) @ whitening)[:, 0].T

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = weights_of(flat)
        odds = features @ weights
        odds += excluded
        highest = odds.max(axis=1)
        odds -= highest[:, None]
        sums = np.exp(odds, out=odds).sum(axis=1)
        expected = (features.T * (totals / sums)) @ odds
        value = totals @ (highest + np.log(sums))
        value += (weights * (precision * weights / 2 - observed)).sum()
        gradient = expected - observed + precision * weights
        return float(value), (whitening @ gradient.T[:, :, None]).ravel()

    start = np.zeros(shape).ravel()
    return weights_of(minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-11}).x)
