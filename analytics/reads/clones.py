"""Groups mutations into clones, where the input gives only their reads or CCFs."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.reads.confirm import confirm_orders
from evotrail.analytics.reads.counts import ReadCounts, counts_of
from evotrail.analytics.reads.mixture import cluster
from evotrail.analytics.reads.posteriors import Posterior, posteriors_of
from evotrail.model.genome import USUAL_COPIES, vaf_of
from evotrail.model.study import Clone, Fractions, Study


class _Set(NamedTuple):
    """Mutations outside the trunk that are absent from the same samples."""

    patient: int
    rows: Ints
    alt: Floats
    depth: Floats
    expected: Floats


def derive_clones(study: Study) -> None:
    waiting = [p for p in study.patients if p.source in ("reads", "ccf") and not p.clones]
    waiting = [patient for patient in waiting if not patient.has_too_many_to_order()]
    counted = [counts for patient in waiting if (counts := counts_of(patient, study))]
    if not counted:
        return
    cohort = list(zip(counted, posteriors_of(counted), strict=True))
    trunks = []
    sets: dict[int, list[_Set]] = defaultdict(list)
    for number, (counts, posterior) in enumerate(cohort):
        expected = _clonal_vafs(counts, posterior)
        if counts.patient.source == "reads":
            _set_fractions(counts, posterior, expected)
        trunk, others = _split(number, counts, posterior, expected, study)
        trunks.append(trunk)
        sets[len(counts.samples)] += others

    groups: dict[int, list[tuple[Ints, Floats]]] = defaultdict(list)
    for alike in filter(None, sets.values()):
        for mutations, labels in zip(alike, _components(alike), strict=True):
            for label in sorted(set(labels.tolist())):
                groups[mutations.patient].append(_group(mutations, labels == label))
    for number, counts in enumerate(counted):
        _name_clones(counts, trunks[number], groups[number])
    confirm_orders(cohort)
    unordered = sum(len(counts.patient.unordered) for counts in counted)
    study.note("pairs of drivers that read counts cannot order", count=unordered)


def _clonal_vafs(counts: ReadCounts, posterior: Posterior) -> Floats:
    """(mutation, sample): the VAF at a CCF of 1, on one copy."""
    copies = np.full(counts.alt.shape, USUAL_COPIES)
    in_segment = np.zeros((len(copies), 1), dtype=bool)
    for row, variant in enumerate(counts.variants):
        if variant.copies_stated and variant.major:
            copies[row], in_segment[row] = [variant.copies[n] for n in counts.samples], True
        elif variant.copies_stated or (variant.copies and counts.patient.source == "reads"):
            copies[row] = variant.copies[0]
    purity = posterior.purity
    vafs = np.where(in_segment, vaf_of(1, copies, purity), purity / copies)
    return np.asarray(np.minimum(vafs, 0.99))


def _set_fractions(counts: ReadCounts, posterior: Posterior, expected: Floats) -> None:
    """The samples' purities and the variants' CCFs."""
    for place, position in enumerate(counts.samples):
        sample = counts.patient.samples[position]
        sample.purity = round(float(posterior.purity[place]), 3)
        sample.estimated_purity = round(float(posterior.purity_by_reads[place]), 3)
    depth = np.where(counts.absent | (counts.depth == 0), np.nan, counts.depth)
    ccfs = _over_all_samples(np.minimum(counts.alt / depth / expected, 1), counts)
    for variant, ccf in zip(counts.variants, ccfs, strict=True):
        variant.ccf = ccf


def _split(
    number: int, counts: ReadCounts, posterior: Posterior, expected: Floats, study: Study
) -> tuple[Ints, list[_Set]]:
    inherited = posterior.germline > 0.5
    for row in np.flatnonzero(inherited).tolist():
        if counts.variants[row].driver:
            topic = "drivers unplaced, as purity cannot explain their VAF; they may be germline"
            study.note(topic, counts.variants[row].alteration)
    clonal = (posterior.clonal > 0.5) & ~inherited
    # Clonal wherever it was measured, and unknown elsewhere: it may or may not be in the trunk.
    missing = counts.depth == 0
    unknown = missing.any(axis=1) & (clonal | (posterior.clonal_in_sample | missing).all(axis=1))
    unknown &= ~inherited
    topic = "mutations unplaced: clonal where measured, and missing in another sample"
    study.note(topic, counts.patient.id, int(unknown.sum()))

    by_absence = defaultdict(list)
    for row in np.flatnonzero(~clonal & ~inherited & ~unknown).tolist():
        by_absence[counts.absent[row].tobytes()].append(row)
    depth = np.where(counts.absent, 0, counts.depth)
    alt = np.where(posterior.clonal_in_sample, depth * expected, counts.alt)  # clonal ones tie
    sets = [
        _Set(number, np.array(rows), alt[rows], depth[rows], expected[rows])
        for rows in by_absence.values()
    ]
    return np.flatnonzero(clonal & ~unknown), sets


def _components(sets: list[_Set]) -> list[Ints]:
    """For sets over equally many samples, each mutation's component."""
    sizes = np.array([len(mutations.rows) for mutations in sets])
    alt = np.concatenate([mutations.alt for mutations in sets])
    depth = np.concatenate([mutations.depth for mutations in sets])
    expected = np.concatenate([mutations.expected for mutations in sets])
    return np.split(cluster(alt, depth, expected, sizes), sizes.cumsum()[:-1])


def _group(mutations: _Set, members: Bools) -> tuple[Ints, Floats]:
    if_clonal = (mutations.depth * mutations.expected)[members].sum(axis=0)
    with np.errstate(invalid="ignore"):
        ccf = mutations.alt[members].sum(axis=0) / if_clonal
    return mutations.rows[members], np.minimum(ccf, 1)


def _largest_first(group: tuple[Ints, Floats]) -> tuple[float, int]:
    rows, ccf = group
    return -np.nansum(ccf), rows[0]


def _name_clones(counts: ReadCounts, trunk: Ints, groups: list[tuple[Ints, Floats]]) -> None:
    groups = [(rows, np.where(counts.absent[rows[0]], 0, ccf)) for rows, ccf in groups]
    groups.sort(key=_largest_first)
    if len(trunk):
        groups.insert(0, (trunk, np.ones(len(counts.samples))))
    ccfs = _over_all_samples(np.array([ccf for _, ccf in groups]), counts) if groups else []
    for number, ((rows, _), ccf) in enumerate(zip(groups, ccfs, strict=True), 1):
        is_trunk = number == 1 and len(trunk) > 0
        counts.patient.clones.append(Clone(str(number), ccf, is_trunk, derived=True))
        for row in rows.tolist():
            counts.variants[row].clone = str(number)


def _over_all_samples(values: Floats, counts: ReadCounts) -> list[Fractions]:
    """Rows over the measured samples, as rows over all of the patient's."""
    full = np.full((len(values), len(counts.patient.samples)), np.nan)
    full[:, counts.samples] = np.round(values, 3)
    cells = full.astype(object)
    cells[np.isnan(full)] = None
    return list(map(tuple, cells.tolist()))
