"""interactions: the pairs that the selected patients have too seldom, or too often."""

from collections import Counter
from typing import NamedTuple

import pandas as pd

from evotrail.analytics.interactions import interactions
from evotrail.cypher.cohorts import read_survivors
from evotrail.cypher.transaction import Transaction
from evotrail.model.cohorts import Case, Survivors
from evotrail.model.errors import plural, require
from evotrail.model.names import commonest
from evotrail.model.selection import Selection
from evotrail.model.thresholds import SIGNIFICANT
from evotrail.workflows.arms import background_arms
from evotrail.workflows.filters import Filters, driver_named
from evotrail.workflows.session import Session

MOST_ALTERATIONS = 300
FEWEST_CARRIERS = 5


class InteractionOptions(NamedTuple):
    alterations: tuple[str, ...]  # besides the commonest
    top: int
    all_pairs: bool
    seed: int


def find_interactions(
    session: Session, filters: Filters, options: InteractionOptions
) -> pd.DataFrame:
    require(
        options.top >= 0 and options.top + len(options.alterations) <= MOST_ALTERATIONS,
        f"--top must be from 0, and with each --alteration at most {MOST_ALTERATIONS}.",
    )
    notes = session.notes

    def read(tx: Transaction) -> tuple[Selection, Survivors, list[str], frozenset[str]]:
        selection = filters._replace(pool_types=True).select(tx, notes)  # types are strata
        named = [driver_named(tx, name) for name in options.alterations]
        cohort = read_survivors(tx, list(selection.studies), members=selection.members)
        cohort = cohort if filters.keep_hypermutated else cohort.without_hypermutated()
        background = background_arms(tx, selection.studies, notes, named, selection.holds)
        return selection, cohort, named, background

    selection, cohort, named, background = session.read(read)
    carriers = Counter(name for case in cohort.cases for name in case.drivers)
    common = {n: c for n, c in carriers.items() if c >= FEWEST_CARRIERS and n not in background}
    names = sorted({*named, *commonest(common, options.top)})
    require(
        len(names) > 1 and cohort.cases,
        f"Fewer than two alterations are in {FEWEST_CARRIERS} of these patients.",
    )
    units = selection.unit_of()

    def unit_of(case: Case) -> str:
        return units[selection.part_of((case.study, case.patient))]

    table = interactions(cohort.cases, cohort.panels, names, options.seed, unit_of)
    found = table[table["fdr"] < SIGNIFICANT]
    notes.inform(
        f"{len(found):,} of {plural(len(table), 'pair')} differ from chance, at a false discovery "
        f"rate of 5%, in {plural(len(cohort.cases), 'patient')}. A pair may also go together, or "
        "not, because of subtypes or of one amplicon."
    )
    return table if options.all_pairs else found
