"""What the graph says of its studies, patients and runs."""

import json
from typing import Any

from msgspec import Struct


class StoredStudy(Struct):
    study: str
    cancer_type: str | None
    patients: int
    samples: int
    hash: str
    options: str  # JSON
    left_out: str  # JSON
    cancer_types: list[str]  # of its patients; empty text for those who have none


class StoredRun(Struct):
    run: str
    method: str
    stale: bool
    studies: list[str]
    patients: int | None  # a run in parts has none
    parameters: str  # JSON
    seed: int
    version: str
    input_hashes: list[str]

    def parameter_values(self) -> dict[str, Any]:
        return dict(json.loads(self.parameters))


class StoredPatient(Struct):
    study: str
    cancer_type: str | None
    patient: str
    drivers: list[str]
    also_in: list[str]  # the other studies that hold this person


class PatientOutline(Struct):
    """A patient as a study's report counts it."""

    study: str
    patient: str
    source: str
    sequenced: bool
    panels: list[str]
    drivers: list[tuple[str, bool | None]]  # each with whether it is clonal
    values: list[Any]  # of the clinical columns that were asked for


class SharedPerson(Struct):
    patient: str
    study: str
    other: str
    evidence: str
    counted_in: str


class ColumnValues(Struct):
    """What one study holds in one clinical column."""

    study: str
    lacking: int
    numbers: int
    texts: list[str]  # in lower case


class DriverHit(Struct, array_like=True, gc=False):
    study: str
    patient: str
    alteration: str
    variant: str
    protein: str
    clone: str | None


class GraphState(Struct):
    format: int
    version: int
    purging: bool = False
    migrating: bool = False
