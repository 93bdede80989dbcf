"""The likelihood of single cells' calls under a history, with dropout and false calls.

Each cell belongs to one clone, or is normal. It misses a variant of that clone at the variant's
rate of dropout, and shows any other at the patient's rate of false calls. EM fits the rates and the
clones' sizes to each history, for many histories at once.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Floats
from evotrail.analytics.trees.cell_moves import History
from evotrail.analytics.trees.scores import NEGLIGIBLE

DROPOUT_BOUNDS = (0.01, 0.6)
FALSE_CALL_BOUNDS = (0.0001, 0.1)
EXPECTED_FALSE_CALLS = 0.01
PRIOR_CELLS = 20  # an expected rate counts as this many cells
LEAST_CLONE_COST = 2.0
CONVERGED = 0.005  # the gain in log score at which EM stops
MOST_STEPS = 150
HOPE = 30  # EM does not wait for a history that this many more such gains would leave negligible


class Cells(NamedTuple):
    called: Floats  # (genotype, variant); a missing call is 0 here and in the next
    uncalled: Floats
    counts: Floats  # of cells, by genotype
    expected_dropout: Floats  # by variant


class Fits(NamedTuple):
    """Each has the histories as its first axis."""

    log_scores: Floats
    dropout: Floats  # by variant
    false_calls: Floats
    carriers: Floats  # by variant, how many cells carry it and have a call for it
    missed: Floats  # of these, how many do not show it
    steps: int


def clone_cost(cells: float) -> float:
    """What a clone must add to the log likelihood: BIC's price for its size."""
    return max(LEAST_CLONE_COST, float(np.log(cells)) / 2)


def fit(cells: Cells, histories: Sequence[History], most_steps: int = MOST_STEPS) -> Fits:
    """A log score is the log likelihood, less the rates' surprise and the clones' cost.

    Of 1,000 cells, 850 show A and B, 100 only A, and 50 only B. That is one clone in which the two
    drop out at different rates. An order fits no better, and two branches fit far worse:

    >>> called = np.array([[1.0, 1], [1, 0], [0, 1]])
    >>> cells = Cells(called, 1 - called, np.array([850.0, 100, 50]), np.array([0.1, 0.1]))
    >>> one_clone, a_then_b, branches = (0b11, 0b11), (0b01, 0b11), (0b01, 0b10)
    >>> fits = fit(cells, [one_clone, a_then_b, branches])
    >>> (fits.log_scores - fits.log_scores[0]).round().tolist()
    [0.0, -4.0, -1565.0]
    >>> fits.dropout[0].round(2).tolist()
    [0.05, 0.1]
    """
    variants = len(cells.expected_dropout)
    carries, sizes = _genotypes(histories, variants)
    cost = (np.count_nonzero(sizes, axis=1) - 1) * clone_cost(cells.counts.sum())
    calls = np.concatenate([cells.called, cells.uncalled], axis=1)
    shown, measured = cells.counts @ cells.called, (cells.counts @ calls).sum()
    # Whether a clone carries each variant, once for a call of it and once for no call.
    carries = np.concatenate([carries, carries], axis=2)
    dropout = np.tile(cells.expected_dropout, (len(histories), 1))
    false_calls = np.full((len(histories), 1), EXPECTED_FALSE_CALLS)
    log_scores = np.full(len(histories), -np.inf)

    steps = 0
    while True:
        steps += 1
        if_carried = np.log(np.concatenate([1 - dropout, dropout], axis=1))
        if_not = np.log(np.concatenate([false_calls, 1 - false_calls], axis=1)).repeat(variants, 1)
        log_chances = carries * (if_carried - if_not)[:, None] + if_not[:, None]
        joint = (log_chances.reshape(-1, 2 * variants) @ calls.T).reshape(*sizes.shape, -1)
        top = joint.max(axis=1, keepdims=True)
        joint = np.exp(joint - top) * sizes[:, :, None]
        chances = np.maximum(joint.sum(axis=1), 1e-300)
        surprise = _surprise(cells.expected_dropout, dropout)
        surprise += _surprise(np.array([EXPECTED_FALSE_CALLS]), false_calls)
        previous = log_scores
        log_scores = (np.log(chances) + top[:, 0]) @ cells.counts - surprise - cost

        members = joint * (cells.counts / chances)[:, None]  # (history, clone, genotype)
        by_clone = (members.reshape(-1, len(calls)) @ calls).reshape(carries.shape)
        in_carriers = np.einsum("hcv,hcv->hv", by_clone, carries)
        seen, missed = in_carriers[:, :variants], in_carriers[:, variants:]
        carriers = seen + missed
        gains = np.maximum(log_scores - previous, 0)
        could_matter = log_scores + gains * HOPE > log_scores.max() - NEGLIGIBLE
        if steps == most_steps or gains[could_matter].max() < CONVERGED:
            return Fits(log_scores, dropout, false_calls[:, 0], carriers, missed, steps)

        sizes = members.sum(axis=2) / cells.counts.sum()
        dropout = _rate(missed, carriers, cells.expected_dropout, DROPOUT_BOUNDS)
        false = (shown - seen).sum(axis=1, keepdims=True)
        others = measured - carriers.sum(axis=1, keepdims=True)
        false_calls = _rate(false, others, EXPECTED_FALSE_CALLS, FALSE_CALL_BOUNDS)


def _genotypes(histories: Sequence[History], variants: int) -> tuple[Floats, Floats]:
    """What each clone carries (history, clone, variant), and equal sizes to start from.

    The germline is a clone here. Histories with fewer clones are padded with empty ones.
    """
    rows = {0: 0}
    clones = [[rows.setdefault(g, len(rows)) for g in {0, *history}] for history in histories]
    counts = np.array(list(map(len, clones)))[:, None]
    most = int(counts.max())
    packed = b"".join(genotype.to_bytes(variants // 8 + 1, "little") for genotype in rows)
    bits = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")
    table = bits.reshape(len(rows), -1)[:, :variants].astype(float)
    padded = np.array([each + [0] * (most - len(each)) for each in clones])
    return table[padded], (np.arange(most) < counts) / counts


def _rate(
    errors: Floats, chances: Floats, expected: Floats | float, bounds: tuple[float, float]
) -> Floats:
    rate = (errors + PRIOR_CELLS * expected) / (chances + PRIOR_CELLS)
    return np.asarray(np.minimum(np.maximum(rate, bounds[0]), bounds[1]))


def _surprise(expected: Floats, rates: Floats) -> Floats:
    """Minus the log of a Beta prior, which is scaled to be 1 at the expected rate."""
    divergence = expected * np.log(expected / rates)
    divergence += (1 - expected) * np.log((1 - expected) / (1 - rates))
    return np.asarray(PRIOR_CELLS * divergence.sum(axis=1))
