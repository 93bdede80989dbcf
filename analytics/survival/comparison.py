"""Survival curves and tests, from lifelines."""

import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd
from lifelines import CoxPHFitter, KaplanMeierFitter
from lifelines.exceptions import ConvergenceError
from lifelines.statistics import multivariate_logrank_test
from lifelines.utils import concordance_index
from scipy.stats import permutation_test

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.survival.cox import Cox, Outcomes

FEWEST_EXPECTED = 5  # events in every group, for the chi-squared approximation to hold
SHUFFLES = 9_999  # or every permutation, if there are no more than this
CELLS_AT_ONCE = 50_000  # shuffles × patients


class HazardRatio(NamedTuple):
    ratio: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan


def kaplan_meier(months: Floats, event: Bools) -> pd.DataFrame:
    """`months`, `survival`, and its 95% interval `low` to `high`."""
    fitted = KaplanMeierFitter().fit(months, event)
    columns = np.column_stack(
        [fitted.timeline, fitted.survival_function_, fitted.confidence_interval_]
    )
    return pd.DataFrame(columns, columns=["months", "survival", "low", "high"])


def median_months(months: Floats, event: Bools) -> float | None:
    if not len(months):
        return None
    median = KaplanMeierFitter().fit(months, event).median_survival_time_
    return float(median) if np.isfinite(median) else None


def log_rank(groups: Ints, outcomes: Outcomes) -> tuple[float | None, str | None]:
    """For one study's groups, if they were not chosen on these outcomes: p, and the test's name."""
    labels, member, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    if len(labels) < 2 or not outcomes.event.any():
        return None, None
    if sizes.min() * outcomes.event.mean() >= FEWEST_EXPECTED:
        test = multivariate_logrank_test(outcomes.months, groups, outcomes.event)
        return float(test.p_value), "log-rank"

    in_group = np.eye(len(labels))[member]

    def statistic(residuals: Floats, axis: int) -> Floats:
        totals = residuals @ in_group
        # Rounding keeps equal sums equal, whatever the order of their terms.
        return np.asarray(np.round((totals**2 / sizes).sum(axis=axis), 9))

    test = permutation_test(
        [Cox(np.zeros((len(groups), 0)), outcomes).residuals()],
        statistic,
        permutation_type="pairings",
        vectorized=True,
        n_resamples=SHUFFLES,
        batch=max(1, CELLS_AT_ONCE // len(groups)),
        alternative="greater",
        random_state=np.random.default_rng(0),
    )
    return float(test.pvalue), "log-rank by permutation"


def hazard_ratio(exposed: Bools, outcomes: Outcomes) -> HazardRatio:
    """From a Cox model stratified by study, with its likelihood-ratio test."""
    data = pd.DataFrame(outcomes._asdict() | {"exposed": exposed.astype(float)})
    strata = data.groupby("stratum")
    data = data[(strata["exposed"].transform("nunique") > 1) & strata["event"].transform("any")]
    if data.empty:
        return HazardRatio()
    try:
        with warnings.catch_warnings(action="ignore"):
            fitted = CoxPHFitter().fit(data, "months", "event", strata=["stratum"])
            p = float(fitted.log_likelihood_ratio_test().p_value)
    except ConvergenceError:
        return HazardRatio()
    if data.groupby("exposed")["event"].sum().min() == 0:
        return HazardRatio(p=p)  # with no event on one side, the ratio has no finite estimate
    with np.errstate(over="ignore"):
        low, high = np.exp(fitted.confidence_intervals_.iloc[0])
    return HazardRatio(float(fitted.hazard_ratios_.iloc[0]), float(low), float(high), p)


def concordance(risk: Floats, outcomes: Outcomes) -> float | None:
    """Harrell's index within each stratum, weighted by events."""
    indices, weights = [], []
    for stratum in np.unique(outcomes.stratum):
        inside = outcomes.stratum == stratum
        try:
            indices.append(
                concordance_index(outcomes.months[inside], -risk[inside], outcomes.event[inside])
            )
            weights.append(outcomes.event[inside].sum())
        except ZeroDivisionError:  # no pair of patients can be compared
            continue
    return float(np.average(indices, weights=weights)) if indices else None
