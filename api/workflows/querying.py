"""query, shell and browse."""

import sys
import webbrowser
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from evotrail.cypher.adhoc import run_query
from evotrail.cypher.named import library, named_query
from evotrail.cypher.runs import find_run
from evotrail.cypher.studies import find_study
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import EvotrailError, require
from evotrail.workflows.base import Base, log
from evotrail.workflows.filters import driver_named, find_patient

_ALTERATIONS = ("alteration", "before", "after", "first", "second", "third")  # as parameters


class Querying(Base):
    def query(
        self,
        cypher: str | None = None,
        params: Mapping[str, Any] | None = None,
        *,
        name: str | None = None,
        listing: bool = False,
        write: bool = False,
        timeout: float = 120,
        max_rows: int = 1_000_000,
    ) -> pd.DataFrame:
        """Runs Cypher, read-only unless `write`, or the query called `name`; `listing` lists those.

        A `timeout` of 0 seconds is no limit.
        """
        if listing:
            rows = [
                (query.name, query.question, ", ".join(query.parameters)) for query in library()
            ]
            return pd.DataFrame(rows, columns=["name", "question", "parameters"])
        require(
            bool(name) != bool(cypher and cypher.strip()), "Give a query, or --name, or --list."
        )
        require(0 <= timeout <= 1e6, "--timeout must be from 0 to 1,000,000 seconds.")
        require(0 <= max_rows <= 1e12, "--max-rows must be from 0 to 10^12.")
        if name:
            cypher, params = self._named(name, params or {})
        return run_query(self._graph, str(cypher), params or {}, write, timeout, max_rows)

    def _named(self, name: str, params: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
        query = named_query(name)
        # An id is text even when it is written as a number.
        given = query.defaults | {
            key: own if key in query.defaults else str(own) for key, own in params.items()
        }
        wanted = " ".join(f"--param {key}=…" for key in query.parameters) or "no parameter"
        require(given.keys() == set(query.parameters), f"The query {name} takes {wanted}.")

        def check(tx: Transaction) -> dict[str, str]:
            """A misspelt name would otherwise give an empty table, which reads as an answer."""
            if "study" in given:
                find_study(tx, given["study"])
            if "run" in given:
                find_run(tx, given["run"])
            if "patient" in given:
                find_patient(tx, given["patient"], [given["study"]])
            return {key: driver_named(tx, given[key]) for key in given if key in _ALTERATIONS}

        return query.cypher, given | self._graph.read(check)

    def shell(self, *, write: bool = False, show: Callable[[pd.DataFrame], None] = print) -> None:
        """A Cypher prompt. It reads standard input where that is no terminal."""
        from evotrail.workflows.shell import typed_statements

        def words(tx: Transaction) -> list[str]:
            return [*tx.row("graph/vocabulary")["words"], *tx.row("evidence/drivers")["names"]]

        history = self._local.folder.parent / "shell-history"
        for statement in typed_statements(lambda: self._graph.read(words), history):
            try:
                show(self.query(statement, write=write, timeout=0))
            except (EvotrailError, KeyboardInterrupt) as error:
                if not sys.stdin.isatty():
                    raise
                log.warning("%s", str(error) or "Cancelled.")

    def browse(self, *, open: bool = True) -> pd.DataFrame:
        """Opens Neo4j Browser on the local server. Returns its address, and how to sign in."""
        self.db.start()
        status = self.db.status(password=True).iloc[0]
        address = f"{status['browser']}?dbms={status['uri'].replace('//', '//neo4j@')}"
        log.info("Sign in with this password. Unlike `query`, Neo4j Browser can change the graph.")
        if open:
            webbrowser.open(address)
        return pd.DataFrame(
            [{"url": address, "username": status["username"], "password": status["password"]}]
        )
