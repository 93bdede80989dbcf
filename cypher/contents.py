"""Reads a stored study back into the model: the reverse of payload.py."""

import json
from math import isnan
from typing import Any

from evotrail.cypher.studies import find_study
from evotrail.cypher.transaction import Transaction
from evotrail.model.names import natural_order
from evotrail.model.schema import properties_of
from evotrail.model.study import (
    GERMLINE_PARENT,
    Clone,
    Fractions,
    Patient,
    Sample,
    Study,
    Tree,
    Variant,
    put_in_order,
)


def read_study(tx: Transaction, name: str) -> Study:
    study = _study(
        tx, name, [_patient(row) for row in tx.rows("studies/contents", study=name, patient=None)]
    )
    put_in_order(study)
    return study


def read_patient(tx: Transaction, study: str, patient: str) -> Patient:
    return _patient(tx.row("studies/contents", study=study, patient=patient))


def read_roster(tx: Transaction, name: str) -> tuple[Study, dict[str, str]]:
    """The study with its people and their clinical values only, and each patient's digest."""
    rows = tx.rows("studies/roster", study=name)
    digests = {row["properties"]["id"]: row["properties"]["hash"] for row in rows}
    return _study(tx, name, sorted(map(_person, rows), key=lambda patient: patient.id)), digests


def _study(tx: Transaction, name: str, patients: list[Patient]) -> Study:
    stored = find_study(tx, name)
    panels = {row["name"]: row["covered"] for row in tx.rows("studies/panels", study=name)}
    options, left_out = json.loads(stored["options"]), json.loads(stored["left_out"])
    return Study(
        patients, panels, name, stored["cancer_type"], options, left_out, digest=stored["hash"]
    )


def _person(row: dict[str, Any]) -> Patient:
    own = row["properties"]
    by_id = {sample["id"]: sample for sample in row["samples"]}
    samples = [
        Sample(
            **{key: value for key, value in by_id[name].items() if key in properties_of("Sample")},
            clinical={
                k: value for k, value in by_id[name].items() if k not in properties_of("Sample")
            },
        )
        for name in own["samples"]
    ]
    clinical = {key: value for key, value in own.items() if key not in properties_of("Patient")}
    return Patient(own["id"], own["source"], samples, clinical=clinical)


def _patient(row: dict[str, Any]) -> Patient:
    patient = _person(row)
    patient.panels = row["panels"]
    patient.tree_score = row["properties"].get("tree_score", "")
    patient.proven = row["properties"]["trees_proven"]
    patient.given_order = list(map(tuple, row["given"]))
    patient.unordered = [(a, b) for a, others in row["unordered"] for b in others if a < b]
    clones = sorted(row["clones"], key=lambda clone: natural_order(clone["id"]))
    patient.clones = [
        Clone(c["id"], _fractions(c.get("ccf", ())), c["trunk"], c.get("derived", False))
        for c in clones
    ]
    for alteration, clone, driver, hit in row["hits"]:
        hit |= {key: _fractions(value) for key, value in hit.items() if isinstance(value, list)}
        patient.variants.append(Variant(alteration, **hit | {"clone": clone, "driver": driver}))

    place = {clone.id: position for position, clone in enumerate(patient.clones)}
    parents = [[GERMLINE_PARENT] * len(place) for _ in row["trees"]]
    for parent, child, ranks in row["edges"]:
        for rank in ranks:
            parents[rank - 1][place[child]] = place[parent]
    patient.trees = [
        Tree(tuple(own), *tree) for own, tree in zip(parents, row["trees"], strict=True)
    ]
    return patient


def _fractions(values: list[Any]) -> Fractions:
    return tuple(None if isinstance(value, float) and isnan(value) else value for value in values)
