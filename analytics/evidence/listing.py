"""The table of a cohort's recurrent patterns."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, count, islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evotrail.analytics.arrays import Floats
from evotrail.analytics.evidence.cohort import Cohort
from evotrail.analytics.evidence.direction import Direction, weigh_orders
from evotrail.analytics.evidence.mining import Miner
from evotrail.analytics.evidence.pooling import heterogeneity
from evotrail.analytics.evidence.significance import adjusted
from evotrail.analytics.evidence.sources import OrderCarriers
from evotrail.analytics.evidence.statuses import if_earliest_hits_agree
from evotrail.analytics.evidence.summary import log_ps_of, pattern_direction, placement_status
from evotrail.analytics.evidence.tails import p_of
from evotrail.analytics.evidence.tally import REVERSE, SUPPORTING, tally
from evotrail.analytics.parallel import run_rounds
from evotrail.model.errors import plural
from evotrail.model.notes import Notes
from evotrail.model.patterns import Pattern
from evotrail.model.thresholds import SIGNIFICANT
from evotrail.model.workers import Workers

_COLUMNS = ["cancer", "pattern", "carrying", "supporting", "reverse", "supporting_single"]
_COLUMNS += ["supporting_multi", "seen_in", "p", "p_adjusted", "fdr", "p_direction", "status"]
_COLUMNS += ["sat_out", "p_heterogeneity"]
WORTH_PRUNING = 100  # permutations
PILOTS = 3


class Mined(NamedTuple):
    """One cancer's patients. With sets, they are counted otherwise than they are tested."""

    cancer: str
    tested: Cohort
    counted: Cohort | None = None


def list_patterns(
    cohorts: list[Mined],
    permutations: int,
    keep_all: bool,
    seed: int,
    workers: Workers,
    notes: Notes,
) -> pd.DataFrame:
    """By p. Unless `keep_all`, without those that the permutations do not find significant.

    The cohorts are mined apart, and their patterns adjusted as one family.
    """
    miners = [Miner(cohort.tested) for cohort in cohorts]
    found = [miner.observed() for miner in miners]
    log_ps = np.concatenate([np.zeros(0), *(log_ps for _, log_ps in found)])
    family = rates = np.full(len(log_ps), np.nan)
    if permutations and len(log_ps):
        shuffles = _shuffles(miners, permutations, keep_all, seed, workers)
        family, rates = adjusted(log_ps, shuffles)
        notes.inform(
            f"{(family <= SIGNIFICANT).sum()} of {plural(len(log_ps), 'recurrent pattern')} are "
            "significant family-wise."
        )
    if not len(log_ps):
        notes.warn("No pattern of two or more drivers is in two patients.")
    if limited := sum(miner.limited for miner in miners):
        notes.warn(
            f"Work limit: {plural(limited, 'patient')} with many drivers sat out the tests "
            "of larger patterns."
        )

    pairs = sum(
        len({frozenset(pair) for pattern in patterns for pair in combinations(pattern.names, 2)})
        for patterns, _ in found
    )
    rows: list[tuple[Any, ...]] = []
    numbers = count()
    for cohort, miner, (patterns, _) in zip(cohorts, miners, found, strict=True):
        listed = {
            pattern: _Tests(log_ps[number], family[number], rates[number])
            for pattern, number in zip(patterns, numbers, strict=False)
            if keep_all or not family[number] > SIGNIFICANT
        }
        rows += _rows(cohort, miner, listed, pairs)
    rows.sort(key=lambda row: row[:3])
    return pd.DataFrame([row[1:] for row in rows], columns=_COLUMNS)


def _shuffles(
    miners: list[Miner], permutations: int, keep_all: bool, seed: int, workers: Workers
) -> list[Floats]:
    """Unless `keep_all`, only the smallest p-values matter, and a few pilots show how small."""
    shuffle = partial(_shuffled, miners)
    cutoff = np.inf
    if not keep_all and permutations >= WORTH_PRUNING:
        rng = np.random.default_rng(seed)
        cutoff = float(np.median([shuffle(rng).min(initial=1) for _ in range(PILOTS)]))
    while True:
        for miner in miners if permutations >= WORTH_PRUNING and not keep_all else ():
            miner.keep_only_below(cutoff)
        shuffles = run_rounds(shuffle, permutations, seed, workers, "permutations")
        reaching = sum(found.min(initial=1) <= cutoff for found in shuffles)
        if (1 + reaching) / (1 + permutations) > SIGNIFICANT:  # so no p above it is significant
            return shuffles
        cutoff = np.inf


def _shuffled(miners: list[Miner], rng: np.random.Generator) -> Floats:
    return np.concatenate([miner.shuffled(rng) for miner in miners])


class _Tests(NamedTuple):
    log_p: float
    family_wise: float
    fdr: float


def _rows(
    cohort: Mined, miner: Miner, listed: dict[Pattern, _Tests], pairs: int
) -> Iterator[tuple[Any, ...]]:
    """Each starts with its log p. Statuses allow for so many `pairs`."""
    directions = _directions(cohort.tested, list(listed))
    of_earliest = cohort.counted and _directions(cohort.counted, list(listed))
    for pattern, (log_p, *adjusted_ps) in listed.items():
        carriers = cohort.tested.carriers(pattern.names)
        outcome = tally(pattern, carriers)
        orders, p_direction, p_differ = len(pattern.orders()), np.nan, np.nan
        if orders:
            of_orders = list(islice(directions, orders))
            weakest, status = pattern_direction(of_orders, pattern, outcome, carriers, pairs)
            p_direction, p_differ = (
                float(weakest.pooled().p[0]),
                heterogeneity(*weakest.equivalent)[1],
            )
        else:
            status = placement_status(pattern, outcome, carriers, pairs)
        if sat_out := miner.sitting_out(carriers.rows, len(pattern.names)):
            (log_p,) = log_ps_of(pattern, outcome, carriers, [carriers.counted])
        if cohort.counted and of_earliest:
            carriers = cohort.counted.carriers(pattern.names)
            outcome = tally(pattern, carriers)
            if leads := [direction.pooled().z[0] for direction in islice(of_earliest, orders)]:
                status = if_earliest_hits_agree(status, min(leads))
        supports = outcome == SUPPORTING
        supporting, single = int(supports.sum()), int(carriers.single_biopsy[supports].sum())
        counts = [len(outcome), supporting, (outcome == REVERSE).sum(), single, supporting - single]
        seen_in = len(set(carriers.unit[supports].tolist()))
        tests = [p_of(log_p), *adjusted_ps, p_direction, str(status), sat_out, p_differ]
        yield log_p, cohort.cancer, str(pattern), *counts, seen_in, *tests


def _directions(cohort: Cohort, patterns: list[Pattern]) -> Iterator[Direction]:
    """Of each pattern's orders in turn, among the pattern's carriers."""

    def orders() -> Iterator[OrderCarriers]:
        for pattern in patterns:
            carriers = cohort.carriers(pattern.names)
            yield from (OrderCarriers.among(carriers, *order) for order in pattern.orders())

    for tested in weigh_orders(cohort.sources, orders(), len(cohort.units)):
        yield tested.direction
