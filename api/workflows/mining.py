"""trajectories: the patterns that recur."""

import numpy as np
import pandas as pd

from evotrail.cypher.selection import read_related
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import plural, require
from evotrail.model.selection import Related, Selection
from evotrail.model.thresholds import SIGNIFICANT
from evotrail.model.workers import Workers
from evotrail.workflows.base import Base, Names, log
from evotrail.workflows.filters import Filters, units_of
from evotrail.workflows.runs import require_seed
from evotrail.workflows.trajectory import warn_if_sampled

_COLUMNS = [
    "pattern",
    "carrying",
    "supporting",
    "reverse",
    "supporting_single",
    "supporting_multi",
    "seen_in",
    "p",
    "p_adjusted",
    "fdr",
    "p_direction",
    "status",
    "sat_out",
]


class Mining(Base):
    def trajectories(
        self,
        *,
        studies: Names = (),
        cancer_types: Names = (),
        where: Names = (),
        by: str = "study",
        permutations: int = 1_000,
        all: bool = False,
        seed: int = 0,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> pd.DataFrame:
        """The recurrent patterns, by p. Only those significant family-wise, unless `all`."""
        from evotrail.analytics.evidence.cohort import Cohort  # SciPy is slow to import
        from evotrail.analytics.evidence.direction import sign_test
        from evotrail.analytics.evidence.mining import Miner
        from evotrail.analytics.evidence.significance import adjusted
        from evotrail.analytics.evidence.summary import directions, log_ps_of
        from evotrail.analytics.evidence.tails import p_of
        from evotrail.analytics.evidence.tally import SUPPORTING, tally
        from evotrail.analytics.parallel import run_rounds

        require(
            permutations == 0 or 19 <= permutations <= 100_000,
            "--permutations must be 0, or from 19 to 100,000.",
        )
        require_seed(seed)
        workers = Workers(jobs, scheduler)

        def read(tx: Transaction) -> tuple[Selection, list[Related]]:
            selection = Filters(studies, cancer_types, where).select(tx)
            return selection, read_related(tx, selection)

        selection, patients = self._graph.read(read)
        cohort = Cohort(patients, units_of(selection.studies, by))
        miner = Miner(cohort)
        patterns, log_ps = miner.observed()
        family = rates = np.full(len(patterns), np.nan)
        if permutations and patterns:
            family, rates = adjusted(
                log_ps, run_rounds(miner.shuffled, permutations, seed, workers, "permutations")
            )
            log.info(
                "%d of %s are significant family-wise.",
                (family <= SIGNIFICANT).sum(),
                plural(len(patterns), "recurrent pattern"),
            )
        if not patterns:
            log.warning("No pattern of two or more drivers is in two patients.")
        if miner.limited:
            log.warning(
                "Work limit: %s with many drivers sat out the tests of larger patterns.",
                plural(miner.limited, "patient"),
            )

        rows = []
        for number in np.flatnonzero(all | ~(family > SIGNIFICANT)):
            pattern = patterns[number]
            carriers = cohort.carriers(pattern.names)
            found = tally(pattern, carriers)
            forward, backward, status = directions(found, carriers, cohort.units)
            single = int(carriers.single_biopsy[found.outcome == SUPPORTING].sum())
            counts = [
                len(found.outcome),
                forward.sum(),
                backward.sum(),
                single,
                forward.sum() - single,
                np.count_nonzero(forward),
            ]
            p_direction = (
                float(sign_test(forward.sum(), backward.sum())) if len(found.forward) else np.nan
            )
            log_p = log_ps[number]
            if sat_out := miner.sitting_out(carriers.rows, len(pattern.names)):
                (log_p,) = log_ps_of(pattern, found, carriers, [np.arange(len(carriers.rows))])
            tests = [p_of(log_p), family[number], rates[number], p_direction]
            rows.append((log_p, str(pattern), *counts, *tests, status, sat_out))
        warn_if_sampled(cohort.matrices)
        return pd.DataFrame([row[1:] for row in sorted(rows)], columns=_COLUMNS)
