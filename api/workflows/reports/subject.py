"""What every report's subject does: read all that it needs at once, then draw."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from datetime import date

from matplotlib.figure import Figure

from evotrail.cypher.contents import read_patient
from evotrail.cypher.lookup import find_patient
from evotrail.cypher.reports import read_sources
from evotrail.cypher.transaction import Transaction
from evotrail.model.study import Patient
from evotrail.model.version import VERSION
from evotrail.report import methods
from evotrail.report.page import Page

Figures = dict[str, Callable[[], Figure]]


class Subject(ABC):
    @abstractmethod
    def figures(self) -> Figures: ...

    @abstractmethod
    def page(self, ids: bool) -> Page:
        """Without `ids`, it names only the patients that were asked for."""


def written_by() -> dict[str, str]:
    return {"report written": f"{date.today()}, by evotrail {VERSION}"}


def loading_methods(tx: Transaction, studies: Collection[str]) -> str:
    return methods.loading(*read_sources(tx, studies))


def read_patients(
    tx: Transaction, written: list[str], studies: Collection[str]
) -> list[tuple[str, Patient]]:
    found = (find_patient(tx, name, studies) for name in written)
    return [(person.study, read_patient(tx, person.study, person.patient)) for person in found]
