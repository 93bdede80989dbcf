"""Stores, finds and removes studies. Each function is part of one transaction."""

import json
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import pandas as pd
from msgspec import Struct, to_builtins

from evotrail.cypher.storing import Staged, admit, stage
from evotrail.cypher.transaction import Transaction
from evotrail.model.cancer_types import type_of
from evotrail.model.cohorts import TYPE_COLUMNS
from evotrail.model.errors import InputError
from evotrail.model.names import suggestion
from evotrail.model.schema import NODES, RELATIONSHIPS, properties_of
from evotrail.model.stored import StoredStudy
from evotrail.model.study import ClinicalValue, Patient, Study


class Outdated(NamedTuple):
    runs: list[str]
    signatures: list[str]  # other runs, which took only the study's survival


class ClinicalChange(Struct):
    """New values by column. None removes one."""

    patient: dict[str, ClinicalValue | None]
    samples: dict[str, dict[str, ClinicalValue | None]]


def stored_studies(tx: Transaction) -> dict[str, StoredStudy]:
    return {stored.study: stored for stored in tx.records(StoredStudy, "studies/list")}


def study_ids(tx: Transaction) -> list[str]:
    return [row["study"] for row in tx.rows("studies/list")]


def list_studies(tx: Transaction) -> pd.DataFrame:
    return tx.frame("studies/list")[["study", "cancer_type", "patients", "samples"]]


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
    staged = stage(tx, study.id, patients, set().union(*study.panels.values()))
    describe_study(tx, study)
    _count_assays(tx, study.id, patients)
    admit(tx, study.id, staged)
    set_cancer_types(tx, study.id)


def store_anew(tx: Transaction, study: str, by_node: dict[str, Patient]) -> None:
    """Each takes the place of that node. Their panels must be there."""
    _succeed(tx, study, list(by_node), stage(tx, study, list(by_node.values()), set()))


def change_patients(tx: Transaction, study: Study, changed: list[Patient]) -> None:
    """`study` is the whole of it, as it is to be."""
    staged = stage(tx, study.id, changed, set().union(*study.panels.values()))
    describe_study(tx, study)
    node_of = dict(tx.row("studies/nodes", study=study.id)["nodes"])
    _succeed(tx, study.id, [node_of[patient.id] for patient in changed], staged)
    tx.run("studies/retire_assays", study=study.id, panels=list(study.panels))
    _count_assays(tx, study.id, study.patients)
    set_cancer_types(tx, study.id)


def _succeed(tx: Transaction, study: str, old: list[str], staged: Staged) -> None:
    """Each new patient takes over the old one's fits, and what users attached to it."""
    admit(tx, study, staged)
    nodes = [(was, now) for was, (now, _) in zip(old, staged, strict=True)]
    ours = {element: list(properties_of(element)) for element in NODES | RELATIONSHIPS}
    tx.run("studies/inherit", patients=nodes, ours=ours, types=list(RELATIONSHIPS))
    tx.run("studies/succeed", patients=nodes)


def set_cancer_types(tx: Transaction, study: str) -> None:
    """After any change to the study's patients, or to their clinical values."""
    rows = tx.rows("studies/stated_types", study=study, columns=TYPE_COLUMNS[::-1])
    types = [type_of(row["stated"], row["of_study"]) for row in rows]
    changes = [
        (kind, row["nodes"]) for kind, row in zip(types, rows, strict=True) if kind != row["stored"]
    ]
    distinct = sorted({kind or "" for kind in types})
    tx.run("studies/set_types", study=study, changes=changes, types=distinct)


def _count_assays(tx: Transaction, study: str, patients: list[Patient]) -> None:
    assays = Counter(tuple(sorted(patient.panels)) for patient in patients)
    tx.run("studies/assays", study=study, assays=list(assays.items()))


def change_clinical(tx: Transaction, study: str, changes: dict[str, ClinicalChange]) -> None:
    tx.run("studies/clinical", study=study, changes=to_builtins(changes))
    set_cancer_types(tx, study)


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
