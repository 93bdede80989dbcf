"""Brings an older graph to the present format. Each function is one transaction.

A patient keeps a mark until it is migrated, so a migration that was cut short goes on from there.
"""

import json
from collections.abc import Callable
from typing import NamedTuple

import msgspec

from evotrail.cypher.cohorts import read_closures
from evotrail.cypher.connection import read_state
from evotrail.cypher.contents import read_documents, read_roster
from evotrail.cypher.payload import alteration_row, relation_rows
from evotrail.cypher.studies import (
    find_study,
    outdate_runs,
    set_cancer_types,
    store_anew,
    stored_studies,
)
from evotrail.cypher.transaction import Transaction
from evotrail.model.migrations import MIGRATIONS, PATIENTS_FORMAT, migrate_patient
from evotrail.model.schema import FORMAT, clinical_renames
from evotrail.model.study import Patient, Study, patient_digest, put_patient_in_order, study_digest

BATCH_PATIENTS = 250


class RenamedColumn(NamedTuple):
    study: str
    old: str
    new: str


def begin(tx: Transaction) -> list[RenamedColumn]:
    """Does nothing if another command has begun."""
    state = read_state(tx)
    if state is None or state.format == FORMAT:
        return []
    renamed = []
    for study in stored_studies(tx):
        columns = tx.row("migration/columns", study=study)["names"]
        for old, new in clinical_renames(columns, state.format).items():
            tx.run("migration/rename_column", study=study, old=old, new=new)
            renamed.append(RenamedColumn(study, old, new))
    for migration in MIGRATIONS:
        if migration.changes_runs and migration.format > state.format:
            tx.run(f"migration/format-{migration.format}")
    tx.run("migration/begin", format=FORMAT, patients_format=PATIENTS_FORMAT)
    return renamed


def migrate_batch(tx: Transaction, study: str, build: Callable[[Study], None]) -> int:
    """Returns how many patients it migrated: 0 once the study is done."""
    waiting = tx.rows("migration/waiting", study=study, limit=BATCH_PATIENTS)
    if not waiting:
        return 0
    documents = read_documents(tx, study, [row["patient"] for row in waiting])
    patients = []
    for row in waiting:
        migrate_patient(documents[row["patient"]], row["format"])
        patients.append(msgspec.convert(documents[row["patient"]], Patient))
    stored = find_study(tx, study)
    build(Study(patients, cancer_type=stored.cancer_type, options=json.loads(stored.options)))
    unchanged: dict[str, Patient] = {}
    changed: dict[str, Patient] = {}
    for row, patient in zip(waiting, patients, strict=True):
        put_patient_in_order(patient)
        (unchanged if patient_digest(patient) == row["hash"] else changed)[row["node"]] = patient
    if unchanged:
        _refresh(tx, study, unchanged)
    if changed:
        store_anew(tx, study, changed)
    return len(waiting)


def _refresh(tx: Transaction, study: str, by_node: dict[str, Patient]) -> None:
    """Sets the properties that a load derives from the patients' trees."""
    node_of = {patient.id: node for node, patient in by_node.items()}
    closures = read_closures(tx, [study], (), [(study, name) for name in node_of], True)
    rows = relation_rows({node_of[closure.patient]: closure for closure in closures})
    tx.run("migration/refresh", patients=rows["patients"])


def finish(tx: Transaction) -> list[str]:
    """Returns the studies whose content has changed. Their runs are now stale."""
    changed = []
    for name in stored_studies(tx):
        set_cancer_types(tx, name)
        study, digests = read_roster(tx, name)
        digest = study_digest(digests.values(), study.panels)
        if digest != study.digest:
            tx.run("migration/rehash", study=name, hash=digest)
            outdate_runs(tx, name)
            changed.append(name)
    outdated = [row for row in tx.rows("migration/meanings") if row != alteration_row(row["name"])]
    tx.run("migration/finish", alterations=[alteration_row(row["name"]) for row in outdated])
    return changed
