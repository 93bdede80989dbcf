"""Groups the mutations of a MAF into clones."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.reads.fractions import ReadCounts, counts_of, spread
from evotrail.analytics.reads.guard import unordered_pairs
from evotrail.analytics.reads.mixture import cluster
from evotrail.model.study import Clone, Patient, Study


class _Set(NamedTuple):
    """Mutations outside the trunk that are absent from the same samples."""

    patient: int
    rows: Ints
    alt: Floats
    depth: Floats
    expected: Floats


def derive_clones(study: Study) -> None:
    counted: list[tuple[Patient, ReadCounts, Ints]] = []
    sets: dict[int, list[_Set]] = defaultdict(list)
    for patient in study.patients:
        if patient.source not in ("reads", "ccf") or patient.clones:
            continue
        counts = counts_of(patient)
        if counts:
            trunk, others = _split(len(counted), counts, study, patient)
            counted.append((patient, counts, trunk))
            sets[len(counts.samples)] += others

    groups: dict[int, list[tuple[Ints, Floats]]] = defaultdict(list)
    for alike in filter(None, sets.values()):
        for mutations, labels in zip(alike, _components(alike), strict=True):
            for label in sorted(set(labels.tolist())):
                groups[mutations.patient].append(_group(mutations, labels == label))

    for number, (patient, counts, trunk) in enumerate(counted):
        _name_clones(patient, counts, trunk, groups[number])
        if patient.source == "reads":
            patient.unordered = unordered_pairs(patient, counts, study.suppressors)
            study.note(
                "pairs of drivers that read counts cannot order", count=len(patient.unordered)
            )


def _components(sets: list[_Set]) -> list[Ints]:
    """For sets over equally many samples, each mutation's component."""
    sizes = np.array([len(mutations.rows) for mutations in sets])
    alt = np.concatenate([mutations.alt for mutations in sets])
    depth = np.concatenate([mutations.depth for mutations in sets])
    expected = np.concatenate([mutations.expected for mutations in sets])
    return np.split(cluster(alt, depth, expected, sizes), sizes.cumsum()[:-1])


def _split(
    number: int, counts: ReadCounts, study: Study, patient: Patient
) -> tuple[Ints, list[_Set]]:
    clonal, measured = counts.clonal, counts.depth > 0
    in_trunk = clonal.all(axis=1)
    # Clonal wherever it was measured, and unknown elsewhere: it may or may not be in the trunk.
    unknown = ~in_trunk & (clonal | ~measured).all(axis=1) & ~counts.absent.any(axis=1)
    topic = "mutations unplaced: clonal where measured, and missing in another sample"
    study.note(topic, patient.id, int(unknown.sum()))

    alt = np.where(clonal, counts.depth * counts.expected, counts.alt)  # clonal mutations tie
    by_absence = defaultdict(list)
    for row in np.flatnonzero(~in_trunk & ~unknown).tolist():
        by_absence[counts.absent[row].tobytes()].append(row)
    sets = [
        _Set(number, np.array(rows), alt[rows], counts.depth[rows], counts.expected[rows])
        for rows in by_absence.values()
    ]
    return np.flatnonzero(in_trunk), sets


def _group(mutations: _Set, members: Bools) -> tuple[Ints, Floats]:
    if_clonal = (mutations.depth * mutations.expected)[members].sum(axis=0)
    with np.errstate(invalid="ignore"):
        ccf = mutations.alt[members].sum(axis=0) / if_clonal
    return mutations.rows[members], np.minimum(ccf, 1)


def _largest_first(group: tuple[Ints, Floats]) -> tuple[float, int]:
    rows, ccf = group
    return -np.nansum(ccf), rows[0]


def _name_clones(
    patient: Patient, counts: ReadCounts, trunk: Ints, groups: list[tuple[Ints, Floats]]
) -> None:
    groups = [(rows, np.where(counts.absent[rows[0]], 0, ccf)) for rows, ccf in groups]
    groups.sort(key=_largest_first)
    if len(trunk):
        groups.insert(0, (trunk, np.ones(len(counts.samples))))
    ccfs = spread(np.array([ccf for _, ccf in groups]), counts, patient) if groups else []
    for number, ((rows, _), ccf) in enumerate(zip(groups, ccfs, strict=True), 1):
        is_trunk = number == 1 and len(trunk) > 0
        patient.clones.append(Clone(str(number), ccf, is_trunk, derived=True))
        for row in rows.tolist():
            counts.variants[row].clone = str(number)
