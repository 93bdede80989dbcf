"""runs and show."""

import json

import pandas as pd

from evotrail.cypher import runs
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import require
from evotrail.model.names import GERMLINE, GERMLINE_LABEL
from evotrail.model.notes import Notes
from evotrail.model.settings import takes_hypermutated
from evotrail.model.stored import StoredRun
from evotrail.workflows.filters import note_hypermutated
from evotrail.workflows.methods import kind_of
from evotrail.workflows.methods.scope import selection_of
from evotrail.workflows.session import Session


def list_runs(session: Session) -> pd.DataFrame:
    frame = session.read(runs.list_runs)
    return frame.assign(parameters=frame["parameters"].map(json.loads))


def show(session: Session, name: str, table: str) -> pd.DataFrame:
    def read(tx: Transaction) -> pd.DataFrame:
        run = runs.find_run(tx, name)
        frame = read_table(tx, run, table, session.notes)
        add_run_notes(tx, run, session.notes)
        frame.attrs["run"] = run.run  # for its workbook
        return frame

    return session.read(read)


def add_run_notes(tx: Transaction, run: StoredRun, notes: Notes) -> None:
    if run.stale:
        notes.warn(runs.stale_message(run.run))
    elif not takes_hypermutated(run.parameter_values()):
        note_hypermutated(tx, selection_of(tx, run.studies, run.parameter_values()), notes)
    kind_of(run).add_notes(tx, run, notes)


def read_table(tx: Transaction, run: StoredRun, table: str, notes: Notes) -> pd.DataFrame:
    tables = kind_of(run).tables()
    known = ", ".join(sorted(tables))
    require(table in tables, f"Run {run.run!r} has no {table!r}; choose {known}.")
    frame = tables[table](tx, run, notes)
    return _label_germline(frame) if "from" in frame else frame


def _label_germline(frame: pd.DataFrame) -> pd.DataFrame:
    if (frame[["from", "to"]] == GERMLINE_LABEL).any(axis=None):
        frame["from_germline"] = frame["from"] == GERMLINE  # an alteration is called GL too
    return frame.replace({"from": {GERMLINE: GERMLINE_LABEL}})
