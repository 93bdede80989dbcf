"""Learns a risk model from patients' steps, and describes its groups."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.genotypes import matrix_of, sequenced, widely_assayed
from evotrail.analytics.survival.baseline import Baseline
from evotrail.analytics.survival.comparison import concordance, median_months
from evotrail.analytics.survival.covariates import baseline_of
from evotrail.analytics.survival.lasso import cross_validated, draw_folds
from evotrail.analytics.survival.signatures import (
    centred,
    merge_alike,
    risk_cuts,
    risk_groups,
    step_matrix,
)
from evotrail.model.cohorts import Case, Panels, Survivors
from evotrail.model.errors import require
from evotrail.model.names import GERMLINE, Edge, commonest, step_name
from evotrail.model.runs import RiskModel, Signature
from evotrail.model.thresholds import SIGNIFICANT

FEWEST_EVENTS = 10
EVENTS_PER_GENE = 5  # for a model of all the single genes, with no penalty
COMMON = 0.15  # a step describes a group only if this share of it has the step
FEWEST_CARRIERS = 5  # of a driver that is no step
MOST_OTHERS = 300
OTHERS_SHARE = 0.2  # of the test's 5%, so that those many drivers cost the run's steps little power


class Steps(NamedTuple):
    steps: list[Edge]
    x: Floats
    known: Bools  # patients who were assayed for all the steps

    def risk(self, model: RiskModel) -> Floats:
        steps = zip(model.step_from, model.step_to, strict=True)
        coefficients = dict(zip(steps, model.coefficients, strict=True))
        return self.x @ [coefficients[step] for step in self.steps]


class Shuffles(NamedTuple):
    permutations: int
    seed: int
    models: int = 1  # that are tested side by side, as the parts of a run are

    def p_of_each(self, x: Floats, baseline: Baseline) -> Floats:
        return baseline.p_of_each(x, self.permutations, np.random.default_rng([self.seed, 0]))


def measure_steps(cases: Sequence[Case], panels: Panels, steps: list[Edge]) -> Steps:
    """Keeps the steps that most of the sequenced patients were assayed for."""
    matrix = step_matrix(matrix_of(cases, panels, _genes_of(steps)), steps)
    wide = widely_assayed(matrix, sequenced(cases))
    kept = [step for step, name in zip(steps, matrix.names, strict=True) if name in wide.names]
    return Steps(kept, wide.carried.astype(float), sequenced(cases) & wide.assayed.all(axis=1))


def _genes_of(steps: list[Edge]) -> list[str]:
    return sorted({gene for step in steps for gene in step if gene})


def learn(
    cohort: Survivors, steps: list[Edge], endpoint: str, shuffles: Shuffles, seek_more: bool
) -> RiskModel:
    """Finds groups only if the permutation test shows that some step is prognostic.

    With `seek_more`, any other driver becomes a step if it adds to what the steps predict.
    """
    measured = measure_steps(cohort.cases, cohort.panels, steps)
    require(measured.steps, "These patients were not assayed for any step of the model.")
    baseline, usable = baseline_of(cohort)
    rows = usable & measured.known
    cases = [case for case, is_used in zip(cohort.cases, rows, strict=True) if is_used]
    x, baseline = measured.x[rows], baseline.rows(rows)
    events = int(baseline.outcomes.event.sum())
    require(
        events >= FEWEST_EVENTS,
        f"{rows.sum()} assayed patients have {' and '.join([endpoint.upper(), *cohort.columns])}, "
        f"with {events} events; at least {FEWEST_EVENTS} events are needed.",
    )
    p = min(1.0, float(shuffles.p_of_each(x, baseline).min()) * shuffles.models)
    steps = measured.steps

    others = _other_drivers(cohort, measured) if seek_more else []
    if others:
        carried = matrix_of(cases, cohort.panels, others).carried.astype(float)
        alone = shuffles.p_of_each(carried, baseline)
        p = min(1.0, p / (1 - OTHERS_SHARE), float(alone.min()) * shuffles.models / OTHERS_SHARE)
        if p < SIGNIFICANT:
            # IDH2 shows only beside IDH1: its carriers fare well for patients who lack that.
            beside_steps = shuffles.p_of_each(carried, baseline.also_allowing_for(x))
            (decisive,) = (beside_steps < SIGNIFICANT).nonzero()
            steps = steps + [(GERMLINE, others[column]) for column in decisive]
            x = np.column_stack([x, carried[:, decisive]])

    model = RiskModel(
        endpoint=endpoint,
        studies=cohort.studies,
        seed=shuffles.seed,
        permutations=shuffles.permutations,
        p=p,
        step_from=[earlier for earlier, _ in steps],
        step_to=[later for _, later in steps],
        coefficients=[0.0] * len(steps),
        cuts=[],
        adjusted_for=list(cohort.columns),
    )
    if p < SIGNIFICANT:
        genes = matrix_of(cases, cohort.panels, _genes_of(steps)).carried.astype(float)
        _fit(model, x, genes, baseline, shuffles)
    return model


def _other_drivers(cohort: Survivors, measured: Steps) -> list[str]:
    """Drivers that are no step by themselves, and whose use would leave no more patients out."""
    carriers = Counter(name for case in cohort.cases for name in case.drivers)
    in_steps = {later for earlier, later in measured.steps if earlier == GERMLINE}
    others = {n: c for n, c in carriers.items() if c >= FEWEST_CARRIERS and n not in in_steps}
    matrix = matrix_of(cohort.cases, cohort.panels, sorted(commonest(others, MOST_OTHERS)))
    matrix = widely_assayed(matrix, sequenced(cohort.cases))
    return matrix.columns(np.asarray(matrix.assayed[measured.known].all(axis=0))).names


def _fit(
    model: RiskModel, x: Floats, genes: Floats, baseline: Baseline, shuffles: Shuffles
) -> None:
    outcomes = baseline.outcomes
    folds = draw_folds(outcomes, np.random.default_rng([shuffles.seed, 1]))
    lasso = cross_validated(x, baseline, folds, need_any=True)
    risk = x @ lasso.coefficients
    model.coefficients, model.penalty = lasso.coefficients.tolist(), lasso.penalty
    cuts = merge_alike(risk, risk_cuts(risk), baseline)
    model.cuts = merge_alike(risk, centred(risk, cuts), baseline)
    model.concordance = concordance(lasso.out_of_fold, outcomes)

    pairs = x[:, [earlier != GERMLINE for earlier in model.step_from]]
    if pairs.size:
        of_genes = cross_validated(genes, baseline, folds, need_any=True)
        model.concordance_of_genes = concordance(of_genes.out_of_fold, outcomes)
        if outcomes.event.sum() >= EVENTS_PER_GENE * genes.shape[1]:
            beyond = shuffles.p_of_each(pairs, baseline.also_allowing_for(genes))
            model.p_beyond_genes = float(beyond.min())


def groups_of(measured: Steps, model: RiskModel) -> Ints:
    """0 for a patient who was not assayed for all the steps."""
    return np.where(measured.known, risk_groups(measured.risk(model), model.cuts), 0)


def signatures_of(model: RiskModel, x: Floats, groups: Ints, baseline: Baseline) -> list[Signature]:
    outcomes, ratios = baseline.outcomes, baseline.hazard_ratios(groups)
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
                ratios[group].ratio if group in ratios else None,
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
        f"{step_name(model.step_from[step], model.step_to[step])} {shares[step]:.0%} "
        f"({model.coefficients[step]:+.2f})"
        for step in np.argsort(-lift, kind="stable")[:3]
        if lift[step] > 0
    ]
    return ", ".join(marks) or "no step is typical"
