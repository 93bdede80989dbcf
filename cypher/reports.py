"""What only reports read."""

from collections.abc import Collection
from typing import NamedTuple

import pandas as pd

from evotrail.cypher.transaction import Transaction
from evotrail.model.stored import PatientOutline


class StudySources(NamedTuple):
    sources: list[str]
    scores: list[str]
    from_reads: bool
    timed: bool


def read_sources(tx: Transaction, studies: Collection[str]) -> StudySources:
    return StudySources(**tx.row("report/sources", studies=list(studies)))


def read_outlines(tx: Transaction, study: str) -> list[PatientOutline]:
    return tx.records(PatientOutline, "report/patients", study=study)


def commonest_orders(
    tx: Transaction, studies: Collection[str], limit: int, without: Collection[str]
) -> pd.DataFrame:
    """`before`, `after` and `patients`."""
    chosen = dict.fromkeys(studies, True)
    return tx.frame("report/orders", studies=chosen, limit=limit, without=list(without))


def fitted_patients(tx: Transaction, run: str) -> pd.DataFrame:
    return tx.frame("report/fits", run=run)
