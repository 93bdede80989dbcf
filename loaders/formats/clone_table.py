"""A table with a row for each clone: its parent, and the events that it gained."""

import re
from collections import defaultdict

from evotrail.loaders.drivers import call_drivers
from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files
from evotrail.loaders.formats import given_trees
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import Format
from evotrail.loaders.table import read_table
from evotrail.loaders.values import is_missing
from evotrail.model.errors import Faults
from evotrail.model.study import Patient, Study, Variant

_COLUMNS = {
    "patient": ["patient", "patient_id", "tumour_id", "tumor_id", "case", "subject"],
    "clone": ["clone", "clone_id", "cluster", "node"],
    "parent": ["parent_clone", "parent", "parent_id", "parent_cluster"],
    "events": ["events", "alterations", "mutations", "drivers", "genes"],
}
TABLE = FileKind("clones", columns=[_COLUMNS], outranks=("edges",))
_POINT_ZERO = re.compile(r"^(-?\d+)\.0$")
_WITH_LOCUS = re.compile(r"(.+?)[_: ]((?:chr)?(?:\d{1,2}|[XY]):\d+.*)")  # TP53_17:7577548:C:T


def read(files: Files, options: LoadOptions) -> Study:
    path = files.single(TABLE)
    table = read_table(path, _COLUMNS)
    rows = defaultdict(list)
    for line, name, clone, parent, events in table.rows(*_COLUMNS):
        # pandas writes 1 as 1.0 in a column with an empty cell.
        clone, parent = (_POINT_ZERO.sub(r"\1", cell) for cell in (clone, parent))
        rows[name].append((line, clone, parent, events))
    study, faults = Study([]), Faults()
    for name, clones in rows.items():
        try:
            study.patients.append(_patient(name, [row[1:] for row in clones]))
        except ValueError as error:
            faults.add(str(error), path, clones[0][0], name)
    faults.refuse_if_any()
    call_drivers(study, options, input_calls_drivers=False)
    return study


def _patient(name: str, rows: list[tuple[str, str, str]]) -> Patient:
    patient, edges = Patient(name, "tree"), []
    clones = {clone for clone, _, _ in rows}
    if not (name and all(clones)):
        raise ValueError("patient and clone cannot be empty")
    for clone, parent, events in sorted(set(rows)):
        is_germline = parent.lower() in (*given_trees.GERMLINE_WORDS, "0", "-1") or is_missing(
            parent
        )
        if parent not in clones and not is_germline:
            raise ValueError(f"the parent of clone {clone}, {parent}, has no row")
        edges.append((parent if parent in clones else None, clone))
        for event in dict.fromkeys(map(str.strip, re.split("[;,|]", events))):
            if not is_missing(event):
                found = _WITH_LOCUS.fullmatch(event)
                gene, variant = found.groups() if found else (event, "")
                patient.variants.append(Variant(gene, variant, clone=clone))
    given_trees.set_trees(patient, [(given_trees.parents_of(edges), 1.0)])
    return patient


FORMAT = Format(names=("clones",), read=read, shown_by=(TABLE,))
