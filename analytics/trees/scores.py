"""Tree scores. Each takes CCFs as (patient, clone, sample), with the root first and NaN missing.

Without a trunk, the root is the germline and its CCFs are infinite.
"""

import numpy as np

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.trees.search import NodeScore, Scoring
from evotrail.model.clones import ABSENT
from evotrail.model.sum_rule import room_and_size

TOLERANCE = 1e-9
NEGLIGIBLE = 9.0  # a log score this far below the best weighs a ten-thousandth of it


def pigeonhole(ccf: Floats) -> Scoring:
    """REVOLVER's score: how often each edge is possible, and each clone holds its children."""
    counts = possible_edges(ccf.transpose(0, 2, 1)).sum(axis=1) * _permitted(ccf)
    counts[:, 0] += _top_clones(ccf)
    # A clone too faint for any sample to place may hang anywhere, and leaves the rest as it is.
    counts += (counts.sum(axis=1, keepdims=True) == 0) * _permitted(ccf)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    def share_of_samples_that_fit(slack: Floats, _: Ints) -> Floats:
        return _log((slack >= -TOLERANCE).mean(axis=-1))

    return _scoring(ccf, _log(shares), share_of_samples_that_fit)


def likelihood(ccf: Floats, noise: Floats) -> Scoring:
    """The chance that each clone holds its children, given the noise (patient, sample) of a CCF."""
    # The spread ignores the number of children, so that a score only falls as they are added.
    spread = noise * np.sqrt(2)

    def log_chance_of_fitting(slack: Floats, patients: Ints) -> Floats:
        # Logistic tails forgive a wrong noise level or a stray value, which a normal's do not.
        # Heavier ones would reward piling all violations on one clone.
        z = slack / spread[patients]
        return np.asarray((np.minimum(z, 0) - np.log1p(np.exp(-np.abs(z)))).sum(axis=-1))

    return _scoring(ccf, _log(_permitted(ccf)), log_chance_of_fitting, margin=NEGLIGIBLE)


def least_violation(ccf: Floats) -> Scoring:
    """For CCFs that fit no tree: the trees whose children exceed their parents by the least."""

    def excess(slack: Floats, _: Ints) -> Floats:
        return np.asarray(np.minimum(slack, 0).sum(axis=-1))

    return _scoring(ccf, _log(_permitted(ccf)), excess, margin=1e-8)


def mutual_information(ccf: Floats) -> Scoring:
    """REVOLVER's score for 0/1 data."""
    known = (~np.isnan(ccf)).astype(float)
    present = (ccf > 0).astype(float)
    samples = known @ known.mT
    both = present @ present.mT
    parent = present @ known.mT
    child = parent.mT

    total = samples + 1  # the added all-zero sample
    information = np.zeros_like(both)
    for joint, row, column in (
        (both, parent, child),
        (parent - both, parent, total - child),
        (child - both, total - parent, child),
        (total - parent - child + both, total - parent, total - child),
    ):
        ratio = np.where(joint > 0, joint * total / np.maximum(row * column, 1), 1)
        information += joint / total * np.log(ratio)

    allowed = (parent >= child) & (both * samples >= parent * child) & (both > 0)
    allowed &= ~np.eye(ccf.shape[1], dtype=bool)
    allowed[np.isinf(ccf[:, 0, 0]), 0] = False
    _hang_orphans_from_root(allowed, present.sum(axis=2))
    factors = np.where(information > TOLERANCE, information, 1) * allowed
    return _scoring(ccf, _log(factors), lambda slack, _: np.zeros(slack.shape[:-1]))


def possible_edges(ccf: Floats) -> Bools:
    """For one sample's CCFs (..., clone): the edges (..., parent, child) that some tree holds.

    Place the clones from the largest down. Once the clone after x has a parent, all smaller ones
    can form a chain below it. So x→y is possible if that next clone is y's size, or fits in x
    beside y, or fits in the most room that any larger clone can have left.

    The root, at 1, cannot hold both 0.6 and 0.5, so 0.5 is below 0.6 in every tree. Then 0.3 fits
    in the root or in 0.5, but not in 0.6 beside 0.5:

    >>> np.argwhere(possible_edges(np.array([1, 0.6, 0.5, 0.3]))).tolist()
    [[0, 1], [0, 3], [1, 2], [2, 3]]
    """
    values = np.round(np.nan_to_num(ccf, nan=0, posinf=0), 10)
    lifted = values.max(axis=-1) + ABSENT
    values[..., 0] = np.where(np.isinf(ccf[..., 0]), np.maximum(lifted, 1 + ABSENT), lifted)
    values[values <= ABSENT] = 0

    falling = -np.sort(-values, axis=-1)
    following = np.concatenate([falling[..., 1:], np.zeros_like(falling[..., :1])], axis=-1)
    room_elsewhere = np.zeros_like(falling)
    for k in range(1, falling.shape[-1]):
        can_stay_leaf = falling[..., k] <= room_elsewhere[..., k - 1] + TOLERANCE
        left = falling[..., k - 1] - np.where(can_stay_leaf, 0, falling[..., k])
        room_elsewhere[..., k] = np.maximum(room_elsewhere[..., k - 1], left)

    x, y = values[..., :, None], values[..., None, :]
    place = (y >= x).sum(axis=-1) - 1  # of x, last among its equals
    after_x = np.take_along_axis(following, place, axis=-1)[..., None]
    room = np.take_along_axis(room_elsewhere, place, axis=-1)[..., None]
    fits = after_x <= np.maximum(np.maximum(y, x - y), room) + TOLERANCE
    return np.asarray(fits & (x >= y) & (y > 0) & ~np.eye(values.shape[-1], dtype=bool))


def _top_clones(ccf: Floats) -> Bools:
    """Where there is no trunk: clones that lead a sample and that no other clone covers."""
    top = np.zeros(ccf.shape[:2], dtype=bool)
    trunkless = np.isinf(ccf[:, 0, 0])
    if trunkless.any():
        values = np.nan_to_num(ccf[trunkless, 1:])
        at_least = np.asarray((values[:, :, None] >= values[:, None, :]).all(axis=-1))
        covered = (at_least & ~at_least.mT).any(axis=1)
        top[trunkless, 1:] = (values == values.max(axis=1, keepdims=True)).any(axis=-1) & ~covered
    return top


def _permitted(ccf: Floats) -> Bools:
    """Any edge, but that the germline's children are the top clones and no others."""
    top = _top_clones(ccf)
    permitted = ~top[:, None, :] & ~np.eye(ccf.shape[1], dtype=bool)
    permitted[:, 0] = np.where(np.isinf(ccf[:, 0, :1]), top, permitted[:, 0])
    return permitted


def _hang_orphans_from_root(allowed: Bools, frequency: Floats) -> None:
    reached = np.zeros(frequency.shape, dtype=bool)
    reached[:, 0] = True
    while not reached.all():
        grown = reached | (allowed & reached[:, :, None]).any(axis=1)
        stuck = (grown == reached).all(axis=1, keepdims=True)
        waiting = np.where(grown, -1, frequency)
        allowed[:, 0] |= stuck & ~grown & (waiting == waiting.max(axis=1, keepdims=True))
        reached = grown


def _scoring(ccf: Floats, edges: Floats, node: NodeScore, margin: float = np.inf) -> Scoring:
    return Scoring(edges, *room_and_size(ccf), node, margin)


def _log(values: Floats | Bools) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(values, dtype=np.float64)
