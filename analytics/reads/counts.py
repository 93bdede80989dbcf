"""One patient's mutations as readings, whether the input gave read counts or CCFs."""

from dataclasses import dataclass

import numpy as np

from evotrail.analytics.arrays import Bools, Floats
from evotrail.analytics.reads.foreign import LOW_VAF, is_blood_cancer, suspicion_of
from evotrail.analytics.reads.likelihood import CALLER_SD, PATHOLOGIST_SD
from evotrail.model.alterations import Alteration, Kind
from evotrail.model.readings import MOST_COPIES, READING_FIELDS, Traits
from evotrail.model.study import Patient, Study, Variant

NOMINAL_DEPTH = 100  # how exact a supplied CCF is taken to be, where it has no read counts
SHARED_ABSENCE = 3  # fewer mutations missing from the same samples may be missed calls

Reading = tuple[float, float, int, int]
# As plain numbers, since flags are slow to combine.
_DRIVER, _INDEL, _ONE_COPY, _AMPLIFIED, _SUPPLIED, _CORRECTED, _SEVERAL_SAMPLES, _UNCALLED = map(
    int, Traits
)


@dataclass
class ReadCounts:
    """Over the samples in which anything was seen."""

    patient: Patient
    variants: list[Variant]
    samples: list[int]
    readings: Floats  # (mutation, sample, field); the depth is 0 where it was not measured
    absent: Bools  # (mutation, sample): not called, and shared by enough mutations to mean that
    testable: list[bool]  # False: a low VAF would have been set aside

    @property
    def alt(self) -> Floats:
        return self.readings[..., 0]

    @property
    def depth(self) -> Floats:
        return self.readings[..., 1]

    def stated_purities(self) -> list[tuple[float, float]]:
        """Each sample's, or NaN, with its SD. A caller's CCFs have purity taken out."""
        if self.patient.source == "reads":
            samples = [self.patient.samples[position] for position in self.samples]
            return [(sample.stated_purity or np.nan, PATHOLOGIST_SD) for sample in samples]
        by_sample = self.readings[..., 3].T.astype(np.int64) & _CORRECTED
        return [(1.0 if corrected.any() else np.nan, CALLER_SD) for corrected in by_sample]


def counts_of(patient: Patient, study: Study) -> ReadCounts | None:
    """Leaves out, and notes, the calls that are likely from blood or wrongly mapped."""
    supplied = patient.source == "ccf"
    blood_cancer, amplified = is_blood_cancer(patient, study.cancer_type), _amplified_in(patient)
    kept = []
    for variant in patient.variants:
        if any(variant.ccf if supplied else variant.alt_reads):
            readings = _readings_of(variant, supplied, variant.alteration in amplified)
            suspicion = suspicion_of(variant, blood_cancer)
            if suspicion and all(alt <= LOW_VAF * depth for alt, depth, *_ in readings):
                study.note(suspicion.value, variant.alteration)
            else:
                kept.append((readings, variant, suspicion is None))
    if not kept:
        return None
    # So that neither row order nor, short of a full tie, names play a part.
    kept.sort(key=lambda row: (row[0], row[1].seen_in, row[1].unassayed_in, row[1].variant))
    variants = [variant for _, variant, _ in kept]
    table = np.array([row[0] for row in kept], dtype=float).reshape(len(kept), -1, READING_FIELDS)

    samples, absent = [0], np.zeros((len(kept), 1), dtype=bool)
    if len(patient.samples) > 1:
        samples = np.flatnonzero((table[..., 0] > 0).any(axis=0)).tolist()
        table = table[:, samples]
        uncalled = _uncalled(variants, [patient.samples[position].id for position in samples])
        absent = _shared_by_enough(uncalled)
        table[..., 3] += _UNCALLED * (uncalled & ~absent)
        depth = table[..., 1]
        usual_depth = np.nanmedian(np.where(depth > 0, depth, np.nan), axis=0)
        table[..., 1] = np.where(absent, usual_depth, depth)
    if len(samples) > 1:
        table[..., 3] += _SEVERAL_SAMPLES
    return ReadCounts(patient, variants, samples, table, absent, [row[2] for row in kept])


def _readings_of(variant: Variant, supplied: bool, amplified: bool) -> list[Reading]:
    traits = 0
    if variant.driver:
        traits |= _DRIVER
    if variant.is_indel():
        traits |= _INDEL
    if amplified:
        traits |= _AMPLIFIED
    if variant.alt_reads and variant.copies_stated:
        totals = [min(max(round(copies), 1), MOST_COPIES) for copies in variant.copies]
        reads = zip(variant.alt_reads, variant.ref_reads, totals, strict=True)
        return [(alt, alt + ref, total, traits) for alt, ref, total in reads]
    if not supplied:
        if variant.copies and variant.copies[0] == 1:
            traits |= _ONE_COPY
        counts = zip(variant.alt_reads, variant.ref_reads, strict=True)
        return [(alt, alt + ref, 0, traits) for alt, ref in counts]
    none = (0,) * len(variant.ccf)
    values = zip(variant.ccf, variant.alt_reads or none, variant.ref_reads or none, strict=True)
    return [_supplied_reading(ccf, alt, ref, traits | _SUPPLIED) for ccf, alt, ref in values]


def _supplied_reading(ccf: float | None, alt: int, ref: int, traits: int) -> Reading:
    """A CCF as reads at half its value: as exact as its own reads, or else of a nominal depth.

    >>> _supplied_reading(0.5, 0, 0, 0)
    (25.0, 100, 0, 0)
    >>> _supplied_reading(0.5, 10, 90, 0)[:2]
    (8.333, 33.333)
    """
    if ccf is None:
        return 0, 0, 0, traits
    vaf = ccf / 2
    if not (alt and vaf):
        return round(vaf * NOMINAL_DEPTH, 3), NOMINAL_DEPTH, 0, traits
    equivalent = alt * (1 - vaf) / max(ref / (alt + ref), 0.05)
    return round(equivalent, 3), round(equivalent / vaf, 3), 0, traits | _CORRECTED


def _uncalled(variants: list[Variant], samples: list[str]) -> Bools:
    """(mutation, sample): assayed, and with no row."""
    missed = [[bool(v.seen_in) and name not in v.seen_in for name in samples] for v in variants]
    assayed = [[name not in v.unassayed_in for name in samples] for v in variants]
    return np.asarray(np.array(missed) & np.array(assayed))


def _shared_by_enough(uncalled: Bools) -> Bools:
    if not uncalled.any():
        return uncalled
    _, pattern, sharing = np.unique(uncalled, axis=0, return_inverse=True, return_counts=True)
    return np.asarray(uncalled & (sharing[pattern] >= SHARED_ABSENCE)[:, None])


def _amplified_in(patient: Patient) -> set[str]:
    alterations = (Alteration.parse(variant.alteration) for variant in patient.variants)
    return {str(found.gene) for found in alterations if found.kind is Kind.AMPLIFICATION}
