"""What a patient's stratum and covariates say of its survival, and tests of what adds to that."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.stats import chi2

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.survival.cox import RIDGE, Cox, Outcomes

CELLS_AT_ONCE = 4_000_000  # shuffles × patients
MOST_BLOCKS = 5  # of a stratum
BLOCK_PATIENTS = 20
FEWEST_EXPECTED = 5  # events in every group, for the chi-squared approximation to hold
SHUFFLES = 9_999  # where it does not
NOTHING = 1e-6  # of a 0/1 column's variation, once the covariates have taken their share
Z = 1.96
WIDEST_ERROR = 5  # of a log hazard ratio; past it, only the ridge bounds the estimate


class HazardRatio(NamedTuple):
    ratio: float = np.nan
    low: float = np.nan
    high: float = np.nan


class Baseline:
    """A Cox model of the covariates alone, with a baseline hazard for each stratum."""

    def __init__(self, outcomes: Outcomes, covariates: Floats | None = None) -> None:
        self.outcomes = outcomes
        self._given = np.zeros((len(outcomes.event), 0)) if covariates is None else covariates

    def rows(self, chosen: Bools) -> "Baseline":
        return Baseline(self.outcomes.rows(chosen), self._given[chosen])

    def also_allowing_for(self, more: Floats) -> "Baseline":
        return Baseline(self.outcomes, np.column_stack([self._given, more]))

    @cached_property
    def covariates(self) -> Floats:
        """Uncorrelated and of unit variance, less any that the strata or the others explain."""
        return _basis(_centred(self._given, self.outcomes.stratum))

    @cached_property
    def _coefficients(self) -> Floats:
        return Cox(self.covariates, self.outcomes).fit()

    @cached_property
    def residuals(self) -> Floats:
        return Cox(self.covariates, self.outcomes).residuals(self._coefficients)

    @cached_property
    def _blocks(self) -> Ints:
        """Patients of one stratum and of like risk, whose residuals can change places."""
        risk, stratum = (self.covariates @ self._coefficients).round(9), self.outcomes.stratum
        blocks = stratum * MOST_BLOCKS
        for label in np.unique(stratum):
            inside = stratum == label
            count = np.clip(inside.sum() // BLOCK_PATIENTS, 1, MOST_BLOCKS)
            cuts = np.quantile(risk[inside], np.arange(1, count) / count, method="lower")
            blocks[inside] += np.searchsorted(cuts, risk[inside])
        return np.unique_inverse(blocks).inverse_indices.astype(np.int64)

    def _scores(self, x: Floats, shuffles: int, rng: np.random.Generator) -> Iterator[Floats]:
        """Rows of each column's standardised Cox score: the data's, then batches of shuffles."""
        covariates = _basis(_centred(self.covariates, self._blocks))
        x = _centred(x, self._blocks)
        x -= covariates @ (covariates.T @ x) / len(x)
        residuals = _centred(self.residuals[:, None], self._blocks)[:, 0]
        noise = np.bincount(self._blocks, residuals**2) / np.bincount(self._blocks)
        variance = noise[self._blocks] @ x**2
        x = np.where(variance > NOTHING, x / np.sqrt(np.maximum(variance, NOTHING)), 0)
        yield (residuals @ x)[None]

        # SciPy's permutation_test has no blocks, and sorting its shuffles into them is slower.
        parts = [(residuals[self._blocks == n], x[self._blocks == n]) for n in range(len(noise))]
        batch_size = max(1, CELLS_AT_ONCE // len(x))
        for done in range(0, shuffles, batch_size):
            rows = min(batch_size, shuffles - done)
            yield np.asarray(
                sum(rng.permuted(np.tile(left, (rows, 1)), axis=1) @ part for left, part in parts)
            )

    def p_of_each(self, x: Floats, shuffles: int, rng: np.random.Generator) -> Floats:
        """For each column: how often a shuffle gives any column so large a score."""
        batches = self._scores(x, shuffles, rng)
        observed = np.abs(next(batches)[0])
        largest = np.concatenate([np.abs(batch).max(axis=1, initial=0) for batch in batches])
        beaten = shuffles - np.searchsorted(np.sort(largest), observed - 1e-9)
        return np.asarray((1 + beaten) / (1 + shuffles))

    def score(self, x: Floats) -> tuple[Floats, Floats]:
        """The columns' excess events, and their covariance, given the covariates."""
        size = len(self._coefficients)
        model = Cox(np.column_stack([self.covariates, x]), self.outcomes)
        gradient, information = model.derivatives(np.r_[self._coefficients, np.zeros(x.shape[1])])
        between = information[:size, size:]
        explained = np.linalg.lstsq(information[:size, :size], between, rcond=None)[0]
        excess = gradient[size:] - gradient[:size] @ explained
        return excess, information[size:, size:] - between.T @ explained

    def log_rank(self, groups: Ints) -> tuple[float | None, str | None]:
        """For groups that were not chosen on these outcomes: p, and the test's name."""
        labels, member = np.unique(groups, return_inverse=True)
        if len(labels) < 2 or not self.outcomes.event.any():
            return None, None
        in_group = np.eye(len(labels))[member]
        excess, covariance = self.score(in_group)
        variances, axes = np.linalg.eigh(covariance)
        informative = variances > NOTHING
        if not informative.any():
            return None, None
        if variances[informative].min() >= FEWEST_EXPECTED:
            statistic = ((excess @ axes)[informative] ** 2 / variances[informative]).sum()
            return float(chi2.sf(statistic, informative.sum())), "log-rank"
        batches = self._scores(in_group, SHUFFLES, np.random.default_rng(0))
        statistics = np.concatenate([(batch**2).sum(axis=1) for batch in batches])
        return float((statistics >= statistics[0] - 1e-9).mean()), "log-rank by permutation"

    def hazard_ratios(self, groups: Ints) -> dict[int, HazardRatio]:
        """Of each group against the first, with a 95% interval, where they can be compared."""
        labels, member = np.unique(groups, return_inverse=True)
        events = np.bincount(member, self.outcomes.event)
        if len(labels) < 2 or not events[0]:
            return {}
        model = Cox(np.c_[self.covariates, np.eye(len(labels))[member, 1:]], self.outcomes)
        coefficients = model.fit()
        information = model.derivatives(coefficients)[1] + RIDGE * np.eye(len(coefficients))
        errors = np.sqrt(np.linalg.inv(information).diagonal())
        first = self.covariates.shape[1]
        return {
            label: HazardRatio(*np.exp(effect + error * np.array([0, -Z, Z])).tolist())
            for label, effect, error in zip(
                labels[1:].tolist(), coefficients[first:], errors[first:], strict=True
            )
            if error < WIDEST_ERROR
        }


def _centred(x: Floats, labels: Ints) -> Floats:
    """Less the mean of the rows with the same label."""
    _, member, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    totals = np.zeros((len(sizes), x.shape[1]))
    np.add.at(totals, member, x)
    return np.asarray(x - (totals / sizes[:, None])[member])


def _basis(centred: Floats) -> Floats:
    directions, lengths, _ = np.linalg.svd(centred, full_matrices=False)
    return np.asarray(directions[:, lengths**2 > NOTHING] * np.sqrt(len(centred)))
