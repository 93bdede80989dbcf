"""Tables and curves that compare the survival of groups of patients."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.genotypes import matrix_of
from evotrail.analytics.survival.comparison import (
    hazard_ratio,
    kaplan_meier,
    log_rank,
    median_months,
)
from evotrail.analytics.survival.cox import Outcomes
from evotrail.analytics.survival.risk import outcomes_of
from evotrail.model.cohorts import Case, Survivors
from evotrail.model.names import Edge
from evotrail.model.notes import Notes
from evotrail.model.selection import Key


def by_group(
    cases: list[Case], groups: Ints, rules: Mapping[int, str], endpoint: str | None
) -> pd.DataFrame:
    """For groups that were not chosen on these outcomes. Group 0 is not tested."""
    outcomes, usable = outcomes_of(cases)
    tested = usable & (groups > 0)
    p, test = log_rank(groups[tested], outcomes.rows(tested))
    rows = []
    for group in sorted(set(groups.tolist())):
        members = outcomes.rows(usable & (groups == group))
        sizes = {"patients": int((groups == group).sum()), "with_survival": len(members.event)}
        tests = {"p": p, "test": test, "endpoint": endpoint, "rule": rules.get(group, "unassigned")}
        rows.append({"group": group} | sizes | _events_and_median(members) | tests)
    return pd.DataFrame(rows)


def supporters_against_others(
    cases: list[Case],
    carriers: Collection[Key],
    supporters: Collection[Key],
    endpoint: str,
    notes: Notes,
) -> pd.DataFrame:
    cases = [
        case for case in cases if (case.study, case.patient) in carriers and None not in case.values
    ]
    if lacking := len(carriers) - len(cases):
        notes.inform(f"Left out: {lacking} carriers with no {endpoint.upper()}.")
    outcomes = outcomes_of(cases)[0]
    supports = np.array([(case.study, case.patient) in supporters for case in cases], dtype=bool)
    hazard = hazard_ratio(supports, outcomes)
    if np.isnan(hazard.ratio):
        notes.warn("There is no hazard ratio: the groups have too few events in the same study.")

    def row(label: str, members: Bools) -> dict[str, Any]:
        size = {"group": label, "patients": int(members.sum())}
        return size | _events_and_median(outcomes.rows(members))

    estimates = {"hazard_ratio": hazard.ratio, "low": hazard.low, "high": hazard.high}
    rows = [row("supporting", supports) | estimates, row("other carriers", ~supports)]
    return pd.DataFrame(rows).assign(p=hazard.p, endpoint=endpoint)


def both_ends_against_first(cohort: Survivors, edges: list[Edge]) -> pd.DataFrame:
    """For each edge: the carriers of both of its ends, against those of the first only."""
    outcomes, usable = outcomes_of(cohort.cases)
    rows = []
    for edge in edges:
        matrix = matrix_of(cohort.cases, cohort.panels, list(edge))
        chosen = usable & matrix.carried[:, 0] & matrix.assayed[:, 1]
        both = matrix.carried[chosen, 1]
        rows.append((*edge, both.sum(), (~both).sum(), *hazard_ratio(both, outcomes.rows(chosen))))
    columns = ["from", "to", "both", "first_only", "hazard_ratio", "low", "high", "p"]
    frame = pd.DataFrame(rows, columns=columns)
    frame["p_adjusted"] = np.minimum(frame["p"] * frame["p"].count(), 1)
    return frame.sort_values("p", ignore_index=True)


def curve_of(cases: list[Case]) -> tuple[pd.DataFrame, Floats, Bools]:
    """The Kaplan–Meier estimate, and each patient's months and event."""
    outcomes, usable = outcomes_of(cases)
    months, event = outcomes.months[usable], outcomes.event[usable]
    return kaplan_meier(months, event), months, event


def _events_and_median(outcomes: Outcomes) -> dict[str, Any]:
    median = median_months(outcomes.months, outcomes.event)
    return {"events": int(outcomes.event.sum()), "median_months": median}
