"""Which arm events recur in a cohort, and which are only its background."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy.special import ndtr
from scipy.stats import false_discovery_control

from evotrail.model.alterations import REGION_SUFFIXES, Alteration, Kind
from evotrail.model.chromosomes import ARMS
from evotrail.model.thresholds import SIGNIFICANT

_KINDS = list(REGION_SUFFIXES.values())
ARM_EVENTS = [str(Alteration(kind, region=arm)) for kind in _KINDS for arm in ARMS]


def recurrent_arms(patients: Sequence[Collection[str]], most: int = len(ARM_EVENTS)) -> set[str]:
    """Those in more patients than if each tumour's gains or losses fell on any arms.

    An arm's loss is mostly its loss of an allele too, so only the first is kept where both recur.
    Of many, the `most` that stand out furthest are kept.

    >>> sorted(recurrent_arms([{"3p loss", "3p loh", f"{n % 12 + 1}q loss"} for n in range(30)]))
    ['3p loss']
    """
    carried = np.array([[name in events for name in ARM_EVENTS] for events in map(set, patients)])
    carried = carried.reshape(len(patients), len(_KINDS), len(ARMS))
    chance = carried.mean(axis=2, keepdims=True)
    expected, variance = chance.sum(axis=0), (chance * (1 - chance)).sum(axis=0)
    # The 1 keeps an event of a patient or two from standing out among quiet genomes.
    z = (carried.sum(axis=0) - 0.5 - expected) / np.sqrt(variance + 1)
    recurs = false_discovery_control(ndtr(-z), axis=None).reshape(z.shape) < SIGNIFICANT
    recurs[_KINDS.index(Kind.LOH)] &= ~recurs[_KINDS.index(Kind.LOSS)]
    strongest_first = [n for n in np.argsort(-z, axis=None, kind="stable") if recurs.flat[n]]
    return {ARM_EVENTS[n] for n in strongest_first[:most]}
