"""The best-scoring trees, by breadth-first branch and bound on many patients at once.

Clone 0 is the root, and the others take a parent in turn. A score only falls as parents are
assigned, so a partial tree's bound is its score plus the best edge of each clone still to come.
Each level keeps a patient's `width` best partial trees. The result is proven when no bound that
was dropped beats the last tree kept; otherwise the search runs again, wider.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evotrail.analytics.arrays import Floats, Ints
from evotrail.model.sum_rule import slack_of

WORK_LIMIT = 100_000_000  # width × clones² × samples, for one patient
CELLS_AT_ONCE = 8_000_000  # bounds memory: partial trees × clones × samples
WIDENING = 8
TIE_DECIMALS = 9  # log scores that agree this far are equal

# From a clone's CCFs less its children's (..., samples), and the patients, to log factors (...).
NodeScore = Callable[[Floats, Ints], Floats]


@dataclass
class Scoring:
    edges: Floats  # log factor (patient, parent, child); -inf forbids the edge
    room: Floats  # CCF (patient, clone, sample) open to a clone's children; inf where unknown
    size: Floats  # CCF (patient, clone, sample) that a clone takes from its parent
    node: NodeScore
    margin: float = np.inf  # trees whose log score is this far below the best are not wanted

    @cached_property
    def has_unknowns(self) -> bool:
        return bool(np.isinf(self.room[:, 1:]).any())


class Found(NamedTuple):
    parents: Ints  # (tree, clone), best first; the root's parent is -1
    log_scores: Floats
    proven: bool
    more: bool  # other trees were cut


class _CompleteTrees(NamedTuple):
    """What one pass ends with: a patient's trees are adjacent, and best first."""

    owner: Ints
    parents: NDArray[np.int16]
    score: Floats


def best_trees(scoring: Scoring, keep: int) -> list[Found]:
    """Each patient's `keep` best trees.

    With CCFs 1, 0.6 and 0.3, the last clone fits below the second and beside it. Here every edge
    has a factor of 1, but for 0.8 and 0.2 into that clone, and the CCFs add nothing:

    >>> ccf = np.array([[[1.0], [0.6], [0.3]]])
    >>> never = -np.inf
    >>> edges = np.array([[[never, 0, np.log(0.2)], [never, never, np.log(0.8)], [never] * 3]])
    >>> scoring = Scoring(edges, ccf, ccf, node=lambda slack, _: np.zeros(slack.shape[:-1]))
    >>> (found,) = best_trees(scoring, keep=5)
    >>> found.parents.tolist(), np.exp(found.log_scores).round(1).tolist(), found.proven
    ([[-1, 0, 1], [-1, 0, 0]], [0.8, 0.2], True)
    """
    patients, clones, samples = scoring.room.shape
    found: dict[int, Found] = {}
    floor = np.full(patients, -np.inf)
    pending = np.arange(patients)
    width = max(2 * keep, 32)
    cells = clones * samples * (clones if scoring.has_unknowns else 1)
    while len(pending):
        batch_size = max(1, CELLS_AT_ONCE // (width * cells))
        for start in range(0, len(pending), batch_size):
            found |= _search(scoring, pending[start : start + batch_size], keep, width, floor)
        width *= WIDENING
        if width * clones * cells > WORK_LIMIT:
            break
        pending = pending[[not found[patient].proven for patient in pending.tolist()]]
    return [found[patient] for patient in range(patients)]


def _search(
    scoring: Scoring, patients: Ints, keep: int, width: int, floor: Floats
) -> dict[int, Found]:
    """One pass. Raises `floor` to the score that a patient's trees are now known to need."""
    clones = scoring.room.shape[1]
    best_edge = scoring.edges[patients].max(axis=1)
    best_edge[:, 0] = 0
    to_come = np.zeros((len(floor), clones + 1))
    to_come[patients, :-1] = best_edge[:, ::-1].cumsum(axis=1)[:, ::-1]
    dropped = np.full(len(floor), -np.inf)

    owner = patients
    slack = scoring.room[patients]
    node = scoring.node(slack, owner[:, None])
    score = node.sum(axis=1)
    parents = np.full((len(owner), clones), -1, np.int16)
    top = np.tile(np.arange(clones, dtype=np.int16), (len(owner), 1))  # of each clone's subtree
    lot = np.zeros(len(owner), np.int64)

    for child in range(1, clones):
        edges = scoring.edges[owner, :, child]
        row, parent = np.nonzero(np.isfinite(edges) & (top != child))
        owner = owner[row]
        new_slack = slack[row, parent] - scoring.size[owner, child]
        new_node = scoring.node(new_slack, owner)
        if scoring.has_unknowns:
            grown = parents[row]
            grown[:, child] = parent
            fit = scoring.node(
                slack_of(grown, scoring.room[owner], scoring.size[owner]), owner[:, None]
            )
            score = score[row] + edges[row, parent] + (fit - node[row]).sum(axis=1)
        else:
            score = score[row] + edges[row, parent] + (new_node - node[row, parent])
        lot = _scramble(lot[row] + parent + 1)

        bound = np.round(score + to_come[owner, child + 1], TIE_DECIMALS)
        kept = np.flatnonzero(np.isfinite(bound) & (bound >= floor[owner] - 1e-8))
        if child == clones - 1 or np.bincount(owner[kept], minlength=1).max() > width:
            kept = kept[np.lexsort((lot[kept], -bound[kept], owner[kept]))]
            place = np.arange(len(kept)) - np.searchsorted(owner[kept], owner[kept])
            first_out = kept[place == width]
            dropped[owner[first_out]] = np.maximum(dropped[owner[first_out]], bound[first_out])
            kept = kept[place < width]

        row, parent, owner, score, lot = (a[kept] for a in (row, parent, owner, score, lot))
        each = np.arange(len(kept))
        parents, slack, node, top = parents[row], slack[row], node[row], top[row]
        parents[:, child] = parent
        slack[each, parent] = new_slack[kept]
        node[each, parent] = new_node[kept]
        if scoring.has_unknowns:
            node = fit[kept]
        top = np.where(top == child, top[each, parent, None], top)

    cut = np.arange(len(owner)) - np.searchsorted(owner, owner) >= keep
    order = np.lexsort((_total_depth(parents), -np.round(score, TIE_DECIMALS), cut, owner))
    complete = _CompleteTrees(owner, parents[order], score[order])
    return _best_of(complete, patients, keep, scoring.margin, floor, dropped)


def _best_of(
    complete: _CompleteTrees,
    patients: Ints,
    keep: int,
    margin: float,
    floor: Floats,
    dropped: Floats,
) -> dict[int, Found]:
    """`dropped` is each patient's best bound among the partial trees that were let go."""
    found = {}
    starts = np.searchsorted(complete.owner, patients, "left")
    ends = np.searchsorted(complete.owner, patients, "right")
    for patient, start, end in zip(patients.tolist(), starts.tolist(), ends.tolist(), strict=True):
        scores = complete.score[start : min(end, start + keep)]
        if len(scores):
            scores = scores[scores >= scores[0] - margin]
            needed = scores[-1] if len(scores) == keep else scores[0] - margin
            floor[patient] = max(floor[patient], needed)
        proven = bool(dropped[patient] <= floor[patient] + 1e-8)
        more = len(scores) == keep and end - start > keep
        trees = complete.parents[start : start + len(scores)].astype(int)
        found[patient] = Found(trees, scores, proven, more)
    return found


def _total_depth(parents: NDArray[np.int16]) -> Ints:
    """Among equal trees, the one that claims the fewest orders comes first."""
    above = np.maximum(parents, 0)
    depth = (parents >= 0).astype(np.int64)
    while above.any():
        depth += np.take_along_axis(depth, above, axis=1)
        above = np.take_along_axis(above, above, axis=1)
    return np.asarray(depth.sum(axis=1))


def _scramble(values: Ints) -> Ints:
    """Ties are drawn by lot from the tree's shape: a cut keeps a fair sample, and sees no name."""
    mixed = values * 6364136223846793005
    return (mixed ^ (mixed >> 29)) * 3935559000370003845
