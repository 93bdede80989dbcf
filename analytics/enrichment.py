"""Whether a group holds more of a clinical label than the other patients do."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import fisher_exact
from scipy.stats.contingency import odds_ratio

from evotrail.analytics.arrays import Ints
from evotrail.model.errors import require

MOST_LABELS = 50


def enrichment(groups: Ints, labels: Sequence[Any]) -> pd.DataFrame:
    """One-sided Fisher tests, Bonferroni-adjusted, among the grouped patients with a label."""
    known = (groups > 0) & np.array([label is not None for label in labels], dtype=bool)
    counts = pd.crosstab(groups[known], np.array(list(map(str, labels)))[known])
    require(
        counts.shape[1] <= MOST_LABELS,
        f"The column has {counts.shape[1]:,} values; choose one with a few labels.",
    )
    rows = []
    for group in counts.index:
        for label in counts.columns:
            both = counts[label][group]
            size = counts.loc[group].sum()
            labelled = counts[label].sum()
            table = [[both, size - both], [labelled - both, known.sum() - size - labelled + both]]
            odds = odds_ratio(table)
            p = fisher_exact(table, alternative="greater").pvalue
            rows.append((group, label, size, both, odds.statistic, *odds.confidence_interval(), p))
    columns = ["group", "label", "patients", "labelled", "odds_ratio", "low", "high", "p"]
    frame = pd.DataFrame(rows, columns=columns)
    return frame.assign(p_adjusted=np.minimum(frame["p"] * len(frame), 1))
