"""CONIPHER's treeTable.tsv, with allTrees.txt beside it."""

import re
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
from evotrail.loaders.formats.given_trees import Scored, parents_of, set_trees
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import Format
from evotrail.loaders.table import read_table
from evotrail.loaders.text import numbered_lines
from evotrail.model.errors import Faults, require
from evotrail.model.study import Study

REQUIRED = {
    "sample": ["SAMPLE"],
    "cluster": ["treeCLUSTER"],
    "ccf": ["CCF_PHYLO"],
}
_OPTIONAL = GENE_COLUMN | {"alt": ["VAR_COUNT"], "ref": ["REF_COUNT"]}

_IDS = {"mutation": ["mutation_id"], "patient": ["CASE_ID"]}
_LOCUS = {"chromosome": ["CHR"], "start": ["POS"], "reference": ["REF"], "allele": ["ALT"]}

TABLE = FileKind("conipher", columns=[REQUIRED], outranks=("maf",))


def read(files: Files, options: LoadOptions) -> Study:
    faults = Faults()
    paths = files.all(TABLE)
    patients = []
    for path in paths:
        table = read_table(path, REQUIRED, _OPTIONAL | _IDS | _LOCUS)
        if "mutation" not in table:
            require(
                "start" in table, f"{path} has no column named mutation_id, and none named POS."
            )
            table.columns["mutation"] = [
                f"{chromosome}:{start}:{reference}>{allele}"
                for _, chromosome, start, reference, allele in table.rows(*_LOCUS)
            ]
        if len(set(table["patient"])) > 1:
            faults.add("CASE_ID names several patients, but the trees beside it are one's", path)
        name = next(iter(table["patient"]), "") or patient_named_by(path)
        rows = (Measurement(*row) for row in table.rows("mutation", *REQUIRED, *_OPTIONAL))
        patients.append(clustered_patient(name, rows, path, options, faults))
    study = clustered_study(patients, files.root, faults, infer_trunk=False)
    for path, patient in zip(paths, patients, strict=True):
        listing = files.beside(path, "allTrees.txt")
        clusters = {clone.id for clone in patient.clones}
        try:
            if listing is None:
                raise ValueError("allTrees.txt is not beside it")
            trees = _read_trees(listing)
            if lost := trees[0][0].keys() - clusters:
                raise ValueError(f"cluster {min(lost)} of the trees has no mutation")
            set_trees(patient, trees)
        except ValueError as error:
            faults.add(str(error), listing or path, patient=patient.id)
        for cluster in sorted(clusters - {clone.id for clone in patient.clones}):
            study.note(
                "clusters in no tree, whose variants are unplaced", f"{patient.id}: {cluster}"
            )
    faults.refuse_if_any()
    call_drivers(study, options, input_calls_drivers=False)
    return study


def _read_trees(path: Path) -> list[Scored]:
    """The trees weigh the same; CONIPHER's default tree is the first."""
    trees: list[list[tuple[str | None, str]]] = [[]]
    for line, text in numbered_lines(path):
        if text.startswith("#"):
            trees.append([])
        elif len(pair := re.split(r"[\s,;]+", text)) == 2:
            trees[-1].append((None if pair[0] == pair[1] else pair[0], pair[1]))
        else:
            raise ValueError(f"row {line} must hold a parent and a child")
    if not any(trees):
        raise ValueError("it holds no tree")
    return [(parents_of(edges), 1.0) for edges in trees if edges]


FORMAT = Format(names=("conipher",), read=read, shown_by=(TABLE,), outranks=("pyclone",))
