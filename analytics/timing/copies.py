"""Gives each mutation the copy numbers at its locus, and weighs them against its reads."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Floats
from evotrail.analytics.timing.multiplicity import ON_MORE, ON_ONE, ON_TWO, weigh_copies
from evotrail.model.genome import Locus, Segment, vaf_of
from evotrail.model.study import Patient, Study, Variant

MOST_COPIES = 100  # of an allele; no read count tells more apart


class Weighed(NamedTuple):
    """The mutations of a patient that have reads and copy numbers wherever they were seen."""

    variants: list[Variant]
    states: Floats  # (mutation, major or minor), in the first sample that shows it
    chances: Floats  # (mutation, what it may be): the mean over those samples


def locate(patient: Patient, study: Study) -> None:
    """Sets `major` and `minor` from each sample that has segments."""
    with_segments = [n for n, sample in enumerate(patient.samples) if sample.segments]
    if not with_segments:
        return
    unknown = (None,) * len(patient.samples)
    outside = 0
    for variant in patient.variants:
        if not (locus := variant.locus):
            continue
        major, minor = list(variant.major or unknown), list(variant.minor or unknown)
        for place in with_segments:
            segment = _segment_at(locus, patient.samples[place].segments)
            outside += segment is None
            major[place], minor[place] = segment.whole_alleles() if segment else (None, None)
        is_known = any(copies is not None for copies in major)
        variant.major, variant.minor = (tuple(major), tuple(minor)) if is_known else ((), ())
    study.note("mutations in no segment, which are not timed", count=outside)


def _segment_at(locus: Locus, segments: list[Segment]) -> Segment | None:
    after = bisect_right(segments, (locus.chromosome, locus.position + 1))
    return segments[after - 1] if after and segments[after - 1].holds(locus) else None


def weigh(patient: Patient, study: Study) -> Weighed | None:
    """Sets each sample's `segments_fit`. None if any sample's VAFs contradict its segments."""
    is_woman = patient.sex() == "female"
    variants = [variant for variant in patient.variants if _can_be_weighed(variant, is_woman)]
    if not variants:
        return Weighed([], np.zeros((0, 2)), np.zeros((0, 6)))
    # (mutation, alt or ref or major or minor, sample); in an order that the rows' has no part in
    variants.sort(key=lambda hit: (hit.variant, hit.alt_reads, hit.ref_reads))
    numbers = np.array([(v.alt_reads, v.ref_reads, v.major, v.minor) for v in variants], float)
    alt, ref, major, minor = numbers.transpose(1, 0, 2)
    major, minor = np.minimum(major, MOST_COPIES), np.minimum(minor, MOST_COPIES)
    is_indel = np.array([variant.is_indel() for variant in variants])
    seen = alt > 0

    chances, mutant_copies = np.zeros((*alt.shape, 6)), np.full(alt.shape, np.nan)
    for place in np.flatnonzero(seen.any(axis=0)).tolist():
        sample, rows = patient.samples[place], seen[:, place]
        columns = [values[rows, place] for values in (alt, alt + ref, major, minor)]
        found = weigh_copies(np.column_stack([*columns, is_indel[rows]]), sample.stated_purity)
        sample.segments_fit = not found.contradict(sample.stated_purity)
        if not sample.segments_fit:
            study.note(
                "samples whose VAFs contradict their segments; they give no timing", sample.id
            )
        chances[rows, place] = _on_possible_copies(found.chances, major[rows, place])
        on_one = vaf_of(1, columns[2] + columns[3], found.purity)
        by_vaf = np.clip(np.rint(columns[0] / columns[1] / on_one), 3, columns[2].clip(3))
        likeliest = chances[rows, place][:, [ON_ONE, ON_TWO, ON_MORE]].argmax(axis=1)
        mutant_copies[rows, place] = np.choose(likeliest, [1, 2, by_vaf])
    if any(sample.segments_fit is False for sample in patient.samples):
        return None

    for variant, row in zip(variants, mutant_copies.tolist(), strict=True):
        variant.mutant_copies = tuple(None if np.isnan(copies) else copies for copies in row)
        _state_copies(variant, patient)
    each, first = np.arange(len(variants)), seen.argmax(axis=1)
    states = np.column_stack([major[each, first], minor[each, first]])
    return Weighed(variants, states, chances.sum(axis=1) / seen.sum(axis=1)[:, None])


def _can_be_weighed(variant: Variant, is_woman: bool) -> bool:
    """Callers disagree about a man's X, and a mutation on no copy shows a wrong segment."""
    if not (variant.major and any(variant.alt_reads)):
        return False
    locus = variant.locus
    if locus and locus.chromosome in ("X", "Y") and not is_woman:
        return False
    return all(
        major or not alt for alt, major in zip(variant.alt_reads, variant.major, strict=True)
    )


def _on_possible_copies(chances: Floats, major: Floats) -> Floats:
    chances[major < 2, ON_ONE] += chances[major < 2, ON_TWO]
    chances[major < 2, ON_TWO] = 0
    return chances


def _state_copies(variant: Variant, patient: Patient) -> None:
    """So that its CCF and its clone allow for them. A caller's own CCFs do so already."""
    if patient.source == "reads" and not patient.clones:
        alleles = zip(variant.major, variant.minor, variant.copies, strict=True)
        variant.copies = tuple((a or 0) + (b or 0) or usual for a, b, usual in alleles)
        variant.copies_stated = True
