"""Prints frames as aligned text, TSV, CSV or JSON."""

import json
import re
import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from evotrail.model.text_tables import as_delimited, as_json, plain_rows

if TYPE_CHECKING:
    import pandas as pd

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
WIDTH = 100  # of a terminal
_LONGEST_RULE = 40  # dashes under a heading


class Output(StrEnum):
    table = "table"
    tsv = "tsv"
    csv = "csv"
    json = "json"


def print_table(frame: "pd.DataFrame", output: Output) -> None:
    if output is Output.table:
        _print_aligned(list(map(str, frame.columns)), plain_rows(frame))
    elif output is Output.json:
        sys.stdout.write(as_json(frame))
    else:
        sys.stdout.write(as_delimited(frame, "," if output is Output.csv else "\t"))


def for_reading(value: Any) -> str:
    if isinstance(value, str):
        return _CONTROL.sub(lambda found: repr(found[0])[1:-1], value)
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.1f}"
    if isinstance(value, list):
        return f"[{', '.join(map(for_reading, value))}]"
    if isinstance(value, dict):
        entries = (f"{for_reading(key)}: {for_reading(item)}" for key, item in value.items())
        return f"{{{', '.join(entries)}}}"
    return "" if value is None else json.dumps(value)


def _print_aligned(header: list[str], rows: list[list[Any]]) -> None:
    # Rich only measures the cells: its Table takes about a second for 2,000 rows.
    from rich.cells import cell_len

    columns = []
    for name, *values in zip(header, *rows, strict=True):
        cells = list(map(for_reading, [name, *values]))
        widths = {cell: cell_len(cell) for cell in set(cells)}
        widest = max(widths.values())
        numeric = bool(values) and set(map(type, values)) <= {int, float, type(None)}
        justify = str.rjust if numeric else str.ljust
        # Python pads by characters, and a character may fill two places on the screen, or none.
        column = [justify(cell, len(cell) + widest - widths[cell]) for cell in cells]
        column.insert(1, justify("-" * min(widest, _LONGEST_RULE), widest))
        columns.append(column)
    sys.stdout.writelines("  ".join(line).rstrip() + "\n" for line in zip(*columns, strict=True))
