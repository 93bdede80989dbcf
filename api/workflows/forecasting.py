"""next: the likely next alterations."""

from collections.abc import Iterable

import pandas as pd

from evotrail.analytics.evidence.next_drivers import rank_next
from evotrail.cypher.cohorts import read_panels
from evotrail.cypher.lookup import find_patient
from evotrail.cypher.studies import find_study
from evotrail.cypher.transaction import Transaction
from evotrail.model.alterations import Alteration
from evotrail.model.cancer_types import is_within
from evotrail.model.cohorts import Panels
from evotrail.model.errors import require
from evotrail.model.notes import Notes
from evotrail.model.selection import ONE_POOL, Related, Selection
from evotrail.workflows.arms import read_recurrent
from evotrail.workflows.filters import Filters, driver_named
from evotrail.workflows.session import Session
from evotrail.workflows.strata import joined


def forecast(
    session: Session, filters: Filters, alterations: list[str], patient: str | None
) -> pd.DataFrame:
    require(bool(alterations) != bool(patient), "Name some alterations, or --patient.")

    notes = session.notes

    def read(tx: Transaction) -> tuple[list[str], Selection, list[Related], Panels]:
        named = [driver_named(tx, name) for name in alterations]
        found = find_patient(tx, patient) if patient else None
        chosen = filters
        if found and found.cancer_type and not (filters.studies or filters.cancer_types):
            of_study = find_study(tx, found.study).cancer_type or ""
            kind = of_study if is_within(found.cancer_type, of_study) else found.cancer_type
            chosen = filters._replace(cancer_types=[kind])
            notes.inform(f"It learns from the patients of the cancer type {kind}.")
        same_person = {(s, found.patient) for s in (found.study, *found.also_in)} if found else ()
        selection = chosen.select(tx, notes)
        others = [
            other
            for other in read_recurrent(tx, selection, notes, named, measured=False)
            if other.relations.placed and other.key not in same_person
        ]
        given = usable_drivers(found.drivers, others) if found else named
        return given, selection, others, read_panels(tx, selection.studies)

    given, selection, others, panels = session.read(read)
    strata = selection.divide(others, bool(filters.by))
    if len(strata) < 2:
        tables = {next(iter(strata), (ONE_POOL, "")): rank_next(given, others, panels, notes)}
        return joined(tables, filters)
    tables = {}
    for key, patients in strata.items():
        placed = {name for other in patients for name in other.relations.placed}
        if placed & {*given} and placed - {*given}:
            tables[key] = rank_next(given, patients, panels, Notes(quiet=True))
    require(tables, "No patient's tree holds one of these alterations, and another.")
    notes.inform("A research tool. Each list is learned from its own patients alone.")
    return joined(tables, filters)


def usable_drivers(drivers: Iterable[str], others: list[Related]) -> list[str]:
    """Less the arm events that are background among the others."""
    known = {name for other in others for name in other.drivers}
    return [name for name in drivers if name in known or not Alteration.parse(name).region]
