"""Runs a user's own Cypher."""

import re
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from itertools import islice
from typing import Any

import neo4j
import pandas as pd

from evotrail.cypher.connection import Graph
from evotrail.cypher.transaction import Transaction, frame_of
from evotrail.model.errors import QueryError


def run_query(
    graph: Graph,
    cypher: str,
    parameters: Mapping[str, Any],
    write: bool,
    timeout: float,
    max_rows: int,
    around_write: Callable[[Transaction], AbstractContextManager[None]],
) -> pd.DataFrame:
    def change(tx: Transaction) -> pd.DataFrame:
        with around_write(tx):
            return fetch(tx)

    def fetch(tx: Transaction) -> pd.DataFrame:
        try:
            _refuse_load_csv(tx, cypher, parameters)
            result = tx.raw(cypher, dict(parameters))
        except (ValueError, TypeError, OverflowError) as error:
            raise QueryError(f"Neo4j cannot take that parameter: {error}") from error
        rows = [[_plain(value) for value in record] for record in islice(result, max_rows + 1)]
        if len(rows) > max_rows:
            raise QueryError(
                f"The query gives more than {max_rows:,} rows. Add a LIMIT, or raise --max-rows."
            )
        return frame_of(rows, list(result.keys()))

    if not write:
        return graph.read(fetch, timeout)
    try:
        return graph.write(change, timeout)
    except QueryError as error:
        if "ForbiddenDueToTransactionType" not in (getattr(error.__cause__, "code", None) or ""):
            raise
    # A change of schema cannot share a transaction with the lock, and moves no data.
    with graph.transaction(neo4j.WRITE_ACCESS, timeout) as tx:
        frame = fetch(Transaction(tx))
        tx.commit()
    return frame


def _refuse_load_csv(tx: Transaction, cypher: str, parameters: Mapping[str, Any]) -> None:
    """It counts as a read, yet opens the server's files and any address. Only the plan is sure."""

    def loads_csv(plan: dict[str, Any]) -> bool:
        return "LoadCSV" in plan["operatorType"] or any(map(loads_csv, plan.get("children", ())))

    if re.search(r"csv|\\u", cypher, re.IGNORECASE):
        plain = re.sub(r"(?i)^\s*(explain|profile)\b", "", cypher)
        plan = tx.raw(f"EXPLAIN {plain}", dict(parameters)).consume().plan
        if plan and loads_csv(plan):
            raise QueryError(
                "LOAD CSV is refused, as it can read the server's files and send data out. Use "
                "`evotrail load`, or pass the rows as a parameter."
            )


def _plain(value: Any) -> Any:
    """Nodes and relationships as dicts, paths as lists, times as ISO text."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, neo4j.graph.Node):
        return {
            "_labels": sorted(value.labels - {"Evotrail", "EvotrailPart"}),
            **_plain(dict(value)),
        }
    if isinstance(value, neo4j.graph.Relationship):
        return {"_type": value.type, **_plain(dict(value))}
    if isinstance(value, neo4j.graph.Path):
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        return _plain([value.start_node, *(part for step in steps for part in step)])
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in sorted(value.items())}
    if hasattr(value, "iso_format"):
        return value.iso_format()
    if isinstance(value, list | tuple | bytes | bytearray):
        return [_plain(item) for item in value]
    return str(value)
