"""Survival curves and tests, from lifelines."""

import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd
from lifelines import CoxPHFitter, KaplanMeierFitter
from lifelines.exceptions import ConvergenceError
from lifelines.statistics import multivariate_logrank_test
from lifelines.utils import concordance_index

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.survival.cox import Cox, Outcomes

FEWEST_EXPECTED = 5  # events in every group, for the chi-squared approximation to hold
SHUFFLES = 9_999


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
    median = KaplanMeierFitter().fit(months, event).median_survival_time_ if len(months) else np.inf
    return float(median) if np.isfinite(median) else None


def log_rank(groups: Ints, outcomes: Outcomes) -> tuple[float | None, str | None]:
    """For one study's groups, if they were not chosen on these outcomes: p, and the test's name."""
    labels, member, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    if len(labels) < 2 or not outcomes.event.any():
        return None, None
    residuals = Cox(np.zeros((len(groups), 0)), outcomes).residuals()
    if sizes.min() * outcomes.event.mean() >= FEWEST_EXPECTED:
        return float(
            multivariate_logrank_test(outcomes.months, groups, outcomes.event).p_value
        ), "log-rank"

    def statistic(scores: Floats) -> float:
        return float((np.bincount(member, scores) ** 2 / sizes).sum())

    rng, observed = np.random.default_rng(0), statistic(residuals) - 1e-9
    beaten = sum(statistic(rng.permutation(residuals)) >= observed for _ in range(SHUFFLES))
    return (1 + beaten) / (1 + SHUFFLES), "log-rank by permutation"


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
        own = outcomes.stratum == stratum
        try:
            indices.append(concordance_index(outcomes.months[own], -risk[own], outcomes.event[own]))
            weights.append(outcomes.event[own].sum())
        except ZeroDivisionError:  # no pair of patients can be compared
            continue
    return float(np.average(indices, weights=weights)) if indices else None
