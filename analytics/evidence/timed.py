"""The evidence of copies for an order: each carrier against its own tumour's passengers.

Half of all passengers are early too, and a lost allele makes "early" easier to see. So a driver's
timing is compared with that of its peers, which are in the same tumour and the same copy state.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.model.timing import Slot, timings_in_text

NO_CLOCK = -1
ROUNDING = 1e-3  # a variance below this is only that of the stored decimals


def _orders(*pairs: tuple[Slot, Slot]) -> Floats:
    matrix = np.zeros((len(Slot), len(Slot)))
    matrix[*np.transpose(pairs)] = 1
    return matrix


_BY_CLOCK = _orders((Slot.BEFORE, Slot.CLOCK), (Slot.BEFORE, Slot.AFTER), (Slot.CLOCK, Slot.AFTER))
_BY_CLONE = _orders(*((slot, Slot.SUBCLONE) for slot in Slot if slot is not Slot.SUBCLONE))


class TimedCarriers(NamedTuple):
    """With an entry for each carrier."""

    first: Floats  # the chance that it has the order
    reverse: Floats
    excess: Floats  # of first over reverse, less that of a pair of the two drivers' peers
    variance: Floats  # of that, among the pairs of peers


class TimedSources:
    def __init__(self, texts: Sequence[str], is_event: Bools) -> None:
        """Each is one driver's timings in one patient, or empty. An event has no reads."""
        self.is_timed = np.array([*map(bool, texts), False])  # the last is for "none", at -1
        self._row = self.is_timed.cumsum() - 1
        self._is_event = is_event
        timings = [timings_in_text(text) for text in texts if text]
        views = [(found[0], found[-1]) for found in timings]
        numbers = {"": NO_CLOCK}
        clocks = [numbers.setdefault(view.clock, len(numbers)) for both in views for view in both]
        shape = (len(views), 2, len(Slot))
        self._clocks = np.array(clocks, dtype=np.int64).reshape(-1, 2)
        self._chances = np.array([[view.chances for view in both] for both in views]).reshape(shape)
        peers = np.array([[view.peers for view in both] for both in views])
        self._peers = peers.reshape(*shape, len(Slot))

    def weigh(self, earlier: Ints, later: Ints) -> TimedCarriers:
        """Of timed drivers. Between two mutations, the reads' own test weighs which is clonal."""
        a, b = self._row[earlier], self._row[later]
        shared = self._clocks[a][:, :, None] == self._clocks[b][:, None, :]
        shared = (shared & (self._clocks[a] != NO_CLOCK)[:, :, None]).reshape(-1, 4)
        view_a, view_b = np.divmod(shared.argmax(axis=1), 2)
        has_event = self._is_event[earlier] | self._is_event[later]
        orders = (
            shared.any(axis=1)[:, None, None] * _BY_CLOCK + has_event[:, None, None] * _BY_CLONE
        )
        signs = orders - orders.mT

        def between(of_a: Floats, matrix: Floats, of_b: Floats) -> Floats:
            return np.asarray(np.einsum("ci,cij,cj->c", of_a, matrix, of_b))

        chances_a, chances_b = self._chances[a, view_a], self._chances[b, view_b]
        first, reverse = (
            between(chances_a, orders, chances_b),
            between(chances_b, orders, chances_a),
        )
        peers_a, peers_b = self._peers[a, view_a], self._peers[b, view_b]
        usual = between(peers_a.sum(axis=2), signs, peers_b.sum(axis=2))
        variance = (peers_a @ signs * (signs @ peers_b)).sum(axis=(1, 2)) - usual**2
        varies = variance > ROUNDING
        return TimedCarriers(first, reverse, (first - reverse - usual) * varies, variance * varies)


def normal_scores(timed: TimedCarriers, group: Ints, groups: int) -> tuple[Floats, Floats]:
    """Each group's score, and its variance before it was scaled.

    An order must be commoner than its reverse, and commoner than among the peers. Here A is first
    in all of 16 carriers. So were its peers in the first group, but only half in the second:

    >>> ones, group = np.ones(32), np.repeat([0, 1], 16)
    >>> normal_scores(TimedCarriers(ones, 0 * ones, 1.0 * group, 1.0 * group), group, 2)[0].tolist()
    [0.0, 4.0]
    """

    def total(values: Floats) -> Floats:
        return np.bincount(group, values, groups).astype(float).round(9)

    leads, variance = timed.first - timed.reverse, total(timed.variance)
    against_peers = total(timed.excess) / np.sqrt(np.maximum(variance, 1e-12))
    against_coin = total(leads) / np.sqrt(np.maximum(total(leads**2), 1e-12))
    weaker = np.where(np.abs(against_peers) < np.abs(against_coin), against_peers, against_coin)
    return weaker * (against_peers * against_coin > 0), variance
