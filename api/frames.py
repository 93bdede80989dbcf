"""Lets a pandas frame stand for any table: it is written to a private file for one call."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from evotrail.model.errors import InputError


class FrameFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def one(self, table: Any, argument: str) -> Any:
        """A frame's file. Anything else comes back as it is."""
        if not isinstance(table, pd.DataFrame):
            return table
        path = self._folder / f"the {argument} frame"
        # An index that only numbers the rows is no column.
        is_column = any(table.index.names) or not pd.api.types.is_integer_dtype(table.index)
        is_column &= not any(name in table.columns for name in table.index.names)
        table.convert_dtypes().to_csv(path, sep="\t", index=is_column, na_rep="NA")
        return path

    def several(self, tables: Any, argument: str) -> Any:
        if isinstance(tables, pd.DataFrame):
            return self.one(tables, argument)
        if isinstance(tables, list | tuple):
            return [self.one(table, f"{argument}[{n}]") for n, table in enumerate(tables)]
        return tables


@contextmanager
def frames_as_files() -> Iterator[FrameFiles]:
    with TemporaryDirectory() as folder:
        try:
            yield FrameFiles(Path(folder))
        except InputError as error:
            if folder not in str(error):
                raise
            raise InputError(str(error).replace(str(Path(folder, "x"))[:-1], "")) from error
