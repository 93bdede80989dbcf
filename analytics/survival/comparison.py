"""Survival curves and concordance, from lifelines."""

import numpy as np
import pandas as pd
from lifelines import KaplanMeierFitter
from lifelines.utils import concordance_index

from evotrail.analytics.arrays import Bools, Floats
from evotrail.analytics.survival.cox import Outcomes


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
