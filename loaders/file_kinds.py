"""How a kind of file is declared, and what is looked at to recognise it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from evotrail.loaders.columns import Columns, key_of, keys_by_role
from evotrail.loaders.table import TableFile
from evotrail.loaders.text import read_head

_CELLS_SEARCHED = 50  # of a row, for a lone heading


class Head(TableFile):
    """The start of a file, read once and only when it is needed."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.name = path.name.lower()

    @cached_property
    def text(self) -> str:
        return "" if self.is_workbook else read_head(self.path)

    @cached_property
    def headings(self) -> list[list[set[str]]]:
        """The keys in each of the top rows, under each way of splitting the file."""
        return [[set(map(key_of, cells)) for cells in rows] for rows in self.top_rows]

    @cached_property
    def _leading_keys(self) -> set[str]:
        rows = (cells for reading in self.top_rows for cells in reading)
        return {key_of(cell) for cells in rows for cell in cells[:_CELLS_SEARCHED]}

    def has_heading(self, *headings: str) -> bool:
        """Any of these."""
        return not self._leading_keys.isdisjoint(map(key_of, headings))

    def has_columns(self, columns: Columns) -> bool:
        return any(holds_columns(rows, columns) for rows in self.headings)


def holds_columns(rows: list[set[str]], columns: Columns) -> bool:
    """Whether one of the rows names all the columns."""
    wanted = list(keys_by_role(columns).values())
    return any(not any(map(row.isdisjoint, wanted)) for row in rows)


@dataclass(frozen=True, eq=False)
class FileKind:
    """What a file holds, and the clues that show it.

    A suffix beats a text, which beats columns, which beat a guess. Where equal clues fit two
    kinds, `outranks` decides, directly or through other kinds; failing that, the alphabet.
    """

    name: str
    suffixes: tuple[str, ...] = ()
    text: str = ""  # a regular expression, searched for in the file's start
    # Any of these sets. A few telling columns suffice, so that the reader can name a missing one.
    columns: Sequence[Columns] = ()
    lacks: Sequence[str] = ()  # headings that rule it out, whatever its columns
    guess: Callable[[Head], bool] | None = None
    outranks: tuple[str, ...] = ()  # names of kinds
    refusal: str = ""  # follows the input's path, if it holds this and no study
