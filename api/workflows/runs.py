"""runs and show."""

import json
from typing import Any

import pandas as pd

from evotrail.cypher import runs
from evotrail.cypher.groups import read_risk_model
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import require
from evotrail.model.names import GERMLINE, GERMLINE_LABEL
from evotrail.workflows import subgroups
from evotrail.workflows.base import Base, log


class Runs(Base):
    def runs(self) -> pd.DataFrame:
        """A row for each stored run, with its provenance."""
        frame = self._graph.read(lambda tx: tx.frame("runs/list"))
        return frame.assign(parameters=frame["parameters"].map(json.loads))

    def show(self, run: str, table: str = "edges") -> pd.DataFrame:
        """One of a run's tables."""

        def read(tx: Transaction) -> tuple[bool, pd.DataFrame]:
            stored = runs.find_run(tx, run)
            stale = stored["stale"]
            if stored["method"] == "ascetic" and table in ("groups", "signatures", "steps"):
                model = read_risk_model(tx, run)
                require(
                    model,
                    f"Run {run!r} has no {table} yet; `evotrail signatures {run}` finds them.",
                )
                stale |= bool(model and model.stale)
            return stale, read_table(tx, stored, table)

        stale, frame = self._graph.read(read)
        if stale:
            log.warning("Run %r is stale: a study that it used has changed or gone.", run)
        return frame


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
