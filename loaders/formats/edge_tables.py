"""A table with a row for each edge of each of a patient's trees."""

from collections import defaultdict
from pathlib import Path

from evotrail.loaders.formats import given_trees
from evotrail.loaders.table import read_table
from evotrail.loaders.values import fraction, is_missing
from evotrail.model.errors import Faults
from evotrail.model.names import natural_order

REQUIRED = {
    "patient": ["patient", "patient_id", "SAMPLE_ID"],
    "parent": ["parent"],
    "child": ["child"],
}
OPTIONAL = {"tree": ["tree", "rank", "tree_id"], "score": ["score", "weight"]}

GivenEdge = tuple[str | None, str]


class PatientEdges:
    """One patient's rows."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.edges: dict[str, list[GivenEdge]] = defaultdict(list)
        self.scores: dict[str, float] = {}

    def nodes(self) -> set[str]:
        return {node for edges in self.edges.values() for edge in edges for node in edge if node}

    def scored(self) -> list[given_trees.Scored]:
        labels = sorted(self.edges, key=natural_order)
        return [(given_trees.parents_of(self.edges[t]), self.scores.get(t, 1.0)) for t in labels]


def read_edges(path: Path, labels: bool) -> tuple[dict[str, PatientEdges], bool]:
    """Each patient's rows, and whether the table numbers or scores its trees.

    `labels`: the nodes list their alterations, in any order.
    """
    table = read_table(path, REQUIRED, OPTIONAL)
    children = set(zip(table["patient"], table["child"], strict=True))
    patients: dict[str, PatientEdges] = {}
    faults = Faults()
    for line, name, parent, child, tree, text in table.rows(*REQUIRED, *OPTIONAL):
        rows = patients.setdefault(name, PatientEdges(line))
        # Such a word is an ordinary name where it is also a child.
        names_no_clone = parent.lower() in given_trees.GERMLINE_WORDS or is_missing(parent)
        if names_no_clone and (name, parent) not in children:
            parent = ""
        if labels:
            parent, child = given_trees.clone_label(parent), given_trees.clone_label(child)
        try:
            if not name or not child:
                raise ValueError("patient and child cannot be empty")
            score = fraction(text, "score")
            if score is not None and rows.scores.setdefault(tree, score) != score:
                raise ValueError(f"tree {tree} has two scores")
        except ValueError as error:
            faults.add(str(error), path, line, name)
        rows.edges[tree].append((parent or None, child))
    for name, rows in patients.items():
        if rows.scores and len(rows.scores) < len(rows.edges):
            faults.add("only some of the trees have a score", path, rows.line, name)
    faults.refuse_if_any()
    return patients, "tree" in table or "score" in table
