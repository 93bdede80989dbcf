"""Tables as people save them: any common separator, Excel, titles, empty rows, any letter case."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from evotrail.loaders.columns import (
    Columns,
    key_of,
    keys_by_role,
    missing_columns,
    named_for,
    record_use,
)
from evotrail.loaders.text import HEAD_BYTES, NOT_UTF8, read_bytes, read_text
from evotrail.model.errors import Faults, InputError, require

SEPARATORS = ("\t", ",", ";", "|", " ")
EXCEL_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
HEADER_WITHIN = 60  # rows

Rows = Iterator[tuple[int, list[str]]]  # row number, cells

_UNDECODED = re.compile("[\udc80-\udcff]")
csv.field_size_limit(1 << 26)  # cBioPortal lists all its samples in one comment cell


class TableFile:
    """A table's file, which is read once however many ways of splitting it are tried."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_workbook = path.suffix.lower() in EXCEL_SUFFIXES

    @cached_property
    def text(self) -> str:
        """Empty for a workbook. A byte that is no UTF-8 matters only in a column that is read."""
        return "" if self.is_workbook else read_text(self.path, errors="surrogateescape")

    @cached_property
    def top_rows(self) -> list[list[list[str]]]:
        """The rows that could be a header, under each way of splitting the file."""
        return [[cells for _, cells in _top(rows)] for rows in self._readings(only_top=True)]

    def find_header(self, is_header: Callable[[list[str]], bool]) -> tuple[list[str], Rows] | None:
        for rows in self._readings(only_top=False):
            for _, cells in _top(rows):
                if is_header(cells):
                    return [cell.strip() for cell in cells], rows
        return None

    def _readings(self, only_top: bool) -> Iterator[Rows]:
        if self.is_workbook:
            yield from _sheets(self.path)
            return
        stream = io.StringIO(self.text[:HEAD_BYTES] if only_top else self.text, newline="")
        # Some tools copy thousands of a VCF's header lines above the table.
        remarks = sum(1 for _ in takewhile(_is_remark, stream))
        stream.seek(0)
        lines = list(islice(stream, remarks, remarks + HEADER_WITHIN if only_top else None))
        tabs_or_commas = sum("\t" in line or "," in line for line in lines[:HEADER_WITHIN])
        for separator in SEPARATORS:
            if separator == " " and 2 * tabs_or_commas > len(lines[:HEADER_WITHIN]):
                return  # its spaces are part of the text
            if separator == " " and only_top and _is_prose(self.path, lines):
                return
            yield _split(self.path, lines, separator, remarks + 1)


def _is_remark(line: str) -> bool:
    return line.startswith("#")


def _is_prose(path: Path, lines: list[str]) -> bool:
    """Most lines of a table with spaces have equally many words."""
    widths = Counter(sum(map(bool, cells)) for _, cells in _top(_split(path, lines, " ")))
    return widths.total() > 4 and 2 * max(widths.values()) < widths.total()


@dataclass
class Table:
    file: Path
    columns: dict[str, list[str]]
    lines: list[int]  # each row's number in the file
    unread: list[str] = field(default_factory=list)  # the other headings

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def __getitem__(self, name: str) -> list[str]:
        """An absent optional column reads as empty cells."""
        return self.columns.get(name) or [""] * len(self.lines)

    def rows(self, *names: str) -> Iterator[tuple[Any, ...]]:
        """Each row's number, then its cells in these columns."""
        return zip(self.lines, *(self[name] for name in names), strict=True)


def read_table(
    file: Path | TableFile, required: Columns, optional: Columns | None = None, others: bool = False
) -> Table:
    """Reads the named columns, and with `others` the rest too, under their own headings."""

    def missing(cells: list[str]) -> list[str]:
        return missing_columns(set(map(key_of, cells)), required)

    if isinstance(file, Path):
        file = TableFile(file)
    path = file.path
    least = 2 if others else 1  # a one-word title is no header
    found = file.find_header(lambda cells: not missing(cells) and sum(map(bool, cells)) >= least)
    if found is None:
        tops = [cells for rows in file.top_rows for cells in rows]
        nearest = min(tops, key=lambda cells: len(missing(cells)), default=[])
        if not nearest or not missing(nearest):
            raise InputError(f"{path} holds no data.")
        lacking = missing(nearest)
        names = ([*named_for(role), *required[role]][0] for role in lacking)
        raise InputError(
            f"{path} has no column named {' or '.join(names)}. The closest thing to a header is: "
            f"{', '.join(nearest)[:300]}. If one of those is it, add --column "
            f"{lacking[0].lstrip(chr(0))}=HEADING."
        )
    header, rows = found
    positions = _positions(path, header, {**required, **(optional or {})}, others)
    return collect(path, header, _unless_cut_short(file, rows, len(header)), positions)


def _unless_cut_short(file: TableFile, rows: Rows, width: int) -> Rows:
    """A download that broke off ends without a line break, in the one row that lacks cells."""
    if file.is_workbook or file.text.endswith(("\n", "\r")):
        yield from rows
        return
    widths = []
    for line, cells in rows:
        widths.append(len(cells) if any(cells) and not cells[0].startswith("#") else width)
        yield line, cells
    if len(widths) > 1 and widths[-1] < width <= min(widths[:-1]):
        raise InputError(
            f"{file.path} looks cut short: it ends in row {line}, after {widths[-1]} of {width} "
            "cells. Copy or download it again."
        )


def from_header(rows: list[list[str]]) -> list[list[str]]:
    """The header and what follows it. A title above fills fewer cells."""
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    needed = max(2, max(filled, default=0) - 1)
    return rows[next((n for n, count in enumerate(filled) if count >= needed), len(rows)) :]


def collect(path: Path, header: list[str], rows: Rows, positions: dict[str, int]) -> Table:
    width = len(header)
    body, lines = [], []
    spilling = []
    wanted = list(positions.values())
    for line, cells in rows:
        if len(cells) != width or not cells[0].strip() or cells[0][0] == "#":
            filled = [cell for cell in cells if cell.strip()]
            if not filled or (len(filled) == 1 and filled[0].startswith("#")):
                continue
            # ANNOVAR's last heading stands for any number of columns.
            if "".join(cells[width:]).strip() and header[-1] != "Otherinfo":
                spilling.append((line, cells))
                continue
            cells = cells + [""] * (width - len(cells))
        if cells[0] == header[0] and [cell.strip() for cell in cells] == header:
            continue  # files joined end to end
        body.append([cells[position] for position in wanted])
        lines.append(line)

    if spilling and not body and _have_row_names(cells for _, cells in spilling):
        return collect(path, header, ((line, cells[1:]) for line, cells in spilling), positions)
    faults = Faults()
    for line, cells in spilling:
        problem = f"it has {len(cells)} cells under {width} headings"
        faults.add(f"{problem}; quote a value that holds the separator", path, line)
    faults.refuse_if_any()
    unread = [heading for place, heading in enumerate(header) if place not in wanted]
    if not body:
        return Table(path, {name: [] for name in positions}, [], unread)
    columns = [list(map(str.strip, column)) for column in zip(*body, strict=True)]
    for place, column in zip(wanted, columns, strict=True):
        require(not _UNDECODED.search(header[place]), f"{path}, header: {NOT_UTF8}")
        if not (text := "".join(column)).isascii() and _UNDECODED.search(text):
            line = next(n for n, cell in zip(lines, column, strict=True) if _UNDECODED.search(cell))
            raise InputError(f"{path}, row {line}: {NOT_UTF8}")
    return Table(path, dict(zip(positions, columns, strict=True)), lines, unread)


def _have_row_names(rows: Iterable[list[str]]) -> bool:
    """R's write.table adds a first column, with no heading, that numbers the rows."""
    names = [cells[0] for cells in rows]
    return all(map(str.isdigit, names)) and len(set(names)) == len(names)


def _positions(path: Path, header: list[str], named: Columns, others: bool) -> dict[str, int]:
    places: dict[str, list[int]] = {}
    for position, heading in enumerate(header):
        places.setdefault(key_of(heading), []).append(position)
    positions = {}
    for role, keys in keys_by_role(named).items():
        present = (heading for heading in named_for(role) if key_of(heading) in places)
        record_use(role, next(present, None))
        if found := next((places[key] for key in keys if key in places), None):
            _require_single(path, header, found)
            positions[role] = found[0]
    if others:
        taken = set(positions.values())
        for position, heading in enumerate(header):
            if heading and position not in taken:
                if heading in positions:
                    _require_single(path, header, [position, positions[heading]])
                positions[heading] = position
    return positions


def _require_single(path: Path, header: list[str], found: Collection[int]) -> None:
    if len(found) > 1:
        names = " and ".join(repr(header[position]) for position in found)
        raise InputError(f"{path} has the same column twice ({names}); keep one.")


def _top(rows: Rows) -> Rows:
    try:
        for line, cells in islice(rows, HEADER_WITHIN):
            if any(cells) and not cells[0].startswith("#"):
                yield line, cells
    except InputError:
        return  # quotes that make no sense under this separator


def _split(path: Path, lines: list[str], separator: str, first: int = 1) -> Rows:
    if separator == "\t" and not _quotes_pair_up(lines):
        # Tab-separated files seldom quote, and their free text has stray quotes.
        for number, line in enumerate(lines, first):
            cells = line.rstrip("\r\n").split("\t")
            yield number, [_unquote(cell) for cell in cells] if '"' in line else cells
        return
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = first
    try:
        for cells in reader:
            if reader.line_num + first > number + 1 and _swallows_rows(cells, separator):
                raise InputError(
                    f"{path}, row {number}: a stray quote joins this row to the next. Remove it."
                )
            yield number, cells
            number = reader.line_num + first
    except csv.Error as error:
        raise InputError(f"{path}, row {number}: a quote is not closed ({error}).") from error


def _quotes_pair_up(lines: list[str]) -> bool:
    try:
        quoting = any('"' in line for line in lines)
        rows = csv.reader(lines, delimiter="\t", strict=True)
        return quoting and not any(_swallows_rows(cells, "\t") for cells in rows)
    except csv.Error:
        return False


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether a quoted cell holds a line break, and a whole row's separators."""
    broken = (cell for cell in cells if "\n" in cell or "\r" in cell)
    return separator != " " and any(cell.count(separator) >= len(cells) - 1 > 0 for cell in broken)


def _unquote(cell: str) -> str:
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if quoted else cell


def _sheets(path: Path) -> Iterator[Rows]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        for name in book.sheet_names:
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            yield enumerate(([_cell_text(cell) for cell in row] for row in rows), 1)
    except CalamineError as error:
        raise InputError(f"Cannot read {path} as a workbook: {error}.") from error


def _cell_text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
