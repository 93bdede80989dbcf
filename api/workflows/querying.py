"""query, shell and browse."""

import sys
import webbrowser
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from evotrail.cypher.adhoc import run_query
from evotrail.cypher.lookup import find_patient, vocabulary
from evotrail.cypher.named import library, named_query
from evotrail.cypher.runs import find_run
from evotrail.cypher.studies import find_study
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import EvotrailError, require
from evotrail.model.notes import log
from evotrail.workflows.checking import outdating_runs
from evotrail.workflows.database import LocalDatabase
from evotrail.workflows.filters import driver_named
from evotrail.workflows.session import Session

MAX_ROWS = 1_000_000
_ALTERATIONS = ("alteration", "before", "after", "first", "second", "third")  # as parameters


def list_queries(_: Session) -> pd.DataFrame:
    rows = [(query.name, query.question, ", ".join(query.parameters)) for query in library()]
    return pd.DataFrame(rows, columns=["name", "question", "parameters"])


def query(
    session: Session,
    cypher: str | None,
    name: str | None,
    params: Mapping[str, Any],
    write: bool,
    timeout: float,
    max_rows: int,
) -> pd.DataFrame:
    require(bool(name) != bool(cypher and cypher.strip()), "Give a query, or --name, or --list.")
    require(0 <= timeout <= 1e6, "--timeout must be from 0 to 1,000,000 seconds.")
    require(0 <= max_rows <= 1e12, "--max-rows must be from 0 to 10^12.")
    if name:
        cypher, params = named_with(session, name, params)
    around_write = partial(outdating_runs, notes=session.notes)
    return run_query(session.graph, str(cypher), params, write, timeout, max_rows, around_write)


def named_with(
    session: Session, name: str, params: Mapping[str, Any]
) -> tuple[str, Mapping[str, Any]]:
    named = named_query(name)
    # An id is text even when it is written as a number.
    given = named.defaults | {
        key: value if key in named.defaults else str(value) for key, value in params.items()
    }
    wanted = " ".join(f"--param {key}=…" for key in named.parameters) or "no parameter"
    require(given.keys() == set(named.parameters), f"The query {name} takes {wanted}.")

    def check(tx: Transaction) -> dict[str, str]:
        """A misspelt name would otherwise give an empty table, which reads as an answer."""
        if "study" in given:
            find_study(tx, given["study"])
        if "run" in given:
            find_run(tx, given["run"])
        if "patient" in given:
            find_patient(tx, given["patient"], [given["study"]])
        return {key: driver_named(tx, given[key]) for key in given if key in _ALTERATIONS}

    return named.cypher, given | session.read(check)


def shell(session: Session, write: bool, show: Callable[[pd.DataFrame], None]) -> None:
    from evotrail.workflows.shell import typed_statements

    history = session.server.local.folder.parent / "shell-history"
    for statement in typed_statements(lambda: session.read(vocabulary), history):
        try:
            show(query(session, statement, None, {}, write, 0, MAX_ROWS))
        except (EvotrailError, KeyboardInterrupt) as error:
            if not sys.stdin.isatty():
                raise
            log.warning("%s", str(error) or "Cancelled.")


def browse(session: Session, open_browser: bool) -> pd.DataFrame:
    database = LocalDatabase(session.server)
    database.start()
    session.server.graph(session.notes)  # so that the browser shows the present format
    status = database.status(password=True).iloc[0]
    address = f"{status['browser']}?dbms={status['uri'].replace('//', '//neo4j@')}"
    session.notes.inform(
        "Sign in with this password. Unlike `query`, Neo4j Browser can change the graph."
    )
    if open_browser:
        webbrowser.open(address)
    return pd.DataFrame(
        [{"url": address, "username": status["username"], "password": status["password"]}]
    )
