"""db check, and what follows a write by hand."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from evotrail.cypher import runs, studies
from evotrail.cypher.connection import Graph
from evotrail.cypher.contents import read_clinical_digest
from evotrail.cypher.integrity import is_whole
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import require
from evotrail.model.notes import Notes

_REPAIR = "`load --replace` repairs that, from the study's files or an export."


def check(graph: Graph, notes: Notes) -> pd.DataFrame:
    rows = graph.read(
        lambda tx: [(name, is_whole(tx, name)) for name in studies.stored_studies(tx)]
    )
    _note_damaged([name for name, whole in rows if not whole], notes)
    return pd.DataFrame(rows, columns=["study", "whole"])


def require_whole(tx: Transaction, study: str) -> None:
    studies.find_study(tx, study)
    require(is_whole(tx, study), f"Study {study!r} is not as it was loaded. {_REPAIR}")


@contextmanager
def outdating_runs(tx: Transaction, notes: Notes) -> Iterator[None]:
    """Around a write by hand. A label or a property of the user's own changes no run."""
    used = {
        study for run in runs.stored_runs(tx).values() if not run.stale for study in run.studies
    }
    clinical = {study: read_clinical_digest(tx, study) for study in used}
    yield
    for study in studies.study_ids(tx):
        studies.set_cancer_types(tx, study)
    present = sorted(used.intersection(studies.study_ids(tx)))
    damaged = [study for study in present if not is_whole(tx, study)]
    stale = runs.outdate_orphans(tx)
    for study in present:
        if study in damaged:
            stale += studies.outdate_runs(tx, study).runs
        changed = read_clinical_digest(tx, study).items() ^ clinical[study].items()
        if columns := sorted({column for column, _ in changed}):
            stale += runs.outdate_selections(tx, study, columns)
            outdated = studies.outdate_signatures(tx, study, columns)
            stale += [f"{run} (its signatures)" for run in outdated if run not in stale]
    _note_damaged(damaged, notes)
    if stale:
        notes.warn(
            f"These runs keep their results, and are now stale: {', '.join(sorted(set(stale)))}"
        )


def _note_damaged(names: list[str], notes: Notes) -> None:
    if names:
        notes.warn(f"Not as they were loaded: {', '.join(names)}. {_REPAIR}")
