"""The shares of a pair's carriers with A first, B first or neither, fitted by EM.

It also fits how often each gene's VAF is raised or lowered, so that it finds no direction where a
gene's copy number would explain its VAFs as well. Many groups of carriers are fitted at once, and
no group's result depends on the others.
"""

from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Floats, Ints
from evotrail.analytics.reads.states import IN_CANCER_GENE

BOTH, ONLY_A, ONLY_B, NEITHER = range(4)  # which of the two is clonal
ADDED_TO_SHARES = 0.25  # patients, in each of the four
STATE_PULL = 3  # patients, towards the states' prior
CHUNK = 16  # carriers of one group, multiplied as one matrix
MOST_CYCLES = 300
CONVERGED = 1e-4  # gain in log likelihood, in one cycle
_MOSTLY_RAISED = np.array([0.1, 0.85, 0.04, 0.01])


class ShareFit(NamedTuple):
    """Each has a row for each group, but `scores`."""

    counts: Floats  # the carriers expected in each of the four
    z: Floats  # the signed root of twice the gain over ONLY_A = ONLY_B
    scores: Floats  # each carrier's pull towards A first, less what the other parameters explain
    gain_free: Floats  # the penalised log likelihoods
    gain_tied: Floats


class _ShareProblem:
    """Parameters are (group, start, 4 shares + A's states + B's states)."""

    def __init__(self, chunks: Floats, filled: Floats, per_group: Ints, tied: Floats) -> None:
        self.chunks, self.filled, self.per_group, self.tied = chunks, filled, per_group, tied
        self.states = round((chunks.shape[2] // 4) ** 0.5)
        self.starts = per_group.cumsum() - per_group
        self.group = np.repeat(np.arange(len(per_group)), per_group)
        pull = STATE_PULL * (IN_CANCER_GENE if self.states > 1 else np.ones(1))
        self.added = np.r_[np.full(4, ADDED_TO_SHARES), pull, pull]
        self.parts = np.repeat(np.arange(3), [4, self.states, self.states])
        self.same_part = (self.parts[:, None] == self.parts).astype(float)
        # For each cell of a carrier's table, the three parameters whose product is its prior.
        share, a, b = np.indices((4, self.states, self.states)).reshape(3, -1)
        self.uses = np.zeros((len(share), len(self.parts)))
        for column in (share, 4 + a, 4 + self.states + b):
            self.uses[np.arange(len(share)), column] = 1

    def of(self, groups: Ints) -> "_ShareProblem":
        kept = np.isin(self.group, groups)
        return _ShareProblem(
            self.chunks[kept], self.filled[kept], self.per_group[groups], self.tied
        )

    def normalised(self, counts: Floats) -> Floats:
        mean = (counts[..., ONLY_A] + counts[..., ONLY_B]) / 2
        for share in (ONLY_A, ONLY_B):
            counts[..., share] = np.where(self.tied, mean, counts[..., share])
        return np.asarray(counts / (counts @ self.same_part))

    def step(self, logs: Floats) -> tuple[Floats, Floats, Floats]:
        """From the parameters' logs: the next ones, these ones' objective, and their counts."""
        prior = np.exp(logs @ self.uses.T)
        chance = self.chunks @ prior.mT[self.group]
        fit = np.add.reduceat((self.filled * np.log(chance)).sum(axis=1), self.starts)
        cells = np.add.reduceat((self.filled / chance).mT @ self.chunks, self.starts)
        counts = (cells * prior) @ self.uses
        return np.log(self.normalised(counts + self.added)), fit + logs @ self.added, counts

    def cycle(self, logs: Floats) -> tuple[Floats, Floats]:
        """Two steps, a leap along them, and a third (SQUAREM; Varadhan and Roland 2008)."""
        once, before, _ = self.step(logs)
        twice, between, _ = self.step(once)
        move, bend = once - logs, twice - 2 * once + logs
        ratio = (move**2).sum(axis=2) / np.maximum((bend**2).sum(axis=2), 1e-300)
        length = np.clip(np.sqrt(ratio), 1, 64)[..., None]
        leap = np.clip(logs + 2 * length * move + length**2 * bend, -30, 30)
        settled, after, _ = self.step(np.log(self.normalised(np.exp(leap))))
        better = after >= between
        gain = np.where(better, after, between) - before
        return np.where(better[..., None], settled, twice), gain


def fit_shares(likelihoods: Floats, sizes: Ints) -> ShareFit:
    """`likelihoods` is (carrier, share, A's state, B's state), with the groups end to end.

    Each group has a carrier. With one state, a carrier's four numbers are its trees' weights. Here
    nine carriers surely have A first, one B first, and ten have both in the trunk:

    >>> carriers = np.eye(4)[[ONLY_A] * 9 + [ONLY_B] + [BOTH] * 10]
    >>> fitted = fit_shares(carriers[:, :, None, None], np.array([20]))
    >>> fitted.counts.round(1).tolist(), fitted.z.round(1).tolist()
    ([[10.0, 9.0, 1.0, 0.0]], [2.6])
    """
    states = likelihoods.shape[2]
    rows = likelihoods.reshape(len(likelihoods), -1)
    per_group = -(-sizes // CHUNK)
    group = np.repeat(np.arange(len(sizes)), sizes)
    offsets = (per_group.cumsum() - per_group) * CHUNK - (sizes.cumsum() - sizes)
    places = np.arange(len(rows)) + offsets[group]
    chunks = np.ones((per_group.sum() * CHUNK, rows.shape[1]))
    filled = np.zeros(len(chunks))
    chunks[places], filled[places] = rows, 1

    first_guesses, tied = _first_guesses(states)
    problem = _ShareProblem(
        chunks.reshape(-1, CHUNK, rows.shape[1]), filled.reshape(-1, CHUNK, 1), per_group, tied
    )
    logs = _climb(problem, np.tile(np.log(first_guesses), (len(sizes), 1, 1)))
    _, objective, counts = problem.step(logs)
    each = np.arange(len(sizes))
    best_tied = np.where(tied, objective, -np.inf).argmax(axis=1)
    best = objective.argmax(axis=1)
    free, null = objective[each, best], objective[each, best_tied]
    counts = counts[each, best, :4]
    z = np.sign(counts[:, ONLY_A] - counts[:, ONLY_B]) * np.sqrt(2 * (free - null))
    scores = _efficient_scores(problem, logs[each, best_tied]).ravel()[places]
    return ShareFit(counts, z, scores, free, null)


def _first_guesses(states: int) -> tuple[Floats, Floats]:
    """Also whether each keeps ONLY_A = ONLY_B. "A is raised" and "B is late" are rival summits."""
    if states == 1:
        pairs = [(np.ones(1), np.ones(1))]
    else:
        usual = IN_CANCER_GENE
        pairs = [(usual, usual), (_MOSTLY_RAISED, usual), (usual, _MOSTLY_RAISED)]
    guesses = [np.r_[0.6, 0.15, 0.15, 0.1, a, b] for a, b in pairs]
    return np.array(guesses * 2), np.repeat([0.0, 1.0], len(guesses))


def _climb(problem: _ShareProblem, logs: Floats) -> Floats:
    groups = np.arange(len(logs))
    for _ in range(MOST_CYCLES):
        logs[groups], gain = problem.cycle(logs[groups])
        going = np.flatnonzero((gain > CONVERGED).any(axis=1))
        if not len(going):
            break
        if len(going) < len(groups):
            problem, groups = problem.of(going), groups[going]
    return logs


def _efficient_scores(problem: _ShareProblem, logs: Floats) -> Floats:
    """(chunk, carrier), at the tied fit. A carrier who surely has A first scores 1."""
    joint = problem.chunks * np.exp(logs @ problem.uses.T)[problem.group, None]
    posterior = joint / joint.sum(axis=2, keepdims=True) @ problem.uses
    pulls = (posterior - np.exp(logs)[problem.group, None]) * problem.filled
    direction = pulls[..., ONLY_A] - pulls[..., ONLY_B]
    others = pulls[..., 4:]
    # The states' prior informs them too, about as much as this.
    information = np.add.reduceat(others.mT @ others, problem.starts)
    information += np.eye(others.shape[2]) * STATE_PULL / 4
    explained = np.add.reduceat(others.mT @ direction[..., None], problem.starts)
    slopes = np.linalg.solve(information, explained)
    return np.asarray(direction - (others @ slopes[problem.group])[..., 0])
