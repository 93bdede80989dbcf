"""From patients' orders to a ranking, a poset and a network, with the confidence of each arc."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.ascetic.agony import UNRANKED, least_rankings
from evotrail.analytics.ascetic.network import Network, best_network
from evotrail.analytics.ascetic.orders import patient_orders
from evotrail.analytics.evidence.direction import sign_test
from evotrail.analytics.genotypes import matrix_of
from evotrail.model import limits
from evotrail.model.cohorts import Orders, Panels
from evotrail.model.errors import require
from evotrail.model.names import Edge, commonest
from evotrail.model.runs import PosetEdge, Ranked
from evotrail.model.thresholds import SIGNIFICANT

TOP_GENES = 15
RAREST_SHARE = 0.01  # for single biopsies
FEWEST_PATIENTS = 3  # for trees
SUBSET = 0.8


@dataclass(frozen=True)
class AsceticSettings:
    poset: str = "published"
    criterion: str = "aic"
    resamples: int = 100
    confidence: int = 100

    def __post_init__(self) -> None:
        require(self.poset in ("published", "tested"), "--poset must be published or tested.")
        require(self.criterion in ("aic", "bic"), "--criterion must be aic or bic.")
        require(0 <= self.resamples <= 1_000, "--resamples must be from 0 to 1,000.")
        require(0 <= self.confidence <= 10_000, "--confidence must be from 0 to 10,000.")


class PairCounts(NamedTuple):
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

    @property
    def sign_test(self) -> Floats:
        return sign_test(self.earlier, self.earlier.T)


class Model(NamedTuple):
    ranks: Ints
    counts: PairCounts
    poset: Bools
    network: Network


def default_genes(patients: list[Orders]) -> list[str]:
    carriers = Counter(name for patient in patients for name in patient.drivers)
    ordered = [patient for patient in patients if patient.relations.placed]
    candidates = {
        name for patient in ordered for name in patient.relations.placed
    } or carriers.keys()
    if 2 * sum(not patient.biopsy_hits for patient in ordered) > len(ordered):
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

        cells = len(genes) ** 2
        self._pairs = np.union1d(orders.arcs.indices, orders.redrawn.indices % cells)
        self._arcs, self._redrawn = (
            self._compact(own, cells) for own in (orders.arcs, orders.redrawn)
        )

    def _compact(self, rows: csr_array, cells: int) -> csr_array:
        """Keeps only the columns of pairs that occur."""
        resample, pair = np.divmod(rows.indices, cells)
        columns = resample * len(self._pairs) + np.searchsorted(self._pairs, pair)
        shape = (rows.shape[0], rows.shape[1] // cells * len(self._pairs))
        return csr_array((rows.data, columns.astype(np.int32), rows.indptr.astype(np.int32)), shape)

    def fit(self, rng: np.random.Generator, share: float = 1) -> Model:
        count = len(self._has_counts)
        members = rng.permutation(count) < round(share * count)
        ranks = self._ranks(members, rng)
        carried, assayed = self._matrix.carried[members], self._matrix.assayed[members]
        x, known = carried.astype(np.float32), assayed.astype(np.float32)
        earlier = (members.astype(np.float32) @ self._earlier).reshape(len(ranks), -1)
        counts = PairCounts(
            *(own.astype(float) for own in (earlier, x.T @ x, x.T @ known, known.T @ known))
        )

        poset = (ranks[:, None] != UNRANKED) & (ranks[:, None] < ranks)
        if self.settings.poset == "published":
            poset &= counts.model > counts.null
        else:
            associated = (
                counts.both * counts.assayed > counts.u_assayed_for_v * counts.u_assayed_for_v.T
            )
            poset &= associated & (counts.sign_test < SIGNIFICANT)
        return Model(
            ranks, counts, poset, best_network(carried, assayed, poset, self.settings.criterion)
        )

    def confidence_round(self, rng: np.random.Generator) -> Ints:
        return np.flatnonzero(self.fit(rng, SUBSET).network.arcs)

    def _ranks(self, members: Bools, rng: np.random.Generator) -> Ints:
        resamples = self.settings.resamples
        if resamples:
            drawn = (members & self._has_counts).astype(np.float32)
            weights = (drawn @ self._redrawn).reshape(resamples, -1)
            (others,) = (members & ~self._has_counts).nonzero()
            arcs = self._arcs[others]
            if arcs.nnz:
                picks = rng.integers(len(others), size=(resamples, len(others)))
                times = np.array(
                    [np.bincount(own, minlength=len(others)) for own in picks], np.float32
                )
                weights = weights + times @ arcs
        else:
            weights = (members.astype(np.float32) @ self._arcs)[None]
        earlier, later = np.divmod(self._pairs, len(self.genes))
        ranks = least_rankings(earlier, later, weights.astype(float), len(self.genes))
        ranked = (ranks != UNRANKED).sum(axis=0)
        mean = np.maximum(ranks, 0).sum(axis=0) / np.maximum(ranked, 1)
        return np.where(ranked, np.rint(mean), UNRANKED).astype(np.int64)

    def ranking(self, model: Model) -> list[Ranked]:
        carriers, assayed = (own.sum(axis=0).tolist() for own in self._matrix[1:])
        ranks = [None if rank == UNRANKED else rank for rank in model.ranks.tolist()]
        return list(
            map(Ranked, self.genes, ranks, carriers, assayed, model.network.proven.tolist())
        )

    def poset(self, model: Model, rounds: list[Ints]) -> list[PosetEdge]:
        size = len(self.genes)
        held = np.bincount(np.concatenate([np.zeros(0, int), *rounds]), minlength=size**2).reshape(
            size, -1
        )
        tied, counts, p = (
            self._tied.sum(axis=0).reshape(size, -1),
            model.counts,
            model.counts.sign_test,
        )
        return [
            PosetEdge(
                self.genes[u],
                self.genes[v],
                in_network=bool(model.network.arcs[u, v]),
                patients=int(counts.earlier[u, v]),
                reverse=int(counts.earlier[v, u]),
                tied=int(tied[u, v]),
                carrying=int(counts.both[u, v]),
                p=float(p[u, v]),
                confidence=float(held[u, v] / len(rounds)) if rounds else None,
            )
            for u, v in np.argwhere(model.poset).tolist()
        ]

    def patient_arcs(self) -> list[list[Edge]]:
        """For each included patient."""
        pairs = [
            (self.genes[u], self.genes[v])
            for u, v in zip(*np.divmod(self._pairs, len(self.genes)), strict=True)
        ]
        own = np.split(self._arcs.indices, self._arcs.indptr[1:-1])
        return [[pairs[column] for column in sorted(columns.tolist())] for columns in own]
