"""A result as TSV, CSV or JSON, wherever it is printed or saved."""

import csv
import io
import json
import math
import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

# What a spreadsheet would run as a formula. Chromosome arms such as -8p are harmless.
_FORMULA = re.compile(r"[=@\t\r]|[+-](?![\dXY]+[pq]?[\d.]*$)")


def plain_rows(frame: "pd.DataFrame") -> list[list[Any]]:
    rows: list[list[Any]] = _finite(frame.astype(object).where(frame.notna(), None).values.tolist())
    return rows


def as_json(frame: "pd.DataFrame") -> str:
    header = list(map(str, frame.columns))
    records = (json.dumps(dict(zip(header, row, strict=True))) for row in plain_rows(frame))
    return "[" + ",\n ".join(records) + "]\n"


def as_delimited(frame: "pd.DataFrame", separator: str = ",") -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    rows = [list(map(str, frame.columns)), *plain_rows(frame)]
    writer.writerows(map(_for_spreadsheet, row) for row in rows)
    return text.getvalue()


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    return value


def _for_spreadsheet(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return json.dumps(value, ensure_ascii=False) if isinstance(value, bool | list | dict) else value
