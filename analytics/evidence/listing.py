"""The table of a cohort's recurrent patterns."""

import numpy as np
import pandas as pd

from evotrail.analytics.evidence.cohort import Cohort
from evotrail.analytics.evidence.direction import sign_test
from evotrail.analytics.evidence.mining import Miner
from evotrail.analytics.evidence.significance import adjusted
from evotrail.analytics.evidence.summary import directions, log_ps_of
from evotrail.analytics.evidence.tails import p_of
from evotrail.analytics.evidence.tally import SUPPORTING, tally
from evotrail.analytics.parallel import run_rounds
from evotrail.model.errors import plural
from evotrail.model.notes import Notes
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

    rows = []
    for number in np.flatnonzero(keep_all | ~(family > SIGNIFICANT)):
        pattern, log_p = patterns[number], log_ps[number]
        carriers = cohort.carriers(pattern.names)
        found = tally(pattern, carriers)
        forward, backward, status = directions(found, carriers, cohort.units)
        supporting, reverse = forward.sum(), backward.sum()
        single = int(carriers.single_biopsy[found.outcome == SUPPORTING].sum())
        p_direction = float(sign_test(supporting, reverse)) if len(found.forward) else np.nan
        if sat_out := miner.sitting_out(carriers.rows, len(pattern.names)):
            (log_p,) = log_ps_of(pattern, found, carriers, [np.arange(len(carriers.rows))])
        counts = [len(found.outcome), supporting, reverse, single, supporting - single]
        tests = [p_of(log_p), family[number], rates[number], p_direction]
        rows.append(
            (log_p, str(pattern), *counts, np.count_nonzero(forward), *tests, status, sat_out)
        )
    return pd.DataFrame([row[1:] for row in sorted(rows)], columns=_COLUMNS)
