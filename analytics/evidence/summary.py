"""A pattern's evidence: a row for each study, then the pooled row."""

from typing import Any

import numpy as np

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.evidence import direction
from evotrail.analytics.evidence.tails import log_upper_tails, p_of, terms_of
from evotrail.analytics.evidence.tally import (
    OUTCOMES,
    REVERSE,
    SUPPORTING,
    UNPLACED,
    Carriers,
    Tally,
    counts_by_unit,
)
from evotrail.model.patterns import Pattern

POOLED = "pooled"


def directions(found: Tally, carriers: Carriers, units: list[str]) -> tuple[Ints, Ints, str]:
    """Each unit's supporting and reverse people, a person once, and the pattern's status."""

    def count(chosen: Bools) -> Ints:
        return counts_by_unit(chosen & carriers.counted, carriers, units)

    forward, backward = count(found.outcome == SUPPORTING), count(found.outcome == REVERSE)
    orders_forward = np.array([count(order) for order in found.forward])
    orders_backward = np.array([count(order) for order in found.backward])
    return forward, backward, direction.status(forward, backward, orders_forward, orders_backward)


def log_ps_of(pattern: Pattern, found: Tally, carriers: Carriers, sets: list[Ints]) -> Floats:
    """Against random placement, in each set of the carriers."""
    chances = carriers.matrices.chances(pattern.relations, carriers.rows)
    chances = np.where(found.outcome == UNPLACED, 0, chances)
    supports = np.array([(found.outcome[members] == SUPPORTING).sum() for members in sets])
    return log_upper_tails(terms_of([chances[members] for members in sets]), supports)


def evidence_rows(
    pattern: Pattern,
    found: Tally,
    carriers: Carriers,
    units: list[str],
    assayed: Ints,
    counted: Ints,
) -> list[dict[str, Any]]:
    """`assayed` are each unit's patients, and `counted` those of them who count when pooled."""
    sizes = np.bincount(carriers.unit, minlength=len(units))
    by_unit = np.split(carriers.unit.argsort(kind="stable"), sizes.cumsum()[:-1])
    sets = [*by_unit, np.flatnonzero(carriers.counted)]
    log_ps = log_ps_of(pattern, found, carriers, sets)
    has_order = len(found.forward) > 0

    def row(name: str, patients: int, number: int) -> dict[str, Any]:
        outcome = found.outcome[sets[number]]
        counts = _counts(outcome, carriers.single_biopsy[sets[number]])
        estimates = _estimates(counts, has_order, log_ps[number])
        return {"study": name, "assayed": patients} | counts | estimates

    rows = [
        row(name, int(assayed[unit]), unit)
        | {"counted_elsewhere": int(assayed[unit] - counted[unit])}
        for unit, name in enumerate(units)
    ]
    pooled = row(POOLED, int(counted.sum()), -1) | {"counted_elsewhere": 0}
    if pooled["p"] is not None:
        forward, backward, pooled["status"] = directions(found, carriers, units)
        if has_order:
            pooled |= direction.pool(forward, backward)._asdict()
        if has_order and np.count_nonzero(forward + backward) > 1:
            unit, pooled["p_without_one"] = direction.weakest_without_one(forward, backward)
            pooled["without"] = units[unit]
    return [*rows, pooled]


def _counts(outcome: Ints, single_biopsy: Bools) -> dict[str, int]:
    counts = np.bincount(outcome, minlength=len(OUTCOMES))
    singles = np.bincount(outcome[single_biopsy], minlength=len(OUTCOMES))
    columns = {"carrying": len(outcome)}
    columns |= {key: int(counts[OUTCOMES.index(key)]) for key in _SHOWN}
    for key, kind in (("supporting", SUPPORTING), ("reverse", REVERSE)):
        columns[f"{key}_single"] = int(singles[kind])
        columns[f"{key}_multi"] = int(counts[kind] - singles[kind])
    return columns


def _estimates(counts: dict[str, int], has_order: bool, log_p: float) -> dict[str, Any]:
    columns: dict[str, Any] = dict.fromkeys(_ESTIMATES)
    if has_order:
        informative = counts["supporting"] + counts["reverse"]
    else:
        informative = counts["carrying"] - counts["unplaced"] - counts["uncertain"]
    if not informative:
        return columns | {"status": "not informative"}
    columns["p"] = p_of(log_p)
    if has_order:
        forward, backward = np.array([counts["supporting"], counts["reverse"]])
        low, high = direction.exact_interval(forward, backward)
        columns["share"] = counts["supporting"] / informative
        columns["low"], columns["high"] = float(low), float(high)
        columns["p_direction"] = float(direction.sign_test(forward, backward))
    return columns


_SHOWN = ("supporting", "reverse", "same_clone", "other_branch", "ordered", "uncertain", "unplaced")
_ESTIMATES = ["share", "low", "high", "p", "p_direction", "status"]
_ESTIMATES += ["heterogeneity", "p_heterogeneity", "p_without_one", "without"]
