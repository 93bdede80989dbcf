"""Reads a clinical table into typed values under lower-case names."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from evotrail.loaders.clinical.survival import add_endpoints
from evotrail.loaders.columns import key_of, named_for
from evotrail.loaders.table import Table, TableFile, from_header, read_table
from evotrail.loaders.unpack import R_FILE, unpack_r
from evotrail.loaders.values import is_missing
from evotrail.model.errors import InputError, require
from evotrail.model.schema import clinical_property
from evotrail.model.study import Clinical, SummaryRow

PATIENT_HEADINGS = ["PATIENT_ID", "patient", "bcr_patient_barcode", "patient identifier"]
# GDC's `case_id` is its own code, where its submitter's id is the barcode.
PATIENT_HEADINGS += ["cases.submitter_id", "case_submitter_id", "submitter_id", "case_id"]
PATIENT_HEADINGS += ["cases.case_id", "subject_id", "subject", "id"]
PATIENT_HEADINGS += ["Subject ID for dbGaP"]
SAMPLE_HEADINGS = [
    "SAMPLE_ID",
    "Tumor_Sample_Barcode",
    "sample",
    "sample name",
    "sample identifier",
    "Sample ID for dbGaP",
]
MOSTLY = 0.9  # a column with this share of numbers is numeric, and its other cells stay text

_POINT = re.compile(r"[+-]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][+-]\d{1,2}|(?<=\.\d)[eE]\d{1,2})?")
_LONG_CODE = re.compile(r"\d{16,}")  # a float would lose its last digits
_COMMA = re.compile(r"[+-]?\d+,\d+")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_NOT_A_VALUE = ("inf", "-inf", "#value!", "#div/0!", "--", "'--")
# Missing among numbers, but answers in a column of text.
_WORDS = ("none", "-", "unknown", "unk", "not reported", "not available", "not done", "nd")

_OF_A_VISIT = re.compile("days_to_last_follow|visit|follow_?up_(id|date|barcode)")

Value = int | float | str


class Row(NamedTuple):
    line: int
    patient: str
    sample: str
    values: Clinical


@dataclass
class ClinicalTable:
    file: Path
    rows: list[Row]
    columns: list[str] = field(default_factory=list)
    notes: list[SummaryRow] = field(default_factory=list)
    other_ids: dict[str, list[str]] = field(default_factory=dict)  # every other column, as text
    lines: list[int] = field(default_factory=list)  # of those cells
    named_endpoints: set[str] = field(default_factory=set)  # of the user's, those that it has


def read_clinical(path: Path, endpoints: list[str]) -> ClinicalTable:
    if not path.name.lower().endswith(R_FILE.suffixes):
        return _read_table(TableFile(path), endpoints)
    with TemporaryDirectory() as scratch:
        frames = unpack_r(path, Path(scratch), [])
        names = ", ".join(frame.stem for frame in frames) or "none"
        require(len(frames) == 1, f"{path} must hold one data frame, but it holds: {names}.")
        file = TableFile(frames[0])
        _ = file.text  # read now, so that messages name the user's file
    file.path = path
    return _read_table(file, endpoints)


def _read_table(file: TableFile, endpoints: list[str]) -> ClinicalTable:
    path = file.path
    ids = {
        "\0patient": [*named_for("patient"), *PATIENT_HEADINGS],
        "\0sample": [*named_for("sample"), *SAMPLE_HEADINGS],
    }
    headers = [header for rows in file.top_rows for header in from_header(rows)[:1]]
    known = {key_of(heading) for headings in ids.values() for heading in headings}
    if headers and not any(known.intersection(map(key_of, header)) for header in headers):
        ids = {"\0sample": max(headers, key=len)[:1]}  # the first column, whatever its name
    id_headings = [heading for headings in ids.values() for heading in headings]
    table = read_table(file, {"\0id": id_headings}, ids, others=True)
    del table.columns["\0id"]
    by_patient, by_sample = table["\0patient"], table["\0sample"]

    result = ClinicalTable(path, [])
    columns: dict[str, list[Value | None]] = {}
    for heading in table.columns:
        if heading not in ids:
            name = clinical_property(heading)
            if name in columns:
                raise InputError(f"{path} has two columns that would both be {name}; rename one.")
            columns[name] = _typed(table, heading, result.notes)
    result.named_endpoints = add_endpoints(columns, endpoints, clinical_property, result.notes)
    result.columns = list(columns)
    result.other_ids = {heading: table[heading] for heading in table.columns if heading not in ids}
    result.lines = table.lines
    for position, line in enumerate(table.lines):
        cells = ((name, column[position]) for name, column in columns.items())
        values = {name: value for name, value in cells if value is not None}
        result.rows.append(Row(line, by_patient[position], by_sample[position], values))
    if any(map(_OF_A_VISIT.search, columns)):
        result.rows = _latest_visits(result.rows, result.notes)
    return result


def _latest_visits(rows: list[Row], notes: list[SummaryRow]) -> list[Row]:
    """Of a row for each visit or treatment, the death counts, or else the latest."""

    def lateness(row: Row) -> tuple[bool, float]:
        months = row.values.get("os_months")
        return bool(row.values.get("os_event")), months if isinstance(months, int | float) else -1

    by_person = defaultdict(list)
    for row in rows:
        by_person[row.patient, row.sample].append(row)
    kept = []
    for visits in by_person.values():
        last = max(map(lateness, visits))
        first, *others = (row for row in visits if lateness(row) == last)
        differing = {
            n
            for row in others
            for n in {*row.values, *first.values}
            if row.values.get(n) != first.values.get(n)
        }
        kept.append(
            first._replace(values={n: v for n, v in first.values.items() if n not in differing})
        )
        notes += [
            SummaryRow("clinical values left out, as a patient's rows differ", n)
            for n in sorted(differing)
        ]
        if len(visits) > 1:
            notes.append(SummaryRow("patients with several rows; the latest counts", first.patient))
    return kept


def _typed(table: Table, heading: str, notes: list[SummaryRow]) -> list[Value | None]:
    cells = table[heading]
    present = {
        c for c in set(cells) if not is_missing(c) and c.lower() not in _NOT_A_VALUE + _WORDS
    }
    grouped = set(filter(_GROUPED.fullmatch, present))
    commas = set(filter(_COMMA.fullmatch, present))
    points = set(filter(_POINT.fullmatch, present))
    numeric = grouped | commas | points
    share = sum(c in numeric for c in cells) / max(1, sum(c in present for c in cells))
    if share < MOSTLY or any(map(_LONG_CODE.fullmatch, present)):
        return [c if c in present or c.lower() in _WORDS else None for c in cells]

    decimal_comma = bool(commas - grouped)
    if grouped and not decimal_comma and grouped <= commas and "." not in "".join(points):
        cell = min(grouped)
        raise InputError(
            f"{table.file}, row {table.lines[cells.index(cell)]}: {cell} in {heading} could have "
            "a decimal comma or a thousands separator. Save the column without either."
        )
    values: dict[str, Value] = {cell: cell for cell in present}
    for cell in numeric:
        value = float(cell.replace(",", "." if decimal_comma and cell in commas else ""))
        values[cell] = int(value) if value.is_integer() and abs(value) < 1e15 else value
    for cell in sorted(present - numeric):
        notes.append(
            SummaryRow("text kept in a numeric column", f"{heading}: {cell}", cells.count(cell))
        )
    return list(map(values.get, cells))
