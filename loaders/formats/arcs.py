"""A table of arcs: the user's own scored trees, or ASCETIC's order graphs."""

from collections import defaultdict
from pathlib import Path

from evotrail.loaders.drivers import call_drivers
from evotrail.loaders.files import Files
from evotrail.loaders.formats import given_trees
from evotrail.loaders.formats.ascetic import add_presence, read_matrix
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.table import read_table
from evotrail.loaders.values import fraction, is_missing
from evotrail.model.errors import Faults
from evotrail.model.names import natural_order
from evotrail.model.study import Study

REQUIRED = {
    "patient": ["patient", "patient_id", "SAMPLE_ID"],
    "parent": ["parent"],
    "child": ["child"],
}
OPTIONAL = {"tree": ["tree", "rank", "tree_id"], "score": ["score", "weight"]}

Arc = tuple[str | None, str]


class _Trees:
    """One patient's rows."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.arcs: dict[str, list[Arc]] = defaultdict(list)
        self.scores: dict[str, float] = {}

    def nodes(self) -> set[str]:
        return {node for arcs in self.arcs.values() for arc in arcs for node in arc if node}

    def scored(self) -> list[given_trees.Scored]:
        labels = sorted(self.arcs, key=natural_order)
        return [(given_trees.parents_of(self.arcs[t]), self.scores.get(t, 1.0)) for t in labels]


def read(files: Files, options: LoadOptions) -> Study:
    """Nodes are alterations. One graph that is no tree shows that the file holds order graphs."""
    path = files.single("arcs")
    patients, has_trees = _read(path, labels=True)
    contents = {name: {n: n.split(";") for n in own.nodes()} for name, own in patients.items()}
    study, faults = Study([]), Faults()
    for name, own in patients.items():
        try:
            trees = own.scored()
        except ValueError as error:
            faults.add(str(error), path, own.line, name)
            continue
        found = given_trees.patient_with_trees(name, contents[name], trees, faults, path, own.line)
        study.patients.append(found)
    if (faults and not has_trees and options.format != "trees") or options.format == "order-graphs":
        study.note("patients read as order graphs, not trees", count=len(patients))
        study.patients = [
            given_trees.patient_with_graph(
                name, contents[name], ((a, b) for arcs in own.arcs.values() for a, b in arcs if a)
            )
            for name, own in patients.items()
        ]
    else:
        faults.refuse_if_any()
    binary = files.optional("binary-matrix", "binary")
    measured = add_presence(study, read_matrix(binary), "tree") if binary else None
    call_drivers(study, options, own_calls=True, measured=measured)
    return study


def give_trees(study: Study, path: Path) -> None:
    """Nodes are the study's clones. Patients that the table lacks get their trees built."""
    patients = {patient.id: patient for patient in study.patients}
    faults = Faults()
    given = _read(path, labels=False)[0]
    for name, own in given.items():
        try:
            if name not in patients:
                raise ValueError("the study has no such patient")
            clones = {clone.id for clone in patients[name].clones}
            if unknown := own.nodes() - clones:
                raise ValueError(f"the patient has no clone {min(unknown)}")
            for clone in sorted(clones - own.nodes()):
                study.note(
                    "clones in no given tree, whose variants are unplaced", f"{name}: {clone}"
                )
            given_trees.set_trees(patients[name], own.scored())
        except ValueError as error:
            faults.add(str(error), path, own.line, name)
    faults.refuse_if_any()
    study.note("patients with the user's own trees", count=len(given))


def _read(path: Path, labels: bool) -> tuple[dict[str, _Trees], bool]:
    table = read_table(path, REQUIRED, OPTIONAL)
    children = set(zip(table["patient"], table["child"], strict=True))
    patients: dict[str, _Trees] = {}
    faults = Faults()
    for line, name, parent, child, tree, text in table.rows(*REQUIRED, *OPTIONAL):
        own = patients.setdefault(name, _Trees(line))
        # Such a word is an ordinary name where it is also a child.
        if (parent.lower() in given_trees.GERMLINE_WORDS or is_missing(parent)) and (
            name,
            parent,
        ) not in children:
            parent = ""
        if labels:
            parent, child = given_trees.clone_label(parent), given_trees.clone_label(child)
        try:
            if not name or not child:
                raise ValueError("patient and child cannot be empty")
            score = fraction(text, "score")
            if score is not None and own.scores.setdefault(tree, score) != score:
                raise ValueError(f"tree {tree} has two scores")
        except ValueError as error:
            faults.add(str(error), path, line, name)
        own.arcs[tree].append((parent or None, child))
    for name, own in patients.items():
        if own.scores and len(own.scores) < len(own.arcs):
            faults.add("only some of the trees have a score", path, own.line, name)
    faults.refuse_if_any()
    return patients, "tree" in table or "score" in table
