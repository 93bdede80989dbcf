"""A run of one method on each study, or each cancer type, apart."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from evotrail.cypher import runs, tables
from evotrail.cypher.labels import in_units
from evotrail.cypher.selection import read_related
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import InputError, require
from evotrail.model.notes import Notes
from evotrail.model.stored import StoredRun
from evotrail.workflows.methods.method import (
    Classifier,
    Method,
    RunKind,
    TableReader,
    stored_tables,
)
from evotrail.workflows.methods.scope import selection_of

if TYPE_CHECKING:
    from evotrail.workflows.reports.runs import RunSubject

IN_PARTS = "-by"  # ends such a run's `method`


class InParts(RunKind):
    def __init__(self, method: Method[Any, Any, Any]) -> None:
        self.method = method
        self.name, self.title = method.name + IN_PARTS, method.title

    def tables(self) -> dict[str, TableReader]:
        return stored_tables(tables.tables_of_parts()) | {"differences": self._differences}

    def _differences(self, tx: Transaction, run: StoredRun, notes: Notes) -> pd.DataFrame:
        """Whether each edge's direction differs between the parts, by the patients' own data."""
        from evotrail.analytics.evidence.comparison import between_units  # SciPy is slow to import

        require(not run.stale, f"{runs.stale_message(run.run)} Run it again first.")
        parameters = run.parameter_values()
        selection = in_units(
            tx, selection_of(tx, run.studies, parameters), parameters["by"], False, notes
        )
        edges = self.tables()["edges"](tx, run, notes)
        orders = list(zip(edges["from"], edges["to"], strict=True))
        return between_units(read_related(tx, selection), selection, parameters["parts"], orders)

    def add_notes(self, tx: Transaction, run: StoredRun, notes: Notes) -> None:
        stored = runs.stored_runs(tx)
        for part in runs.parts_of(tx, run.run):
            self.method.add_notes(tx, stored[part], notes)

    def describe(self, tx: Transaction, run: StoredRun) -> str:
        unit = run.parameter_values()["by"].replace("-", " ")
        return f"{self.method.describe(tx, run)} Each {unit} was analysed apart."

    def classifier(self, tx: Transaction, run: StoredRun, notes: Notes) -> Classifier:
        raise InputError(f"Run {run.run!r} has no groups; name one of its parts.")

    def report(
        self, tx: Transaction, run: StoredRun, patients: list[str], notes: Notes
    ) -> "RunSubject":
        from evotrail.workflows.reports.runs import RunInParts  # matplotlib is slow to import

        return RunInParts(tx, run, patients, notes)
