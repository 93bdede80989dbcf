"""Selects one tree for each patient, by its score and its agreement with the others'."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Floats, Ints
from evotrail.analytics.revolver.trajectories import Candidates, NumberedEdge

MAX_ROUNDS = 200
IMPROVEMENT = 1e-9  # less than this is rounding


class TreeChoice(NamedTuple):
    choices: list[int]  # of each patient's options
    consensus: dict[NumberedEdge, int]
    objective: float
    converged: bool
    entries: int  # pairs in all options: the problem's size


def select(
    patients: list[Candidates], alpha: float, restarts: int, rng: np.random.Generator
) -> TreeChoice:
    problem = _Problem(patients, alpha)
    best = problem.climb(problem.first)
    for _ in range(restarts):
        found = problem.climb(problem.first + rng.integers(problem.counts))
        if found.objective > best.objective + IMPROVEMENT:
            best = found
    choices = (best.chosen - problem.first).tolist()
    return TreeChoice(
        choices, problem.consensus(best.chosen), best.objective, best.converged, len(problem.pair)
    )


class _Summit(NamedTuple):
    chosen: Ints
    objective: float
    converged: bool


class _Problem:
    """All patients' options in flat arrays, with an entry for each pair of each option."""

    def __init__(self, patients: list[Candidates], alpha: float) -> None:
        self.alpha = alpha
        self.counts = np.array([len(patient.options) for patient in patients])
        self.first = self.counts.cumsum() - self.counts
        self.log_weights = np.concatenate([patient.log_weights for patient in patients])
        self.owner = np.repeat(np.arange(len(patients)), self.counts)

        patient = np.repeat(np.arange(len(patients)), [len(own.entries) for own in patients])
        option, earlier, self.later, self.into = np.concatenate([p.entries for p in patients]).T
        self.option = option + self.first[patient]
        self.drivers = int(max(earlier.max(), self.later.max())) + 1
        self.codes, self.pair = np.unique(earlier * self.drivers + self.later, return_inverse=True)
        self.own_pair = np.unique(patient * len(self.codes) + self.pair, return_inverse=True)[1]
        self.own_later = np.unique(patient * self.drivers + self.later, return_inverse=True)[1]

    def climb(self, chosen: Ints) -> _Summit:
        visits: Counter[bytes] = Counter()
        best = _Summit(chosen, -np.inf, False)
        while visits[state := chosen.tobytes()] < 2 and visits.total() < MAX_ROUNDS:
            visits[state] += 1
            objectives = self._objectives(chosen)
            total = float(objectives[chosen].sum())
            highest = np.maximum.reduceat(objectives, self.first)
            gains = highest - objectives[chosen]
            switching = gains > IMPROVEMENT
            if not switching.any():
                return _Summit(chosen, total, True)
            if total > best.objective:
                best = _Summit(chosen, total, False)
            if visits[state] == 2:
                # A cycle: patients keep trading places. Let one move while the others wait.
                switching = np.arange(len(gains)) == gains.argmax()
            leaders = np.flatnonzero(objectives >= highest[self.owner] - IMPROVEMENT / 2)
            chosen = np.where(switching, leaders[np.searchsorted(leaders, self.first)], chosen)
        return best

    def consensus(self, chosen: Ints) -> dict[NumberedEdge, int]:
        counts = np.bincount(self.pair, self._held(chosen)).astype(int)
        found = zip(self.codes[counts > 0].tolist(), counts[counts > 0].tolist(), strict=True)
        return {divmod(code, self.drivers): count for code, count in found}

    def _held(self, chosen: Ints) -> Floats:
        current = np.zeros(len(self.owner))
        current[chosen] = 1
        return np.asarray(current[self.option])

    def _objectives(self, chosen: Ints) -> Floats:
        """Of every option, with its patient's current pairs swapped for the option's own."""
        held = self._held(chosen)

        def among_others(kind: Ints, own_kind: Ints) -> Floats:
            return np.asarray(np.bincount(kind, held)[kind] - np.bincount(own_kind, held)[own_kind])

        shares = (among_others(self.pair, self.own_pair) + 1) / (
            among_others(self.later, self.own_later) + self.into
        )
        return self.log_weights + self.alpha * np.bincount(self.option, np.log(shares))
