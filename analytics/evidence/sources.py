"""Each carrier's likelihoods for an order: from its reads, or from its trees' weights."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.evidence.placement import Matrices, codes
from evotrail.analytics.evidence.shares import BOTH, NEITHER, ONLY_A, ONLY_B
from evotrail.analytics.evidence.tally import Carriers
from evotrail.analytics.evidence.timed import TimedSources
from evotrail.analytics.reads.likelihood import (
    Singles,
    Tables,
    pair_likelihoods,
    samples_in_text,
    tabulate,
    weights_in_texts,
)
from evotrail.model.readings import READING_FIELDS
from evotrail.model.relations import BEFORE, WEIGHT_STEPS, WEIGHT_ZERO


class OrderCarriers(NamedTuple):
    """The carriers of both drivers of an order."""

    rows: Ints  # of the sources
    places: Ints  # (carrier, earlier or later) in its matrix; -1 is unplaced
    readings: Ints  # the same, among the sources' readings and timings; -1 is none
    unit: Ints

    @staticmethod
    def among(carriers: Carriers, earlier: int = 0, later: int = 1) -> "OrderCarriers":
        """For two of the alterations that all of these patients have."""
        ends = [earlier, later]
        places, readings = carriers.places[:, ends], carriers.readings[:, ends]
        return OrderCarriers(carriers.rows, places, readings, carriers.unit)

    def of(self, chosen: Bools | Ints) -> "OrderCarriers":
        return OrderCarriers(*(field[chosen] for field in self))


class Sources:
    """The weights have an entry for each patient, and the last two lists one for each driver."""

    def __init__(
        self,
        matrices: Matrices,
        order_weights: Sequence[str],
        purity_weights: Sequence[str],
        readings: Sequence[str],
        timings: Sequence[str],
    ) -> None:
        self._matrices, self._purity_weights, self._readings = matrices, purity_weights, readings
        self._samples = np.array(list(map(samples_in_text, purity_weights)), dtype=np.int64)
        self._first_sample = self._samples.cumsum() - self._samples
        rows = np.array([text.count(" ") + 1 for text in readings], np.int64) // READING_FIELDS
        self._first_row = rows.cumsum() - rows
        self._has_reading = np.r_[rows > 0, False]  # the last is for "none", at -1
        self.timed = TimedSources(timings, is_event=~self._has_reading)
        cells = np.array(list(map(len, order_weights)), dtype=np.int64)
        self._first_cell = np.where(cells > 0, cells.cumsum() - cells, -1)
        self._weights = (codes("".join(order_weights)) - ord(WEIGHT_ZERO)) / WEIGHT_STEPS

    def has_reads(self, carriers: OrderCarriers) -> Bools:
        return np.asarray(self._samples[carriers.rows] > 0)

    def usable(self, carriers: OrderCarriers) -> Bools:
        """A driver's reads count even if they gave it no clone, unless they were withdrawn."""
        in_trees = (carriers.places >= 0) & ~self.timed.is_timed[carriers.readings]
        with_reads = self.has_reads(carriers)[:, None]
        known = np.where(with_reads, self._has_reading[carriers.readings], in_trees)
        return np.asarray(known.all(axis=1))

    def tree_weights(self, carriers: OrderCarriers) -> Floats:
        """(carrier, share), for usable carriers. All that is no order counts as NEITHER."""
        weights = np.zeros((len(carriers.rows), 4))
        placed = (carriers.places >= 0).all(axis=1)
        rows, (a, b) = carriers.rows[placed], carriers.places[placed].T
        weights[placed, ONLY_A] = self._weight_before(rows, a, b)
        weights[placed, ONLY_B] = self._weight_before(rows, b, a)
        weights[:, NEITHER] = np.maximum(1 - weights.sum(axis=1), 0)
        return weights

    def likelihoods(self, carriers: OrderCarriers) -> Floats:
        """(carrier, share, A's state, B's state), for usable carriers."""
        trees = self.tree_weights(carriers)[:, :, None, None]
        table = np.tile(trees, (1, 1, 4, 4))
        table[:, BOTH] = table[:, NEITHER]  # it may as well be either
        with_reads = self.has_reads(carriers)
        rows, (a, b) = carriers.rows[with_reads], self._first_row[carriers.readings[with_reads]].T
        samples = self._samples[rows]
        found = pair_likelihoods(
            self._tables, self._purity, a, b, self._first_sample[rows], samples
        )
        by_reads = found.table.reshape(-1, 4, 4, 4)
        # Several samples can also order two subclones, by their trees.
        several = samples > 1
        subclonal = by_reads[several, NEITHER, None] * trees[with_reads][several]
        by_reads[several, NEITHER] = 0
        by_reads[several] += subclonal
        table[with_reads] = by_reads
        return table

    def _weight_before(self, rows: Ints, earlier: Ints, later: Ints) -> Floats:
        matrices = self._matrices
        weights = (matrices.relation(rows, earlier, later) == ord(BEFORE)).astype(float)
        unsure = self._first_cell[rows] >= 0
        cells = self._first_cell[rows] + earlier * matrices.sizes[matrices.of[rows]] + later
        weights[unsure] = self._weights[cells[unsure]]
        return np.asarray(weights)

    @cached_property
    def _tables(self) -> Tables:
        numbers = np.array(" ".join(self._readings).split(), float)
        return tabulate(numbers.reshape(-1, READING_FIELDS))

    @cached_property
    def _purity(self) -> Singles:
        return weights_in_texts(self._purity_weights)
