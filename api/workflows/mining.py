"""trajectories: the patterns that recur."""

import pandas as pd

from evotrail.analytics.evidence.cohort import Cohort
from evotrail.analytics.evidence.listing import list_patterns
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import require
from evotrail.model.selection import Related, Selection
from evotrail.model.workers import Workers
from evotrail.workflows.arms import read_recurrent
from evotrail.workflows.filters import Filters, driver_named
from evotrail.workflows.session import Session
from evotrail.workflows.trajectory import warn_if_sampled


def mine(
    session: Session,
    filters: Filters,
    by: str,
    arms: list[str],
    permutations: int,
    keep_all: bool,
    seed: int,
    workers: Workers,
) -> pd.DataFrame:
    require(
        permutations == 0 or 19 <= permutations <= 100_000,
        "--permutations must be 0, or from 19 to 100,000.",
    )

    def read(tx: Transaction) -> tuple[Selection, list[Related]]:
        selection = filters.select(tx, session.notes, by)
        named = [driver_named(tx, name) for name in arms]
        return selection, read_recurrent(tx, selection, session.notes, named)

    selection, patients = session.read(read)
    cohort = Cohort(patients, selection.unit_of(), parts=selection.parts)
    table = list_patterns(cohort, permutations, keep_all, seed, workers, session.notes)
    warn_if_sampled(cohort.matrices, session.notes)
    return table
