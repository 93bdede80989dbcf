"""What a method must say of itself. `execute` does the rest."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import msgspec
import pandas as pd

from evotrail.cypher import tables
from evotrail.cypher.transaction import Transaction
from evotrail.model.cohorts import Survivors
from evotrail.model.errors import InputError
from evotrail.model.notes import Notes
from evotrail.model.runs import Run
from evotrail.model.settings import settings_from
from evotrail.model.stored import StoredRun
from evotrail.model.workers import Workers

if TYPE_CHECKING:
    from evotrail.analytics.arrays import Ints
    from evotrail.workflows.reports.runs import RunSubject

Settings = TypeVar("Settings")  # a dataclass in which every field has a default
Task = TypeVar("Task")
Result = TypeVar("Result")

TableReader = Callable[[Transaction, StoredRun, Notes], pd.DataFrame]


class NothingToAnalyse(InputError):
    """In a run in parts, this leaves out one part. Otherwise it refuses the run."""


class Basis(NamedTuple):
    """What a run rests on, besides its settings."""

    studies: list[str]
    parameters: dict[str, Any]


class Classifier(NamedTuple):
    classify: Callable[[Survivors], "tuple[Ints, dict[int, str]]"]  # groups, and each one's rule
    trained_on: list[str]
    endpoint: str | None = None


class RunKind(ABC):
    """How stored runs of one kind are read."""

    name: str  # as `Run.method`
    title: str

    def tables(self) -> dict[str, TableReader]:
        """What `show` prints. `edges` is the main one."""
        return stored_tables(tables.tables_of_fits() | tables.tables_of(self.name))

    def add_notes(self, tx: Transaction, run: StoredRun, notes: Notes) -> None:  # noqa: B027
        """The run's caveats, which come with each of its tables and with its report."""

    def describe(self, tx: Transaction, run: StoredRun) -> str:
        """For a report's methods paragraph."""
        return f"{self.title} ran with the parameters {run.parameters}."

    def nodes(self, tx: Transaction, run: StoredRun) -> pd.DataFrame:
        """A row for each `alteration` of the run's graph that has attributes."""
        return pd.DataFrame()

    def classifier(self, tx: Transaction, run: StoredRun, notes: Notes) -> Classifier:
        raise InputError(f"Run {run.run!r} has no groups.")

    def report(
        self, tx: Transaction, run: StoredRun, patients: list[str], notes: Notes
    ) -> "RunSubject":
        from evotrail.workflows.reports.runs import RunSubject  # matplotlib is slow to import

        return RunSubject(tx, run, patients, notes)


class Method(RunKind, Generic[Settings, Task, Result]):
    settings: type[Settings]

    def basis(self, tx: Transaction, studies: list[str], settings: Settings) -> Basis:
        """It is asked again before the run is stored, and must not have changed."""
        return Basis(studies, {})

    @abstractmethod
    def read(self, tx: Transaction, run: Run, settings: Settings, among: list[str]) -> Task:
        """A person who is in several of the studies `among` counts in one of them."""

    def people(self, task: Task) -> Sequence[Any]:
        """Its records that hold a `patient`. They are numbered instead while it is fitted."""
        return ()

    def fits(self, result: Result) -> Sequence[Any]:
        """Its records that hold those numbers, and get the ids back."""
        return ()

    @abstractmethod
    def fit(self, task: Task, workers: Workers) -> Result:
        """With no database, as it may run on a worker."""

    @abstractmethod
    def facts(self, result: Result) -> msgspec.Struct:
        """Properties of the run's node. `patients` is one."""

    @abstractmethod
    def store(self, tx: Transaction, run: str, result: Result) -> None:
        """All but the run's node, which is there."""

    def outline(self, result: Result) -> str:
        """A few words on what was found."""
        return self.title

    def settings_of(self, run: StoredRun) -> Settings:
        """A setting that is newer than the run has its default."""
        names = [field.name for field in fields(self.settings)]  # type: ignore[arg-type]
        stored = run.parameter_values()
        return settings_from(
            self.settings, {name: stored[name] for name in names if name in stored}
        )


def stored_tables(queries: Mapping[str, tables.StoredTable]) -> dict[str, TableReader]:
    def reader(query: tables.StoredTable) -> TableReader:
        return lambda tx, run, _: query(tx, run.run)

    return {name: reader(query) for name, query in queries.items()}
