"""Segments from ASCAT, FACETS, Battenberg, Sequenza, PURPLE, TITAN, ABSOLUTE, CNVkit and .seg."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from evotrail.loaders.copy_number.builds import builds_named
from evotrail.loaders.copy_number.purity import PURITY_HEADINGS, SAMPLE_HEADINGS, purity_of
from evotrail.loaders.table import read_table
from evotrail.loaders.values import count, is_missing, number
from evotrail.model.errors import Faults, require
from evotrail.model.genome import Segment, chromosome_name

PLACE = {
    "chromosome": ["chromosome", "chr", "chrom", "seqnames", "contig"],
    "start": ["start", "startpos", "loc.start", "Start.bp", "Start_Position", "Start_Position.bp."],
    "end": ["end", "endpos", "loc.end", "End.bp", "End_Position", "End_Position.bp."],
}
# The first heading that a table has counts, so corrected values come before raw ones.
COPIES = {
    "major": [
        "Corrected_MajorCN",
        "nMajor",
        "MajorCN",
        "major_copy_number",
        "majorAlleleCopyNumber",
        "majorAllelePloidy",
        "nMaj1_A",
        "nMaj",
        "nA",
        "cn1",
        "modal.a2",
        "Modal_HSCN_2",
        "major",
        "A",
    ],
    "minor": [
        "Corrected_MinorCN",
        "nMinor",
        "MinorCN",
        "minor_copy_number",
        "minorAlleleCopyNumber",
        "minorAllelePloidy",
        "nMin1_A",
        "nMin",
        "nB",
        "cn2",
        "modal.a1",
        "Modal_HSCN_1",
        "lcn.em",
        "lcn",
        "Tumour_BCN",
        "minor",
        "B",
    ],
    "total": [
        "Corrected_Copy_Number",
        "tcn.em",
        "tcn",
        "CNt",
        "Tumour_TCN",
        "copy_number",
        "total_copy_number",
        "total_cn",
        "modal_total_cn",
        "modal_cn",
        "cn",
        "total",
    ],
    "log_ratio": [
        "seg.mean",
        "Segment_Mean",
        "log2",
        "cnlr.median",
        "Median_logR",
        "logR",
        "log2_ratio",
    ],
}
_SUBCLONES = {
    "second_major": ["nMaj2_A"],  # Battenberg's second state, and the share of the first
    "second_minor": ["nMin2_A"],
    "first_share": ["frac1_A"],
    "flag": ["subclonal", "subclonal.a1", "Subclonal_HSCN_a1"],  # ABSOLUTE
    "second_flag": ["subclonal.a2", "Subclonal_HSCN_a2"],
}
_OTHERS = {
    "cells": ["cf.em", "cf", "Cellular_Prevalence", "Cellular_Frequency"],  # FACETS and TITAN
    "sample": SAMPLE_HEADINGS,
    "purity": PURITY_HEADINGS,
    "ploidy": ["ploidy"],
    "build": ["NCBI_Build", "genome", "build", "assembly"],
}
CLONAL_SHARE = 0.8  # of the tumour's cells
LEAST_COPIES = -1  # PURPLE's estimates of a deletion fall a little below 0


@dataclass
class Profile:
    """One fit of one sample's segments."""

    file: Path
    sample: str  # empty if only the file's name says
    segments: list[Segment] = field(default_factory=list)
    purity: float | None = None
    builds: set[str] = field(default_factory=set)  # as the file states them

    def detail(self) -> int:
        """2 with alleles, 1 with total copies, and 0 with only log ratios."""
        segments = self.segments
        return any(s.minor is not None for s in segments) + any(s.copies for s in segments)


class _Fit(NamedTuple):
    """The cells that all rows of one profile share."""

    sample: str
    purity: str
    ploidy: str
    build: str


class _Row(NamedTuple):
    segment: Segment
    line: int
    cells: float | None  # the share that has this state, of all cells or of the tumour's


def read_segments(path: Path) -> list[Profile]:
    table = read_table(path, PLACE, COPIES | _SUBCLONES | _OTHERS)
    require(
        any(name in table for name in ("minor", "total", "log_ratio")),
        f"{path} has no column of copy numbers, such as nMajor and nMinor, tcn or seg.mean.",
    )
    faults = Faults()
    rows: dict[_Fit, list[_Row]] = defaultdict(list)
    states = zip(*(table[name] for name in (*COPIES, *_SUBCLONES)), strict=True)
    fits = zip(*(table[name] for name in _Fit._fields), strict=True)
    cells = zip(table.rows(*PLACE, "cells"), states, map(_Fit._make, fits), strict=True)
    for (line, chromosome, start, end, share), state, fit in cells:
        try:
            segment = Segment._make(_place(chromosome, start, end) + _copies(*state))
            rows[fit].append(_Row(segment, line, number(share, "the cells") if share else None))
        except ValueError as error:
            faults.add(str(error), path, line, fit.sample)
    profiles = []
    for fit, of_fit in rows.items():
        builds = builds_named(fit.build) or builds_named(path.name)
        try:
            segments = _apart(_with_subclones(of_fit), fit.sample)
            profiles.append(Profile(path, fit.sample, segments, purity_of(fit.purity), builds))
        except ValueError as error:
            faults.add(str(error), path, patient=fit.sample)
    _require_whole_fits(profiles, faults)
    faults.refuse_if_any()
    require(rows, f"{path} has no segments.")
    return profiles


def _require_whole_fits(profiles: list[Profile], faults: Faults) -> None:
    """A sample may have been fitted twice, but its purity cannot change along its genome."""
    by_sample = defaultdict(list)
    for profile in profiles:
        by_sample[profile.sample].append({segment.chromosome for segment in profile.segments})
    for sample, chromosomes in by_sample.items():
        if 2 * min(map(len, chromosomes)) <= len(set().union(*chromosomes)):
            problem = "its purity, ploidy or build differs from one segment to another"
            faults.add(problem, profiles[0].file, patient=sample)


def _place(chromosome: str, start_text: str, end_text: str) -> tuple[str, int, int]:
    start, end = count(start_text, "the start"), count(end_text, "the end")
    if is_missing(chromosome) or start is None or end is None:
        raise ValueError("a segment needs its chromosome, its start and its end")
    if end < start:
        raise ValueError(f"the segment ends ({end:,}) before it starts ({start:,})")
    return chromosome_name(chromosome), start, end


def alleles_of(
    major: float | None, minor: float | None, total: float | None
) -> tuple[float | None, float | None, float | None]:
    """The total, the major and the minor copies, from any two. The alleles come in either order.

    >>> alleles_of(0, 2, None), alleles_of(None, 1, 3), alleles_of(None, None, 1)
    ((2, 2, 0), (3, 2, 1), (1, 1, 0.0))
    """
    for copies in (major, minor, total):
        if copies is not None and copies < LEAST_COPIES:
            raise ValueError(f"a copy number cannot be {copies:g}; head log ratios seg.mean")
    known = [max(copies, 0) for copies in (major, minor) if copies is not None]
    total = None if total is None else max(total, 0)
    if len(known) == 1 and total is not None:
        if known[0] > total:
            raise ValueError(f"one allele has {known[0]:g} copies, of {total:g} in all")
        known.append(round(total - known[0], 6))
    if len(known) == 2:
        return round(sum(known), 6), max(known), min(known)
    return (total, total, 0.0) if total in (0, 1) else (total, None, None)


@lru_cache(maxsize=65_536)  # few states recur in many rows
def _copies(*texts: str) -> tuple[float | None, float | None, float | None, float | None, bool]:
    """A Segment's last fields, from the cells of COPIES and _SUBCLONES."""
    named = zip(texts, (*COPIES, *_SUBCLONES), strict=True)
    numbers = [number(text, f"the {name.replace('_', ' ')}") for text, name in named]
    major, minor, total, log_ratio, second_major, second_minor, share, *flags = numbers
    if share is not None and share < 0.5 and second_major is not None:
        major, minor, share = second_major, second_minor, 1 - share
    total, major, minor = alleles_of(major, minor, total)
    is_subclonal = any(flags) or (share is not None and share < CLONAL_SHARE)
    return total, major, minor, log_ratio if total is None else None, is_subclonal


def _with_subclones(rows: list[_Row]) -> list[_Row]:
    """The commonest change is taken to be in all of the tumour's cells."""

    def share_of(row: _Row) -> float | None:
        return None if (row.segment.major, row.segment.minor) == (1, 1) else row.cells

    shares = [share for share in map(share_of, rows) if share]
    if not shares:
        return rows
    # FACETS writes 1 where it has no estimate.
    least = CLONAL_SHARE * max((share for share in shares if share < 1), default=1)
    least = CLONAL_SHARE if 2 * shares.count(1) > len(shares) else least
    return [
        row._replace(segment=row.segment._replace(subclonal=True))
        if (share_of(row) or 1) < least
        else row
        for row in rows
    ]


def _apart(rows: list[_Row], sample: str) -> list[Segment]:
    """Sorted. A base that two neighbours share, as in a BED file, stays with the first."""
    segments: list[Segment] = []
    last_line = 0
    for segment, line, _ in sorted(rows, key=lambda row: (row.segment[:3], str(row.segment))):
        last = segments[-1] if segments else None
        if last and last.chromosome == segment.chromosome and segment.start <= last.end:
            if segment.start < last.end and segment[3:] != last[3:]:
                problem = (
                    f"the segment of row {line} overlaps that of row {last_line} on chromosome "
                    f"{segment.chromosome}, with other copy numbers"
                )
                hint = "" if sample else "; a table of several samples needs a column `sample`"
                raise ValueError(problem + hint)
            segment = segment._replace(start=last.end + 1)
        if segment.start <= segment.end:
            segments.append(segment)
            last_line = line
    return segments
