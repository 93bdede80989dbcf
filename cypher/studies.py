"""Stores, finds and removes studies. Each function is part of one transaction."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

import msgspec

from evotrail.cypher.payload import patient_row
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import InputError
from evotrail.model.names import meaning_of, suggestion
from evotrail.model.runs import Closure
from evotrail.model.study import Patient, Study

BATCH_ROWS = 20_000  # variants and trees
MAJORITY = 0.5 + 1e-9  # more than half, whatever the rounding


def stored_studies(tx: Transaction) -> dict[str, dict[str, Any]]:
    return {row["study"]: row for row in tx.rows("studies/list")}


def input_hashes(tx: Transaction, studies: Collection[str]) -> dict[str, str]:
    """Refuses a study that is not loaded."""
    stored = stored_studies(tx)
    for study in studies:
        if study not in stored:
            hint = suggestion(study, list(stored)) or " `evotrail studies` lists them."
            raise InputError(f"No study is called {study!r}.{hint}")
    return {study: stored[study]["hash"] for study in sorted(studies)}


def store_study(tx: Transaction, study: Study) -> None:
    names = {variant.alteration for patient in study.patients for variant in patient.variants}
    _store_alterations(tx, names.union(*study.panels.values()))
    tx.run(
        "studies/create",
        study=study.id,
        properties={
            "cancer_type": study.cancer_type,
            "patients": len(study.patients),
            "samples": sum(len(patient.samples) for patient in study.patients),
            "hash": study.digest,
        },
        panels=[{"name": name, "alterations": covered} for name, covered in study.panels.items()],
    )
    for batch in _batches(study.patients):
        _store_patients(tx, study.id, batch)


def retire_study(tx: Transaction, study: str) -> list[str]:
    """Returns the runs that used it."""
    outdated: list[str] = tx.row("studies/outdate_runs", study=study)["runs"]
    tx.run("studies/retire", study=study)
    return sorted(outdated)


def read_closures(tx: Transaction, studies: Collection[str]) -> list[Closure]:
    return msgspec.convert(tx.rows("studies/closures", studies=list(studies)), list[Closure])


def _store_alterations(tx: Transaction, names: set[str]) -> None:
    by_gene = defaultdict(list)
    for name in sorted(names):
        kind, gene = meaning_of(name)
        by_gene[gene].append({"name": name, "kind": kind})
    genes = [{"symbol": gene, "alterations": own} for gene, own in by_gene.items()]
    tx.run("studies/alterations", genes=genes)


def _batches(patients: list[Patient]) -> Iterator[list[Patient]]:
    batch, rows = [], 0
    for patient in patients:
        batch.append(patient)
        rows += 1 + len(patient.variants) + len(patient.trees)
        if rows >= BATCH_ROWS:
            yield batch
            batch, rows = [], 0
    if batch:
        yield batch


def _store_patients(tx: Transaction, study: str, patients: list[Patient]) -> None:
    names = sorted({variant.alteration for patient in patients for variant in patient.variants})
    places = {name: place for place, name in enumerate(names)}
    rows = [patient_row(patient, study, places) for patient in patients]
    created = tx.row("studies/patients", study=study, alterations=names, patients=rows)["created"]
    tx.run("studies/close_trees", patients=created)
    if graphs := [node for node, p in zip(created, patients, strict=True) if p.given_order]:
        tx.run("studies/close_graphs", patients=graphs)
    tx.run("studies/relations", patients=created, majority=MAJORITY)
