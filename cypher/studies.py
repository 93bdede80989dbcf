"""Stores, finds and removes studies. Each function is part of one transaction."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from evotrail.cypher.payload import closure_of, patient_row, relation_rows
from evotrail.cypher.transaction import Transaction
from evotrail.model.alterations import Alteration
from evotrail.model.errors import InputError
from evotrail.model.names import suggestion
from evotrail.model.study import Patient, Study

BATCH_ROWS = 20_000  # variants and trees


def stored_studies(tx: Transaction) -> dict[str, dict[str, Any]]:
    return {row["study"]: row for row in tx.rows("studies/list")}


def find_study(tx: Transaction, study: str) -> dict[str, Any]:
    return study_named(stored_studies(tx), study)


def input_hashes(tx: Transaction, studies: Collection[str]) -> dict[str, str]:
    stored = stored_studies(tx)
    return {study: study_named(stored, study)["hash"] for study in sorted(studies)}


def study_named(stored: dict[str, dict[str, Any]], study: str) -> dict[str, Any]:
    if study not in stored:
        hint = suggestion(study, list(stored)) or " `evotrail studies` lists them."
        raise InputError(f"No study is called {study!r}.{hint}")
    return stored[study]


def store_study(tx: Transaction, study: Study, new: list[Patient] | None = None) -> None:
    """Stores the `new` patients, by default all, and describes the whole study."""
    patients = study.patients if new is None else new
    names = {variant.alteration for patient in patients for variant in patient.variants}
    _store_alterations(tx, names.union(*study.panels.values()))
    describe_study(tx, study)
    assays = Counter(tuple(sorted(patient.panels)) for patient in patients)
    tx.run("studies/assays", study=study.id, assays=list(assays.items()))
    for batch in _batches(patients):
        _store_patients(tx, study.id, batch)


def describe_study(tx: Transaction, study: Study) -> None:
    tx.run(
        "studies/create",
        study=study.id,
        properties={
            "cancer_type": study.cancer_type,
            "patients": len(study.patients),
            "samples": sum(len(patient.samples) for patient in study.patients),
            "hash": study.digest,
            "options": json.dumps(study.options, sort_keys=True),
            "left_out": json.dumps(study.left_out, sort_keys=True),
        },
        panels=[{"name": name, "alterations": covered} for name, covered in study.panels.items()],
    )


def outdate_runs(tx: Transaction, study: str) -> list[str]:
    """Returns their names. A run that only took the study's survival has stale signatures."""
    runs = tx.row("studies/outdate_runs", study=study)["runs"]
    others = set(outdate_signatures(tx, study)).difference(runs)
    return sorted([*runs, *(f"{run} (its signatures)" for run in others)])


def outdate_signatures(tx: Transaction, study: str, columns: list[str] | None = None) -> list[str]:
    """Those that learned from the study, or from these columns of it. Returns their runs."""
    return sorted(tx.row("groups/outdate", study=study, columns=columns)["runs"])


def retire_study(tx: Transaction, study: str) -> list[str]:
    """Returns the runs that used it."""
    outdated = outdate_runs(tx, study)
    tx.run("studies/retire", study=study)
    return outdated


def _store_alterations(tx: Transaction, names: set[str]) -> None:
    by_gene = defaultdict(list)
    for name in sorted(names):
        alteration = Alteration.parse(name)
        properties = {"name": name, "kind": alteration.kind.value, "region": alteration.region}
        by_gene[alteration.gene].append(properties)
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
    ancestries = dict(tx.row("studies/close_trees", patients=created)["closures"])
    if graphs := [node for node, p in zip(created, patients, strict=True) if p.given_order]:
        ancestries.update(tx.row("studies/close_graphs", patients=graphs)["closures"])
    closures = {
        node: closure_of(patient, study, ancestries[node])
        for node, patient in zip(created, patients, strict=True)
    }
    tx.run("studies/relations", **relation_rows(closures))
