"""PhyClone's table of results, with the Newick tree beside it."""

import re
from collections import defaultdict
from pathlib import Path

from evotrail.loaders.drivers import call_drivers
from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files, patient_named_by
from evotrail.loaders.formats.clusters import (
    GENE_COLUMN,
    Measurement,
    clustered_patient,
    clustered_study,
)
from evotrail.loaders.formats.given_trees import Parents, set_trees
from evotrail.loaders.formats.newick_trees import read_newick
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import Format
from evotrail.loaders.table import read_table
from evotrail.model.errors import Faults
from evotrail.model.names import natural_order
from evotrail.model.study import Patient, Study

REQUIRED = {
    "mutation": ["mutation_id"],
    "sample": ["sample_id"],
    "clone": ["clone_id"],
    "ccf": ["ccf"],
}

_TOPOLOGY = re.compile(r"t_\d+_results_table")

TABLE = FileKind("phyclone", columns=[REQUIRED], outranks=("pyclone",))


def read(files: Files, options: LoadOptions) -> Study:
    faults = Faults()
    paths_of = defaultdict(list)
    for path in sorted(files.all(TABLE), key=lambda path: natural_order(str(path))):
        # Its archive of topologies has a folder for each: t_0, t_1 and so on.
        named_by = path.absolute().parent.parent if _TOPOLOGY.match(path.name) else path
        paths_of[patient_named_by(named_by), named_by].append(path)
    topologies = [
        [_clustered(name, path, options, faults) for path in paths]
        for (name, _), paths in paths_of.items()
    ]
    study = clustered_study(
        [best for best, *_ in topologies], files.root, faults, infer_trunk=False
    )
    for paths, versions in zip(paths_of.values(), topologies, strict=True):
        patient = versions[0]
        clone_with = {members: clone for clone, members in _members(patient).items()}
        try:
            trees = []
            for path, version in zip(paths, versions, strict=True):
                parents, members = _tree_beside(path, version, files), _members(version)
                if set(members.values()) == clone_with.keys():
                    same = {clone: clone_with[held] for clone, held in members.items()}
                    renamed = {same.get(c, c): p and same.get(p, p) for c, p in parents.items()}
                    trees.append((renamed, 1.0))
                else:
                    study.note(
                        "topologies not used, as they cluster the mutations otherwise", path.name
                    )
            set_trees(patient, trees)
        except ValueError as error:
            faults.add(str(error), path, patient=patient.id)
    faults.refuse_if_any()
    call_drivers(study, options, input_calls_drivers=False)
    return study


def _clustered(name: str, path: Path, options: LoadOptions, faults: Faults) -> Patient:
    rows = read_table(path, REQUIRED, GENE_COLUMN).rows(*REQUIRED, "gene")
    return clustered_patient(name, (Measurement(*row) for row in rows), path, options, faults)


def _members(patient: Patient) -> dict[str, frozenset[str]]:
    members = defaultdict(set)
    for variant in patient.variants:
        if variant.clone is not None:
            members[variant.clone].add(variant.variant)
    return {clone: frozenset(mutations) for clone, mutations in members.items()}


def _tree_beside(path: Path, patient: Patient, files: Files) -> Parents:
    stems = (f"{patient.id}.tree", patient.id, "tree", path.name.partition("_results")[0])
    tree = files.beside(path, *(f"{stem}.{end}" for stem in stems for end in ("nwk", "newick")))
    if tree is None:
        raise ValueError(f"its tree, {patient.id}.tree.nwk, is not beside it")
    parents = read_newick(tree)
    if lost := _members(patient).keys() - parents.keys():
        raise ValueError(f"the tree lacks clone {min(lost)}")
    return parents


FORMAT = Format(names=("phyclone",), read=read, shown_by=(TABLE,), outranks=("pyclone", "scite"))
