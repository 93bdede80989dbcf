"""Which alteration comes next: a conditional logit, learned by taking patients' trees apart."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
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
LARGEST_SCORE = 300  # far beyond any fit; it keeps a wild step of the search from overflowing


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
    """Those of the remaining drivers that are before none of the others."""
    at = patient.relations.at
    found = []
    for a in remaining:
        for b in remaining:
            if at(a, b) == BEFORE:
                break
        else:
            found.append(a)
    return found


def learn(patients: list[Related], panels: Panels, also: Collection[str] = ()) -> Forecast:
    counts = Counter(name for patient in patients for name in patient.relations.placed)
    common = commonest(counts, MOST_ALTERATIONS)
    names = sorted({*common, *counts.keys() & also})
    rng = np.random.default_rng(0)
    placed = [patient for patient in patients if patient.relations.placed]
    chosen = [placed[row] for row in np.sort(rng.permutation(len(placed))[:MOST_PATIENTS])]
    assayed = matrix_of(chosen, panels, names).assayed
    present, possible, events = _choices(chosen, assayed, names, rng)
    with threadpool_limits(1):  # NumPy's and SciPy's threads would wait on each other
        weights = fit(_features(present), possible, events)
    return Forecast(names, weights, len(chosen))


def _choices(
    patients: list[Related], assayed: Bools, names: list[str], rng: np.random.Generator
) -> tuple[Bools, Bools, Floats]:
    """As (state, alteration): what was present, what could come next, and how often each did."""
    column = {name: position for position, name in enumerate(names)}
    peelings = max(1, min(PEELINGS, MOST_PATIENTS // max(1, len(patients))))
    # Moments with the same alterations present and the same ones possible are one state.
    events: dict[tuple[bytes, bytes], Floats] = {}
    for patient, known in zip(patients, assayed, strict=True):
        for _ in range(peelings):
            for present, closed, target in _peel(patient, rng):
                if target not in column:
                    continue
                has = np.zeros(len(names), dtype=bool)
                has[[column[name] for name in present if name in column]] = True
                possible = known.copy()
                possible[[column[name] for name in closed if name in column]] = False
                state = (has.tobytes(), possible.tobytes())
                events.setdefault(state, np.zeros(len(names)))[column[target]] += 1 / peelings

    def stacked(rows: list[bytes]) -> Bools:
        return np.frombuffer(b"".join(rows), bool).reshape(-1, len(names))

    return (
        stacked([has for has, _ in events]),
        stacked([possible for _, possible in events]),
        np.array(list(events.values())),
    )


def _peel(patient: Related, rng: np.random.Generator) -> Iterator[tuple[list[str], list[str], str]]:
    """Removes leaf clones in a random order. Yields what was present, what could not come, and
    what came. Drivers in the same clone, or of unknown order, are no evidence of what came next."""
    names, at = patient.relations.placed, patient.relations.at
    unplaced = sorted(set(patient.drivers).difference(names))
    remaining = sorted(range(len(names)), key=names.__getitem__)
    while ends := leaves(patient, remaining):
        leaf = ends[rng.integers(len(ends))]
        clone = [a for a in ends if at(leaf, a) == SAME]
        for a in clone:
            rest = [b for b in remaining if b != a]
            present = [names[b] for b in rest if at(a, b) not in (SAME, UNCERTAIN)]
            yield present, [*unplaced, *(names[b] for b in rest)], names[a]
        remaining = [a for a in remaining if a not in clone]


def _features(present: Bools) -> Floats:
    """What is present, how much of it, and a constant."""
    count = present.sum(axis=1, keepdims=True)
    return np.hstack([present, count == 0, np.log1p(count), np.ones_like(count)], dtype=float)


def fit(features: Floats, possible: Bools, events: Floats) -> Floats:
    """The most probable weights. `possible` and `events` are (state, alteration)."""
    shape = (features.shape[1], events.shape[1])
    precision = np.r_[np.full(shape[0] - 1, EFFECT_SD**-2), BASE_SD**-2][:, None]
    observed, totals = features.T @ events, events.sum(axis=1)
    sparse = csr_array(features)
    # Whitening each alteration's weights by their likely curvature lets the optimiser go straight.
    curvatures = []
    for times in events.T:
        seen = times > 0
        curvature = (features[seen].T * times[seen]) @ features[seen]
        curvatures.append(np.diag(precision[:, 0]) + curvature)
    whitening = np.linalg.inv(np.linalg.cholesky(curvatures))

    def weights_of(flat: Floats) -> Floats:
        return (flat.reshape(shape[1], 1, -1) @ whitening)[:, 0].T

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = weights_of(flat)
        odds = sparse @ weights
        np.exp(odds.clip(-LARGEST_SCORE, LARGEST_SCORE, odds), out=odds)
        odds *= possible
        sums = odds.sum(axis=1)
        expected = sparse.T.multiply(totals / sums) @ odds
        value = totals @ np.log(sums)
        value += (weights * (precision * weights / 2 - observed)).sum()
        gradient = expected - observed + precision * weights
        return float(value), (whitening @ gradient.T[:, :, None]).ravel()

    start = np.zeros(shape).ravel()
    return weights_of(minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-10}).x)
