"""Learns a risk model from patients' steps, and describes its groups."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.genotypes import matrix_of, sequenced, widely_assayed
from evotrail.analytics.survival.comparison import concordance, median_months
from evotrail.analytics.survival.cox import Outcomes
from evotrail.analytics.survival.lasso import cross_validated, draw_folds
from evotrail.analytics.survival.signatures import (
    permutation_p,
    risk_cuts,
    risk_groups,
    step_matrix,
)
from evotrail.model.cohorts import Case, Panels
from evotrail.model.errors import require
from evotrail.model.names import GERMLINE_LABEL, Edge
from evotrail.model.runs import RiskModel, Signature
from evotrail.model.thresholds import SIGNIFICANT

FEWEST_EVENTS = 10
COMMON = 0.15  # a step describes a group only if this share of it has the step


class Steps(NamedTuple):
    steps: list[Edge]
    x: Floats
    known: Bools  # patients who were assayed for all the steps

    def risk(self, model: RiskModel) -> Floats:
        steps = zip(model.step_from, model.step_to, strict=True)
        coefficients = dict(zip(steps, model.coefficients, strict=True))
        return self.x @ [coefficients[step] for step in self.steps]


def measure_steps(cases: Sequence[Case], panels: Panels, steps: list[Edge]) -> Steps:
    """Keeps the steps that most of the sequenced patients were assayed for."""
    genes = sorted({gene for step in steps for gene in step if gene})
    matrix = step_matrix(matrix_of(cases, panels, genes), steps)
    wide = widely_assayed(matrix, sequenced(cases))
    kept = [step for step, name in zip(steps, matrix.names, strict=True) if name in wide.names]
    return Steps(kept, wide.carried.astype(float), sequenced(cases) & wide.assayed.all(axis=1))


def outcomes_of(cases: Sequence[Case]) -> tuple[Outcomes, Bools]:
    """From each case's first two values, months and event. Also says who has both."""
    usable = np.array([None not in case.values[:2] for case in cases], dtype=bool)
    months = np.array([case.values[0] or 0 for case in cases], dtype=float)
    event = np.array([bool(case.values[1]) for case in cases], dtype=bool)
    _, stratum = np.unique([case.study for case in cases], return_inverse=True)
    return Outcomes(months, event, stratum), usable


def learn(
    measured: Steps,
    outcomes: Outcomes,
    usable: Bools,
    endpoint: str,
    studies: list[str],
    permutations: int,
    seed: int,
) -> RiskModel:
    """Finds groups only if the permutation test shows that some step is prognostic."""
    rows = usable & measured.known
    x, outcomes = measured.x[rows], outcomes.rows(rows)
    events = int(outcomes.event.sum())
    require(measured.steps, "None of the run's steps was assayed in most of these patients.")
    require(
        events >= FEWEST_EVENTS,
        f"{rows.sum()} assayed patients have {endpoint.upper()}, with {events} events; "
        f"at least {FEWEST_EVENTS} events are needed.",
    )
    p = permutation_p(x, outcomes, permutations, np.random.default_rng([seed, 0]))
    earlier = [start for start, _ in measured.steps]
    later = [end for _, end in measured.steps]
    model = RiskModel(
        endpoint, studies, seed, permutations, p, earlier, later, [0.0] * len(later), []
    )
    if p < SIGNIFICANT:
        folds = draw_folds(outcomes, np.random.default_rng([seed, 1]))
        lasso = cross_validated(x, outcomes, folds, need_any=True)
        model.coefficients, model.penalty = lasso.coefficients.tolist(), lasso.penalty
        model.cuts = risk_cuts(x @ lasso.coefficients)
        model.concordance = concordance(lasso.out_of_fold, outcomes)
    return model


def groups_of(measured: Steps, model: RiskModel) -> Ints:
    """0 for a patient who was not assayed for all the steps."""
    return np.where(measured.known, risk_groups(measured.risk(model), model.cuts), 0)


def signatures_of(model: RiskModel, x: Floats, groups: Ints, outcomes: Outcomes) -> list[Signature]:
    signatures = []
    for group in sorted(set(groups.tolist())):
        members = groups == group
        shares = x[members].mean(axis=0)
        months, event = outcomes.months[members], outcomes.event[members]
        signatures.append(
            Signature(
                group,
                int(members.sum()),
                int(event.sum()),
                median_months(months, event),
                shares.tolist(),
                _description(model, shares, x.mean(axis=0)),
            )
        )
    return signatures


def _description(model: RiskModel, shares: Floats, cohort_shares: Floats) -> str:
    """The steps that a group has more of than the cohort, by their effect on its risk."""
    if not model.cuts:
        return "no prognostic signature"
    effect = (shares - cohort_shares) * np.abs(model.coefficients)
    lift = np.where(shares >= COMMON, effect, 0)
    marks = [
        f"{model.step_from[step] or GERMLINE_LABEL} > {model.step_to[step]} {shares[step]:.0%} "
        f"({model.coefficients[step]:+.2f})"
        for step in np.argsort(-lift, kind="stable")[:3]
        if lift[step] > 0
    ]
    return ", ".join(marks) or "no step is typical"
