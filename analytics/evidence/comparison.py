"""Two runs, a run and a cohort, or two cohorts, side by side."""

from collections import Counter

import numpy as np
import pandas as pd

from evotrail.model.names import Edge
from evotrail.model.relations import Order

_COUNTS = ["supporting_first", "reverse_first", "supporting_second", "reverse_second"]


def two_runs(first: Counter[Edge], second: Counter[Edge]) -> pd.DataFrame:
    def verdict(edge: Edge) -> str:
        if edge in first and edge in second:
            return "both"
        if edge[::-1] in (second if edge in first else first):
            return "reversed"
        return "first only" if edge in first else "second only"

    edges = sorted({*first, *second}, key=lambda edge: (-first[edge] - second[edge], edge))
    rows = [(*edge, first[edge], second[edge], verdict(edge)) for edge in edges]
    return pd.DataFrame(
        rows, columns=["from", "to", "patients_first", "patients_second", "verdict"]
    )


def run_and_cohort(edges: Counter[Edge], orders: Counter[Order]) -> pd.DataFrame:
    from evotrail.analytics.evidence.direction import has_direction, sign_test

    rows = [(*edge, count, orders[edge], orders[edge[::-1]]) for edge, count in edges.items()]
    frame = pd.DataFrame(rows, columns=["from", "to", "patients", "supporting", "reverse"])
    forward, backward = frame["supporting"].to_numpy(int), frame["reverse"].to_numpy(int)
    return frame.assign(
        p_direction=np.where(forward + backward > 0, sign_test(forward, backward), np.nan),
        verdict=list(map(_verdict, forward - backward)),
        significant=has_direction(forward, backward),
    )


def two_cohorts(first: Counter[Order], second: Counter[Order]) -> pd.DataFrame:
    from scipy.stats import false_discovery_control, fisher_exact

    from evotrail.analytics.evidence.direction import has_direction

    both = first + second
    rows = []
    for order in both:
        reverse = (order[1], order[0])
        if (both[order], reverse) > (both[reverse], order):  # each pair once, the commoner way
            table = [[first[order], first[reverse]], [second[order], second[reverse]]]
            p = fisher_exact(table).pvalue if all(map(any, table)) else np.nan
            agreement = (first[order] - first[reverse]) * (second[order] - second[reverse])
            place = (np.isnan(p), -both[order] - both[reverse], order)
            rows.append((place, (*order, *table[0], *table[1], p, _verdict(agreement))))
    columns = ["from", "to", *_COUNTS, "p_difference", "verdict"]
    frame = pd.DataFrame([row for _, row in sorted(rows)], columns=columns)
    tested = frame["p_difference"].dropna().astype(float)
    frame.insert(7, "fdr", pd.Series(false_discovery_control(tested), tested.index))
    counts = frame[_COUNTS].to_numpy(int).T
    return frame.assign(significant=has_direction(*counts[:2]) & has_direction(*counts[2:]))


def _verdict(agreement: int) -> str:
    if agreement == 0:
        return "no evidence"
    return "consistent" if agreement > 0 else "inconsistent"
