"""A pattern's evidence: a row for each study, then the pooled row."""

from typing import Any

import numpy as np

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.evidence import statuses
from evotrail.analytics.evidence.direction import Direction, weigh_orders
from evotrail.analytics.evidence.pooling import interval, pool
from evotrail.analytics.evidence.sources import OrderCarriers, Sources
from evotrail.analytics.evidence.tails import log_upper_tails, p_of, terms_of
from evotrail.analytics.evidence.tally import OUTCOMES, REVERSE, SUPPORTING, UNPLACED, Carriers
from evotrail.model.patterns import Pattern
from evotrail.model.statuses import MEANINGS, Status
from evotrail.model.thresholds import SIGNIFICANT

POOLED = "pooled"
Row = dict[str, Any]

_SHOWN = ("supporting", "reverse", "same_clone", "other_branch", "ordered", "uncertain", "unplaced")
_SHARES = ("share_first", "share_reverse", "share_neither")
_ESTIMATES = [*_SHARES, "share", "low", "high", "p", "p_direction", "status"]
_ESTIMATES += ["heterogeneity", "p_heterogeneity", "p_without_one", "without"]


class Summary:
    def __init__(
        self,
        pattern: Pattern,
        outcome: Ints,
        carriers: Carriers,
        sources: Sources,
        units: list[str],
    ) -> None:
        self._pattern, self._outcome, self._carriers, self._units = (
            pattern,
            outcome,
            carriers,
            units,
        )
        self._members = [carriers.unit == unit for unit in range(len(units))]
        self._log_ps = log_ps_of(pattern, outcome, carriers, [*self._members, carriers.counted])
        orders = [OrderCarriers.among(carriers, *order) for order in pattern.orders()]
        # A unit's row has all of its patients, and the pooled row each person once.
        if not carriers.counted.all():
            orders += [order.of(carriers.counted) for order in orders]
        found = [tested.direction for tested in weigh_orders(sources, orders, len(units))]
        count = len(pattern.orders())
        self._of_all, self._of_counted = found[:count], found[len(found) - count :]

    def rows(self, assayed: Ints, counted: Ints, tests: int) -> list[Row]:
        """`assayed` are each unit's patients, and `counted` those of them who count when pooled."""
        rows = [
            self._row(name, int(assayed[unit]), self._members[unit], self._log_ps[unit])
            | {"counted_elsewhere": int(assayed[unit] - counted[unit])}
            for unit, name in enumerate(self._units)
        ]
        pooled = self._row(POOLED, int(counted.sum()), self._carriers.counted, self._log_ps[-1])
        pooled["counted_elsewhere"] = 0
        if self._of_all:
            self._add_directions(rows, pooled, tests)
        else:
            for row in (row for row in rows if row["p"] is not None):
                row["status"] = _by_placement(row["p"], tests)
            if pooled["p"] is not None:
                found = (self._pattern, self._outcome, self._carriers)
                pooled["status"] = placement_status(*found, tests)
        for row in (*rows, pooled):
            row |= {"status": str(row["status"]), "meaning": MEANINGS[row["status"]]}
        return [*rows, pooled]

    def _row(self, name: str, assayed: int, members: Bools, log_p: float) -> Row:
        counts = _counts(self._outcome[members], self._carriers.single_biopsy[members])
        row = {"study": name, "assayed": assayed} | counts | dict.fromkeys(_ESTIMATES)
        if self._of_all:
            informative = counts["supporting"] + counts["reverse"]
        else:
            informative = counts["carrying"] - counts["unplaced"] - counts["uncertain"]
        return row | {"p": p_of(log_p) if informative else None, "status": Status.NOT_INFORMATIVE}

    def _add_directions(self, rows: list[Row], pooled: Row, tests: int) -> None:
        estimates = list(map(_estimates, self._of_all))
        by_order = [statuses.unit_statuses(direction, tests) for direction in self._of_all]
        weakest = np.argmin([direction.z for direction in self._of_all], axis=0)
        for unit, row in enumerate(rows):
            row |= estimates[weakest[unit]][unit]
            row["status"] = statuses.weakest(of_order[unit] for of_order in by_order)
            if len(self._pattern.fixed()) > 1:
                row["status"] = statuses.weakest([row["status"], _by_placement(row["p"], tests)])

        found = (self._pattern, self._outcome, self._carriers)
        direction, pooled["status"] = pattern_direction(self._of_counted, *found, tests)
        pooled |= _estimates(direction.pooled())[0]
        (informative,) = direction.worth.nonzero()
        if len(informative) > 1:
            if pooled["share"] is not None:
                pooled |= pool(*direction.equivalent)._asdict()
            rest = direction.pooled(np.arange(len(rows)) != informative[:, None])
            least = int((rest.z * np.sign(direction.pooled().z)).argmin())
            pooled["p_without_one"] = float(rest.p[least])
            pooled["without"] = self._units[informative[least]]


def with_tests_of(counted: Row, tested: Row) -> Row:
    """The counts of sets at their earliest hits, with the tests of their drawn hits."""
    status = Status(tested["status"])
    if counted["share"] is not None:
        status = statuses.if_earliest_hits_agree(status, counted["share"] - 0.5)
    estimates = {name: tested[name] for name in _ESTIMATES}
    return counted | estimates | {"status": str(status), "meaning": MEANINGS[status]}


def pattern_direction(
    directions: list[Direction], pattern: Pattern, outcome: Ints, carriers: Carriers, tests: int
) -> tuple[Direction, Status]:
    """Of a pattern's orders, the weakest; and the pattern's status."""
    status = statuses.weakest(statuses.pooled_status(direction, tests) for direction in directions)
    weakest = min(directions, key=lambda direction: direction.pooled().z[0])
    # Each order of a longer pattern may hold, and yet few patients show the whole of it.
    if len(pattern.fixed()) > 1 and statuses.weakest([status, Status.CHANCE]) is Status.CHANCE:
        status = statuses.weakest([status, placement_status(pattern, outcome, carriers, tests)])
    return weakest, status


def placement_status(pattern: Pattern, outcome: Ints, carriers: Carriers, tests: int) -> Status:
    """By the test against random placement."""
    counted = carriers.counted
    by_unit = [counted & (carriers.unit == unit) for unit in np.unique(carriers.unit[counted])]
    *ps, pooled = np.exp(log_ps_of(pattern, outcome, carriers, [*by_unit, counted]))
    rest = counted & ~by_unit[int(np.argmin(ps))]
    (without_strongest,) = np.exp(log_ps_of(pattern, outcome, carriers, [rest]))
    return statuses.placement_status(np.array(ps), pooled, without_strongest, tests)


def log_ps_of(pattern: Pattern, outcome: Ints, carriers: Carriers, sets: list[Bools]) -> Floats:
    """Against random placement, in each set of the carriers."""
    chances = carriers.matrices.chances(pattern.relations, carriers.rows)
    chances = np.where(outcome == UNPLACED, 0, chances)
    supports = np.array([(outcome[members] == SUPPORTING).sum() for members in sets])
    return log_upper_tails(terms_of([chances[members] for members in sets]), supports)


def _by_placement(p: float | None, tests: int) -> Status:
    return Status.SIGNIFICANT if p is not None and p * tests < SIGNIFICANT else Status.CHANCE


def _counts(outcome: Ints, single_biopsy: Bools) -> dict[str, int]:
    counts = np.bincount(outcome, minlength=len(OUTCOMES))
    singles = np.bincount(outcome[single_biopsy], minlength=len(OUTCOMES))
    columns = {"carrying": len(outcome)}
    columns |= {key: int(counts[OUTCOMES.index(key)]) for key in _SHOWN}
    for key, kind in (("supporting", SUPPORTING), ("reverse", REVERSE)):
        columns[f"{key}_single"] = int(singles[kind])
        columns[f"{key}_multi"] = int(counts[kind] - singles[kind])
    return columns


def _estimates(direction: Direction) -> list[Row]:
    """For each unit."""
    forward, backward = direction.equivalent
    low, high = interval(forward, backward, direction.certain)
    rows: list[Row] = []
    for unit, (counts, p) in enumerate(zip(direction.counts, direction.p, strict=True)):
        row = (
            dict(zip(_SHARES, (counts / counts.sum()).tolist(), strict=True))
            if counts.any()
            else {}
        )
        if direction.worth[unit]:
            row["p_direction"] = float(p)
        if direction.worth[unit] >= 0.5:  # with less than half an ordered patient, a share is noise
            share = float(forward[unit] / (forward[unit] + backward[unit]))
            row["share"] = share
            row |= {"low": min(share, float(low[unit])), "high": max(share, float(high[unit]))}
        rows.append(row)
    return rows
