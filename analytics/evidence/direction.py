"""The one test of direction: does A come before B more often than after?

Called orders are biased wherever one direction is easier to see, so the test takes the likelihoods
of all carriers. Where every carrier's order is certain, it is the exact sign test.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, ndtr, ndtri, xlogy

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.evidence.shares import BOTH, NEITHER, ONLY_A, ONLY_B, fit_shares
from evotrail.analytics.evidence.sources import OrderCarriers, Sources
from evotrail.analytics.evidence.tails import SMALLEST_P
from evotrail.analytics.evidence.timed import TimedCarriers, normal_scores

CARRIERS_AT_ONCE = 20_000
# The likelihood of reads is only a model, and its error does not shrink with more patients. This is
# the SD allowed for it, in the log odds of one order against the other.
MODEL_ERROR = 0.25
_SHARES = np.linspace(0.5, 1, 2_001)
_ROOT_GAINS = np.sqrt(2 * (xlogy(_SHARES, 2 * _SHARES) + xlogy(1 - _SHARES, 2 - 2 * _SHARES)))


class Direction(NamedTuple):
    """One order's evidence, with an entry for each unit."""

    counts: Floats  # (unit, A first or B first or neither): the carriers estimated to be so
    z: Floats
    worth: Floats  # how many surely ordered patients would say as much
    certain: Bools
    worth_of_reads: Floats  # the part of `worth` that is open to MODEL_ERROR

    @property
    def _inflation(self) -> Floats:
        """Of the variance of z."""
        error = (MODEL_ERROR * self.worth_of_reads) ** 2
        return np.asarray(1 + error / (4 * np.maximum(self.worth, 1e-12)))

    @property
    def equivalent(self) -> tuple[Floats, Floats]:
        """The surely ordered patients, each way round, who would give this evidence."""
        root_gain = np.abs(self.z) / np.sqrt(np.maximum(self.worth, 1e-12))
        share = 0.5 + np.sign(self.z) * (np.interp(root_gain, _ROOT_GAINS, _SHARES) - 0.5)
        worth = self.worth / self._inflation
        forward = np.where(self.certain, self.counts[:, 0], worth * share)
        return forward, worth - forward

    @property
    def p(self) -> Floats:
        """Two-sided, and no less than if all the ordered carriers surely had one order."""
        p = 2 * ndtr(-np.abs(self.z) / np.sqrt(self._inflation))
        p = np.clip(0.5 ** (self.counts[:, :2].sum(axis=1) - 1), p, 1)
        p[self.certain] = sign_test(*self.counts[self.certain, :2].T)
        return np.asarray(np.maximum(p, SMALLEST_P))

    def pooled(self, among: Bools | None = None) -> "Direction":
        """As one unit. With `among`, (result, unit), as one for each of these sets of units."""
        chosen = np.ones((1, len(self.z))) if among is None else among.astype(float)
        worth = chosen @ self.worth
        z = chosen @ (self.z * np.sqrt(self.worth)) / np.sqrt(np.maximum(worth, 1e-12))
        certain = chosen @ ~self.certain == 0
        return Direction(chosen @ self.counts, z, worth, certain, chosen @ self.worth_of_reads)


class Tested(NamedTuple):
    direction: Direction
    scores: Floats  # each carrier's pull towards A first; 1 if it surely has that order

    def influences(self) -> tuple[Floats, Floats]:
        """Each carrier's part of the pooled normal score, and of its variance of 1.

        A subset's score is the sum of its parts, over the root of its variance: it needs no refit.
        """
        pooled = self.direction.pooled()
        z = float(-ndtri(pooled.p[0] / 2) * np.sign(pooled.z[0]))
        return self._shared_out(z, 1)

    def as_ordered_patients(self) -> tuple[Floats, Floats]:
        """Likewise, as surely ordered patients: parts of their lead, and of their number."""
        (forward,), (backward,) = self.direction.pooled().equivalent
        return self._shared_out(forward - backward, forward + backward)

    def _shared_out(self, total: float, variance: float) -> tuple[Floats, Floats]:
        unit = self.scores / np.sqrt(max(float(self.scores @ self.scores), 1e-12))
        parts = unit * np.sqrt(variance)
        return parts + (total - parts.sum()) * unit**2, variance * unit**2


def sign_test(forward: Ints | Floats, backward: Ints | Floats) -> Floats:
    """Two-sided and exact."""
    total = np.rint(forward + backward).astype(np.int64)
    return np.asarray(np.clip(2 * bdtr(np.minimum(forward, backward), total, 0.5), SMALLEST_P, 1))


def weigh_orders(sources: Sources, orders: Iterable[OrderCarriers], units: int) -> Iterator[Tested]:
    """Each order is fitted in each unit apart."""
    batch: list[OrderCarriers] = []
    size = 0
    for carriers in orders:
        batch.append(carriers)
        size += len(carriers.rows) + units
        if size >= CARRIERS_AT_ONCE:
            yield from _weigh_batch(sources, batch, units)
            batch, size = [], 0
    if batch:
        yield from _weigh_batch(sources, batch, units)


def _weigh_batch(sources: Sources, orders: list[OrderCarriers], units: int) -> list[Tested]:
    sizes = np.array([len(carriers.rows) for carriers in orders])
    everyone = OrderCarriers(*map(np.concatenate, zip(*orders, strict=True)))
    usable = sources.usable(everyone)
    all_groups = np.repeat(np.arange(len(orders)), sizes) * units + everyone.unit
    group = all_groups[usable]
    carriers, groups = everyone.of(usable), len(orders) * units

    trees = sources.tree_weights(carriers)
    with_reads = np.bincount(group, sources.has_reads(carriers), groups) > 0
    certain = ~with_reads & (np.bincount(group, trees.max(axis=1) < 1, groups) == 0)
    counts = np.column_stack([np.bincount(group, share, groups) for share in trees.T]).astype(float)
    scores = trees[:, ONLY_A] - trees[:, ONLY_B]
    z = (counts[:, ONLY_A] - counts[:, ONLY_B]) / np.sqrt(np.maximum(counts[:, 1:3].sum(axis=1), 1))
    for fitted in (with_reads, ~with_reads & ~certain):
        (members,) = fitted[group].nonzero()
        if not len(members):
            continue
        if fitted is with_reads:
            likelihoods = sources.likelihoods(carriers.of(members))
        else:
            likelihoods = trees[members, :, None, None]
        order = _by_content(likelihoods, group[members])
        fit = fit_shares(likelihoods[order], np.bincount(group, minlength=groups)[fitted])
        counts[fitted], z[fitted], scores[members[order]] = fit.counts, fit.z, fit.scores

    worth = np.bincount(group, scores**2, groups).astype(float)
    worth = np.where(certain, worth, _enough_for(z, worth))
    shown = np.column_stack([counts[:, 1:3], counts[:, BOTH] + counts[:, NEITHER]])
    all_scores = np.zeros(len(usable))
    all_scores[usable] = scores
    worth = worth.round(9)
    found = Direction(shown, z, worth, certain, worth * with_reads)
    is_timed = sources.timed.is_timed[everyone.readings].all(axis=1)
    if is_timed.any():
        timed = sources.timed.weigh(*everyone.readings[is_timed].T)
        found = _with_timings(found, timed, all_groups[is_timed], ~usable[is_timed])
        all_scores[is_timed] += timed.excess
    by_order = (np.split(field, len(orders)) for field in found)
    directions = map(Direction, *by_order)
    return list(map(Tested, directions, np.split(all_scores, sizes.cumsum()[:-1])))


def _enough_for(z: Floats, worth: Floats) -> Floats:
    """A score is no more than the most that so many patients could say."""
    return np.asarray(np.maximum(worth, (z / _ROOT_GAINS[-1]) ** 2))


def _with_timings(found: Direction, timed: TimedCarriers, group: Ints, is_new: Bools) -> Direction:
    """Adds what copies say. A carrier that is not new has been counted by its reads."""
    groups = len(found.z)
    z, variance = normal_scores(timed, group, groups)
    worth = _enough_for(z, variance).round(9)
    shares = (timed.first, timed.reverse, is_new - timed.first - timed.reverse)
    counts = np.column_stack([np.bincount(group, share, groups) for share in shares]).round(9)
    both = found.z * np.sqrt(found.worth) + z * np.sqrt(worth)
    return Direction(
        np.maximum(found.counts + counts, 0),
        np.where(worth > 0, both / np.sqrt(np.maximum(found.worth + worth, 1e-12)), found.z),
        found.worth + worth,
        found.certain & (np.bincount(group, minlength=groups) == 0),
        found.worth_of_reads + worth,
    )


def _by_content(likelihoods: Floats, group: Ints) -> Ints:
    """An order of the carriers that is the same however the graph lists them."""
    rows = likelihoods.reshape(len(likelihoods), -1)
    return np.lexsort(((rows * np.sqrt(np.arange(2, rows.shape[1] + 2))).sum(axis=1), group))
