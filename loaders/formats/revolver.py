"""REVOLVER's table: a row for each alteration in each patient, with CCFs or 0/1 by sample."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from evotrail.loaders.drivers import call_drivers
from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files
from evotrail.loaders.genes import alteration_name
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import Format
from evotrail.loaders.table import Table, read_table
from evotrail.loaders.values import flag, fraction, is_missing, rescale_ccfs
from evotrail.loaders.writing import write_tsv
from evotrail.model.alterations import Kind
from evotrail.model.clones import gather_clones
from evotrail.model.errors import Faults, InputError
from evotrail.model.limits import SAMPLES_PER_PATIENT
from evotrail.model.names import natural_order
from evotrail.model.study import Patient, Sample, Study, Variant

REQUIRED = {"patient": ["patientID"], "alteration": ["variantID"], "ccf": ["CCF"]}
OPTIONAL = {
    "clone": ["cluster"],
    "driver": ["is.driver"],
    "clonal": ["is.clonal"],
    "description": ["Misc"],
}

_KINDS = {"amp": Kind.AMPLIFICATION, "del": Kind.DELETION}  # as the paper's `Misc` writes them
_COPY_NUMBER = re.compile(rf"\b({'|'.join(_KINDS)})\(([^()]+)\)", re.IGNORECASE)

TABLE = FileKind(
    "revolver",
    columns=[{"alteration": ["variantID"], "any": ["patientID", "is.driver", "CCF"]}],
    outranks=("sv",),  # and so every other table
)


def read(files: Files, options: LoadOptions) -> Study:
    table = read_table(files.single(TABLE), REQUIRED, OPTIONAL)
    keep_names = options.keep_names
    faults = Faults()
    rows = defaultdict(list)
    for name, row in zip(table["patient"], table.rows("alteration", "ccf", *OPTIONAL), strict=True):
        rows[name].append(row)
    for line, *_ in rows.pop("", []):
        faults.add("patientID is empty", table.file, line)

    study = Study([])
    clonal = {}
    spellings: dict[str, str] = {}
    for name, patient_rows in rows.items():
        other = spellings.setdefault(name.casefold(), name)
        if other != name:
            faults.add(
                f"the id differs from {other} only in case", table.file, patient_rows[0][0], name
            )
        patient, clonal[name] = _patient(name, patient_rows, table, keep_names, faults)
        study.patients.append(patient)
    rescale_ccfs(study, table.file, faults)

    for patient in study.patients:
        try:
            _place(patient, clonal[patient.id], study)
        except InputError as error:
            line = min((line for line, marked in clonal[patient.id] if marked), default=0)
            faults.add(str(error), table.file, line or rows[patient.id][0][0], patient.id)
    faults.refuse_if_any()
    call_drivers(
        study, options, input_calls_drivers="driver" in table and not options.drivers.given
    )
    return study


def _patient(
    name: str, rows: list[tuple[Any, ...]], table: Table, keep_names: bool, faults: Faults
) -> tuple[Patient, list[tuple[int, bool]]]:
    """Also returns each variant's row, and whether it is marked clonal."""
    parse = cache(_by_sample)  # rows of one clone often repeat their values
    variants, values, clonal = [], [], []
    has_clonal, has_driver = "clonal" in table, "driver" in table
    for row in rows:
        line, written, ccf, clone, driver, is_clonal, description = row
        try:
            if not written:
                raise ValueError("variantID is empty")
            by_sample = parse(ccf)
            unmarked = not has_clonal or (is_missing(clone) and is_missing(is_clonal))
            marked = False if unmarked else flag(is_clonal, "is.clonal")
            is_driver = flag(driver, "is.driver") if has_driver else False
            variant = Variant(written, description, is_driver, clone)
        except ValueError as error:
            faults.add(str(error), table.file, line, name)
            continue
        if not keep_names and "(" in description:
            _name_copy_number(variant)
        variants.append(variant)
        values.append(by_sample)
        clonal.append((line, marked))

    distinct = {id(by_sample): by_sample for by_sample in values}
    samples = sorted(set().union(*distinct.values()), key=natural_order)
    if len(samples) > SAMPLES_PER_PATIENT:
        problem = f"{len(samples):,} samples are more than the limit of {SAMPLES_PER_PATIENT}"
    elif len({sample.casefold() for sample in samples}) < len(samples):
        problem = f"sample names differ only in case ({', '.join(samples)})"
    else:
        ordered = {key: tuple(map(by_sample.get, samples)) for key, by_sample in distinct.items()}
        for variant, by_sample in zip(variants, values, strict=True):
            variant.ccf = ordered[id(by_sample)]
        return Patient(name, "ccf", list(map(Sample, samples)), variants), clonal
    faults.add(problem, table.file, rows[0][0], name)
    return Patient(name, "ccf"), []


def _by_sample(text: str) -> dict[str, float | None]:
    values = {}
    for part in filter(None, map(str.strip, text.split(";"))):
        sample, _, value = map(str.strip, part.rpartition(":"))
        if not sample or ":" in sample:
            raise ValueError(f"CCF must look like R1:0.9;R2:0.4, not {text[:80]!r}")
        if sample in values:
            raise ValueError(f"sample {sample} is named twice in the CCF {text[:80]!r}")
        values[sample] = fraction(value, f"the CCF of sample {sample}")
    if not values:
        raise ValueError("CCF is empty")
    return values


def _name_copy_number(variant: Variant) -> None:
    for word, gene in _COPY_NUMBER.findall(variant.variant):
        if gene.strip().casefold() == variant.alteration.casefold():
            variant.original = variant.alteration
            variant.alteration = alteration_name(variant.alteration, _KINDS[word.lower()])
            return


def _place(patient: Patient, clonal: list[tuple[int, bool]], study: Study) -> None:
    distinct = {variant.ccf for variant in patient.variants}
    if set().union(*distinct) <= {0, 1, None}:
        patient.source = "binary"
        rows = list(zip(patient.variants, clonal, strict=True))
        for variant, (line, _) in rows:
            if set(variant.ccf) == {0}:
                study.leave_out("0 in every sample", f"{patient.id}: row {line}")
        patient.variants = [variant for variant, _ in rows if set(variant.ccf) != {0}]
        clonal = [mark for variant, mark in rows if set(variant.ccf) != {0}]
    if any(None in ccf for ccf in distinct):
        study.note("patients with missing values, which are not read as 0", patient.id)
    if patient.variants and not any(variant.clone for variant in patient.variants):
        if patient.source != "binary":
            raise InputError("CCFs need a cluster column that names each row's clone")
        patterns = sorted(distinct, key=lambda ccf: (-ccf.count(1), str(ccf)))
        names = {ccf: str(number) for number, ccf in enumerate(patterns, 1)}
        for variant in patient.variants:
            variant.clone = names[variant.ccf]

    marks: dict[str, bool] = {}
    for variant, (line, marked) in zip(patient.variants, clonal, strict=True):
        if variant.clone not in marks and is_missing(variant.clone or ""):
            variant.clone = None
            study.note("rows with no cluster, stored unplaced", f"{patient.id}: row {line}")
        elif variant.clone and marks.setdefault(variant.clone, marked) != marked:
            raise InputError(f"is.clonal differs within clone {variant.clone}, at row {line}")
    study.notes += gather_clones(patient, [clone for clone, marked in marks.items() if marked])
    if not any(marks.values()) and any(clone.trunk for clone in patient.clones):
        study.note("patients whose trunk was inferred, as no clone is marked clonal", patient.id)


def write(path: Path, patients: Iterable[Patient], trunk: str) -> None:
    """`trunk` is the id of every patient's clonal clone."""

    def rows(patient: Patient) -> Iterator[list[object]]:
        for variant in patient.variants:
            values = zip(patient.samples, variant.ccf, strict=True)
            ccf = ";".join(f"{sample.id}:{value}" for sample, value in values)
            flags = (str(variant.driver).upper(), str(variant.clone == trunk).upper())
            yield [patient.id, variant.alteration, ccf, variant.clone, *flags, variant.variant]

    header = [names[0] for names in (REQUIRED | OPTIONAL).values()]
    write_tsv(path, header, (row for patient in patients for row in rows(patient)))


FORMAT = Format(names=("revolver",), read=read, shown_by=(TABLE,))
