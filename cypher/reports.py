"""What only reports read."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import pandas as pd

from evotrail.cypher.cohorts import by_study
from evotrail.cypher.selection import counted_elsewhere
from evotrail.cypher.transaction import Transaction
from evotrail.model.selection import Selection
from evotrail.model.stored import PatientOutline


class StudySources(NamedTuple):
    sources: list[str]
    scores: list[str]
    from_reads: bool
    timed: bool


def read_sources(tx: Transaction, studies: Collection[str]) -> StudySources:
    return StudySources(**tx.row("report/sources", studies=list(studies)))


def read_outlines(
    tx: Transaction, selection: Selection, columns: Sequence[str] = ()
) -> list[PatientOutline]:
    """Each person once, with the hypermutated."""
    chosen = {"studies": list(selection.studies), "members": by_study(selection.members)}
    elsewhere = counted_elsewhere(tx, selection._replace(keep_hypermutated=True))
    people = tx.records(PatientOutline, "report/patients", columns=columns, **chosen)
    return [person for person in people if (person.study, person.patient) not in elsewhere]


def commonest_orders(
    tx: Transaction, selection: Selection, limit: int, without: Collection[str]
) -> pd.DataFrame:
    """`cancer`, `before`, `after` and `patients`."""
    of_patient: dict[str, dict[str, str | bool]] = defaultdict(dict)
    for study, patient in selection.members or selection.parts:
        of_patient[study][patient] = selection.cancer_of((study, patient))
    for study, patient in counted_elsewhere(tx, selection):
        of_patient[study][patient] = False
    whole = selection.studies if selection.members is None else ()
    return tx.frame(
        "report/orders",
        of_patient=dict(of_patient),
        of_study={study: selection.cancer_of((study, "")) for study in whole},
        hypermutated=selection.keep_hypermutated,
        limit=limit,
        without=list(without),
    )


def fitted_patients(tx: Transaction, run: str) -> pd.DataFrame:
    return tx.frame("report/fits", run=run)
