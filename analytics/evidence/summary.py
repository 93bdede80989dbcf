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
    pairs = (np.array([count(own) for own in way]) for way in (found.forward, found.backward))
    return forward, backward, direction.status(forward, backward, *pairs)


def log_ps_of(pattern: Pattern, found: Tally, carriers: Carriers, sets: list[Ints]) -> Floats:
    """Against random placement, in each set of the carriers."""
    chances = carriers.matrices.chances(pattern.relations, carriers.rows)
    chances = np.where(found.outcome == UNPLACED, 0, chances)
    supports = np.array([(found.outcome[own] == SUPPORTING).sum() for own in sets])
    return log_upper_tails(terms_of([chances[own] for own in sets]), supports)


def evidence_rows(
    pattern: Pattern,
    found: Tally,
    carriers: Carriers,
    units: list[str],
    assayed: Ints,
    counted: Ints,
) -> list[dict[str, Any]]:
    """`assayed` are each unit's patients, and `counted` those of them who count when pooled."""
    by_unit = np.split(
        carriers.unit.argsort(kind="stable"),
        np.bincount(carriers.unit, minlength=len(units)).cumsum()[:-1],
    )
    sets = [*by_unit, np.flatnonzero(carriers.counted)]
    log_ps = log_ps_of(pattern, found, carriers, sets)
    has_order = len(found.forward) > 0

    def row(name: str, patients: int, number: int) -> dict[str, Any]:
        outcome, single = found.outcome[sets[number]], carriers.single_biopsy[sets[number]]
        counts = np.bincount(outcome, minlength=len(OUTCOMES))
        singles = np.bincount(outcome[single], minlength=len(OUTCOMES))
        forward, backward = counts[SUPPORTING], counts[REVERSE]
        result = {"study": name, "assayed": patients, "carrying": len(outcome)}
        result |= {key: int(counts[OUTCOMES.index(key)]) for key in _SHOWN}
        for key, kind in (("supporting", SUPPORTING), ("reverse", REVERSE)):
            result |= {
                f"{key}_single": int(singles[kind]),
                f"{key}_multi": int(counts[kind] - singles[kind]),
            }
        result |= dict.fromkeys(_ESTIMATES)
        undecided = counts[UNPLACED] + counts[OUTCOMES.index("uncertain")]
        if not (forward + backward if has_order else len(outcome) - undecided):
            return result | {"status": "not informative"}
        result["p"] = p_of(log_ps[number])
        if has_order:
            low, high = direction.exact_interval(forward, backward)
            result |= {
                "share": float(forward / (forward + backward)),
                "low": float(low),
                "high": float(high),
            }
            result["p_direction"] = float(direction.sign_test(forward, backward))
        return result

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


_SHOWN = ("supporting", "reverse", "same_clone", "other_branch", "ordered", "uncertain", "unplaced")
_ESTIMATES = ["share", "low", "high", "p", "p_direction", "status"]
_ESTIMATES += ["heterogeneity", "p_heterogeneity", "p_without_one", "without"]
