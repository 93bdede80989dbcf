"""PhyClone's table of results, with the Newick tree beside it."""

from evotrail.loaders.drivers import call_drivers
from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files, patient_named_by
from evotrail.loaders.formats.clusters import (
    GENE_COLUMN,
    Measurement,
    clustered_patient,
    clustered_study,
)
from evotrail.loaders.formats.given_trees import set_trees
from evotrail.loaders.formats.newick_trees import read_newick
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import Format
from evotrail.loaders.table import read_table
from evotrail.model.errors import Faults
from evotrail.model.study import Study

REQUIRED = {
    "mutation": ["mutation_id"],
    "sample": ["sample_id"],
    "clone": ["clone_id"],
    "ccf": ["ccf"],
}

TABLE = FileKind("phyclone", columns=[REQUIRED], outranks=("pyclone",))


def read(files: Files, options: LoadOptions) -> Study:
    faults = Faults()
    paths = files.all(TABLE)
    patients = []
    for path in paths:
        rows = read_table(path, REQUIRED, GENE_COLUMN).rows(*REQUIRED, "gene")
        measured = (Measurement(*row) for row in rows)
        patients.append(clustered_patient(patient_named_by(path), measured, path, options, faults))
    study = clustered_study(patients, files.root, faults, infer_trunk=False)
    for path, patient in zip(paths, patients, strict=True):
        stems = (f"{patient.id}.tree", patient.id, "tree")
        tree = files.beside(path, *(f"{stem}.{end}" for stem in stems for end in ("nwk", "newick")))
        try:
            if tree is None:
                raise ValueError(f"its tree, {patient.id}.tree.nwk, is not beside it")
            parents = read_newick(tree)
            if lost := {clone.id for clone in patient.clones} - parents.keys():
                raise ValueError(f"the tree lacks clone {min(lost)}")
            set_trees(patient, [(parents, 1.0)])
        except ValueError as error:
            faults.add(str(error), tree or path, patient=patient.id)
    faults.refuse_if_any()
    call_drivers(study, options, input_calls_drivers=False)
    return study


FORMAT = Format(names=("phyclone",), read=read, shown_by=(TABLE,), outranks=("pyclone", "scite"))
