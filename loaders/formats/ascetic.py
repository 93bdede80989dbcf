"""ASCETIC's single biopsies: a 0/1 matrix, a CCF matrix and a table of read counts, or any one."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Literal

from evotrail.loaders.columns import key_of
from evotrail.loaders.drivers import call_drivers
from evotrail.loaders.file_kinds import FileKind, Head
from evotrail.loaders.files import Files
from evotrail.loaders.genes import Symbols
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import Format
from evotrail.loaders.table import TableFile, collect, from_header, read_table
from evotrail.loaders.values import count, fraction, is_missing, is_no_patient, rescale_ccfs
from evotrail.model.errors import Faults, InputError, require
from evotrail.model.genome import USUAL_COPIES
from evotrail.model.study import Patient, Sample, Source, Study, Variant

READ_COUNTS = {
    "sample": ["SAMPLE_ID"],
    "gene": ["GENE_ID"],
    "ref": ["REF_COUNT"],
    "alt": ["ALT_COUNT"],
}
_OPTIONAL = {"copies": ["COPY_NUMBER"], "ccf": ["CCF_ESTIMATE"]}
_VALUE = re.compile(
    r"[01]([.,]0*)?|(?P<part>[01]?[.,]\d+|\d[.,]?\d*e[-+]\d+)|(?P<large>[\d.,]+%?)", re.I
)

_SYMBOLS = Symbols()
_Values = Literal["ccf", "binary"]
Matrix = dict[str, dict[str, float]]  # by patient, then by gene, for the genes that have a value


def _id_column(header: list[str], body: list[list[str]]) -> int | None:
    """The first, unless that is a gene's. Then the last, if it holds text; or else none."""
    if not (header and _SYMBOLS.knows(header[0].strip())) or any(
        len(row) > len(header) for row in body
    ):
        return 0
    last = (row[-1].strip() for row in body if len(row) == len(header))
    return (
        len(header) - 1 if any(not (_VALUE.fullmatch(c) or is_missing(c)) for c in last) else None
    )


def _values_in(rows: list[list[str]], file_name: str) -> _Values | None:
    """From a file's first rows: None unless it is a matrix of patients by genes."""
    header, *body = from_header(rows) or [[]]
    ids = _id_column(header, body)
    cells = [cell.strip() for row in body for place, cell in enumerate(row) if place != ids]
    values = [_VALUE.fullmatch(cell) for cell in cells if not is_missing(cell)]
    fractions = [v for v in values if v and (not v["large"] or "ccf" in file_name)]
    if not values or _VALUE.fullmatch(header[-1]) or len(fractions) < 0.9 * len(values):
        return None
    return "ccf" if any(v["part"] or v["large"] for v in fractions) else "binary"


@lru_cache(maxsize=1)  # both kinds of matrix ask about a file in turn
def _matrix_values(head: Head) -> _Values | None:
    # Portals' tables of genes, and of samples with their mutations counted, hold numbers too.
    portal_samples = {"sample": ["SAMPLE_ID"], "count": ["mutations"]}
    if head.has_heading("Hugo_Symbol") or head.has_columns(portal_samples):
        return None
    for rows in head.top_rows:
        if values := _values_in(rows, head.name):
            return values
    return None


CCF_MATRIX = FileKind(
    "ccf-matrix", guess=lambda head: _matrix_values(head) == "ccf", outranks=("clinical",)
)
BINARY_MATRIX = FileKind(
    "binary-matrix", guess=lambda head: _matrix_values(head) == "binary", outranks=("clinical",)
)
COUNTS_TABLE = FileKind("read-counts", columns=[READ_COUNTS])


def read(files: Files, options: LoadOptions) -> Study:
    binary = files.optional(BINARY_MATRIX, "binary")
    ccfs = files.optional(CCF_MATRIX, "ccf")
    counts = files.optional(COUNTS_TABLE)
    require(binary or ccfs or counts, f"{files.root} holds no matrix and no read counts.")
    study, faults = Study([]), Faults()
    matrix = read_matrix(ccfs) if ccfs else {}
    if counts:
        study.patients = _read_counts(counts, faults)
    patients = {patient.id: patient for patient in study.patients}
    for name, values in matrix.items():
        patient = patients.setdefault(name, Patient(name, "ccf", [Sample(name)]))
        known = {variant.alteration for variant in patient.variants}
        patient.variants += [
            Variant(gene, "", True, ccf=(ccf,))
            for gene, ccf in values.items()
            if ccf and gene not in known
        ]
    study.patients = list(patients.values())
    rescale_ccfs(study, ccfs or counts, faults)
    faults.refuse_if_any()

    measured = None
    if binary or ccfs:
        measured = add_presence(
            study,
            read_matrix(binary) if binary else matrix,
            "ccf" if ccfs or counts else "presence",
        )
    for patient in study.patients:
        patient.samples = [Sample(patient.id)]
    call_drivers(study, options, input_calls_drivers=True, measured=measured)
    return study


def read_matrix(path: Path) -> Matrix:
    file = TableFile(path)
    tops = next((rows for rows in file.top_rows if _values_in(rows, "ccf")), [])
    first = from_header(tops)[:1]
    found = file.find_header(lambda cells: [cells] == first or (not first and len(cells) > 2))
    if found is None:
        raise InputError(f"{path} has no header that names the genes.")
    header, rows = found
    body = [(line, cells) for line, cells in rows if any(map(str.strip, cells))]
    if body and header[0] and all(len(cells) == len(header) + 1 and cells[-1] for _, cells in body):
        header = ["", *header]  # R writes no heading over the row names
    if ids := _id_column(header, [cells for _, cells in body]):
        header, body = [header[ids], *header[:ids]], [(n, row[ids:] + row[:ids]) for n, row in body]
    elif ids is None:
        numbered = enumerate(body, 1)
        header, body = ["", *header], [(line, [f"row-{n:05}", *row]) for n, (line, row) in numbered]
    genes = [gene for gene in header[1:] if gene]
    require(len(set(genes)) == len(genes), f"{path} has two columns for one gene.")
    positions = {name: position for position, name in enumerate(header) if position and name}
    table = collect(path, header, iter(body), {"\0id": 0, **positions})
    known = _SYMBOLS.knows
    require(
        sum(map(known, table["\0id"])) <= max(1, sum(map(known, genes)))
        and key_of(header[0]) not in ("gene", "genes", "symbol"),
        f"{path} has genes in its rows. Transpose it, so that each row is a patient.",
    )
    # Where no cell is 0, the empty ones are.
    has_zero = any(cell and not cell.strip("0.,") for gene in genes for cell in set(table[gene]))
    empty = "" if has_zero else "0"
    matrix: Matrix = {}
    faults = Faults()
    for line, name, *cells in table.rows("\0id", *genes):
        try:
            if not name or name in matrix:
                raise ValueError("each row needs an id of its own")
            if is_no_patient(name):
                raise ValueError("this row is no patient; remove it")
            values = (
                (gene, fraction(cell or empty, gene))
                for gene, cell in zip(genes, cells, strict=True)
            )
            matrix[name] = {gene: value for gene, value in values if value is not None}
        except ValueError as error:
            faults.add(str(error), path, line, name)
    faults.refuse_if_any()
    return matrix


def add_presence(study: Study, matrix: Matrix, source: Source) -> dict[str, frozenset[str]]:
    """Adds the matrix's other patients and alterations. Returns what each was tested for."""
    patients = {patient.id: patient for patient in study.patients}
    require(
        not patients or not matrix.keys().isdisjoint(patients),
        f"The files share no patient: one has {next(iter(matrix), '')!r}, and another "
        f"{next(iter(patients), '')!r}.",
    )
    everything = frozenset().union(*matrix.values())
    for name, values in matrix.items():
        patient = patients.setdefault(name, Patient(name, source))
        known = {variant.alteration for variant in patient.variants}
        patient.variants += [
            Variant(g, "", True) for g, v in values.items() if v and g not in known
        ]
    study.patients = list(patients.values())
    return {
        name: frozenset(matrix.get(name, everything)) | patient.drivers()
        for name, patient in patients.items()
    }


def _read_counts(path: Path, faults: Faults) -> list[Patient]:
    table = read_table(path, READ_COUNTS, _OPTIONAL)
    patients: dict[str, Patient] = {}
    for line, name, gene, *cells in table.rows(*READ_COUNTS, *_OPTIONAL):
        try:
            ref, alt = count(cells[0], "REF_COUNT"), count(cells[1], "ALT_COUNT")
            copies = fraction(cells[2], "COPY_NUMBER") or USUAL_COPIES
            ccf = fraction(cells[3], "CCF_ESTIMATE")
            if not name or not gene:
                raise ValueError("SAMPLE_ID and GENE_ID cannot be empty")
        except ValueError as error:
            faults.add(str(error), path, line, name)
            continue
        variant = Variant(gene, "", True, ccf=() if ccf is None else (ccf,))
        if alt is not None and ref is not None and alt + ref:
            variant.alt_reads, variant.ref_reads, variant.copies = (alt,), (ref,), (copies,)
            variant.copies_stated = True
            variant.ccf = variant.ccf or (min(1.0, copies * alt / (alt + ref)),)
        patients.setdefault(name, Patient(name, "ccf", [Sample(name)])).variants.append(variant)
    return list(patients.values())


FORMAT = Format(
    names=("ascetic",),
    read=read,
    shown_by=(CCF_MATRIX, BINARY_MATRIX, COUNTS_TABLE),
    is_last_resort=True,
)
