"""A pattern's evidence: a row for each study, then the pooled row."""

from typing import Any

import numpy as np

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.evidence import direction
from evotrail.analytics.evidence.placement import log_upper_tail, p_of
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


def chances_of(pattern: Pattern, found: Tally, carriers: Carriers) -> Floats:
    """Each carrier's chance of showing the pattern, under random placement."""
    chances = carriers.matrices.chances(pattern.relations)[carriers.rows]
    return np.where(found.outcome == UNPLACED, 0, chances)


def evidence_rows(
    pattern: Pattern,
    found: Tally,
    carriers: Carriers,
    units: list[str],
    assayed: Ints,
    counted: Ints,
) -> list[dict[str, Any]]:
    """`assayed` are each unit's patients, and `counted` those of them who count when pooled."""
    chances = chances_of(pattern, found, carriers)
    has_order = len(found.forward) > 0

    def row(name: str, patients: int, members: Ints) -> dict[str, Any]:
        outcome, single = found.outcome[members], carriers.single_biopsy[members]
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
        result["p"] = p_of(log_upper_tail(chances[members], int(forward)))
        if has_order:
            low, high = direction.exact_interval(forward, backward)
            result |= {
                "share": float(forward / (forward + backward)),
                "low": float(low),
                "high": float(high),
            }
            result["p_direction"] = float(direction.sign_test(forward, backward))
        return result

    by_unit = np.split(
        carriers.unit.argsort(kind="stable"),
        np.bincount(carriers.unit, minlength=len(units)).cumsum()[:-1],
    )
    rows = [
        row(name, int(assayed[unit]), by_unit[unit])
        | {"counted_elsewhere": int(assayed[unit] - counted[unit])}
        for unit, name in enumerate(units)
    ]
    pooled = row(POOLED, int(counted.sum()), np.flatnonzero(carriers.counted)) | {
        "counted_elsewhere": 0
    }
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
