"""Patients whose trees or order graphs come with the input."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from math import fsum

from evotrail.model import limits
from evotrail.model.errors import Faults
from evotrail.model.names import natural_order
from evotrail.model.rules import is_forest
from evotrail.model.study import GERMLINE_PARENT, Clone, Patient, Tree, Variant
from evotrail.model.thresholds import MAJORITY

GERMLINE_WORDS = ("gl", "germline", "root", "normal", "diploid", "wt")

Parents = Mapping[str, str | None]  # each clone's parent; None is the germline
Scored = tuple[Parents, float]


def parents_of(edges: Iterable[tuple[str | None, str]]) -> dict[str, str | None]:
    """A clone that is only ever a parent is a root."""
    parents: dict[str, str | None] = {}
    roots = []
    for parent, child in edges:
        if parents.setdefault(child, parent) != parent:
            raise ValueError(f"{child} has two parents in one tree")
        if parent:
            roots.append(parent)
    return dict.fromkeys(roots) | parents


def set_trees(patient: Patient, trees: Sequence[Scored]) -> None:
    """Merges equal trees. A clone that no tree holds is removed, and its variants unplaced."""
    names = sorted(trees[0][0], key=natural_order)
    if len(names) > limits.CLONES_PER_PATIENT:
        raise ValueError(
            f"{len(names):,} clones are more than the limit of {limits.CLONES_PER_PATIENT}"
        )
    place: dict[str | None, int] = {name: position for position, name in enumerate(names)}
    place[None] = GERMLINE_PARENT
    scores: dict[tuple[int, ...], float] = {}
    for parents, score in trees:
        if differing := parents.keys() ^ set(names):
            raise ValueError(f"only some of the trees hold {min(differing)}")
        vector = tuple(place[parents[name]] for name in names)
        if not is_forest(vector):
            raise ValueError("a tree has a cycle")
        scores[vector] = scores.get(vector, 0.0) + score
    total = fsum(scores.values())
    if not total > 0:
        raise ValueError("every tree has the score 0")
    ranked = sorted(scores.items(), key=lambda item: -item[1])
    patient.trees = [Tree(vector, score, score / total) for vector, score in ranked]
    patient.tree_score = "given"

    ccfs = {clone.id: clone.ccf for clone in patient.clones}
    patient.clones = [Clone(name, ccfs.get(name, ())) for name in names]
    alone = [tree for tree in patient.trees if tree.parents.count(GERMLINE_PARENT) == 1]
    for position, clone in enumerate(patient.clones):
        clone.trunk = (
            sum(t.weight for t in alone if t.parents[position] == GERMLINE_PARENT) > MAJORITY
        )
    for variant in patient.variants:
        if variant.clone not in place:
            variant.clone = None


def patient_with_trees(
    name: str,
    alterations: Mapping[str, Collection[str]],
    trees: Sequence[Scored],
    faults: Faults,
    file: object,
    line: int,
) -> Patient:
    """`alterations` lists what each clone gains."""
    patient = Patient(name, "tree", variants=_drivers(alterations))
    try:
        if alterations:
            set_trees(patient, trees)
    except ValueError as error:
        faults.add(str(error), file, line, name)
    return patient


def patient_with_graph(
    name: str, alterations: Mapping[str, Collection[str]], edges: Iterable[tuple[str, str]]
) -> Patient:
    clones = [Clone(clone) for clone in sorted(alterations, key=natural_order)]
    return Patient(name, "graph", [], _drivers(alterations), clones, given_order=sorted(set(edges)))


def _drivers(alterations: Mapping[str, Collection[str]]) -> list[Variant]:
    return [
        Variant(name, "", True, clone) for clone, gained in alterations.items() for name in gained
    ]


def clone_label(text: str) -> str:
    """For a clone named by its alterations, `B;A` and `A;B` are the same."""
    return ";".join(sorted(filter(None, map(str.strip, text.split(";")))))
