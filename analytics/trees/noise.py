"""How uncertain a patient's clone CCFs are, from that patient's data alone."""

from collections import defaultdict
from math import pi, sqrt
from statistics import fmean

import numpy as np

from evotrail.analytics.arrays import Floats
from evotrail.model.study import Patient, Variant

PRIOR_SD = 0.05  # of a clone's CCF, where the data say nothing
PRIOR_WEIGHT = 4  # as observations
NEARLY_CLONAL = 0.8


def ccf_noise(patient: Patient) -> list[float]:
    """For each sample, the standard deviation of a clone's CCF.

    It adds two variances. One is fitted to what must be error: a trunk below 1, and subclones
    above the trunk. The other is that of a clone's estimate, by its read depth or its spread.
    """
    errors = _evident_errors(patient)
    squares = PRIOR_WEIGHT * PRIOR_SD**2 + sum(error * error for error in errors)
    fitted = squares / (PRIOR_WEIGHT + len(errors))

    telling = _telling_clones(patient)
    if not telling:
        return [sqrt(fitted)] * len(patient.samples)
    return [
        sqrt(fitted + fmean(_variance(variants, sample) for variants in telling))
        for sample in range(len(patient.samples))
    ]


def _evident_errors(patient: Patient) -> list[float]:
    errors = []
    for trunk in (clone for clone in patient.clones if clone.trunk):
        for sample, value in enumerate(trunk.ccf):
            if value is None:
                continue
            if value >= NEARLY_CLONAL:
                errors.append(1 - value)
            highest = max(clone.ccf[sample] or 0 for clone in patient.clones)
            if highest > value:
                errors.append((highest - value) / sqrt(2))
    return errors


def _telling_clones(patient: Patient) -> list[list[Variant]]:
    """The variants of each clone that shows its noise, by their spread or by read counts."""
    members = defaultdict(list)
    for variant in patient.variants:
        members[variant.clone].append(variant)
    clones = [members[clone.id] for clone in patient.clones if clone.id in members]
    return [variants for variants in clones if len(variants) > 1 or variants[0].alt_reads]


def widened(noise: Floats, excesses: Floats) -> Floats:
    """Adds the variance that a tree's violations (patient, clone, sample) show."""
    squares = (excesses**2 / 2).sum(axis=(1, 2))
    count = (excesses > 0).sum(axis=(1, 2))
    return np.asarray(np.sqrt(noise**2 + (squares / (PRIOR_WEIGHT + count))[:, None]))


def _variance(variants: list[Variant], sample: int) -> float:
    """Of one clone's CCF."""
    values = [value for v in variants if v.ccf and (value := v.ccf[sample]) is not None]
    if len(values) > 2:
        mean = fmean(values)
        return pi / 2 * fmean([(value - mean) ** 2 for value in values]) / (len(values) - 1)
    reads = [(v.alt_reads[sample], v.ref_reads[sample]) for v in variants if v.alt_reads]
    alt, ref = sum(alt for alt, _ in reads), sum(ref for _, ref in reads)
    if alt and values:
        return fmean(values) ** 2 * ref / (alt * (alt + ref))
    return (values[0] - values[1]) ** 2 / 4 if len(values) == 2 else 0.0
