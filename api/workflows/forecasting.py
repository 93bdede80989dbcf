"""next: the likely next alterations."""

import pandas as pd

from evotrail.analytics.evidence.next_drivers import rank_next
from evotrail.cypher.cohorts import read_panels
from evotrail.cypher.labels import read_labels
from evotrail.cypher.lookup import find_patient
from evotrail.cypher.transaction import Transaction
from evotrail.model.alterations import Alteration
from evotrail.model.cancer_types import is_a_type
from evotrail.model.choices import Unit
from evotrail.model.cohorts import Panels
from evotrail.model.errors import require
from evotrail.model.selection import Key, Related
from evotrail.workflows.arms import read_recurrent
from evotrail.workflows.filters import Filters, driver_named
from evotrail.workflows.session import Session


def forecast(
    session: Session, alterations: list[str], patient: str | None, filters: Filters
) -> pd.DataFrame:
    require(bool(alterations) != bool(patient), "Name some alterations, or --patient.")

    def read(tx: Transaction) -> tuple[list[str], list[Related], Panels]:
        given = named = [driver_named(tx, name) for name in alterations]
        chosen = filters
        same_person: set[Key] = set()
        if patient:
            found = find_patient(tx, patient)
            given = found.drivers
            same_person = {(study, found.patient) for study in (found.study, *found.also_in)}
            groups = read_labels(tx, {found.study: None}, Unit.CANCER_TYPE)
            kind = next(group.label for group in groups if found.patient in group.patients)
            kind = found.cancer_type if is_a_type(found.cancer_type) or not kind else kind
            if kind and not (filters.studies or filters.cancer_types):
                chosen = filters._replace(cancer_types=[kind])
                session.notes.inform(f"It learns from the patients of the cancer type {kind}.")
        selection = chosen.select(tx, session.notes)
        others = [
            other
            for other in read_recurrent(tx, selection, session.notes, named, measured=False)
            if other.relations.placed and (other.study, other.patient) not in same_person
        ]
        known = {name for other in others for name in other.drivers}
        given = named or [n for n in given if n in known or not Alteration.parse(n).region]
        return given, others, read_panels(tx, selection.studies)

    return rank_next(*session.read(read), session.notes)
