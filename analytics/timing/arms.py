"""What one sample's segments show: the doubling, and each arm's gain, loss or lost allele."""

from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Bools, Floats
from evotrail.model.alterations import DOUBLING_NAME, Alteration, Kind
from evotrail.model.chromosomes import ARMS, AUTOSOMES
from evotrail.model.genome import Segment
from evotrail.model.study import Sample
from evotrail.model.timing import Slot

LOG_RATIO_CHANGE = 0.2  # one copy of two, in about a quarter of the cells
_ARM_CHROMOSOME = np.array([int(arm.chromosome) for arm in ARMS.values()])
_ARM_START, _ARM_END = np.array([arm[1:] for arm in ARMS.values()]).T


class SampleEvents(NamedTuple):
    doubled: bool | None
    baseline: float | None  # the copies of an arm that was neither gained nor lost
    assayed: set[str]
    events: dict[str, Slot | None]  # against the doubling; None: not known to be in every cell


class _Profile:
    """The autosomes' segments, with whole copy numbers."""

    def __init__(self, segments: list[Segment]) -> None:
        segments = [segment for segment in segments if segment.chromosome in AUTOSOMES]
        table = np.array([segment[:7] for segment in segments], dtype=float).reshape(-1, 7)
        chromosome, start, end = table[:, :3, None].transpose(1, 0, 2)
        self.copies, self.major, self.minor = np.rint(table[:, 3:6].T)
        self.log_ratio = table[:, 6]
        self.clonal = np.array([segment.is_clonal() for segment in segments], dtype=bool)
        inside = np.minimum(end, _ARM_END) - np.maximum(start, _ARM_START) + 1
        self._bases = np.maximum(inside, 0) * (chromosome == _ARM_CHROMOSOME)  # (segment, arm)

    def spans_genome(self, values: Floats) -> bool:
        """Whether most of the autosomes' bases have a value."""
        bases = ~np.isnan(values) @ self._bases
        return bool(2 * bases.sum() > (_ARM_END - _ARM_START).sum())

    def median(self, values: Floats) -> float:
        """Over the bases that have a value."""
        known = ~np.isnan(values)
        weights = self._bases[known].sum(axis=1)
        return float(np.quantile(values[known], 0.5, weights=weights, method="inverted_cdf"))

    def covers(self, values: Floats) -> Bools:
        """For each arm: whether half of it has a value."""
        return np.asarray(2 * (~np.isnan(values) @ self._bases) >= _ARM_END - _ARM_START)

    def mostly(self, chosen: Bools, values: Floats) -> Bools:
        """For each arm: whether these segments are over half of what has a value."""
        return np.asarray(2 * (chosen @ self._bases) > ~np.isnan(values) @ self._bases)


def call_events(sample: Sample) -> SampleEvents:
    """Without segments, only a doubling that the input states is known."""
    profile, doubled = _Profile(sample.segments), sample.doubled
    if profile.spans_genome(profile.major):
        doubled = profile.median(profile.major) >= 2
    levels, baseline, margin = profile.copies, None, 0.0
    if doubled is not None:
        baseline = 4.0 if doubled else 2.0
    if np.isnan(levels).all():
        levels, baseline, margin = profile.log_ratio, None, LOG_RATIO_CHANGE
    if baseline is None and profile.spans_genome(levels):
        baseline = profile.median(levels)

    found = SampleEvents(doubled, baseline, set(), {})
    if doubled is not None:
        found.assayed.add(DOUBLING_NAME)
    if doubled:
        found.events[DOUBLING_NAME] = Slot.CLOCK
    changes = {Kind.LOH: (profile.minor == 0, profile.minor)}
    if baseline is not None:
        changes[Kind.GAIN] = (levels > baseline + margin, levels)
        changes[Kind.LOSS] = (levels < baseline - margin, levels)
    for kind, (changed, values) in changes.items():
        slots = _slots(profile, kind, changed, bool(doubled))
        called = zip(
            ARMS, profile.covers(values), profile.mostly(changed, values), slots, strict=True
        )
        for arm, is_covered, is_changed, slot in called:
            if is_covered:
                name = str(Alteration(kind, region=arm))
                found.assayed.add(name)
                if is_changed:
                    found.events[name] = slot
    return found


def _slots(profile: _Profile, kind: Kind, changed: Bools, doubled: bool) -> list[Slot | None]:
    """An allele that is wholly gone went before the doubling, and one of two copies after it."""
    clonal = changed & profile.clonal & ~np.isnan(profile.minor)
    slots = np.full(len(ARMS), None)
    slots[profile.mostly(clonal, profile.copies)] = Slot.TRUNK
    if doubled and kind is not Kind.GAIN:
        slots[profile.mostly(clonal & (profile.minor == 0), profile.copies)] = Slot.BEFORE
        slots[profile.mostly(clonal & (profile.minor == 1), profile.copies)] = Slot.AFTER
    return list(slots)
