"""Finds a portal study's tables, through its meta files where it has them."""

from dataclasses import dataclass, field
from pathlib import Path

from evotrail.loaders.file_kinds import FileKind, Head
from evotrail.loaders.files import Files
from evotrail.loaders.meta_files import meta_fields
from evotrail.loaders.portal import kinds
from evotrail.loaders.portal.maf_columns import MUTATION_HEADINGS
from evotrail.loaders.table import read_table
from evotrail.loaders.values import is_missing
from evotrail.model.errors import InputError, require

MUTATIONS, COPY_NUMBER, FUSIONS = "mutations", "copy number", "fusions"

_PROFILES = {
    ("MUTATION_EXTENDED", "MAF"): kinds.MAF,
    ("COPY_NUMBER_ALTERATION", "DISCRETE"): kinds.CNA,
    ("COPY_NUMBER_ALTERATION", "DISCRETE_LONG"): kinds.LONG_CNA,
    ("STRUCTURAL_VARIANT", "SV"): kinds.SV,
    ("FUSION", "FUSION"): kinds.FUSION_TABLE,
}
_ASSAY_OF = {
    kinds.MAF: MUTATIONS,
    kinds.CNA: COPY_NUMBER,
    kinds.LONG_CNA: COPY_NUMBER,
    kinds.SV: FUSIONS,
    kinds.FUSION_TABLE: FUSIONS,
}
_CASE_LISTS = {"sequenced": MUTATIONS, "cna": COPY_NUMBER, "sv": FUSIONS}
_MATRIX_COLUMNS = {
    MUTATIONS: ["mutations"],
    COPY_NUMBER: ["cna", "gistic", "cna_rae", "cna_consensus"],
    FUSIONS: ["structural_variants", "fusion", "fusions", "sv"],
}


@dataclass
class Layout:
    tables: dict[FileKind, list[Path]]
    cancer_type: str | None = None
    profiled: dict[str, set[str]] = field(default_factory=dict)  # samples, by assay
    panels: dict[str, dict[str, str]] = field(default_factory=dict)  # by assay, then sample
    panel_for_all: dict[str, str] = field(default_factory=dict)  # by assay


def find_layout(files: Files) -> Layout:
    studies = [
        path for path in files.kinds.get(kinds.META, []) if path.name.startswith("meta_study")
    ]
    require(len(studies) <= 1, f"{files.root} holds {len(studies)} studies; load them one by one.")
    layout = Layout({})
    for path in files.all(kinds.META):
        meta = meta_fields(path)
        layout.cancer_type = meta.get("type_of_cancer", layout.cancer_type)
        kind = _PROFILES.get((meta.get("genetic_alteration_type", ""), meta.get("datatype", "")))
        if kind:
            name = Path(meta.get("data_filename", "")).name or "data"
            table = files.beside(path, name, f"{name}.gz")
            if table is None:
                raise InputError(
                    f"{path} names {name}, which is missing. Restore it, or remove {path.name}."
                )
            layout.tables.setdefault(kind, [table])
            if "gene_panel" in meta:
                layout.panel_for_all[_ASSAY_OF[kind]] = meta["gene_panel"]
    for kind in _ASSAY_OF:
        found = files.kinds.get(kind, [])
        # Portals keep other annotations of the same calls beside the main table.
        main = [
            p
            for p in found
            if p.name.split(".")[0] in ("data_mutations", "data_mutations_extended")
        ]
        layout.tables.setdefault(kind, main[:1] or found)
    _choose_tables(layout.tables, files)

    for path in files.all(kinds.CASE_LIST):
        meta = meta_fields(path)
        if assay := _CASE_LISTS.get(meta.get("stable_id", "").rpartition("_")[2]):
            layout.profiled[assay] = set(meta["case_list_ids"].split("\t")) - {""}
    if matrix := files.optional(kinds.PANEL_MATRIX):
        columns = read_table(matrix, {"sample": ["SAMPLE_ID"]}, _MATRIX_COLUMNS)
        for assay in filter(columns.__contains__, _MATRIX_COLUMNS):
            rows = columns.rows("sample", assay)
            layout.panels[assay] = {s: panel for _, s, panel in rows if not is_missing(panel)}
    return layout


def _choose_tables(tables: dict[FileKind, list[Path]], files: Files) -> None:
    """Leaves out what only repeats another table, or is not known to hold mutations."""
    mafs = tables[kinds.MAF]
    if len(mafs) > 1:
        tables[kinds.MAF] = [
            path for path in mafs if Head(path).has_heading(*MUTATION_HEADINGS)
        ] or mafs
    tables[kinds.VCF] = [] if mafs else files.kinds.get(kinds.VCF, [])
    if not (mafs or tables[kinds.VCF]):
        tables[kinds.MAF] = files.kinds.get(kinds.MUTATION_TABLE, [])
    require(tables[kinds.MAF] or tables[kinds.VCF], f"{files.root} holds no MAF.")
    # Other matrices are other callers' views of the same samples.
    main = [path for path in tables[kinds.CNA] if path.name.lower().split(".")[0] == "data_cna"]
    tables[kinds.CNA] = (main or tables[kinds.CNA])[:1]
    for preferred, other in ((kinds.CNA, kinds.LONG_CNA), (kinds.SV, kinds.FUSION_TABLE)):
        if tables[preferred]:
            tables[other] = []
    files.used.update(*tables.values())
