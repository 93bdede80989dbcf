"""Tables as the sheets of one Excel workbook."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxwriter

from evotrail.model.errors import require

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_575, 16_384, 32_767  # Excel's limits
WIDEST = 70  # letters
SMALL = 0.001  # a number below this is shown with an exponent


def write_workbook(path: Path, sheets: Mapping[str, pd.DataFrame]) -> None:
    """Text stays text: nothing becomes a formula, a link or a date."""
    options = {"strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(path, options) as book:
        heading = book.add_format({"bold": True, "bottom": 1})
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        decimals, exponent = (book.add_format({"num_format": f}) for f in ("0.000", "0.0E+00"))
        for name, table in sheets.items():
            require(
                len(table) <= MOST_ROWS and table.shape[1] <= MOST_COLUMNS,
                "This result is too large for a sheet; use -o tsv.",
            )
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for column, (title, values) in enumerate(table.items()):
                cells = list(map(_cell, values.astype(object).where(values.notna(), None)))
                longest = max((len(cell) for cell in cells if isinstance(cell, str)), default=0)
                require(longest <= LONGEST_CELL, f"A cell of {title} is too long; use -o tsv.")
                sheet.set_column(column, column, min(WIDEST, max(longest, len(str(title)), 7) + 2))
                sheet.write_string(0, column, str(title), heading)
                for row, cell in enumerate(cells, 1):
                    if isinstance(cell, str):
                        sheet.write_string(row, column, cell, wrapped if longest > WIDEST else None)
                    elif isinstance(cell, float):
                        sheet.write_number(
                            row, column, cell, exponent if 0 < abs(cell) < SMALL else decimals
                        )
                    else:
                        sheet.write(row, column, cell)


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value if value is None or isinstance(value, str | int | float) else str(value)
