"""What the clustering tools share: a row for each mutation in each sample."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from evotrail.loaders.effects import protein_in
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.values import count, fraction, is_missing, rescale_ccfs
from evotrail.model.clones import clones_of, gather_clones
from evotrail.model.errors import Faults
from evotrail.model.names import natural_order
from evotrail.model.study import Patient, Sample, Study, Variant

GENE_COLUMN = {"gene": ["gene", "Hugo_Symbol", "gene_name", "Gene.refGene"]}
_CHANGE = re.compile(r"[.-](ITD|TKD|PTD|[A-Z]([a-z]{2})?\d+[A-Za-z*_])")
_SYMBOL = re.compile(r"(?!(?:chr|CHR)?(?:[XYM]|MT|\d+)$)[A-Z][A-Z0-9-]+(?:orf\d+|\.\d+)?")


class Measurement(NamedTuple):
    line: int
    mutation: str
    sample: str
    cluster: str
    ccf: str
    gene: str = ""
    alt: str = ""
    ref: str = ""


def alteration_in(mutation: str, patient: str, options: LoadOptions) -> str:
    """The gene that a mutation's id names, or else the id itself."""
    if options.drivers.variants and (listed := options.drivers.gene_of(mutation)):
        return listed
    parts = [
        part for part in re.split(r"[:_|/ ]|\.(?=[pc]\.)", mutation) if part and part != patient
    ]
    starts = (re.split(r"[.-](?=[A-Z])", part)[0] for part in parts)  # PTEN.R130Q, FLT3-ITD
    changes = (
        start for start, part in zip(starts, parts, strict=True) if _CHANGE.match(part, len(start))
    )
    known = next((part for part in (*parts, *changes) if options.symbols.knows(part)), None)
    if known:
        return known
    named_first = parts and _SYMBOL.fullmatch(parts[0]) and not is_missing(parts[0])
    return parts[0] if named_first else mutation


def clustered_patient(
    name: str, rows: Iterable[Measurement], file: object, options: LoadOptions, faults: Faults
) -> Patient:
    by_mutation = defaultdict(list)
    for row in rows:
        by_mutation[row.mutation].append(row)
    samples = sorted(
        {row.sample for measured in by_mutation.values() for row in measured}, key=natural_order
    )
    patient = Patient(name, "ccf", list(map(Sample, samples)))
    for mutation, measured in by_mutation.items():
        first, by_sample = measured[0], {row.sample: row for row in measured}
        try:
            if not mutation or "" in by_sample:
                raise ValueError("the mutation and the sample cannot be empty")
            if len(by_sample) < len(measured):
                raise ValueError(f"{mutation} has two rows for one sample")
            if any(row.cluster != first.cluster for row in measured):
                raise ValueError(f"{mutation} is in two clusters")
            ordered = [by_sample.get(sample, Measurement(0, "", "", "", "")) for sample in samples]
            variant = Variant(
                alteration_in(mutation, name, options) if is_missing(first.gene) else first.gene,
                mutation,
                clone=None if is_missing(first.cluster) or first.cluster == "-1" else first.cluster,
                ccf=tuple(fraction(row.ccf, "the CCF") for row in ordered),
            )
            variant.protein = protein_in(mutation, variant.alteration)
            if any(row.alt for row in measured):
                variant.alt_reads = tuple(count(row.alt, "a read count") or 0 for row in ordered)
                variant.ref_reads = tuple(count(row.ref, "a read count") or 0 for row in ordered)
            patient.variants.append(variant)
        except ValueError as error:
            faults.add(str(error), file, first.line, name)
    _forget_case_names(patient)
    return patient


def _forget_case_names(patient: Patient) -> None:
    """A first word that most ids share names the case, not a gene."""
    names = Counter(variant.alteration for variant in patient.variants)
    for variant in patient.variants:
        if names[variant.alteration] > max(20, len(patient.variants) / 2):
            variant.alteration = variant.variant


def clustered_study(
    patients: list[Patient], file: object, faults: Faults, infer_trunk: bool
) -> Study:
    study = Study(patients)
    rescale_ccfs(study, file, faults)
    faults.refuse_if_any()
    for patient in patients:
        if infer_trunk:
            study.notes += gather_clones(patient)
        else:
            patient.clones = clones_of(patient.variants)
        unnamed = sum(v.alteration == v.variant and ":" in v.variant for v in patient.variants)
        study.note("mutations whose id names no gene; list them in --drivers", count=unnamed)
    return study
