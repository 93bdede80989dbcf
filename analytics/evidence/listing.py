"""The table of a cohort's recurrent patterns."""

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np
import pandas as pd

from evotrail.analytics.evidence.cohort import Cohort
from evotrail.analytics.evidence.direction import Direction, weigh_orders
from evotrail.analytics.evidence.mining import Miner
from evotrail.analytics.evidence.significance import adjusted
from evotrail.analytics.evidence.sources import OrderCarriers
from evotrail.analytics.evidence.summary import log_ps_of, pattern_direction, placement_status
from evotrail.analytics.evidence.tails import p_of
from evotrail.analytics.evidence.tally import REVERSE, SUPPORTING, tally
from evotrail.analytics.parallel import run_rounds
from evotrail.model.errors import plural
from evotrail.model.notes import Notes
from evotrail.model.patterns import Pattern
from evotrail.model.thresholds import SIGNIFICANT
from evotrail.model.workers import Workers

_COLUMNS = ["pattern", "carrying", "supporting", "reverse", "supporting_single"]
_COLUMNS += ["supporting_multi", "seen_in", "p", "p_adjusted", "fdr", "p_direction", "status"]
_COLUMNS += ["sat_out"]


def list_patterns(
    cohort: Cohort, permutations: int, keep_all: bool, seed: int, workers: Workers, notes: Notes
) -> pd.DataFrame:
    """By p. Unless `keep_all`, without those that the permutations do not find significant."""
    miner = Miner(cohort)
    patterns, log_ps = miner.observed()
    family = rates = np.full(len(patterns), np.nan)
    if permutations and patterns:
        shuffles = run_rounds(miner.shuffled, permutations, seed, workers, "permutations")
        family, rates = adjusted(log_ps, shuffles)
        notes.inform(
            f"{(family <= SIGNIFICANT).sum()} of {plural(len(patterns), 'recurrent pattern')} are "
            "significant family-wise."
        )
    if not patterns:
        notes.warn("No pattern of two or more drivers is in two patients.")
    if miner.limited:
        notes.warn(
            f"Work limit: {plural(miner.limited, 'patient')} with many drivers sat out the tests "
            "of larger patterns."
        )

    listed = np.flatnonzero(keep_all | ~(family > SIGNIFICANT)).tolist()
    directions = _directions(cohort, [patterns[number] for number in listed])
    pairs = len({frozenset(pair) for found in patterns for pair in combinations(found.names, 2)})
    rows = []
    for number in listed:
        pattern, log_p = patterns[number], log_ps[number]
        carriers = cohort.carriers(pattern.names)
        outcome = tally(pattern, carriers)
        supports = outcome == SUPPORTING
        supporting, single = int(supports.sum()), int(carriers.single_biopsy[supports].sum())
        if of_orders := list(islice(directions, len(pattern.orders()))):
            weakest, status = pattern_direction(of_orders, pattern, outcome, carriers, pairs)
            p_direction = float(weakest.pooled().p[0])
        else:
            p_direction, status = np.nan, placement_status(pattern, outcome, carriers, pairs)
        if sat_out := miner.sitting_out(carriers.rows, len(pattern.names)):
            (log_p,) = log_ps_of(pattern, outcome, carriers, [carriers.counted])
        counts = [len(outcome), supporting, (outcome == REVERSE).sum(), single, supporting - single]
        seen_in = len(set(carriers.unit[supports].tolist()))
        tests = [p_of(log_p), family[number], rates[number], p_direction, str(status)]
        rows.append((log_p, str(pattern), *counts, seen_in, *tests, sat_out))
    return pd.DataFrame([row[1:] for row in sorted(rows)], columns=_COLUMNS)


def _directions(cohort: Cohort, patterns: list[Pattern]) -> Iterator[Direction]:
    """Of each pattern's orders in turn, among the pattern's carriers."""

    def orders() -> Iterator[OrderCarriers]:
        for pattern in patterns:
            carriers = cohort.carriers(pattern.names)
            yield from (OrderCarriers.among(carriers, *order) for order in pattern.orders())

    for tested in weigh_orders(cohort.sources, orders(), len(cohort.units)):
        yield tested.direction
