"""PyClone's table of loci, and PyClone-VI's results."""

from collections import defaultdict

from evotrail.loaders.drivers import call_drivers
from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files, patient_named_by
from evotrail.loaders.formats.clusters import (
    GENE_COLUMN,
    Measurement,
    clustered_patient,
    clustered_study,
)
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import Format
from evotrail.loaders.table import read_table
from evotrail.model.errors import Faults
from evotrail.model.study import Study

_IDS = {"mutation": ["mutation_id"], "sample": ["sample_id"]}
REQUIRED = _IDS | {"cluster": ["cluster_id"], "ccf": ["cellular_prevalence"]}

RESULT = FileKind("pyclone", columns=[REQUIRED], outranks=("pyclone-input",))
INPUT = FileKind(
    "pyclone-input",
    columns=[_IDS | {"alt": ["alt_counts"], "ref": ["ref_counts"]}],
    outranks=("treemhn",),
    refusal="is PyClone's input, not its result.",
)


def read(files: Files, options: LoadOptions) -> Study:
    faults = Faults()
    patients = []
    for path in files.all(RESULT):
        table = read_table(path, REQUIRED, GENE_COLUMN | {"patient": ["patient_id", "patient"]})
        rows = defaultdict(list)
        in_name = patient_named_by(path)
        for name, row in zip(table["patient"], table.rows(*REQUIRED, "gene"), strict=True):
            rows[name or in_name].append(Measurement(*row))
        patients += [
            clustered_patient(n, measured, path, options, faults) for n, measured in rows.items()
        ]
    study = clustered_study(patients, files.root, faults, infer_trunk=True)
    call_drivers(study, options, input_calls_drivers=False)
    return study


PAIRTREE_INPUT = FileKind(
    "pairtree",
    suffixes=(".ssm",),
    refusal="holds Pairtree's input, which has neither genes nor trees. Load the MAF instead.",
)

FORMAT = Format(
    names=("pyclone", "pyclone-vi"),
    read=read,
    shown_by=(RESULT,),
    other_kinds=(INPUT, PAIRTREE_INPUT),
)
