"""A frame as a table on a page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from evotrail.model.columns import describe
from evotrail.model.statuses import Status
from evotrail.model.text_tables import plain_rows
from evotrail.report.studies import shade_of

MOST_ROWS = 2_000  # that are shown. A download has them all


class Heading(NamedTuple):
    name: str
    label: str
    meaning: str
    is_number: bool


class Cell(NamedTuple):
    text: str
    value: float | str | None  # to sort by, where the text would sort wrongly
    shade: int | None
    link: str | None


@dataclass
class PageTable:
    frame: pd.DataFrame
    title: str = ""
    folded: bool = False
    whole: pd.DataFrame | None = None  # what a download gives, if that is more than the frame
    links: dict[str, Sequence[str | None]] = field(default_factory=dict)  # by column
    statuses: dict[str, Sequence[str | None]] = field(default_factory=dict)  # colour a column
    is_raw: bool = False  # its columns are a query's own, and so keep their names

    @property
    def saved(self) -> pd.DataFrame:
        return self.frame if self.whole is None else self.whole

    def headings(self) -> list[Heading]:
        described = describe(list(self.saved.columns)) if not self.is_raw else {}
        return [
            Heading(name, *described.get(name, (name, "")), _holds_numbers(self.frame[name]))
            for name in self.frame.columns
        ]

    def rows(self) -> list[list[Cell]]:
        shown, statuses = self.frame.head(MOST_ROWS), dict(self.statuses)
        if "status" in shown and not self.is_raw and shown["status"].isin(list(Status)).all():
            statuses["status"] = list(shown["status"])

        def cell(row: int, name: str, value: Any) -> Cell:
            status, link = (
                found[name][row] if name in found else None for found in (statuses, self.links)
            )
            if name == "median_months" and value is None and not self.is_raw:
                return Cell("not reached", "Infinity", None, None)
            is_number = isinstance(value, int | float) and not isinstance(value, bool)
            text = _text(value)
            exact = value if is_number and text != str(value) else None
            return Cell(text, exact, None if status is None else shade_of(status), link)

        return [
            [cell(number, name, value) for name, value in zip(shown.columns, row, strict=True)]
            for number, row in enumerate(plain_rows(shown))
        ]


def _holds_numbers(values: "pd.Series[Any]") -> bool:
    kind = pd.api.types.infer_dtype(values)
    return kind in ("integer", "floating", "mixed-integer-float")


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_text(item)}" for key, item in value.items())
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 1000 else f"{value:.1f}"
    return "" if value is None else str(value)
