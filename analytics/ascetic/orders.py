"""Each patient's orders among the analysed genes, as sparse rows over pairs of genes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from evotrail.analytics.arrays import Bools, Ints
from evotrail.analytics.ascetic.levels import Level, highest_levels
from evotrail.model.cohorts import Orders
from evotrail.model.relations import BEFORE, SAME

CELLS_AT_ONCE = 4_000_000  # bounds memory: resamples × patients × genes²


class PatientOrders(NamedTuple):
    """Each matrix has a row for each patient. Pair (u, v) is column u × genes + v."""

    earlier: csr_array
    tied: csr_array
    arcs: csr_array
    redrawn: csr_array  # the arcs of every resample, side by side
    has_counts: Bools


class _Entries:
    def __init__(self, genes: int) -> None:
        self.genes = genes
        self.rows = [np.zeros(0, np.int32)]
        self.columns = [np.zeros(0, np.int64)]

    def add(self, rows: Ints, members: Ints, cells: Bools) -> None:
        """`cells` is (resample, patient, gene, gene), over each patient's `members`."""
        resample, patient, u, v = np.nonzero(cells)
        self.rows.append(rows[patient].astype(np.int32))
        pair = members[patient, u] * self.genes + members[patient, v]
        self.columns.append(resample * self.genes**2 + pair)

    def matrix(self, patients: int, resamples: int = 1) -> csr_array:
        rows, columns = np.concatenate(self.rows), np.concatenate(self.columns)
        shape = (patients, max(1, resamples) * self.genes**2)
        return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)


def patient_orders(
    patients: list[Orders], names: list[str], resamples: int, rng: np.random.Generator
) -> PatientOrders:
    column = {name: position for position, name in enumerate(names)}
    earlier, tied, arcs, redrawn = (_Entries(len(names)) for _ in range(4))
    has_counts = np.zeros(len(patients), dtype=bool)
    for rows, own in _alike(patients, column, resamples):
        batch = [patients[row] for row in rows]
        members = np.array([[column[name] for name in genes] for genes in own])
        allowed = ~_marked([patient.unordered for patient in batch], own)
        if batch[0].given_edges is not None:
            before = direct = _marked([patient.given_edges or [] for patient in batch], own)
            same = np.zeros_like(before)
        elif batch[0].biopsy_hits:
            level, alt, ref, scale = np.array(list(map(_highest_hits, batch, own))).transpose(
                2, 0, 1
            )
            before = (level[:, :, None] > level[:, None, :]) & allowed
            same, direct = level[:, :, None] == level[:, None, :], _direct(before)
            counted = alt + ref > 0
            # A patient whose mutations are all clonal has nothing to redraw, and no arc.
            has_counts[rows] = drawn = counted.any(axis=1)
            if resamples and drawn.any():
                vaf = rng.beta(alt[drawn] + 1, ref[drawn] + 1, (resamples, *alt[drawn].shape))
                again = np.where(counted[drawn], np.minimum(vaf * scale[drawn], 1), level[drawn])
                cells = (again[..., :, None] > again[..., None, :]) & allowed[drawn]
                redrawn.add(rows[drawn], members[drawn], _direct(cells))
        else:
            relations = np.array(list(map(_relations, batch, own)))
            before, same = (relations == BEFORE) & allowed, relations == SAME
            direct = _direct(before)
        for entries, cells in ((earlier, before), (tied, same), (arcs, direct)):
            entries.add(rows, members, cells[None] & ~np.eye(members.shape[1], dtype=bool))
    plain = (entries.matrix(len(patients)) for entries in (earlier, tied, arcs))
    return PatientOrders(*plain, redrawn.matrix(len(patients), resamples), has_counts)  # type: ignore[call-arg]


def _alike(
    patients: list[Orders], column: dict[str, int], resamples: int
) -> Iterator[tuple[Ints, list[list[str]]]]:
    """Batches of patients with one kind of evidence and equally many of the genes."""
    groups = defaultdict(list)
    for row, patient in enumerate(patients):
        genes = sorted(name for name in patient.relations.placed if name in column)
        if len(genes) > 1:
            groups[len(genes), patient.given_edges is None, bool(patient.biopsy_hits)].append(
                (row, genes)
            )
    for (size, *_), group in sorted(groups.items()):
        step = max(1, CELLS_AT_ONCE // (size * size * max(1, resamples)))
        for first in range(0, len(group), step):
            rows, own = zip(*group[first : first + step], strict=True)
            yield np.array(rows), list(own)


def _direct(before: Bools) -> Bools:
    """The orders with no gene in between."""
    steps = before.astype(np.float32)
    return np.asarray(before & (steps @ steps == 0))


def _marked(pairs: list[list[tuple[str, str]]], genes: list[list[str]]) -> Bools:
    marked = np.zeros((len(genes), len(genes[0]), len(genes[0])), dtype=bool)
    for patient, (own, names) in enumerate(zip(pairs, genes, strict=True)):
        place = {name: position for position, name in enumerate(names)} if own else {}
        for a, b in own:
            if a in place and b in place:
                marked[patient, place[a], place[b]] = True
    return marked


def _highest_hits(patient: Orders, genes: list[str]) -> list[Level]:
    levels = highest_levels(patient)
    return [levels[gene] for gene in genes]


def _relations(patient: Orders, genes: list[str]) -> list[list[str]]:
    return patient.relations.among(genes)
