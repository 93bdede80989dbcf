"""One patient's read counts as arrays, with purity, CCFs and which mutations are clonal."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from evotrail.analytics.arrays import Bools, Floats
from evotrail.model.alterations import Alteration, Kind
from evotrail.model.study import Patient, Variant

CLONAL_BOUND = 0.9  # a mutation is clonal if its CCF could be this high
CONFIDENCE = 0.975
NOMINAL_DEPTH = 100  # how exact a supplied CCF is taken to be, where it has no read counts
SHARED_ABSENCE = 3  # fewer mutations missing from the same samples may be missed calls


@dataclass
class ReadCounts:
    """Arrays are (mutation, sample), over the samples in which anything was measured."""

    variants: list[Variant]
    samples: list[int]
    alt: Floats
    depth: Floats  # 0 where not measured
    expected: Floats  # the VAF at a CCF of 1
    absent: Bools  # not called, and shared by enough mutations to mean that

    @property
    def ccf(self) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.minimum(self.alt / self.depth / self.expected, 1)

    @property
    def clonal(self) -> Bools:
        highest = betaincinv(self.alt + 1, self.depth - self.alt + 1, CONFIDENCE)
        return np.asarray((highest >= CLONAL_BOUND * self.expected) & (self.alt > 0))


def counts_of(patient: Patient) -> ReadCounts | None:
    """For read counts, also sets the samples' purities and the variants' CCFs."""
    supplied = patient.source == "ccf"
    variants = [v for v in patient.variants if any(v.ccf if supplied else v.alt_reads)]
    if not variants:
        return None
    variants.sort(key=_by_measurements)
    nothing = (0,) * len(patient.samples)
    alt = np.array([v.alt_reads or nothing for v in variants], dtype=float)
    depth = alt + [v.ref_reads or nothing for v in variants]
    copies = np.array([v.copies for v in variants], dtype=float)
    if supplied:
        ccf = np.array([v.ccf for v in variants], dtype=float)
        depth = np.where(np.isnan(ccf), 0, np.where(depth > 0, depth, NOMINAL_DEPTH))
        with np.errstate(divide="ignore", invalid="ignore"):
            implied = np.where((alt > 0) & (ccf > 0), alt / depth / ccf, 0.5)
        expected = np.minimum(implied, 0.99)
        alt = np.nan_to_num(ccf) * expected * depth
    else:
        expected = np.minimum(_purities(patient, variants, alt, depth, copies) / copies, 0.99)

    samples = np.flatnonzero((alt > 0).any(axis=0))
    names = [patient.samples[sample].id for sample in samples]
    absent = _absent(variants, names)
    expected = np.nan_to_num(expected[:, samples], nan=0.5)
    counts = ReadCounts(
        variants, samples.tolist(), alt[:, samples], depth[:, samples], expected, absent
    )
    if not supplied:
        for variant, values in zip(variants, spread(counts.ccf, counts, patient), strict=True):
            variant.ccf = values
    return counts


def _absent(variants: list[Variant], samples: list[str]) -> Bools:
    """(mutation, sample): assayed but not called, like enough other mutations."""
    missed = [[bool(v.seen_in) and name not in v.seen_in for name in samples] for v in variants]
    assayed = [[name not in v.unassayed_in for name in samples] for v in variants]
    uncalled: Bools = np.array(missed) & np.array(assayed)
    if uncalled.any():
        _, pattern, sharing = np.unique(uncalled, axis=0, return_inverse=True, return_counts=True)
        uncalled &= (sharing[pattern] >= SHARED_ABSENCE)[:, None]
    return uncalled


def _by_measurements(variant: Variant) -> tuple[object, ...]:
    """So that neither row order nor names play a part."""
    reads = (variant.alt_reads, variant.ref_reads)
    return reads, str(variant.ccf), variant.copies, variant.unassayed_in, variant.seen_in


def spread(values: Floats, counts: ReadCounts, patient: Patient) -> list[tuple[float | None, ...]]:
    """Rows over the measured samples, as rows over all of the patient's."""
    full = np.full((len(values), len(patient.samples)), np.nan)
    full[:, counts.samples] = np.round(values, 6)
    cells = full.astype(object)
    cells[np.isnan(full)] = None
    return list(map(tuple, cells.tolist()))


def amplified_in(patient: Patient) -> set[str]:
    alterations = (Alteration.parse(variant.alteration) for variant in patient.variants)
    return {str(found.gene) for found in alterations if found.kind is Kind.AMPLIFICATION}


def _purities(
    patient: Patient, variants: list[Variant], alt: Floats, depth: Floats, copies: Floats
) -> Floats:
    amplified = amplified_in(patient)
    ordinary = np.array([variant.alteration not in amplified for variant in variants])
    purities = np.full(len(patient.samples), np.nan)
    for position, sample in enumerate(patient.samples):
        called = alt[:, position] > 0
        rows = called & ordinary if (called & ordinary).any() else called
        if rows.any():
            implied = copies[rows, position] * alt[rows, position] / depth[rows, position]
            sample.estimated_purity = max(
                1e-6, round(min(1.0, float(np.quantile(implied, 0.75))), 6)
            )
            # An overstated purity would make the trunk look subclonal.
            sample.purity = min(sample.estimated_purity, sample.stated_purity or 1.0)
            purities[position] = sample.purity
    return purities
