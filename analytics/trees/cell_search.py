"""The likeliest histories of single cells, by local search: first the clones, then their trees."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Floats
from evotrail.analytics.trees.cell_likelihood import Cells, fit
from evotrail.analytics.trees.cell_moves import (
    History,
    merged,
    parents_in,
    placements,
    rearrangements,
)
from evotrail.model import limits

WORK_LIMIT = 300_000_000  # EM steps × histories × clones × (genotypes + variants), for each stage
VALUES_AT_ONCE = 500_000  # bounds memory, and the work between two looks at the limit
ROUGH_STEPS = 4  # of EM, to choose the histories that are fitted in full
FITTED_IN_FULL = 12
STARTS = 12
VARIANTS_AT_START = 2_000  # rarer ones start in no cell
USUAL_DROPOUT = 0.1  # expected until the patient's is known
EXPECTED_DROPOUT_BOUNDS = (0.05, 0.4)
MARGIN = 5.0  # the neighbours of a tree this far below the best log score are not tried


class Likeliest(NamedTuple):
    histories: list[History]  # best first; all have the same clones
    log_scores: Floats
    dropout: float  # the share of all carriers' calls that were missed, in the best history
    false_calls: float
    proven: bool  # False: the work limit was reached


class _CellSearch:
    """Fits histories, and counts the work."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.work = 0

    def is_spent(self) -> bool:
        return self.work >= WORK_LIMIT

    def batches(self, histories: Iterable[History], like: History) -> Iterator[list[History]]:
        """They end early if the work limit is reached."""
        waiting = iter(histories)
        size = max(1, VALUES_AT_ONCE // self._values(like))
        while not self.is_spent() and (batch := list(dict.fromkeys(islice(waiting, size)))):
            yield batch

    def log_scores(self, histories: Sequence[History], rough: bool = False) -> Floats:
        fits = fit(self.cells, histories, ROUGH_STEPS) if rough else fit(self.cells, histories)
        self.work += fits.steps * sum(map(self._values, histories))
        return fits.log_scores.round(9)

    def _values(self, history: History) -> int:
        genotypes, variants = len(self.cells.counts), len(history)
        # Past some dozens of variants, multiplying the matrices takes most of the time.
        return (len(set(history)) + 1) * (genotypes + variants) * (1 + variants // 32)

    def best_of(self, histories: Iterable[History], best: History) -> History:
        """`best` stays unless another beats it."""
        for batch in self.batches(histories, best):
            if len(batch) > FITTED_IN_FULL:
                ranks = np.argsort(-self.log_scores(batch, rough=True), kind="stable")
                batch = [batch[place] for place in ranks[:FITTED_IN_FULL]]
            scores = self.log_scores([best, *batch])
            if scores.max() > scores[0] + 0.01:
                best = batch[int(scores.argmax()) - 1]
        return best

    def climb(self, best: History) -> History:
        tried = {best}
        while not self.is_spent():
            start = best
            for batch in self.batches(_neighbours(start), start):
                best = self.best_of([each for each in batch if each not in tried], best)
                if best != start:
                    break
            if best in tried:
                break
            tried.add(best)
        return best

    def trees_near(self, best: History, keep: int) -> dict[History, float]:
        """Grows the set of trees on these clones, until each good one's neighbours are in it."""
        scores = {best: float(self.log_scores([best])[0])}
        opened: set[History] = set()
        while not self.is_spent():
            ranked = sorted(scores, key=scores.__getitem__, reverse=True)[:keep]
            floor = scores[ranked[0]] - MARGIN
            good = [tree for tree in ranked if scores[tree] >= floor and tree not in opened]
            if not good:
                break
            opened.update(good)
            near = (each for tree in good for each in _rearranged(tree) if each not in scores)
            for batch in self.batches(near, best):
                fitted = [ranked[0], *batch]  # beside the best, EM soon gives up the hopeless
                scores.update(zip(fitted, self.log_scores(fitted).tolist(), strict=True))
        return scores


def likeliest(
    called: Floats, uncalled: Floats, counts: Floats, lost_allele: Floats, keep: int
) -> Likeliest:
    """The calls are (genotype, variant), with the commonest variant first.

    `lost_allele` is each variant's dropout as its homozygous calls suggest it.
    """

    def expecting(dropout: float) -> Cells:
        expected = np.clip(np.maximum(lost_allele, dropout), *EXPECTED_DROPOUT_BOUNDS)
        return Cells(called, uncalled, counts, expected)

    search = _CellSearch(expecting(USUAL_DROPOUT))
    starts = _starts(search.cells)
    best = search.climb(search.best_of(starts[1:], starts[0]))
    first = fit(search.cells, [best])
    # Every variant counts alike, so that a large one's low dropout does not speak for the rest.
    placed = np.array(list(map(bool, best)))
    if placed.any():
        rates = (first.missed[0] + USUAL_DROPOUT) / (first.carriers[0] + 1)
        search.cells = expecting(float(rates[placed].mean()))
        best = search.climb(best)

    among_trees = _CellSearch(search.cells)
    scores = among_trees.trees_near(best, keep)
    histories = sorted(scores, key=scores.__getitem__, reverse=True)
    last = fit(search.cells, histories[:1])
    return Likeliest(
        histories,
        np.array([scores[history] for history in histories]),
        float(last.missed.sum() / max(last.carriers.sum(), 1)),
        float(last.false_calls[0]),
        proven=not (search.is_spent() or among_trees.is_spent()),
    )


def _starts(cells: Cells) -> list[History]:
    """Each variant lies below the rarest commoner one that most of its cells show.

    In some starts it shares that one's clone, if it is in most of its cells too. In some, the
    rarest variants are in no cell.
    """
    variants = cells.called.shape[1]
    most = min(variants, VARIANTS_AT_START)
    weighted = cells.called.T[:most] * cells.counts
    both, alone = weighted @ cells.called[:, :most], weighted @ cells.uncalled[:, :most]
    shows = both / np.maximum(both + alone, 1)  # the share of the row's cells that show the column
    cuts = set(np.linspace(most, 1, STARTS).round().astype(int).tolist())
    starts = []
    for enough_to_share in (np.inf, 0.7):
        history = [0] * variants
        for variant in range(most):
            (above,) = (shows[variant, :variant] > 0.5).nonzero()
            parent = history[above[-1]] if len(above) else 0
            history[variant] = parent | 1 << variant
            if parent and shows[above[-1], variant] >= enough_to_share:
                history = list(merged(tuple(history), history[variant]))
            if variant + 1 in cuts and len(set(history)) <= limits.CLONES_PER_PATIENT:
                starts.append(tuple(history))
    return starts[::-1]


def _rearranged(history: History) -> Iterator[History]:
    return chain.from_iterable(rearrangements(history, clone) for clone in parents_in(history))


def _neighbours(history: History) -> Iterator[History]:
    """None has more clones than a patient may."""
    yield from (merged(history, clone) for clone in parents_in(history))
    has_room = len(set(history)) < limits.CLONES_PER_PATIENT
    for variant in range(len(history) if has_room else 0):
        yield from placements(history, variant)
    yield from _rearranged(history)
