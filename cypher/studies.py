"""Stores, finds and removes studies. Each function is part of one transaction."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise
from typing import Any, NamedTuple

import pandas as pd
from msgspec import Struct, to_builtins

from evotrail.cypher.payload import alteration_row, closure_of, patient_row, relation_rows
from evotrail.cypher.transaction import Transaction
from evotrail.model.cohorts import TYPE_COLUMNS
from evotrail.model.errors import InputError
from evotrail.model.names import suggestion
from evotrail.model.schema import NODES, RELATIONSHIPS, properties_of
from evotrail.model.stored import StoredStudy
from evotrail.model.study import ClinicalValue, Patient, Study

BATCH_ROWS = 20_000  # variants, trees and segments


class Outdated(NamedTuple):
    runs: list[str]
    signatures: list[str]  # other runs, which took only the study's survival


class ClinicalChange(Struct):
    """New values by column. None removes one."""

    patient: dict[str, ClinicalValue | None]
    samples: dict[str, dict[str, ClinicalValue | None]]


class _Batch(NamedTuple):
    patients: list[Patient]
    alterations: list[str]
    rows: list[dict[str, Any]]

    @staticmethod
    def of(study: str, patients: list[Patient]) -> "_Batch":
        names = sorted({variant.alteration for patient in patients for variant in patient.variants})
        places = {name: place for place, name in enumerate(names)}
        return _Batch(
            patients, names, [patient_row(patient, study, places) for patient in patients]
        )


def stored_studies(tx: Transaction) -> dict[str, StoredStudy]:
    return {stored.study: stored for stored in tx.records(StoredStudy, "studies/list")}


def study_ids(tx: Transaction) -> list[str]:
    return [row["study"] for row in tx.rows("studies/list")]


def list_studies(tx: Transaction) -> pd.DataFrame:
    return tx.frame("studies/list").drop(columns=["hash", "options", "left_out"])


def find_study(tx: Transaction, study: str) -> StoredStudy:
    return study_named(stored_studies(tx), study)


def input_hashes(tx: Transaction, studies: Collection[str]) -> dict[str, str]:
    stored = stored_studies(tx)
    return {study: study_named(stored, study).hash for study in sorted(studies)}


def study_named(stored: dict[str, StoredStudy], study: str) -> StoredStudy:
    if study not in stored:
        hint = suggestion(study, list(stored)) or " `evotrail studies` lists them."
        raise InputError(f"No study is called {study!r}.{hint}")
    return stored[study]


def read_spellings(tx: Transaction, study: str) -> list[tuple[str, str]]:
    """Each name in the study's files, with the name of its alteration. Passengers count too."""
    return list(map(tuple, tx.row("studies/spellings", study=study)["spellings"]))


def store_study(tx: Transaction, study: Study, new: list[Patient] | None = None) -> None:
    """Stores the `new` patients, by default all, and describes the whole study."""
    patients = study.patients if new is None else new
    names = {variant.alteration for patient in patients for variant in patient.variants}
    _store_alterations(tx, names.union(*study.panels.values()))
    describe_study(tx, study)
    _count_assays(tx, study.id, patients)
    store_patients(tx, study.id, patients)


def store_patients(tx: Transaction, study: str, patients: list[Patient]) -> list[str]:
    """Returns their nodes' ids. Their alterations and panels must be there."""
    nodes: list[str] = []
    # The next batch is prepared while the server stores this one.
    with ThreadPoolExecutor(1) as helper:
        prepared = (helper.submit(_Batch.of, study, batch) for batch in _batches(patients))
        for current, _ in pairwise(chain(prepared, [None])):
            nodes += _store_batch(tx, study, current.result()) if current else []
    return nodes


def store_anew(tx: Transaction, study: str, by_node: dict[str, Patient]) -> None:
    """Each takes the place of that node, with its fits and what users attached to it."""
    successors = store_patients(tx, study, list(by_node.values()))
    nodes = list(zip(by_node, successors, strict=True))
    ours = {element: list(properties_of(element)) for element in NODES | RELATIONSHIPS}
    tx.run("studies/inherit", patients=nodes, ours=ours, types=list(RELATIONSHIPS))
    tx.run("studies/succeed", patients=nodes)


def change_patients(tx: Transaction, study: Study, changed: list[Patient]) -> None:
    """`study` is the whole of it, as it is to be."""
    names = {variant.alteration for patient in changed for variant in patient.variants}
    _store_alterations(tx, names.union(*study.panels.values()))
    describe_study(tx, study)
    node_of = dict(tx.row("studies/nodes", study=study.id)["nodes"])
    store_anew(tx, study.id, {node_of[patient.id]: patient for patient in changed})
    tx.run("studies/retire_assays", study=study.id, panels=list(study.panels))
    _count_assays(tx, study.id, study.patients)


def _count_assays(tx: Transaction, study: str, patients: list[Patient]) -> None:
    assays = Counter(tuple(sorted(patient.panels)) for patient in patients)
    tx.run("studies/assays", study=study, assays=list(assays.items()))


def change_clinical(tx: Transaction, study: str, changes: dict[str, ClinicalChange]) -> None:
    tx.run("studies/clinical", study=study, changes=to_builtins(changes))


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


def outdate_runs(tx: Transaction, study: str) -> Outdated:
    runs = sorted(tx.row("studies/outdate_runs", study=study)["runs"])
    return Outdated(runs, [run for run in outdate_signatures(tx, study) if run not in runs])


def outdate_signatures(tx: Transaction, study: str, columns: list[str] | None = None) -> list[str]:
    """Those that learned from the study, or from these columns of it. Returns their runs."""
    found = tx.row("groups/outdate", study=study, columns=columns, type_columns=TYPE_COLUMNS)
    return sorted(found["runs"])


def retire_study(tx: Transaction, study: str) -> Outdated:
    outdated = outdate_runs(tx, study)
    tx.run("studies/retire", study=study)
    retire_strays(tx, study)
    return outdated


def has_strays(tx: Transaction, study: str) -> bool:
    """Of a study that is not stored."""
    return bool(tx.row("studies/has_strays", study=study)["found"])


def retire_strays(tx: Transaction, study: str) -> None:
    tx.run("studies/retire_strays", study=study)


def _store_alterations(tx: Transaction, names: set[str]) -> None:
    by_gene = defaultdict(list)
    for row in map(alteration_row, sorted(names)):
        by_gene[row.pop("gene")].append(row)
    genes = [{"symbol": gene, "alterations": rows} for gene, rows in by_gene.items()]
    tx.run("studies/alterations", genes=genes)


def _batches(patients: list[Patient]) -> Iterator[list[Patient]]:
    batch, rows = [], 0
    for patient in patients:
        batch.append(patient)
        rows += 1 + len(patient.variants) + len(patient.trees)
        rows += sum(len(sample.segments) for sample in patient.samples)
        if rows >= BATCH_ROWS:
            yield batch
            batch, rows = [], 0
    if batch:
        yield batch


def _store_batch(tx: Transaction, study: str, batch: _Batch) -> list[str]:
    patients, names, rows = batch
    created = tx.row("studies/patients", study=study, alterations=names, patients=rows)["created"]
    ancestries = dict(tx.row("studies/close_trees", patients=created)["closures"])
    if graphs := [node for node, p in zip(created, patients, strict=True) if p.given_order]:
        ancestries.update(tx.row("studies/close_graphs", patients=graphs)["closures"])
    closures = {
        node: closure_of(patient, study, ancestries[node])
        for node, patient in zip(created, patients, strict=True)
    }
    tx.run("studies/relations", **relation_rows(closures))
    return list(closures)
