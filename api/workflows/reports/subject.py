"""What every report's subject does: read all that it needs at once, then draw."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from datetime import date

from matplotlib.figure import Figure

from evotrail import __version__
from evotrail.cypher.contents import read_patient
from evotrail.cypher.transaction import Transaction
from evotrail.model.study import Patient
from evotrail.report import methods
from evotrail.report.page import Page
from evotrail.workflows.filters import find_patient

Figures = dict[str, Callable[[], Figure]]


class Subject(ABC):
    warning = ""

    @abstractmethod
    def figures(self) -> Figures: ...

    @abstractmethod
    def page(self) -> Page: ...


def written_by() -> dict[str, str]:
    return {"report written": f"{date.today()}, by evotrail {__version__}"}


def loading_methods(tx: Transaction, studies: Collection[str]) -> str:
    return methods.loading(**tx.row("report/sources", studies=list(studies)))


def read_patients(
    tx: Transaction, written: list[str], studies: Collection[str]
) -> list[tuple[str, Patient]]:
    found = (find_patient(tx, name, studies) for name in written)
    return [(row["study"], read_patient(tx, row["study"], row["patient"])) for row in found]
