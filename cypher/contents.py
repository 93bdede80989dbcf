"""Reads a stored study back into the model: the reverse of payload.py."""

import json
from collections import defaultdict
from math import isnan
from operator import itemgetter
from typing import Any

import msgspec

from evotrail.cypher.studies import find_study
from evotrail.cypher.transaction import Transaction
from evotrail.model.migrations import Document
from evotrail.model.names import natural_order
from evotrail.model.schema import properties_of
from evotrail.model.study import (
    GERMLINE_PARENT,
    ClinicalValue,
    Patient,
    Study,
    digest_of,
    put_in_order,
)

Row = dict[str, Any]


def read_study(tx: Transaction, name: str) -> Study:
    documents = read_documents(tx, name)
    study = _study(tx, name, msgspec.convert(list(documents.values()), list[Patient]))
    put_in_order(study)
    return study


def read_patient(tx: Transaction, study: str, patient: str) -> Patient:
    return msgspec.convert(read_documents(tx, study, [patient])[patient], Patient)


def read_documents(
    tx: Transaction, study: str, patients: list[str] | None = None
) -> dict[str, Document]:
    """By id, in whichever format they were stored. By default, all of the study's."""
    wanted = None if patients is None else dict.fromkeys(patients, True)
    rows = tx.rows("studies/contents", study=study, patients=wanted)
    return {row["properties"]["id"]: _person(row) | _content(row) for row in rows}


def read_roster(tx: Transaction, name: str) -> tuple[Study, dict[str, str]]:
    """The study with its people and their clinical values only, and each patient's digest."""
    rows = sorted(tx.rows("studies/roster", study=name), key=lambda row: row["properties"]["id"])
    digests = {row["properties"]["id"]: row["properties"]["hash"] for row in rows}
    return _study(tx, name, msgspec.convert(list(map(_person, rows)), list[Patient])), digests


def read_clinical_digest(tx: Transaction, name: str) -> dict[str, str]:
    """For each of the patients' clinical columns, a digest of its values."""
    columns = defaultdict(list)
    for row in tx.rows("studies/roster", study=name):
        for column, value in _clinical(row["properties"], "Patient").items():
            columns[column].append(f"{row['properties'].get('id')}: {value!r}")
    return {column: digest_of(sorted(values)) for column, values in columns.items()}


def _study(tx: Transaction, name: str, patients: list[Patient]) -> Study:
    stored = find_study(tx, name)
    rows = tx.rows("studies/panels", study=name)
    panels = {row["name"]: sorted(row["covered"]) for row in rows}
    options, left_out = json.loads(stored.options), json.loads(stored.left_out)
    return Study(patients, panels, name, stored.cancer_type, options, left_out, digest=stored.hash)


def _person(row: Row) -> Document:
    patient = row["properties"]
    samples = {sample["id"]: _sample(sample) for sample in row["samples"]}
    for name, segments in row.get("segments", ()):
        samples[name]["segments"] = sorted(segments, key=itemgetter(0, 1))
    return {
        "id": patient["id"],
        "source": patient["source"],
        "samples": [samples[name] for name in patient["samples"]],
        "clinical": _clinical(patient, "Patient"),
    }


def _sample(properties: Row) -> Document:
    return _ours(properties, "Sample") | {"clinical": _clinical(properties, "Sample")}


def _clinical(properties: Row, label: str) -> Row:
    """A list or a date that a user has set in Cypher is no clinical value."""
    ours = properties_of(label)
    values = ((name, value) for name, value in properties.items() if name not in ours)
    return {name: value for name, value in values if isinstance(value, ClinicalValue)}


def _content(row: Row) -> Document:
    clones = [_ours(clone, "Clone") for clone in row["clones"]]
    clones.sort(key=lambda clone: natural_order(clone["id"]))
    drivers = row["drivers"]
    place = {clone["id"]: position for position, clone in enumerate(clones)}
    trees = [
        {"parents": [GERMLINE_PARENT] * len(clones), "score": score, "weight": weight}
        for score, weight in row["trees"]
    ]
    for parent, child, ranks in row["edges"]:
        for rank in ranks:
            trees[rank - 1]["parents"][place[child]] = place[parent]
    return {
        "variants": [
            _ours(hit, "CARRIES") | {"alteration": alteration, "clone": clone, "driver": driver}
            for alteration, clone, driver, hit in row["hits"]
        ],
        "clones": clones,
        "trees": trees,
        "given_order": row["given"],
        "unordered": [(a, b) for a, found in drivers for b in found.get("unordered", ()) if a < b],
        "confirmed": [
            (name, later, posterior)
            for name, found in drivers
            for later, posterior in zip(
                found.get("precedes", ()), found.get("posteriors", ()), strict=True
            )
        ],
        "readings": {
            name: list(map(float, found["reading"].split()))
            for name, found in drivers
            if "reading" in found
        },
        "timings": {
            name: json.loads(found["timing"]) for name, found in drivers if "timing" in found
        },
        "purity_weights": row["properties"].get("purity_weights", ""),
        "tree_score": row["properties"].get("tree_score", ""),
        "proven": row["properties"]["trees_proven"],
        "panels": row["panels"],
        "hypermutated": row["properties"].get("hypermutated", False),
    }


def _ours(stored: Row, element: str) -> Row:
    """Less what a user has added. In a stored list, NaN stands for a missing value."""
    properties = {name: stored[name] for name in properties_of(element) if name in stored}
    for name, values in properties.items():
        if isinstance(values, list) and values and isinstance(values[0], float):
            properties[name] = [None if isnan(value) else value for value in values]
    return properties
