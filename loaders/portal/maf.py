"""Mutations in Mutation Annotation Format, and a separate table of their CCFs."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from evotrail.loaders.portal.calls import Call
from evotrail.loaders.table import read_table
from evotrail.loaders.text import read_head
from evotrail.loaders.values import ccf_divisor, count, fraction, is_missing
from evotrail.model.errors import Faults, require
from evotrail.model.study import Study

_SAMPLE = ["Tumor_Sample_Barcode", "Sample_ID"]
_PLACE = {"chromosome": ["Chromosome", "chr"], "start": ["Start_Position", "start", "position"]}
REQUIRED = {"gene": ["Hugo_Symbol"], "sample": _SAMPLE}
OPTIONAL = _PLACE | {
    "effect": ["Variant_Classification", "Mutation_Type", "Consequence"],
    "reference": ["Reference_Allele"],
    "allele1": ["Tumor_Seq_Allele1"],
    "allele2": ["Tumor_Seq_Allele2"],
    "protein": ["HGVSp_Short", "Protein_Change", "Amino_Acid_Change", "AAChange"],
    "alt": ["t_alt_count", "Alt_allele_depth", "tumor_var_reads"],
    "ref": ["t_ref_count", "Ref_allele_depth", "tumor_ref_reads"],
    "depth": ["t_depth"],
    "ccf": ["CCF", "cancer_cell_frac"],
    "status": ["Mutation_Status"],
    "filter": ["FILTER"],
    "patient": ["Patient_ID"],
}
CCF_TABLE = {"sample": _SAMPLE, **_PLACE, "ccf": ["CCF"]}

# cBioPortal loads none of the last three either.
_NOT_SOMATIC = ("germline", "none", "loh", "wildtype")


def read_maf(path: Path, study: Study, pass_only: bool) -> tuple[list[Call], set[str]]:
    """The calls, and the samples that the file shows were sequenced."""
    table = read_table(path, REQUIRED, OPTIONAL)
    faults = Faults()
    calls = []
    flagged = 0
    for row in table.rows(*REQUIRED, *OPTIONAL):
        line, gene, sample, chromosome, start, effect, reference, allele1, allele2 = row[:9]
        protein, alt, ref, depth, ccf, status, passed, patient = row[9:]
        failed = passed.upper() not in ("PASS", "", ".", "NA")
        if status.lower() in _NOT_SOMATIC:
            study.leave_out(f"Mutation_Status is {status.lower()}", f"row {line}")
        elif failed and pass_only:
            study.leave_out("FILTER is not PASS", f"row {line}")
        elif gene in ("", ".", "Unknown"):
            study.leave_out("no gene", f"row {line}")
        else:
            flagged += failed
            protein = "" if is_missing(protein) else protein
            try:
                if not sample:
                    raise ValueError("Tumor_Sample_Barcode is empty")
                allele = allele1 if allele2 in ("", reference) and allele1 else allele2
                place = _place(chromosome, start)
                change = f":{reference}>{allele}".upper() if reference or allele else ""
                calls.append(
                    Call(
                        sample,
                        f"{gene} fusion" if effect.lower() == "fusion" else gene,
                        place + change if place else protein,
                        "" if is_missing(effect) else effect,
                        protein,
                        *_reads(alt, ref, depth),
                        fraction(ccf, "CCF") if ccf else None,
                        patient,
                        line,
                    )
                )
            except ValueError as error:
                faults.add(str(error), path, line, patient or sample)
    calls = _as_fractions(calls, path, study, faults)
    faults.refuse_if_any()
    owners = Counter(
        sample for sample, _ in set(zip(table["sample"], table["patient"], strict=True))
    )
    reused = {sample for sample, count in owners.items() if count > 1}  # such as R1
    calls = [
        c._replace(sample=f"{c.patient}_{c.sample}") if c.sample in reused else c for c in calls
    ]
    sampled = {f"{p}_{s}" if s in reused else s for _, s, p in table.rows("sample", "patient")}
    study.note("rows kept although FILTER is not PASS", "--pass-only leaves them out", flagged)
    listed = re.search(r'(?m)^"?#sequenced_samples:([^\r\n]*)', read_head(path))
    return calls, {*sampled, *re.split(r'[\s,;"]+', listed[1] if listed else "")} - {""}


def with_ccfs(calls: list[Call], path: Path, study: Study) -> list[Call]:
    table = read_table(path, CCF_TABLE, {"patient": OPTIONAL["patient"]})
    samples = {call.sample for call in calls}
    faults = Faults()
    ccfs = {}
    for line, sample, chromosome, start, ccf, patient in table.rows(*CCF_TABLE, "patient"):
        sample = sample if sample in samples else f"{patient}_{sample}".lstrip("_")
        try:
            ccfs[sample, _place(chromosome, start)] = fraction(ccf, "CCF")
        except ValueError as error:
            faults.add(str(error), path, line, sample)
    keys = [(call.sample, ":".join(call.variant.split(":")[:2])) for call in calls]
    calls = [call._replace(ccf=ccfs.get(key)) for call, key in zip(calls, keys, strict=True)]
    calls = _as_fractions(calls, path, study, faults)
    faults.refuse_if_any()
    require(
        not ccfs.keys().isdisjoint(keys),
        f"No row of {path} matches the MAF: it has {next(iter(ccfs), 'no rows')}, and the MAF has "
        f"{next(iter(keys), 'no rows')}.",
    )
    study.note("CCF rows left out: no such mutation", count=len(ccfs.keys() - set(keys)))
    return calls


def _place(chromosome: str, start: str) -> str:
    position = count(start, "Start_Position") if start not in ("-1", "0") else None
    name = chromosome.upper().removeprefix("CHR").removesuffix(".0")
    return f"{ {'23': 'X', '24': 'Y'}.get(name, name) }:{position}" if position else ""


def _reads(alt_text: str, ref_text: str, depth_text: str) -> tuple[int | None, int | None]:
    """Both counts or neither. Portals write -1 for a count that is unknown."""
    alt = count(alt_text, "t_alt_count") if alt_text not in ("", "-1") else None
    ref = count(ref_text, "t_ref_count") if ref_text not in ("", "-1") else None
    if alt is not None and ref is None and (depth := count(depth_text, "t_depth")) is not None:
        if depth < alt:
            raise ValueError(f"t_alt_count ({alt}) is above t_depth ({depth})")
        ref = depth - alt
    return (None, None) if alt is None or ref is None else (alt, ref)


def _as_fractions(calls: list[Call], path: Path, study: Study, faults: Faults) -> list[Call]:
    values = defaultdict(list)
    for call in calls:
        if call.ccf:
            values[call.sample].append(call.ccf)
    if not values:
        return calls
    divisor = ccf_divisor(values, path, faults)
    study.note("files whose CCFs were read as percentages", count=divisor != 1)
    study.note("CCFs above 1, capped", count=sum((c.ccf or 0) > divisor for c in calls))
    return [c._replace(ccf=min(round(c.ccf / divisor, 12), 1.0)) if c.ccf else c for c in calls]
