"""Finds the orders that a patient's reads support, and keeps what the test of direction needs."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from evotrail.analytics.reads.counts import ReadCounts, counts_of
from evotrail.analytics.reads.likelihood import weights_as_text
from evotrail.analytics.reads.posteriors import Posterior, order_posteriors, posteriors_of
from evotrail.model.readings import READING_FIELDS
from evotrail.model.study import Study
from evotrail.model.thresholds import CONFIRMED

Z = 1.96
FOLD = 2  # between two subclones' VAFs; a copy change in one of them can give nearly that
PATIENTS_AT_ONCE = 2_000


def confirm_orders(cohort: list[tuple[ReadCounts, Posterior]]) -> None:
    """Sets each patient's `confirmed`, `unordered`, `readings` and `purity_weights`."""
    for first in range(0, len(cohort), PATIENTS_AT_ONCE):
        _confirm_batch(cohort[first : first + PATIENTS_AT_ONCE])


def confirm_again(study: Study, rename: Callable[[], None]) -> None:
    """For built patients whose hits `rename` gives other names. What was set aside stays so."""
    with_reads = (patient for patient in study.patients if patient.purity_weights)
    counted = [counts for patient in with_reads if (counts := counts_of(patient, study))]
    posteriors = posteriors_of(counted) if counted else []
    rename()
    confirm_orders(list(zip(counted, posteriors, strict=True)))


def _confirm_batch(cohort: list[tuple[ReadCounts, Posterior]]) -> None:
    readings, pairs, samples, asked, placements = [], [], [], [], []
    row = sample = 0
    for counts, posterior in cohort:
        patient, width = counts.patient, len(counts.samples)
        patient.purity_weights = weights_as_text(posterior.log_weights)
        tested = _earliest_hits(counts, posterior, counts.testable)
        patient.readings = {
            name: tuple(counts.readings[hit].ravel().tolist()) for name, hit in tested.items()
        }
        placed = _earliest_hits(counts, posterior, [bool(v.clone) for v in counts.variants])
        trunk = next((clone.id for clone in patient.clones if clone.trunk), None)
        early = {name for name, hit in placed.items() if counts.variants[hit].clone == trunk}
        late = {name: hit for name, hit in placed.items() if name not in early}
        placements.append((placed, early))
        patient.confirmed = _between_subclones(counts, late) if len(late) > 1 else []
        if early and late:
            start = {name: row + width * place for place, name in enumerate(placed)}
            readings.append(counts.readings[list(placed.values())].reshape(-1, READING_FIELDS))
            row += width * len(placed)
            for a, b in ((a, b) for a in early for b in late):
                pairs.append((start[a], start[b], sample))
                samples.append(width)
                asked.append((patient, a, b))
        sample += width

    if asked:
        weights = np.concatenate([posterior.log_weights for _, posterior in cohort])
        chances = order_posteriors(
            np.concatenate(readings), weights, np.array(pairs), np.array(samples)
        )
        for (patient, a, b), chance in zip(asked, chances.round(3).tolist(), strict=True):
            if chance > CONFIRMED:
                patient.confirmed.append((a, b, chance))
    for (counts, _), (placed, early) in zip(cohort, placements, strict=True):
        told_apart = {(min(a, b), max(a, b)) for a, b, _ in counts.patient.confirmed}
        counts.patient.unordered = [
            pair
            for pair in combinations(sorted(placed), 2)
            if pair not in told_apart and not early.issuperset(pair)
        ]


def _earliest_hits(counts: ReadCounts, posterior: Posterior, among: list[bool]) -> dict[str, int]:
    """For each driver, the row of its hit that is likeliest to be somatic and clonal."""
    rows = [row for row, variant in enumerate(counts.variants) if variant.driver and among[row]]
    is_somatic, clonal = (posterior.germline <= 0.5).tolist(), posterior.clonal.round(6).tolist()
    rows.sort(key=lambda row: (is_somatic[row], clonal[row]))
    return {counts.variants[row].alteration: row for row in rows}


def _between_subclones(counts: ReadCounts, hits: dict[str, int]) -> list[tuple[str, str, float]]:
    """The trees may order two subclonal drivers if, in some sample, one's VAF is twice the other's
    beyond sampling error. The rule is the same both ways round."""
    names, rows = list(hits), list(hits.values())
    alt, depth = counts.alt[rows] + 0.5, counts.depth[rows] + 1
    measured = counts.depth[rows] > 0
    level, variance = np.log(alt / depth), np.where(measured, 1 / alt - 1 / depth, np.inf)
    gap = level[:, None] - level - Z * np.sqrt(variance[:, None] + variance)
    only_first = (counts.alt[rows] > 0)[:, None] & counts.absent[rows]
    higher = ((gap > np.log(FOLD)) | only_first).any(axis=2)
    return [(names[a], names[b], 1.0) for a, b in np.argwhere(higher).tolist()]
