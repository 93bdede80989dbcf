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
    entries: int  # edges in all options: the problem's size


class AllOptions(NamedTuple):
    """All patients' options in flat arrays, with an entry for each edge of each option."""

    counts: Ints  # of each patient's options
    log_weights: Floats
    option: Ints
    earlier: Ints
    later: Ints
    into: Ints  # the option's edges into `later`

    @staticmethod
    def of(patients: list[Candidates]) -> "AllOptions":
        counts = np.array([len(patient.options) for patient in patients])
        option, earlier, later, into = np.concatenate([p.entries for p in patients]).T
        option = option + np.repeat(counts.cumsum() - counts, [len(p.entries) for p in patients])
        log_weights = np.concatenate([patient.log_weights for patient in patients])
        return AllOptions(counts, log_weights, option, earlier, later, into)


def select(
    options: AllOptions, alpha: float, restarts: int, rng: np.random.Generator
) -> TreeChoice:
    """Climbs from each patient's best tree, and from `restarts` random choices.

    Two patients have only the tree A → B. The third's data favour B → A, by 0.6 to 0.4. But each
    edge of that tree has a share of (0 + 1) / (2 + 1) among the others' edges into its driver,
    against (2 + 1) / (2 + 1) for A → B. As 0.6 / 9 is less than 0.4, it takes its second option:

    >>> from evotrail.analytics.revolver.trajectories import DriverTrees
    >>> from evotrail.model.relations import Closure
    >>> def patient(weights, ancestry):
    ...     closure = Closure("s", "P", weights, ["a", "b"], [["A"], ["B"]], ancestry, [], [])
    ...     return DriverTrees(closure, {"A": 1, "B": 2}).options(frozenset({1, 2}))
    >>> sure = patient([1.0], [("a", "b", [1])])
    >>> unsure = patient([0.6, 0.4], [("b", "a", [1]), ("a", "b", [2])])
    >>> found = select(AllOptions.of([sure, sure, unsure]), 1.0, 0, np.random.default_rng(0))
    >>> found.choices, found.consensus
    ([0, 0, 1], {(0, 1): 3, (1, 2): 3})
    """
    problem = _Problem(options, alpha)
    best = problem.climb(problem.first)
    for _ in range(restarts):
        found = problem.climb(problem.first + rng.integers(problem.counts))
        if found.objective > best.objective + IMPROVEMENT:
            best = found
    choices = (best.chosen - problem.first).tolist()
    return TreeChoice(
        choices, problem.consensus(best.chosen), best.objective, best.converged, len(problem.edge)
    )


class _Summit(NamedTuple):
    chosen: Ints
    objective: float
    converged: bool


class _Problem:
    def __init__(self, options: AllOptions, alpha: float) -> None:
        self.alpha = alpha
        self._summits: dict[bytes, _Summit] = {}  # most climbs end at one of a few
        self.counts, self.log_weights, self.option, earlier, self.later, self.into = options
        self.first = self.counts.cumsum() - self.counts
        self.owner = np.repeat(np.arange(len(self.counts)), self.counts)
        patient = self.owner[self.option]
        self.drivers = int(max(earlier.max(), self.later.max())) + 1
        self.codes, self.edge = np.unique(earlier * self.drivers + self.later, return_inverse=True)
        # The same edges and later ends, numbered apart for each patient, to take out its share.
        _, self.patient_edge = np.unique(patient * len(self.codes) + self.edge, return_inverse=True)
        _, self.patient_later = np.unique(patient * self.drivers + self.later, return_inverse=True)

    def climb(self, chosen: Ints) -> _Summit:
        visits: Counter[bytes] = Counter()
        best = _Summit(chosen, -np.inf, False)
        for _ in range(MAX_ROUNDS):
            state = chosen.tobytes()
            if state in self._summits:
                return self._summits[state]
            if visits[state] == 2:
                break
            visits[state] += 1
            objectives = self._objectives(chosen)
            total = float(objectives[chosen].sum())
            highest = np.maximum.reduceat(objectives, self.first)
            gains = highest - objectives[chosen]
            switching = gains > IMPROVEMENT
            if not switching.any():
                self._summits[state] = _Summit(chosen, total, True)
                return self._summits[state]
            if total > best.objective:
                best = _Summit(chosen, total, False)
            if visits[state] == 2:
                # A cycle: patients keep trading places. Let one move while the others wait.
                switching = np.arange(len(gains)) == gains.argmax()
            leaders = np.flatnonzero(objectives >= highest[self.owner] - IMPROVEMENT / 2)
            chosen = np.where(switching, leaders[np.searchsorted(leaders, self.first)], chosen)
        return best

    def consensus(self, chosen: Ints) -> dict[NumberedEdge, int]:
        counts = np.bincount(self.edge, self._held(chosen)).astype(int)
        found = zip(self.codes[counts > 0].tolist(), counts[counts > 0].tolist(), strict=True)
        return {divmod(code, self.drivers): count for code, count in found}

    def _held(self, chosen: Ints) -> Floats:
        current = np.zeros(len(self.owner))
        current[chosen] = 1
        return np.asarray(current[self.option])

    def _objectives(self, chosen: Ints) -> Floats:
        """Of every option, with its patient's current edges swapped for the option's own."""
        held = self._held(chosen)

        def among_others(kind: Ints, patient_kind: Ints) -> Floats:
            everyone = np.bincount(kind, held).take(kind)
            return np.asarray(everyone - np.bincount(patient_kind, held).take(patient_kind))

        with_edge = among_others(self.edge, self.patient_edge)
        into_later = among_others(self.later, self.patient_later)
        shares = (with_edge + 1) / (into_later + self.into)
        return self.log_weights + self.alpha * np.bincount(self.option, np.log(shares))
