"""The kinds of file in a portal study."""

import re

from evotrail.loaders.file_kinds import FileKind, Head
from evotrail.loaders.portal import maf


def _is_copy_number_matrix(head: Head) -> bool:
    """Only its name tells it from a matrix of expression."""
    return head.has_heading("Hugo_Symbol") and bool(re.search("cna|gistic", head.name))


def _is_panel_matrix(head: Head) -> bool:
    columns = {"sample": ["SAMPLE_ID"], "panel": ["mutations"]}
    return "matrix" in head.name and head.has_columns(columns)


# Each of these tables may have all the columns of those after it.
SV = FileKind(
    "sv", columns=[{"gene": ["Site1_Hugo_Symbol", "Site2_Hugo_Symbol"]}], outranks=("fusions",)
)
FUSION_TABLE = FileKind(
    "fusions", columns=[{"gene": ["Hugo_Symbol"], "event": ["Fusion"]}], outranks=("cna-long",)
)
LONG_CNA = FileKind(
    "cna-long",
    columns=[{"gene": ["Hugo_Symbol"], "sample": ["Sample_Id"], "value": ["Value"]}],
    outranks=("conipher", "maf"),
)
MAF = FileKind(
    "maf",
    columns=[maf.REQUIRED, {"any": ["Variant_Classification", "t_alt_count", "Tumor_Seq_Allele2"]}],
    outranks=("ccf-table", "segments"),
)

CNA = FileKind("cna", guess=_is_copy_number_matrix)
PANEL_MATRIX = FileKind("panel-matrix", guess=_is_panel_matrix, outranks=("cna", "clinical"))

# Any of these may name its study, as a meta file does.
GENE_PANEL = FileKind("gene-panel", text=r"(?m)^gene_list:", outranks=("case-list",))
CASE_LIST = FileKind("case-list", text=r"(?m)^case_list_ids:", outranks=("meta",))
META = FileKind("meta", text=r"(?m)^cancer_study_identifier:")

BESIDE_A_MAF = (SV, FUSION_TABLE, LONG_CNA, CNA, PANEL_MATRIX, GENE_PANEL, CASE_LIST, META)
