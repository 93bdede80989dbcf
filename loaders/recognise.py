"""Tells what a file holds from its first lines."""

import re
from pathlib import Path

from evotrail.loaders.clinical.tables import PATIENT_HEADINGS, SAMPLE_HEADINGS
from evotrail.loaders.formats import arcs, ascetic, conipher, phyclone, pyclone, treemhn
from evotrail.loaders.portal import maf
from evotrail.loaders.table import EXCEL_SUFFIXES, Columns, key_of, missing_columns, top_rows
from evotrail.loaders.text import read_head
from evotrail.loaders.unpack import R_FILES

PICKLES = (".npy", ".npz", ".pkl", ".pickle")

_BY_TEXT = {
    "export": r'\A\s*\{\s*"evotrail_study"',
    "compass": r'\A\s*\{\s*"nodes"|\Adigraph[^$]*label=<',
    "scite": r"\A\s*digraph",
    "newick": r"\A\s*\(",
    "recap": r"(?i)\A\s*\d+\s*#\s*patients",
    "mastro": r"\w-[>/?]-\w",
    "gene-panel": r"(?m)^gene_list:",
    "case-list": r"(?m)^case_list_ids:",
    "meta": r"(?m)^cancer_study_identifier:",
}
# A few telling columns suffice, so that the reader can name any other that is missing.
_BY_COLUMNS: list[tuple[str, Columns]] = [
    ("revolver", {"": ["variantID"], "patient": ["patientID", "is.driver", "CCF"]}),
    ("sv", {"": ["Site1_Hugo_Symbol", "Site2_Hugo_Symbol"]}),
    ("fusions", {"gene": ["Hugo_Symbol"], "": ["Fusion"]}),
    ("cna-long", {"gene": ["Hugo_Symbol"], "sample": ["Sample_Id"], "": ["Value"]}),
    ("conipher", conipher.REQUIRED),
    ("maf", maf.REQUIRED),
    ("maf", {"": ["Variant_Classification", "t_alt_count", "Tumor_Seq_Allele2"]}),
    ("ccf-table", maf.CCF_TABLE),
    ("phyclone", phyclone.REQUIRED),
    ("pyclone", pyclone.REQUIRED),
    ("pyclone-input", pyclone.INPUT),
    ("treemhn", treemhn.REQUIRED),
    ("arcs", arcs.REQUIRED),
    ("read-counts", ascetic.READ_COUNTS),
    ("panel-matrix", {"sample": ["SAMPLE_ID"], "": ["mutations"]}),
]


def kind_of(path: Path) -> str | None:
    name = path.name.lower()
    if name.endswith(PICKLES):
        return "pickle"
    if name.endswith(R_FILES):
        return "r"
    if not name.endswith(EXCEL_SUFFIXES):
        text = read_head(path)[:20_000].replace("\r", "\n")
        if "\0" in text:
            return None
        for kind, pattern in _BY_TEXT.items():
            if re.search(pattern, text):
                return kind
    readings = top_rows(path)
    for rows in readings:
        headings = [set(map(key_of, cells)) for cells in rows]
        for kind, columns in _BY_COLUMNS:
            if any(not missing_columns(keys, columns) for keys in headings):
                return kind if kind != "panel-matrix" or "matrix" in name else "clinical"
    keys = {key_of(cell) for rows in readings for cells in rows for cell in cells[:50]}
    if "hugosymbol" in keys:
        return "cna" if re.search("cna|gistic", name) else None
    if matrix := next(filter(None, (ascetic.matrix_kind(rows, name) for rows in readings)), None):
        return matrix
    return "clinical" if keys & set(map(key_of, PATIENT_HEADINGS + SAMPLE_HEADINGS)) else None
