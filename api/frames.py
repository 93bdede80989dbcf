"""Lets a pandas frame stand for any table: it is written to a private file for one call."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from evotrail.model.errors import InputError, require


class FrameFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def one(self, table: Any, argument: str) -> Any:
        """A frame's file. A path comes back as it is."""
        if isinstance(table, pd.Series):
            table = table.to_frame(table.name or argument)
        if not isinstance(table, pd.DataFrame):
            is_path = table is None or isinstance(table, str | PathLike)
            require(is_path, f"`{argument}` takes a path or a frame, not a {type(table).__name__}.")
            return table
        path = self._folder / f"the {argument} frame"
        is_column = _index_holds_ids(table)
        if is_column and table.index.names == [None]:
            table = table.rename_axis("id")
        table.convert_dtypes().to_csv(path, sep="\t", index=is_column, na_rep="NA")
        return path

    def several(self, tables: Any, argument: str) -> Any:
        if isinstance(tables, pd.DataFrame):
            return self.one(tables, argument)
        if isinstance(tables, list | tuple):
            return [self.one(table, f"{argument}[{n}]") for n, table in enumerate(tables)]
        return tables


def _index_holds_ids(table: pd.DataFrame) -> bool:
    """Unnamed numbers are ids only where no column could be. Else they number the rows."""
    if any(table.index.names) or not pd.api.types.is_integer_dtype(table.index):
        return not any(name in table.columns for name in table.index.names)
    if table.columns.empty or table.index.equals(pd.RangeIndex(len(table))):
        return False
    names_ids = re.search(r"(?im)patient|sample|case|subject|id$", "\n".join(map(str, table)))
    return not names_ids and pd.api.types.is_numeric_dtype(table.dtypes.iloc[0])


@contextmanager
def frames_as_files() -> Iterator[FrameFiles]:
    with TemporaryDirectory() as folder:
        try:
            yield FrameFiles(Path(folder))
        except InputError as error:
            if folder not in str(error):
                raise
            raise InputError(str(error).replace(str(Path(folder, "x"))[:-1], "")) from error
