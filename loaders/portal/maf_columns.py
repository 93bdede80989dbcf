"""The headings of a table of mutations, and how its sample and gene are found without them."""

import re
from collections.abc import Callable

from evotrail.loaders.columns import Columns, key_of, keys_by_role
from evotrail.loaders.effects import is_understood
from evotrail.loaders.genes import Symbols
from evotrail.loaders.table import TableFile, from_header

SAMPLE = """Tumor_Sample_Barcode Sample_ID sample sample_name submitted_sample_id icgc_sample_id
    tumor_sample tumour_sample tumor_id tumour_id Tumour_Sample_Barcode barcode""".split()
PATIENT = "Patient_ID patient submitted_donor_id icgc_donor_id".split()
# GDC's MAFs have a `case_id` that is no barcode, so these count only in other tables.
_PERSON = "case case_id subject subject_id UPN individual donor donor_id participant pid".split()
_PART_OF_A_PERSON = "region region_id timepoint biopsy lesion specimen".split()
GENE = """Hugo_Symbol gene gene_symbol symbol gene_name Gene.refGene Gene.refGeneWithVer
    gene_affected HGNC_symbol""".split()
PLACE = {
    "chromosome": ["Chromosome", "chr", "chrom"],
    "start": ["Start_Position", "start", "position", "pos", "chromosome_start"],
}
# Any of these shows that the rows are mutations.
OF_A_MUTATION = {
    "effect": """Variant_Classification Mutation_Type Consequence consequence_type effect
        ExonicFunc.refGene ExonicFunc.refGeneWithVer ExonicFunc mutation_effect""".split(),
    "reference": ["Reference_Allele", "ref", "WT", "reference_genome_allele"],
    "allele2": ["Tumor_Seq_Allele2", "Tumor_Seq_Allele", "alt", "MT", "mutated_to_allele"],
    "protein": """HGVSp_Short Protein_Change Amino_Acid_Change AAChange HGVSp HGVS.p aa_mutation
        AAChange.refGene AAChange.refGeneWithVer protein""".split(),
    "alt": """t_alt_count Alt_allele_depth tumor_var_reads mutant_allele_read_count alt_count
        alt_counts alt_reads var_count var_counts variant_reads""".split(),
    "vaf": """VAF t_vaf tumor_vaf tumour_vaf TumorVAF_WU i_TumorVAF_WU tumor_f t_AF
        variant_allele_frequency variant_allele_fraction allele_fraction""".split(),
    "ccf": """CCF cancer_cell_frac ccf_expected_copies ASCN.CCF_EXPECTED_COPIES clust_ccf_mean
        preDP_ccf_mean ccf_hat cancer_cell_fraction cellular_prevalence""".split(),
}
# ICGC's `mutation_type` says only how many bases changed.
OF_A_MUTATION["effect"].sort(key=lambda heading: heading == "Mutation_Type")
OTHERS = {
    "allele1": ["Tumor_Seq_Allele1"],
    "ref": "t_ref_count Ref_allele_depth tumor_ref_reads ref_count ref_counts ref_reads".split(),
    "depth": [
        *("t_depth", "tumor_depth", "tumour_depth", "TUM_DEPTH", "total_read_count", "depth", "DP"),
        "coverage",
    ],
    "region": ["Func.refGene", "Func.refGeneWithVer"],  # ANNOVAR's effect outside exons
    "status": ["Mutation_Status", "somatic_status", "origin"],
    "validation": ["Validation_Status"],
    "filter": ["FILTER"],
    "patient": PATIENT,
}
MUTATION_HEADINGS = [heading for headings in OF_A_MUTATION.values() for heading in headings]

_SYMBOL = re.compile(r"[A-Z][A-Za-z0-9.-]+")
_BY_CONTENT = {
    "effect": re.compile(r"(?i)(missense|nonsynonymous)[\w ]*"),
    "protein": re.compile(r"(p\.)?[A-Z]([a-z]{2})?\d+[A-Z*]([a-z]{2})?"),
}
_NAMES_PEOPLE = re.compile("sample|barcode|patient|tumou?r|case|donor|subject|individual|^id$")


def ids_of(file: TableFile, symbols: Symbols) -> Columns | None:
    """The headings that were found for the gene and the sample. None if no column holds genes."""
    for rows in file.top_rows:
        header, *body = from_header([row for row in rows if "".join(row).strip()]) or [[]]
        columns = {
            heading: [row[place].strip() for row in body if place < len(row)]
            for place, heading in enumerate(header)
            if heading.strip()
        }
        genes = _named(columns, "gene", GENE) or _most(
            columns, lambda cells: _genes(cells, symbols)
        )
        if len(columns) > 1 and genes:
            rest = [heading for heading in columns if heading not in genes]
            return {"gene": genes} | _people(columns, rest) | _by_content(columns, rest)
    return None


def _people(columns: dict[str, list[str]], rest: list[str]) -> dict[str, list[str]]:
    samples, is_maf = _named(columns, "sample", SAMPLE), _named(columns, "", SAMPLE[:1])
    patients = _named(columns, "patient", PATIENT if is_maf else PATIENT + _PERSON)
    if patients and not samples:  # a `region` may also say "intronic"
        parts = _named(columns, "sample", _PART_OF_A_PERSON)
        samples = [h for h in parts if not any(map(is_understood, columns[h]))] or patients
    samples = samples or [
        h for h in rest if _NAMES_PEOPLE.search(key_of(h)) and _are_ids(columns[h])
    ]
    samples = samples or (rest if len(rest) == 1 and _are_ids(columns[rest[0]]) else [])
    found = {"sample": samples} if len(samples) == 1 else {}
    return found | ({"patient": patients} if patients and patients != samples else {})


def _by_content(columns: dict[str, list[str]], rest: list[str]) -> dict[str, list[str]]:
    """The effect and the protein change, where no heading is known for them."""
    found = {}
    for role, pattern in _BY_CONTENT.items():
        others = (h for h in rest if not _NAMES_PEOPLE.search(key_of(h)))
        fitting = [h for h in others if any(map(pattern.fullmatch, columns[h]))]
        if len(fitting) == 1 and not _named(columns, role, OF_A_MUTATION[role]):
            found[role] = fitting
    return found


def _named(columns: dict[str, list[str]], role: str, headings: list[str]) -> list[str]:
    by_key = {key_of(heading): heading for heading in columns}
    return [by_key[key] for key in keys_by_role({role: headings})[role] if key in by_key][:1]


def _most(columns: dict[str, list[str]], count: Callable[[list[str]], int]) -> list[str]:
    counts = {heading: count(cells) for heading, cells in columns.items()}
    best = [heading for heading in counts if counts[heading] == max(counts.values()) > 0]
    return best if len(best) == 1 else []


def _genes(cells: list[str], symbols: Symbols) -> int:
    """How many cancer genes it names, if nearly all of its cells could be genes."""
    could_be = sum(bool(_SYMBOL.fullmatch(symbols.among(cell))) for cell in cells)
    return len(set(filter(symbols.knows, cells))) if could_be >= 0.9 * len(cells) else 0


def _are_ids(cells: list[str]) -> bool:
    return all(cells) and not any(re.fullmatch(r"-?\d*[.,]\d+%?", cell) for cell in cells)
