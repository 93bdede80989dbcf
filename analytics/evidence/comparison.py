"""Two runs, a run and a cohort, or two cohorts, side by side."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from evotrail.analytics.arrays import Floats
from evotrail.analytics.evidence.cohort import Cohort, order_counts
from evotrail.analytics.evidence.direction import Direction, weigh_orders
from evotrail.analytics.evidence.pooling import heterogeneity
from evotrail.analytics.evidence.sources import OrderCarriers
from evotrail.model.names import Edge
from evotrail.model.relations import Order
from evotrail.model.selection import Related, Selection
from evotrail.model.thresholds import SIGNIFICANT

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


def run_and_cohort(edges: Counter[Edge], patients: list[Related]) -> pd.DataFrame:
    called = order_counts(patients)
    rows = [(*edge, count, called[edge], called[edge[::-1]]) for edge, count in edges.items()]
    frame = pd.DataFrame(rows, columns=["from", "to", "patients", "supporting", "reverse"])
    side = _weigh(patients, list(edges))
    return frame.assign(
        p_direction=side.p,
        fdr=side.fdr,
        verdict=list(map(_verdict, side.sign)),
        significant=side.sign != 0,
    )


def two_cohorts(first: list[Related], second: list[Related]) -> pd.DataFrame:
    in_first, in_second = order_counts(first), order_counts(second)
    both = in_first + in_second
    # Each pair once, the commoner way round.
    orders = [o for o in both if (both[o], o[::-1]) > (both[o[::-1]], o)]
    orders.sort(key=lambda order: (-both[order] - both[order[::-1]], order))
    rows = [(*o, in_first[o], in_first[o[::-1]], in_second[o], in_second[o[::-1]]) for o in orders]
    a, b = _weigh(first, orders), _weigh(second, orders)
    difference = _p_of_difference(a.direction, b.direction)
    frame = pd.DataFrame(rows, columns=["from", "to", *_COUNTS]).assign(
        p_first=a.p,
        p_second=b.p,
        p_difference=difference,
        fdr=_false_discovery_rates(difference),
    )
    # A verdict needs both sides, so its p is the weaker side's.
    significant = _false_discovery_rates(np.maximum(a.p, b.p)) < SIGNIFICANT
    agreement = np.sign(a.direction.z * b.direction.z) * significant
    frame = frame.assign(verdict=list(map(_verdict, agreement)), significant=significant)
    return frame.iloc[np.isnan(difference).argsort(kind="stable")].reset_index(drop=True)


def between_units(
    patients: list[Related], selection: Selection, units: Collection[str], orders: list[Order]
) -> pd.DataFrame:
    """For each order: the `units` in which it is significant either way, and if they differ."""
    unit_of = {part: unit for part, unit in selection.unit_of().items() if unit in units}
    members = [patient for patient in patients if selection.part_of(patient.key) in unit_of]
    cohort = Cohort(members, unit_of, {name for order in orders for name in order}, selection.parts)
    carriers = (OrderCarriers.among(cohort.carriers(order)) for order in orders)
    rows = []
    for order, (found, _) in zip(
        orders, weigh_orders(cohort.sources, carriers, len(cohort.units)), strict=True
    ):
        side = np.sign(found.z) * (found.p < SIGNIFICANT)
        forward, backward = (list(compress(cohort.units, side == sign)) for sign in (1, -1))
        rows.append((*order, forward, backward, *heterogeneity(*found.equivalent)))
    columns = ["from", "to", "significant_in", "reversed_in", "heterogeneity", "p_heterogeneity"]
    frame = pd.DataFrame(rows, columns=columns)
    frame["fdr"] = _false_discovery_rates(frame["p_heterogeneity"].to_numpy(float))
    return frame.sort_values("p_heterogeneity", kind="stable", ignore_index=True)


class _Weighed(NamedTuple):
    """With an entry for each order."""

    direction: Direction
    p: Floats  # NaN where no carrier informs it
    fdr: Floats
    sign: Floats  # of a significant direction, or 0


def _weigh(patients: list[Related], orders: list[Order]) -> _Weighed:
    names = {name for order in orders for name in order}
    cohort = Cohort.by_study(patients, names)
    carriers = (OrderCarriers.among(cohort.carriers(order)) for order in orders)
    found = weigh_orders(cohort.sources, carriers, max(1, len(cohort.units)))
    pooled = [Direction(np.zeros((0, 3)), np.zeros(0), np.zeros(0), np.zeros(0, bool), np.zeros(0))]
    pooled += [tested.direction.pooled() for tested in found]
    direction = Direction(*map(np.concatenate, zip(*pooled, strict=True)))
    p = np.where(direction.worth > 0, direction.p, np.nan)
    fdr = _false_discovery_rates(p)
    return _Weighed(direction, p, fdr, np.sign(direction.z) * (fdr < SIGNIFICANT))


def _p_of_difference(first: Direction, second: Direction) -> Floats:
    """Fisher's test, on the whole numbers of surely ordered patients that each side is worth."""
    tables = np.rint([first.equivalent, second.equivalent]).astype(int).transpose(2, 0, 1)
    return np.array([_fisher(*map(tuple, table.tolist())) for table in tables])


@lru_cache(10_000)
def _fisher(first: tuple[int, int], second: tuple[int, int]) -> float:
    from scipy.stats import fisher_exact

    return float(fisher_exact([first, second]).pvalue) if any(first) and any(second) else np.nan


def _false_discovery_rates(p: Floats) -> Floats:
    from scipy.stats import false_discovery_control

    rates = np.full(len(p), np.nan)
    rates[~np.isnan(p)] = false_discovery_control(p[~np.isnan(p)])
    return rates


def _verdict(agreement: float) -> str:
    if agreement == 0:
        return "no evidence"
    return "consistent" if agreement > 0 else "inconsistent"
