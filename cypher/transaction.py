"""Runs the .cypher files in a transaction."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

import msgspec
import neo4j
import pandas as pd

RecordType = TypeVar("RecordType")


@cache
def query_text(name: str) -> str:
    """The query in `name`.cypher, such as `studies/list`."""
    return files(__package__).joinpath(f"{name}.cypher").read_text("utf-8")


class Transaction:
    def __init__(
        self,
        open_transaction: neo4j.Transaction,
        aside: "Callable[[], AbstractContextManager[Transaction]] | None" = None,
    ) -> None:
        """In a write, `aside()` gives a transaction that commits by itself, under its lock."""
        self._open = open_transaction
        self.aside = aside or (lambda: nullcontext(self))

    def raw(self, cypher: str, parameters: dict[str, Any]) -> neo4j.Result:
        return self._open.run(cypher, parameters)

    def run(self, query: str, /, **parameters: Any) -> None:
        self.raw(query_text(query), parameters).consume()

    def rows(self, query: str, /, **parameters: Any) -> list[dict[str, Any]]:
        result = self.raw(query_text(query), parameters)
        keys = result.keys()
        return [dict(zip(keys, record, strict=True)) for record in result]

    def records(self, kind: type[RecordType], query: str, /, **parameters: Any) -> list[RecordType]:
        """Each row as that class, whose fields are the query's columns."""
        return [msgspec.convert(row, kind) for row in self.rows(query, **parameters)]

    def row(self, query: str, /, **parameters: Any) -> dict[str, Any]:
        """The first row, or an empty one."""
        return next(iter(self.rows(query, **parameters)), {})

    def frame(self, query: str, /, **parameters: Any) -> pd.DataFrame:
        return self.frame_of_text(query_text(query), **parameters)

    def frame_of_text(self, cypher: str, /, **parameters: Any) -> pd.DataFrame:
        result = self.raw(cypher, parameters)
        return frame_of(list(map(tuple, result)), list(result.keys()))


def frame_of(rows: Sequence[Sequence[Any]], names: list[str]) -> pd.DataFrame:
    """Whole numbers stay whole beside a null, where pandas would make them floats."""
    columns: dict[str, Any] = {}
    for position, name in enumerate(names):
        values = [row[position] for row in rows]
        kinds = set(map(type, values))
        if kinds == {int, type(None)}:
            columns[name] = pd.array(values, dtype="Int64")
        else:
            columns[name] = pd.Series(values, dtype=None if rows else object)
    return pd.DataFrame(columns)
