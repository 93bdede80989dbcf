"""Mutations in Mutation Annotation Format."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from pathlib import Path

from evotrail.loaders.genes import alteration_name
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.portal import copy_columns
from evotrail.loaders.portal.calls import Call
from evotrail.loaders.portal.filters import RowFilter
from evotrail.loaders.table import Table, TableFile, read_table
from evotrail.loaders.text import HEAD_BYTES
from evotrail.loaders.values import ccf_divisor, count, fraction, is_missing
from evotrail.model.alterations import Kind
from evotrail.model.errors import Faults
from evotrail.model.genome import Locus, chromosome_name
from evotrail.model.study import Sample, Study

SAMPLE = ["Tumor_Sample_Barcode", "Sample_ID"]
PLACE = {"chromosome": ["Chromosome", "chr"], "start": ["Start_Position", "start", "position"]}
REQUIRED = {"gene": ["Hugo_Symbol"], "sample": SAMPLE}
OPTIONAL = PLACE | {
    "effect": ["Variant_Classification", "Mutation_Type", "Consequence"],
    "reference": ["Reference_Allele"],
    "allele1": ["Tumor_Seq_Allele1"],
    "allele2": ["Tumor_Seq_Allele2"],
    "protein": ["HGVSp_Short", "Protein_Change", "Amino_Acid_Change", "AAChange"],
    "alt": ["t_alt_count", "Alt_allele_depth", "tumor_var_reads"],
    "ref": ["t_ref_count", "Ref_allele_depth", "tumor_ref_reads"],
    "depth": ["t_depth"],
    "ccf": ["CCF", "cancer_cell_frac", "ccf_expected_copies", "ASCN.CCF_EXPECTED_COPIES"],
    "status": ["Mutation_Status"],
    "filter": ["FILTER"],
    "patient": ["Patient_ID"],
}

# cBioPortal loads none of the last three either.
_NOT_SOMATIC = ("germline", "none", "loh", "wildtype")


def read_maf(
    path: Path, study: Study, options: LoadOptions
) -> tuple[list[Call], dict[str, Sample]]:
    """The calls, and the samples that the file shows were sequenced."""
    table, listed = _table_and_listed_samples(path)
    faults = Faults()
    calls = []
    row_filter = RowFilter(study, options)
    for row in table.rows(*REQUIRED, *OPTIONAL, *copy_columns.ALLELES):
        line, gene, sample, chromosome, start, effect, reference, allele1, allele2 = row[:9]
        protein, alt, ref, depth, ccf, status, flags, patient, *copies = row[9:]
        if status.lower() in _NOT_SOMATIC:
            study.leave_out(f"Mutation_Status is {status.lower()}", f"row {line}")
        elif reason := row_filter.reason_to_leave_out(flags):
            study.leave_out(reason, f"row {line}")
        elif gene in ("", ".", "Unknown"):
            study.leave_out("no gene", f"row {line}")
        else:
            row_filter.count_as_kept(flags)
            protein = "" if is_missing(protein) else protein
            try:
                if not sample:
                    raise ValueError("Tumor_Sample_Barcode is empty")
                allele = allele1 if allele2 in ("", reference) and allele1 else allele2
                locus = locus_of(chromosome, start, reference, allele)
                calls.append(
                    Call(
                        sample,
                        alteration_name(gene, Kind.FUSION) if effect.lower() == "fusion" else gene,
                        str(locus) if locus else protein,
                        "" if is_missing(effect) else effect,
                        protein,
                        *_reads(alt, ref, depth),
                        fraction(ccf, "CCF") if ccf else None,
                        patient,
                        copy_columns.alleles_in(*copies),
                        line,
                    )
                )
            except ValueError as error:
                faults.add(str(error), path, line, patient or sample)
    calls = as_fractions(calls, path, study, faults)
    faults.refuse_if_any()
    owners = Counter(
        sample for sample, _ in set(zip(table["sample"], table["patient"], strict=True))
    )
    reused = {sample for sample, count in owners.items() if count > 1}  # such as R1
    calls = [
        c._replace(sample=f"{c.patient}_{c.sample}") if c.sample in reused else c for c in calls
    ]
    names = [f"{p}_{s}" if s in reused else s for _, s, p in table.rows("sample", "patient")]
    samples = {name: Sample(name) for name in {*names, *listed} - {""}}
    copy_columns.describe_samples(table, names, samples, study)
    row_filter.report()
    return calls, samples


def _table_and_listed_samples(path: Path) -> tuple[Table, list[str]]:
    """A comment at the top may list the sequenced samples, those with no mutation too."""
    file = TableFile(path)
    comment = re.search(r'(?m)^"?#sequenced_samples:([^\r\n]*)', file.text[:HEAD_BYTES])
    listed = re.split(r'[\s,;"]+', comment[1]) if comment else []
    return read_table(file, REQUIRED, OPTIONAL | copy_columns.COLUMNS), listed


@lru_cache(maxsize=16_384)  # a patient's samples repeat its loci
def locus_of(chromosome: str, start: str, reference: str = "", allele: str = "") -> Locus | None:
    """Portals write -1 or 0 for a position that is unknown."""
    position = count(start, "Start_Position") if start not in ("", "-1", "0") else None
    if not position:
        return None
    return Locus(chromosome_name(chromosome), position, reference.upper(), allele.upper())


def _reads(alt_text: str, ref_text: str, depth_text: str) -> tuple[int | None, int | None]:
    """Both counts or neither. Portals write -1 for a count that is unknown."""
    alt = count(alt_text, "t_alt_count") if alt_text not in ("", "-1") else None
    ref = count(ref_text, "t_ref_count") if ref_text not in ("", "-1") else None
    if alt is not None and ref is None and (depth := count(depth_text, "t_depth")) is not None:
        if depth < alt:
            raise ValueError(f"t_alt_count ({alt}) is above t_depth ({depth})")
        ref = depth - alt
    return (None, None) if alt is None or ref is None else (alt, ref)


def as_fractions(calls: list[Call], path: Path, study: Study, faults: Faults) -> list[Call]:
    values = defaultdict(list)
    for call in calls:
        if call.ccf:
            values[call.sample].append(call.ccf)
    if not values:
        return calls
    divisor = ccf_divisor(values, path, faults)
    if divisor != 1:
        study.note("files whose CCFs were read as percentages")
    study.note("CCFs above 1, capped", count=sum((c.ccf or 0) > divisor for c in calls))
    return [c._replace(ccf=min(round(c.ccf / divisor, 12), 1.0)) if c.ccf else c for c in calls]
