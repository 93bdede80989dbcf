"""Brings an older graph to the present format. Each function is one transaction.

A patient keeps a mark until it is migrated, so a migration that was cut short goes on from there.
"""

from typing import NamedTuple

import msgspec

from evotrail.cypher.connection import read_state
from evotrail.cypher.contents import read_documents, read_roster
from evotrail.cypher.payload import alteration_row
from evotrail.cypher.studies import store_patients, stored_studies
from evotrail.cypher.transaction import Transaction
from evotrail.model.migrations import migrate_patient
from evotrail.model.schema import FORMAT, clinical_renames
from evotrail.model.study import Patient, patient_digest, put_patient_in_order, study_digest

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
    tx.run("migration/begin", format=FORMAT)
    return renamed


def migrate_batch(tx: Transaction, study: str) -> int:
    """Returns how many patients it migrated: 0 once the study is done."""
    waiting = tx.rows("migration/waiting", study=study, limit=BATCH_PATIENTS)
    documents = read_documents(tx, study, [row["patient"] for row in waiting])
    unchanged, changed = [], {}
    for row in waiting:
        document = documents[row["patient"]]
        migrate_patient(document, row["format"])
        patient = msgspec.convert(document, Patient)
        put_patient_in_order(patient)
        if patient_digest(patient) == row["hash"]:
            unchanged.append(row["node"])
        else:
            changed[row["node"]] = patient
    tx.run("migration/unchanged", nodes=unchanged)
    if changed:
        successors = store_patients(tx, study, list(changed.values()))
        tx.run("migration/succeed", patients=list(zip(changed, successors, strict=True)))
    return len(waiting)


def finish(tx: Transaction) -> None:
    for name in stored_studies(tx):
        study, digests = read_roster(tx, name)
        tx.run("migration/rehash", study=name, hash=study_digest(digests.values(), study.panels))
    outdated = [row for row in tx.rows("migration/meanings") if row != alteration_row(row["name"])]
    tx.run("migration/finish", alterations=[alteration_row(row["name"]) for row in outdated])
