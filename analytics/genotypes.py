"""Patients by alterations, as what is carried and what was assayed."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Bools
from evotrail.model.cohorts import Genotype, Panels
from evotrail.model.selection import Related
from evotrail.model.timing import has_segments

WIDELY = 0.8


class Matrix(NamedTuple):
    names: list[str]
    carried: Bools
    assayed: Bools

    def rows(self, chosen: Bools) -> "Matrix":
        return Matrix(self.names, self.carried[chosen], self.assayed[chosen])

    def columns(self, chosen: Bools) -> "Matrix":
        names = [name for name, kept in zip(self.names, chosen, strict=True) if kept]
        return Matrix(names, self.carried[:, chosen], self.assayed[:, chosen])


def matrix_of(patients: Sequence[Genotype | Related], panels: Panels, names: list[str]) -> Matrix:
    column = {name: position for position, name in enumerate(names)}

    @cache
    def covered(study: str, panel_names: tuple[str, ...]) -> list[int]:
        return [column[n] for panel in panel_names for n in panels[study, panel] if n in column]

    carried = np.zeros((len(patients), len(names)), dtype=bool)
    assayed = carried.copy()
    for row, patient in enumerate(patients):
        carried[row, [column[name] for name in patient.drivers if name in column]] = True
        assayed[row, covered(patient.study, tuple(patient.panels))] = True
    return Matrix(names, carried, assayed | carried)


def widely_assayed(matrix: Matrix, among: Bools) -> Matrix:
    """The columns that most of those patients were assayed for. Others would cost too many."""
    return matrix.columns(matrix.assayed[among].sum(axis=0) >= max(1, WIDELY * among.sum()))


def sequenced(patients: Sequence[Genotype]) -> Bools:
    """Segments alone count only where nobody has more."""
    with_genes = [any(not has_segments([name]) for name in p.panels) for p in patients]
    if any(with_genes):
        return np.array(with_genes)
    return np.array([bool(patient.panels) for patient in patients], dtype=bool)
