"""From patients' orders to a ranking, a poset and a network, with the confidence of each edge."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtr

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.ascetic.agony import UNRANKED, least_rankings
from evotrail.analytics.ascetic.directions import ONE_TEST, GeneDirections, nested
from evotrail.analytics.ascetic.network import Network, best_network
from evotrail.analytics.ascetic.orders import patient_orders
from evotrail.analytics.evidence.tails import SMALLEST_P
from evotrail.analytics.genotypes import matrix_of
from evotrail.model import limits
from evotrail.model.choices import Poset
from evotrail.model.cohorts import Orders, Panels
from evotrail.model.errors import require
from evotrail.model.names import Edge, commonest
from evotrail.model.runs import PosetEdge, Ranked
from evotrail.model.settings import AsceticSettings

TOP_GENES = 15
RAREST_SHARE = 0.01  # for single biopsies
FEWEST_PATIENTS = 3  # for trees
SUBSET = 0.8


class OrderCounts(NamedTuple):
    """Patients for each (u, v)."""

    earlier: Floats
    both: Floats
    u_assayed_for_v: Floats
    assayed: Floats

    @property
    def model(self) -> Floats:
        return self.earlier / np.maximum(self.both, 1)

    @property
    def null(self) -> Floats:
        # As a difference of shares, so that an exact tie with `model` rounds as it does in R.
        patients = np.maximum(self.assayed, 1)
        return self.u_assayed_for_v / patients - self.both / patients


class Model(NamedTuple):
    ranks: Ints
    counts: OrderCounts
    poset: Bools
    network: Network


def mostly_trees(patients: list[Orders]) -> bool:
    ordered = [patient for patient in patients if patient.orderable()]
    return 2 * sum(not patient.is_biopsy for patient in ordered) > len(ordered)


def default_genes(patients: list[Orders], without: Collection[str] = ()) -> list[str]:
    carriers = Counter(name for patient in patients for name in patient.drivers)
    candidates = {name for patient in patients for name in patient.orderable()} or set(carriers)
    candidates.difference_update(without)
    if mostly_trees(patients):
        return sorted(name for name in candidates if carriers[name] >= FEWEST_PATIENTS)
    common = {n: carriers[n] for n in candidates if carriers[n] >= RAREST_SHARE * len(patients)}
    return sorted(commonest(common, TOP_GENES))


class AsceticAnalysis:
    def __init__(
        self,
        patients: list[Orders],
        panels: Panels,
        genes: list[str],
        settings: AsceticSettings,
        seed: int,
    ) -> None:
        require(
            len(genes) <= limits.ASCETIC_GENES,
            f"{len(genes):,} genes are past the limit of {limits.ASCETIC_GENES}; use --genes.",
        )
        self.settings, self.genes = settings, genes
        matrix = matrix_of(patients, panels, genes)
        self.included = np.asarray(matrix.assayed.any(axis=1))
        self._matrix = matrix.rows(self.included)
        assayed = [patient for patient, kept in zip(patients, self.included, strict=True) if kept]
        # Read counts are redrawn once, and every confidence round takes its patients' share.
        rng = np.random.default_rng([seed, 1])
        orders = patient_orders(assayed, genes, settings.resamples, rng)
        self._earlier, self._tied, self._has_counts = orders.earlier, orders.tied, orders.has_counts

        self._patients = assayed
        cells = len(genes) ** 2
        self._occurring = np.union1d(orders.edges.indices, orders.redrawn.indices % cells)
        self._edges = self._compact(orders.edges, cells)
        self._redrawn = self._compact(orders.redrawn, cells)

    @cached_property
    def _directions(self) -> GeneDirections:
        return GeneDirections(self._patients, self.genes)

    def _compact(self, rows: csr_array, cells: int) -> csr_array:
        """Keeps only the columns of edges that occur."""
        resample, cell = np.divmod(rows.indices, cells)
        columns = resample * len(self._occurring) + np.searchsorted(self._occurring, cell)
        shape = (rows.shape[0], rows.shape[1] // cells * len(self._occurring))
        return csr_array((rows.data, columns.astype(np.int32), rows.indptr.astype(np.int32)), shape)

    def fit(self, rng: np.random.Generator, share: float = 1) -> Model:
        count = len(self._has_counts)
        members = rng.permutation(count) < round(share * count)
        ranks = self._ranks(members, rng)
        carried, assayed = self._matrix.carried[members], self._matrix.assayed[members]
        counts = self._counts(members, carried, assayed)
        poset = self._allowed(ranks, counts, members)
        network = best_network(carried, assayed, poset, self.settings.criterion)
        return Model(ranks, counts, poset, network)

    def _counts(self, members: Bools, carried: Bools, assayed: Bools) -> OrderCounts:
        x, known = carried.astype(np.float32), assayed.astype(np.float32)
        earlier = (members.astype(np.float32) @ self._earlier).reshape(len(self.genes), -1)
        return OrderCounts(
            earlier=earlier.astype(float),
            both=(x.T @ x).astype(float),
            u_assayed_for_v=(x.T @ known).astype(float),
            assayed=(known.T @ known).astype(float),
        )

    def _allowed(self, ranks: Ints, counts: OrderCounts, members: Bools) -> Bools:
        """The poset, as (parent, child)."""
        rising: Bools = (ranks[:, None] != UNRANKED) & (ranks[:, None] < ranks)
        if self.settings.poset != Poset.TESTED:
            return rising & (counts.model > counts.null)
        by_chance = counts.u_assayed_for_v * counts.u_assayed_for_v.T
        associated = counts.both * counts.assayed > by_chance
        z = self._directions.scores(members)
        by_frequency = (z > -ONE_TEST) & nested(counts.both, counts.u_assayed_for_v)
        return rising & associated & (self._directions.favoured(z) | by_frequency)

    def confidence_round(self, rng: np.random.Generator) -> Ints:
        return np.flatnonzero(self.fit(rng, SUBSET).network.edges)

    def _edge_weights(self, members: Bools, rng: np.random.Generator) -> Floats:
        """(resample, edge). Read counts are redrawn; patients without any are bootstrapped."""
        resamples = self.settings.resamples
        if not resamples:
            return np.asarray(members.astype(np.float32) @ self._edges, dtype=float)[None]
        drawn = (members & self._has_counts).astype(np.float32)
        weights = (drawn @ self._redrawn).reshape(resamples, -1)
        (others,) = (members & ~self._has_counts).nonzero()
        edges = self._edges[others]
        if edges.nnz:
            picks = rng.integers(len(others), size=(resamples, len(others)))
            times = [np.bincount(picked, minlength=len(others)) for picked in picks]
            weights = weights + np.array(times, np.float32) @ edges
        return np.asarray(weights, dtype=float)

    def _ranks(self, members: Bools, rng: np.random.Generator) -> Ints:
        """Each gene's mean rank over the resamples that rank it."""
        weights = self._edge_weights(members, rng)
        earlier, later = np.divmod(self._occurring, len(self.genes))
        ranks = least_rankings(earlier, later, weights, len(self.genes))
        ranked = (ranks != UNRANKED).sum(axis=0)
        mean = np.maximum(ranks, 0).sum(axis=0) / np.maximum(ranked, 1)
        return np.where(ranked, np.rint(mean), UNRANKED).astype(np.int64)

    def ranking(self, model: Model) -> list[Ranked]:
        carriers = self._matrix.carried.sum(axis=0).tolist()
        assayed = self._matrix.assayed.sum(axis=0).tolist()
        ranks = [None if rank == UNRANKED else rank for rank in model.ranks.tolist()]
        return list(
            map(Ranked, self.genes, ranks, carriers, assayed, model.network.proven.tolist())
        )

    def poset(self, model: Model, rounds: list[Ints]) -> list[PosetEdge]:
        size = len(self.genes)
        cells = np.concatenate([np.zeros(0, int), *rounds])
        held = np.bincount(cells, minlength=size**2).reshape(size, -1)
        tied = self._tied.sum(axis=0).reshape(size, -1)
        counts = model.counts
        z = self._directions.scores(np.ones(len(self._patients), dtype=bool))
        p, favoured = np.maximum(2 * ndtr(-np.abs(z)), SMALLEST_P), self._directions.favoured(z)
        otherwise = "frequency" if self.settings.poset == Poset.TESTED else "counts"
        return [
            PosetEdge(
                self.genes[u],
                self.genes[v],
                in_network=bool(model.network.edges[u, v]),
                patients=int(counts.earlier[u, v]),
                reverse=int(counts.earlier[v, u]),
                tied=int(tied[u, v]),
                carrying=int(counts.both[u, v]),
                p=float(p[u, v]),
                evidence="order" if favoured[u, v] else otherwise,
                confidence=float(held[u, v] / len(rounds)) if rounds else None,
            )
            for u, v in np.argwhere(model.poset).tolist()
        ]

    def patient_edges(self) -> list[list[Edge]]:
        """For each included patient."""
        earlier, later = np.divmod(self._occurring, len(self.genes))
        edges = [(self.genes[u], self.genes[v]) for u, v in zip(earlier, later, strict=True)]
        by_patient = np.split(self._edges.indices, self._edges.indptr[1:-1])
        return [[edges[column] for column in sorted(columns.tolist())] for columns in by_patient]
