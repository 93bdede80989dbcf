"""Tables and curves that compare the survival of groups of patients."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.genotypes import matrix_of
from evotrail.analytics.survival.baseline import Baseline, HazardRatio
from evotrail.analytics.survival.comparison import kaplan_meier, median_months
from evotrail.analytics.survival.covariates import baseline_of, note_unusable, sampling_of
from evotrail.analytics.survival.cox import Outcomes
from evotrail.model.cohorts import Survivors
from evotrail.model.names import Edge
from evotrail.model.notes import Notes
from evotrail.model.selection import Key

_ESTIMATES = ("hazard_ratio", "low", "high")
Curve = tuple[pd.DataFrame, Floats, Bools]  # Kaplan–Meier, and each patient's months and event


def by_group(
    cohort: Survivors, groups: Ints, rules: Mapping[int, str], endpoint: str | None
) -> pd.DataFrame:
    """For groups that were not chosen on these outcomes. Group 0 is not tested."""
    baseline, usable = baseline_of(cohort)
    tested = usable & (groups > 0)
    among_tested = baseline.rows(tested)
    p, test = among_tested.log_rank(groups[tested])
    ratios = among_tested.hazard_ratios(groups[tested])
    rows = []
    for group in sorted(set(groups.tolist())):
        members = baseline.outcomes.rows(usable & (groups == group))
        sizes = {"patients": int((groups == group).sum()), "with_survival": len(members.event)}
        estimates = dict(zip(_ESTIMATES, ratios.get(group, HazardRatio()), strict=True))
        tests = {"p": p, "test": test, "endpoint": endpoint, "rule": rules.get(group, "unassigned")}
        rows.append({"group": group} | sizes | _events_and_median(members) | estimates | tests)
    return pd.DataFrame(rows)


def supporters_against(
    cohort: Survivors,
    supporters: Collection[Key],
    others: Collection[Key],
    label: str,
    endpoint: str,
    notes: Notes,
) -> pd.DataFrame:
    """`label` names the others."""
    compared = {*supporters, *others}
    cohort = cohort._replace(cases=[c for c in cohort.cases if (c.study, c.patient) in compared])
    note_unusable(cohort, endpoint, notes)
    baseline, usable = baseline_of(cohort)
    baseline = baseline.also_allowing_for(sampling_of(cohort.cases)).rows(usable)
    supports = np.array([(c.study, c.patient) in supporters for c in cohort.cases], bool)[usable]
    hazard, p = _against_rest(supports, baseline)
    if np.isnan(p):
        notes.warn(
            "The groups cannot be compared: that needs events, and patients of both groups in one "
            "study and cancer type."
        )

    def row(name: str, members: Bools) -> dict[str, Any]:
        size = {"group": name, "patients": int(members.sum())}
        return size | _events_and_median(baseline.outcomes.rows(members))

    estimates = dict(zip(_ESTIMATES, hazard, strict=True))
    rows = [row("supporting", supports) | estimates, row(label, ~supports)]
    return pd.DataFrame(rows).assign(p=p, endpoint=endpoint)


def both_ends_against_first(cohort: Survivors, edges: list[Edge]) -> pd.DataFrame:
    """For each edge: the carriers of both of its ends, against those of the first only."""
    baseline, usable = baseline_of(cohort)
    rows = []
    for edge in edges:
        matrix = matrix_of(cohort.cases, cohort.panels, list(edge))
        chosen = usable & matrix.carried[:, 0] & matrix.assayed[:, 1]
        both = matrix.carried[chosen, 1]
        hazard, p = _against_rest(both, baseline.rows(chosen))
        rows.append((*edge, both.sum(), (~both).sum(), *hazard, p))
    frame = pd.DataFrame(rows, columns=["from", "to", "both", "first_only", *_ESTIMATES, "p"])
    frame["p_adjusted"] = np.minimum(frame["p"] * frame["p"].count(), 1)
    return frame.sort_values("p", ignore_index=True)


def _against_rest(exposed: Bools, baseline: Baseline) -> tuple[HazardRatio, float]:
    groups = exposed.astype(np.int64)
    p, _ = baseline.log_rank(groups)
    return baseline.hazard_ratios(groups).get(1, HazardRatio()), np.nan if p is None else p


def curves_by_stratum(
    cohort: Survivors, group_of: Mapping[Key, int]
) -> dict[str, dict[int, Curve]]:
    """Each group's curve in each study and cancer type. The one with most patients is first."""
    members: dict[str, dict[int, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for case in cohort.cases:
        if (group := group_of.get((case.study, case.patient))) and None not in case.values:
            members[", ".join(case.stratum())][group].append(case.values[:2])

    def curve(values: list[Any]) -> Curve:
        months, event = np.array(values, dtype=float).T
        return kaplan_meier(months, event > 0), months, event > 0

    largest_first = sorted(members, key=lambda name: (-sum(map(len, members[name].values())), name))
    return {
        name: {group: curve(values) for group, values in sorted(members[name].items())}
        for name in largest_first
    }


def _events_and_median(outcomes: Outcomes) -> dict[str, Any]:
    median = median_months(outcomes.months, outcomes.event)
    return {"events": int(outcomes.event.sum()), "median_months": median}
