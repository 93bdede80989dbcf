"""What each patient's later samples have that its earlier ones lack, and the reverse."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control, fisher_exact, random_table

from evotrail.analytics.arrays import Ints
from evotrail.analytics.evidence.tails import log_upper_tails, p_of, terms_of
from evotrail.model.study import Patient, Variant
from evotrail.model.timing import FROM_SEGMENTS

FEWEST_READS = 3  # show a variant that was not called
MISSED = 0.05  # a sample is too shallow if it would show no variant read more often than this
TABLES_DRAWN = 9_999
COLUMNS = ["alteration", "patients", "shared", "gained", "lost", "p", "fdr", "p_beyond_burden"]


class Pair(NamedTuple):
    """A patient, and the places of its samples on each side."""

    patient: Patient
    earlier: list[int]
    later: list[int]
    assayed: Collection[str]


def _presence(patient: Patient, hit: Variant, place: int) -> bool | None:
    """In one sample. None is unknown."""
    sample = patient.samples[place].id
    if sample in hit.unassayed_in:
        return None
    alt, ref = (hit.alt_reads[place], hit.ref_reads[place]) if hit.alt_reads else (0, 0)
    ccf = hit.ccf[place] if hit.ccf else None
    is_called = sample in hit.seen_in if hit.seen_in else bool(ccf)
    if alt >= FEWEST_READS or (is_called and (alt or not ref)):
        return True
    if alt + ref:
        reads = zip(hit.alt_reads, hit.ref_reads, strict=True)
        vaf = max(a / (a + r) for a, r in reads if a + r)
        return None if (1 - vaf) ** (alt + ref) > MISSED else False
    return False if hit.seen_in or ccf is not None else None


def _sides(pair: Pair, hits: Sequence[Variant]) -> tuple[bool | None, bool | None]:
    def side(places: list[int]) -> bool | None:
        by_hit = [[_presence(pair.patient, hit, place) for place in places] for hit in hits]
        if any(map(any, by_hit)):
            return True
        return False if all(False in found for found in by_hit) else None

    return side(pair.earlier), side(pair.later)


def _two_sided(chances: list[float], gained: int) -> float:
    """Each change is a gain with its chance."""
    if not chances:
        return np.nan
    either_way = terms_of([np.array(chances), 1 - np.array(chances)])
    tails = log_upper_tails(either_way, np.array([gained, len(chances) - gained]))
    return min(1.0, 2 * p_of(tails.min()))


def gained(pairs: list[Pair]) -> pd.DataFrame:
    """A row for each driver that some pair could be judged for, by p."""
    outcomes = defaultdict(list)
    unknown: dict[str, int] = defaultdict(int)
    for pair in pairs:
        # A doubling or an arm event is stored for the patient, and not for each of its samples.
        hits = [hit for hit in pair.patient.variants if hit.variant != FROM_SEGMENTS]
        each = [_sides(pair, [hit]) for hit in hits]
        gains, losses = each.count((False, True)), each.count((True, False))
        by_samples = len(pair.later) / (len(pair.earlier) + len(pair.later))
        for name in {hit.alteration for hit in hits if hit.driver}:
            rows = [n for n, hit in enumerate(hits) if hit.driver and hit.alteration == name]
            sides = _sides(pair, [hits[row] for row in rows])
            if None in sides:
                unknown[name] += 1
                continue
            its = [each[row] for row in rows]
            other_gains = gains - its.count((False, True))
            others = other_gains + losses - its.count((True, False))
            outcomes[name].append((sides, by_samples, (other_gains + by_samples) / (others + 1)))

    table = []
    for name, found in outcomes.items():
        seen = [sides for sides, *_ in found]
        counts = [seen.count(kind) for kind in ((True, True), (False, True), (True, False))]
        changes = [chances for (earlier, later), *chances in found if earlier != later]
        p, p_beyond = (_two_sided([c[kind] for c in changes], counts[1]) for kind in (0, 1))
        assayed = sum(name in pair.assayed for pair in pairs)
        if any(counts):
            table.append((name, assayed - unknown[name], *counts, p, np.nan, p_beyond))
    frame = pd.DataFrame(table, columns=COLUMNS)
    if (tested := frame["p"].notna()).any():
        frame.loc[tested, "fdr"] = false_discovery_control(frame["p"][tested])
    ascending = [True, False, False, True]
    by = ["p", "gained", "shared", "alteration"]
    return frame.sort_values(by, ascending=ascending, ignore_index=True)


def p_of_differences(table: pd.DataFrame) -> "pd.Series[float]":
    """For several strata's rows: whether each alteration's share of gains differs among them."""
    by_name = table.groupby("alteration")
    p_of_name = {
        name: _p_of_table(rows[["gained", "lost"]].to_numpy(int)) for name, rows in by_name
    }
    return table["alteration"].map(p_of_name)


def _p_of_table(counts: Ints) -> float:
    """Fisher's test, as the counts are small. Beyond two strata it draws tables."""
    counts = counts[counts.any(axis=1)]
    if len(counts) < 2:
        return np.nan
    if len(counts) == 2 or not counts.any(axis=0).all():
        return float(fisher_exact(counts[:2]).pvalue)
    tables = random_table(counts.sum(axis=1), counts.sum(axis=0), seed=0)
    drawn = tables.logpmf(tables.rvs(TABLES_DRAWN))
    return float((1 + (drawn <= tables.logpmf(counts) + 1e-9).sum()) / (1 + TABLES_DRAWN))
