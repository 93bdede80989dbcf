"""Each patient's orders among the analysed genes, as sparse rows with a column for each order."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.ascetic.levels import Level, highest_levels
from evotrail.model.cohorts import Orders
from evotrail.model.relations import BEFORE, SAME

CELLS_AT_ONCE = 4_000_000  # bounds memory: resamples × patients × genes²


class PatientOrders(NamedTuple):
    """Each matrix has a row for each patient. The order (u, v) is column u × genes + v."""

    earlier: csr_array
    tied: csr_array
    edges: csr_array
    redrawn: csr_array  # the edges of every resample, side by side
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
        order = members[patient, u] * self.genes + members[patient, v]
        self.columns.append(resample * self.genes**2 + order)

    def matrix(self, patients: int, resamples: int = 1) -> csr_array:
        rows, columns = np.concatenate(self.rows), np.concatenate(self.columns)
        shape = (patients, max(1, resamples) * self.genes**2)
        return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)


def patient_orders(
    patients: list[Orders], names: list[str], resamples: int, rng: np.random.Generator
) -> PatientOrders:
    """Each patient's orders, ties and edges among `names`.

    One patient has the chain A > B > C. That is three orders, in columns 1 (A, B), 2 (A, C) and
    5 (B, C). A > C is no edge, because B lies between them:

    >>> from evotrail.model.relations import Relations
    >>> chain = Relations(["A", "B", "C"], "=>><=><<=")
    >>> patient = Orders("study", "P", chain.placed, [], "ccf", chain)
    >>> found = patient_orders([patient], chain.placed, 0, np.random.default_rng(0))
    >>> found.earlier.indices.tolist(), found.edges.indices.tolist()
    ([1, 2, 5], [1, 5])
    """
    column = {name: position for position, name in enumerate(names)}
    earlier, tied, edges, redrawn = (_Entries(len(names)) for _ in range(4))
    has_counts = np.zeros(len(patients), dtype=bool)
    for rows, genes in _alike(patients, column, resamples):
        batch = [patients[row] for row in rows]
        members = np.array([[column[name] for name in placed] for placed in genes])
        if batch[0].given_edges is not None:
            before = direct = _marked([patient.given_edges or [] for patient in batch], genes)
            same = np.zeros_like(before)
        elif batch[0].biopsy_hits:
            levels = np.array(list(map(_highest_hits, batch, genes)))
            ccf, alt, ref, _ = levels.transpose(2, 0, 1)
            before = _higher(ccf)
            same = ccf[:, :, None] == ccf[:, None, :]
            direct = _direct(before)
            drawn = (alt + ref > 0).any(axis=1)
            has_counts[rows] = drawn
            if resamples and drawn.any():
                again = _higher(_redraw(levels[drawn], resamples, rng))
                redrawn.add(rows[drawn], members[drawn], _direct(again))
        else:
            relations = np.array(list(map(_relations, batch, genes)))
            before = relations == BEFORE
            same = relations == SAME
            direct = _direct(before)
        distinct = ~np.eye(members.shape[1], dtype=bool)
        for entries, cells in ((earlier, before), (tied, same), (edges, direct)):
            entries.add(rows, members, cells[None] & distinct)
    count = len(patients)
    return PatientOrders(
        earlier.matrix(count),
        tied.matrix(count),
        edges.matrix(count),
        redrawn.matrix(count, resamples),
        has_counts,
    )


def _alike(
    patients: list[Orders], column: dict[str, int], resamples: int
) -> Iterator[tuple[Ints, list[list[str]]]]:
    """Batches of patients with one kind of evidence and equally many of the genes."""
    groups = defaultdict(list)
    for row, patient in enumerate(patients):
        genes = [name for name in patient.orderable() if name in column]
        if len(genes) > 1:
            kind = (patient.given_edges is None, bool(patient.biopsy_hits))
            groups[len(genes), kind].append((row, genes))
    for (size, _), group in sorted(groups.items()):
        batch_size = max(1, CELLS_AT_ONCE // (size * size * max(1, resamples)))
        for first in range(0, len(group), batch_size):
            batch = group[first : first + batch_size]
            yield np.array([row for row, _ in batch]), [genes for _, genes in batch]


def _redraw(levels: Floats, resamples: int, rng: np.random.Generator) -> Floats:
    """From (patient, gene, field of a Level), CCFs (resample, patient, gene) that fit the reads."""
    ccf, alt, ref, ccf_per_vaf = levels.transpose(2, 0, 1)
    vaf = rng.beta(alt + 1, ref + 1, (resamples, *alt.shape))
    return np.asarray(np.where(alt + ref > 0, np.minimum(vaf * ccf_per_vaf, 1), ccf))


def _higher(ccf: Floats) -> Bools:
    return ccf[..., :, None] > ccf[..., None, :]


def _direct(before: Bools) -> Bools:
    """The orders with no gene in between."""
    ones = before.astype(np.float32)
    return np.asarray(before & (ones @ ones == 0))


def _marked(orders: list[list[tuple[str, str]]], genes: list[list[str]]) -> Bools:
    marked = np.zeros((len(genes), len(genes[0]), len(genes[0])), dtype=bool)
    for patient, (listed, names) in enumerate(zip(orders, genes, strict=True)):
        place = {name: position for position, name in enumerate(names)} if listed else {}
        for a, b in listed:
            if a in place and b in place:
                marked[patient, place[a], place[b]] = True
    return marked


def _highest_hits(patient: Orders, genes: list[str]) -> list[Level]:
    levels = highest_levels(patient)
    return [levels[gene] for gene in genes]


def _relations(patient: Orders, genes: list[str]) -> list[list[str]]:
    return patient.relations.among(genes)
