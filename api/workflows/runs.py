"""runs and show."""

import json
from collections.abc import Collection
from operator import index
from typing import Any

import pandas as pd

from evotrail import __version__
from evotrail.cypher import runs
from evotrail.cypher.groups import read_risk_model, stale_signatures_message
from evotrail.cypher.people import shared_people
from evotrail.cypher.studies import input_hashes
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import InputError, require
from evotrail.model.names import GERMLINE, GERMLINE_LABEL
from evotrail.model.runs import Run
from evotrail.workflows import subgroups
from evotrail.workflows.base import Base, log


class Runs(Base):
    def runs(self) -> pd.DataFrame:
        """A row for each stored run, with its provenance."""
        frame = self._graph.read(lambda tx: tx.frame("runs/list"))
        return frame.assign(parameters=frame["parameters"].map(json.loads))

    def show(self, run: str, table: str = "edges") -> pd.DataFrame:
        """One of a run's tables."""

        def read(tx: Transaction) -> tuple[str, pd.DataFrame]:
            stored = runs.find_run(tx, run)
            warning = runs.stale_message(run) if stored["stale"] else ""
            if stored["method"] == "ascetic" and table in ("groups", "signatures", "steps"):
                model = read_risk_model(tx, run)
                if model is None:
                    raise InputError(
                        f"Run {run!r} has no {table} yet; `evotrail signatures {run}` finds them."
                    )
                if model.stale:
                    warning = warning or stale_signatures_message(run)
            return warning, read_table(tx, stored, table)

        warning, frame = self._graph.read(read)
        if warning:
            log.warning("%s", warning)
        return frame


def planned_run(
    tx: Transaction,
    name: str,
    method: str,
    parameters: dict[str, Any],
    seed: int,
    studies: Collection[str],
) -> Run:
    """A run of the studies as they are now."""
    inputs = input_hashes(tx, studies)
    return Run(
        name, method, parameters, index(seed), __version__, inputs, shared_people(tx, inputs)
    )


def read_table(tx: Transaction, run: dict[str, Any], table: str) -> pd.DataFrame:
    stored = runs.tables_of(run["method"])
    derived = subgroups.TABLES if run["method"] == "revolver" else {}
    known = ", ".join(sorted([*stored, *derived]))
    require(
        table in stored or table in derived, f"Run {run['run']!r} has no {table!r}; choose {known}."
    )
    frame = tx.frame(stored[table], run=run["run"]) if table in stored else derived[table](tx, run)
    return _label_germline(frame) if "from" in frame else frame


def require_seed(seed: int) -> None:
    require(0 <= seed < 2**63, "--seed must be a whole number from 0 up.")


def _label_germline(frame: pd.DataFrame) -> pd.DataFrame:
    if (frame[["from", "to"]] == GERMLINE_LABEL).any(axis=None):
        frame["from_germline"] = frame["from"] == GERMLINE  # an alteration is called GL too
    return frame.replace({"from": {GERMLINE: GERMLINE_LABEL}})
