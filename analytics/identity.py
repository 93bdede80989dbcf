"""Decides which patients of two studies are the same people."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from evotrail.model.people import IMPLIED, Link, Record, Ruling

COMPARED = 200  # equal ids, and other patients, in the test of agreement
BEYOND_CHANCE = 1e-3
FAR_BETTER = 1 / 3  # of the way from chance agreement to full agreement
ENOUGH_TO_REFUTE = 5  # equal ids


def same_people(
    first: list[Record], second: list[Record], rules: Iterable[Ruling] = ()
) -> dict[str, str]:
    """The equal ids that are one person, with the evidence. `first` is the earlier study by id."""
    ours = {record.id: record for record in first}
    theirs = {record.id: record for record in second}
    equal = sorted(ours.keys() & theirs.keys(), key=lambda name: (crc32(name.encode()), name))
    if not equal:
        return {}
    p, gain = _agreement(ours, theirs, equal[:COMPARED])
    identical = len(ours) == len(theirs) == len(equal) and all(
        ours[n].hash == theirs[n].hash for n in equal
    )
    if identical or (p < BEYOND_CHANCE and gain > FAR_BETTER):
        found = dict.fromkeys(equal, "the studies' equal ids agree")
    else:
        refuted = len(equal) >= ENOUGH_TO_REFUTE and gain <= FAR_BETTER
        found = _one_by_one(
            [(ours[name], theirs[name]) for name in equal], [*first, *second], refuted
        )
    for rule in sorted(rules, key=lambda rule: rule.patient is not None):
        ruled = equal if rule.patient is None else {rule.patient}.intersection(equal)
        for name in ruled:
            found.pop(name, None)
            if rule.same:
                found[name] = "the user's word"
    return found


def _agreement(
    ours: dict[str, Record], theirs: dict[str, Record], equal: list[str]
) -> tuple[float, float]:
    """Against shuffled ids: a p-value, and how far agreement rises towards 1 (NaN if untold)."""
    others = sorted(theirs.keys() - set(equal))[: COMPARED - len(equal)]
    our_marks = [_marks(ours[name]) for name in equal]
    their_marks = [_marks(theirs[name]) for name in [*equal, *others]]
    # Only what both studies saw counts, as their assays may differ.
    we_saw, they_saw = set().union(*our_marks), set().union(*their_marks)
    column = {mark: position for position, mark in enumerate(we_saw & they_saw)}
    if not column:
        return 1.0, (0.0 if we_saw and they_saw else np.nan)
    a, b = _mark_matrix(our_marks, column), _mark_matrix(their_marks, column)
    shared = a @ b.T
    either = a.sum(axis=1)[:, None] + b.sum(axis=1) - shared
    informative = a.any(axis=1)
    similarity = (shared / np.maximum(either, 1))[informative]
    to_namesake = similarity[np.arange(len(similarity)), np.flatnonzero(informative)]
    gain = float((to_namesake.mean() - similarity.mean()) / max(1 - similarity.mean(), 1e-9))
    if gain <= FAR_BETTER:
        return 1.0, gain

    from scipy.special import gammaincc  # slow to import, and most loads never come here

    # Fisher's combination of each id's rank among the shuffles.
    evidence = -np.log((similarity >= to_namesake[:, None]).mean(axis=1)).sum()
    return float(gammaincc(len(to_namesake), evidence)), gain


def _mark_matrix(patients: list[set[object]], column: dict[object, int]) -> NDArray[np.float32]:
    matrix = np.zeros((len(patients), len(column)), dtype=np.float32)
    for row, marks in enumerate(patients):
        matrix[row, [column[mark] for mark in marks if mark in column]] = 1
    return matrix


def _marks(record: Record) -> set[object]:
    return {*record.drivers, *record.fingerprint}


def _one_by_one(
    pairs: list[tuple[Record, Record]], everyone: list[Record], ids_refuted: bool
) -> dict[str, str]:
    variants = Counter(mark for record in everyone for mark in record.fingerprint)
    samples = Counter(sample for record in everyone for sample in record.samples)
    found = {}
    for a, b in pairs:
        shared = set(a.fingerprint).intersection(b.fingerprint)
        private = sum(variants[mark] == 2 for mark in shared)
        # Hotspots can coincide, so one or two need the rest of the variants to agree as well.
        mostly = 2 * len(shared) >= len({*a.fingerprint, *b.fingerprint})
        variants_differ = a.fingerprint and b.fingerprint and not shared
        drivers_differ = a.drivers and b.drivers and set(a.drivers).isdisjoint(b.drivers)
        conflict = variants_differ or drivers_differ
        common = [name for name in set(a.samples).intersection(b.samples) if samples[name] == 2]
        if private > 2 or (private and mostly and (len(shared) > 1 or not ids_refuted)):
            found[a.id] = "a variant that no one else has"
        elif not conflict and any(_is_barcode(name, a.id, ids_refuted) for name in common):
            found[a.id] = "a sample id that no one else has"
    return found


def _is_barcode(sample: str, patient: str, ids_refuted: bool) -> bool:
    """S1 could be anyone's, and a name built from the patient's id says little more than the id."""
    if re.match(r"TCGA-|P-\d{7}", sample):  # issued centrally
        return True
    digits = len(re.findall(r"\d", sample.replace(patient, "")))
    return digits >= 4 and not (ids_refuted and patient in sample)


def link_people(direct: list[Link], records: dict[tuple[str, str], Record]) -> list[Link]:
    """Joins every two records of one person, from the one that yields to the one that counts."""
    if not direct:
        return []

    from scipy.cluster.hierarchy import DisjointSet  # slow to import, and most loads have no link

    evidence = {}
    people = DisjointSet()
    for link in direct:
        evidence[link.patient, frozenset((link.study, link.other))] = link.evidence
        one, other = (link.patient, link.study), (link.patient, link.other)
        people.add(one)
        people.add(other)
        people.merge(one, other)
    links = []
    for person in sorted(people.subsets(), key=min):
        name, _ = min(person)
        studies = [study for _, study in person]
        studies.sort(key=lambda study: records[study, name].preference())
        for earlier, later in combinations(studies, 2):
            reason = evidence.get((name, frozenset((earlier, later))), IMPLIED)
            links.append(Link(name, later, earlier, reason))
    return links
