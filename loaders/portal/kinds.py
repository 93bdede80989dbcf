"""The kinds of file in a portal study."""

import re

from evotrail.loaders import meta_files
from evotrail.loaders.file_kinds import FileKind, Head
from evotrail.loaders.genes import Symbols
from evotrail.loaders.portal import events, maf_columns

_SYMBOLS = Symbols()


def _is_copy_number_matrix(head: Head) -> bool:
    """Only its name tells it from a matrix of expression."""
    return head.has_heading("Hugo_Symbol") and bool(re.search("cna|gistic", head.name))


def _lists_mutations(head: Head) -> bool:
    """Under any headings. A clinical table may have a column of genes too."""
    ids = maf_columns.ids_of(head, _SYMBOLS)
    is_clinical = "clin" in head.name or head.has_heading("OS_STATUS", "OS_MONTHS", "vital_status")
    return bool(ids and "sample" in ids and not is_clinical)


def _is_panel_matrix(head: Head) -> bool:
    columns = {"sample": ["SAMPLE_ID"], "panel": ["mutations"]}
    return "matrix" in head.name and head.has_columns(columns)


# Each of these tables may have all the columns of those after it.
SV = FileKind(
    "sv", columns=[{"any": ["Site1_Hugo_Symbol", "Site2_Hugo_Symbol"]}], outranks=("fusions",)
)
FUSION_TABLE = FileKind(
    "fusions", columns=[{"gene": ["Hugo_Symbol"], "event": ["Fusion"]}], outranks=("cna-long",)
)
LONG_CNA = FileKind(
    "cna-long",
    columns=[events.LONG_COLUMNS],
    lacks=maf_columns.MUTATION_HEADINGS,
    outranks=("conipher", "maf"),
)
MAF = FileKind(
    "maf",
    columns=[
        {"gene": ["Hugo_Symbol"], "sample": ["Tumor_Sample_Barcode", "Sample_ID"]},
        {"any": ["Variant_Classification", "t_alt_count", "Tumor_Seq_Allele2"]},
        {"any": ["Gene.refGene", "Gene.refGeneWithVer", "icgc_mutation_id"]},
    ],
    outranks=("ccf-table", "segments"),
)
MUTATION_TABLE = FileKind(
    "mutations", guess=_lists_mutations, outranks=("clinical", "binary-matrix", "ccf-matrix")
)
VCF = FileKind("vcf", text=r"\A\s*##fileformat=VCF|(?m:^#CHROM\tPOS\tID\tREF\tALT\tQUAL)")

CNA = FileKind("cna", guess=_is_copy_number_matrix, outranks=("mutations",))
PANEL_MATRIX = FileKind("panel-matrix", guess=_is_panel_matrix, outranks=("cna", "clinical"))

# Any of these may name its study, as a meta file does.
GENE_PANEL = FileKind("gene-panel", text=r"(?m)^gene_list:", outranks=("case-list",))
CASE_LIST = FileKind("case-list", text=r"(?m)^case_list_ids:", outranks=("meta",))
META = meta_files.META

BESIDE_A_MAF = (SV, FUSION_TABLE, LONG_CNA, CNA, PANEL_MATRIX, GENE_PANEL, CASE_LIST, META)
