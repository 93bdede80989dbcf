"""trajectories: the patterns that recur."""

from typing import NamedTuple

import pandas as pd

from evotrail.analytics.evidence.cohort import Cohort
from evotrail.analytics.evidence.listing import Mined, list_patterns
from evotrail.cypher.transaction import Transaction
from evotrail.model.choices import Resolution
from evotrail.model.errors import require
from evotrail.model.selection import Related, Selection
from evotrail.model.workers import Workers
from evotrail.workflows.filters import Filters
from evotrail.workflows.levels import AtLevels, read_at_levels
from evotrail.workflows.session import Session
from evotrail.workflows.trajectory import warn_if_sampled


class MiningOptions(NamedTuple):
    alterations: list[str]  # arm events, alleles and sets to take
    level: Resolution
    permutations: int
    keep_all: bool
    seed: int
    workers: Workers


def mine(session: Session, filters: Filters, options: MiningOptions) -> pd.DataFrame:
    alterations, level, permutations, keep_all, seed, workers = options
    require(
        permutations == 0 or 19 <= permutations <= 100_000,
        "--permutations must be 0, or from 19 to 100,000.",
    )
    notes = session.notes

    def read(tx: Transaction) -> tuple[Selection, AtLevels]:
        selection = filters.select(tx, notes)
        return selection, read_at_levels(tx, selection, alterations, level, notes)

    selection, found = session.read(read)

    def by_cancer(patients: list[Related]) -> dict[str, Cohort]:
        pools = selection.pools()
        return {
            cancer: Cohort(members, pools[cancer], parts=selection.parts)
            for (cancer, _), members in selection.divide(patients, by_unit=False).items()
        }

    tested, counted = by_cancer(found.tested), by_cancer(found.counted or [])
    cohorts = [Mined(cancer, cohort, counted.get(cancer)) for cancer, cohort in tested.items()]
    table = list_patterns(cohorts, permutations, keep_all, seed, workers, notes)
    for cohort in tested.values():
        warn_if_sampled(cohort.matrices, notes)
    table.attrs["levels"] = (alterations, str(level))  # for its workbook
    return table if selection.cancers else table.drop(columns="cancer")
