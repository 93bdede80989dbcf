"""From each unit's test to a status. `tests` is how many are listed together."""

from collections.abc import Iterable

import numpy as np
from scipy.special import chdtrc, ndtr, xlogy

from evotrail.analytics.arrays import Floats
from evotrail.analytics.evidence.direction import Direction
from evotrail.analytics.evidence.pooling import pool
from evotrail.model.statuses import Status
from evotrail.model.thresholds import SIGNIFICANT

USUAL_SPREAD = 0.5  # the SD of log odds between studies that share a truth
TELLING = 5  # ordered patients; a study with fewer can hardly confirm or deny
BEYOND_USUAL = 0.01  # the level at which studies differ more than that
POOLED_PLACEMENT = 0.005  # among many studies, two can pass SIGNIFICANT by chance


def unit_statuses(direction: Direction, tests: int = 1) -> list[Status]:
    def status(p: float, z: float, worth: float) -> Status:
        if not worth:
            return Status.NOT_INFORMATIVE
        if p >= SIGNIFICANT / tests:
            return Status.UNCLEAR
        return Status.SIGNIFICANT if z > 0 else Status.REVERSED

    return list(map(status, direction.p, direction.z, direction.worth))


def pooled_status(direction: Direction, tests: int = 1) -> Status:
    """Two studies with 9 of 10 replicate; with 9 and 1 of 10 they conflict:

    >>> def certain(*counts):
    ...     a, b = np.array(counts, float).T
    ...     table = np.column_stack([a, b, 0 * a])
    ...     z = (a - b) / np.sqrt(a + b)
    ...     return Direction(table, z, a + b, np.ones(len(a), bool), 0 * a)
    >>> [str(pooled_status(certain((9, 1), other))) for other in ((9, 1), (1, 9), (1, 1))]
    ['replicated', 'conflicting', 'one study only']
    """
    if not direction.worth.any():
        return Status.NOT_INFORMATIVE
    level, together = SIGNIFICANT / tests, direction.pooled()
    significant = direction.p < SIGNIFICANT
    agree, oppose = significant & (direction.z > 0), significant & (direction.z < 0)
    if agree.any() and oppose.any() and _p_beyond_usual(direction) < BEYOND_USUAL / tests:
        return Status.CONFLICTING
    if together.p[0] >= level:
        return Status.UNCLEAR
    if together.z[0] < 0:
        return Status.REVERSED
    if agree.sum() > 1 and pool(*direction.equivalent).low > 0.5:
        return Status.REPLICATED
    if agree.sum() == 1 and _stands_out(direction, int(agree.argmax())):
        return Status.ONE_STUDY
    return Status.POOLED_ONLY


def weakest(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=list(Status).index)


def if_earliest_hits_agree(status: Status, lead: float) -> Status:
    """A set's later hits may say otherwise than its earliest, whose `lead` is for the order."""
    is_claim = weakest([status, Status.SIGNIFICANT]) is Status.SIGNIFICANT
    is_denied = (is_claim and lead <= 0) or (status is Status.REVERSED and lead >= 0)
    return Status.UNCLEAR if is_denied else status


def placement_status(by_unit: Floats, pooled: float, without_one: float, tests: int = 1) -> Status:
    """For a pattern with no order, from the p-values against random placement."""
    if pooled >= SIGNIFICANT / tests:
        return Status.CHANCE
    agreeing = int((by_unit < SIGNIFICANT).sum())
    if agreeing > 1 and pooled < POOLED_PLACEMENT and without_one < SIGNIFICANT:
        return Status.REPLICATED
    return Status.ONE_STUDY if agreeing == 1 else Status.POOLED_ONLY


def _allowing_for_spread(direction: Direction) -> tuple[Floats, Floats]:
    """Each study's normal score and its weight, if true log odds have the usual spread."""
    forward, backward = direction.equivalent
    worth = forward + backward
    half = np.maximum(worth, 1e-12) / 2
    gain = xlogy(forward, forward / half) + xlogy(backward, backward / half)
    inflation = 1 + USUAL_SPREAD**2 * worth / 4
    z = np.sign(direction.z) * np.sqrt(2 * np.maximum(gain, 0) / inflation)
    return z, worth / inflation


def _p_beyond_usual(direction: Direction) -> float:
    """Cochran's test, against the usual spread and not against none."""
    z, weight = _allowing_for_spread(direction)
    excess = z @ z - (z @ np.sqrt(weight)) ** 2 / weight.sum()
    return float(chdtrc(np.count_nonzero(weight) - 1, excess))


def _stands_out(direction: Direction, unit: int) -> bool:
    """Among several studies, one may be significant by chance, or by the usual spread."""
    others = np.count_nonzero(np.delete(direction.worth, unit) >= TELLING)
    z = _allowing_for_spread(direction)[0][unit]
    return not others or bool(2 * ndtr(-z) * (others + 1) < SIGNIFICANT)
