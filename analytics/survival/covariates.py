"""Patients' survival, with what every comparison of it allows for."""

from statistics import fmean
from typing import Any

import numpy as np

from evotrail.analytics.arrays import Bools, Floats
from evotrail.analytics.survival.baseline import Baseline
from evotrail.analytics.survival.cox import Outcomes
from evotrail.model.alterations import SEGMENT_KINDS, Alteration
from evotrail.model.cohorts import Case, Survivors
from evotrail.model.errors import InputError, require
from evotrail.model.notes import Notes
from evotrail.model.timing import has_segments

MOST_LABELS = 30  # of a column of text


def baseline_of(cohort: Survivors) -> tuple[Baseline, Bools]:
    """It allows for the number of drivers and the cohort's columns. Also says who has them all."""
    cases = cohort.cases
    usable = np.array([None not in case.values for case in cases], dtype=bool)
    months = np.array([case.values[0] or 0 for case in cases], dtype=float)
    event = np.array([bool(case.values[1]) for case in cases], dtype=bool)
    strata = {stratum: n for n, stratum in enumerate(sorted({case.stratum() for case in cases}))}
    stratum = np.array([strata[case.stratum()] for case in cases], dtype=np.int64)

    burdens = np.array([_burdens(case) for case in cases], dtype=float).reshape(-1, 2).T
    covariates = [*burdens, *np.log1p(burdens)]  # the first few drivers may count for more
    for place, column in enumerate(cohort.columns, 2):
        covariates += _encoded(column, [case.values[place] for case in cases])
    return Baseline(Outcomes(months, event, stratum), np.column_stack(covariates)), usable


def _burdens(case: Case) -> tuple[int, int]:
    """Its drivers, and apart from them the dozens of events that segments give."""
    if not has_segments(case.panels):
        return len(case.drivers), 0
    events = sum(Alteration.parse(name).kind in SEGMENT_KINDS for name in case.drivers)
    return len(case.drivers) - events, events


def sampling_of(cases: list[Case]) -> Floats:
    """More samples, and purer ones, show more orders. They also come from other tumours."""
    rows = []
    for case in cases:
        known = [purity for purity in case.purities if purity is not None]
        samples = len(case.purities)
        rows.append((samples, np.log1p(samples), bool(known), fmean(known or [0])))
    return np.array(rows, dtype=float).reshape(-1, 4)


def note_unusable(cohort: Survivors, endpoint: str, notes: Notes) -> None:
    with_outcome = [case for case in cohort.cases if None not in case.values[:2]]
    lacking = {endpoint.upper(): len(cohort.cases) - len(with_outcome)}
    for place, column in enumerate(cohort.columns, 2):
        lacking[column] = sum(case.values[place] is None for case in with_outcome)
    if counts := [f"{count:,} with no {name}" for name, count in lacking.items() if count]:
        notes.inform(f"Left out of the comparison: {', '.join(counts)}.")


def _encoded(column: str, values: list[Any]) -> list[Floats]:
    """Numbers as they are, and text as a 0/1 column for each label."""
    texts = sorted({value for value in values if isinstance(value, str)})
    numbers = {value for value in values if isinstance(value, int | float)}
    if texts and len(numbers) > MOST_LABELS:
        raise InputError(
            f"--adjust {column} mixes numbers with text, such as {texts[0]!r}. Correct or empty "
            "those cells, and load the table again with --replace."
        )
    if numbers and not texts:
        x = np.array([value or 0 for value in values], dtype=float)
        return [x / (x.std() or 1)]
    labels = np.array([str(value).strip().casefold() for value in values])
    distinct = np.unique(labels)
    require(
        len(distinct) <= MOST_LABELS,
        f"--adjust {column} has {len(distinct):,} labels, and the limit is {MOST_LABELS}.",
    )
    return [(labels == label).astype(float) for label in distinct]
