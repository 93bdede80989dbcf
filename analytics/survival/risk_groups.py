"""Finds a cohort's risk groups, and puts another cohort's patients in them."""

from math import inf
from typing import NamedTuple

import pandas as pd

from evotrail.analytics.arrays import Ints
from evotrail.analytics.survival import risk
from evotrail.analytics.survival.covariates import baseline_of, note_unusable
from evotrail.model.cohorts import Survivors, panel_hint
from evotrail.model.errors import plural, require
from evotrail.model.names import Edge, step_name
from evotrail.model.notes import Notes
from evotrail.model.runs import RiskMember, RiskModel, Signature


class RiskGroups(NamedTuple):
    model: RiskModel
    signatures: list[Signature]
    members: list[RiskMember]

    def table(self) -> pd.DataFrame:
        """With the columns of a stored run's `signatures`."""
        model = self.model
        rows = [
            (found.group, found.patients, found.events, found.median_months, found.hazard_ratio)
            for found in self.signatures
        ]
        columns = ["group", "patients", "events", "median_months", "hazard_ratio"]
        return pd.DataFrame(rows, columns=columns).assign(
            p=model.p,
            concordance=model.concordance,
            concordance_of_genes=model.concordance_of_genes,
            p_beyond_genes=model.p_beyond_genes,
            endpoint=model.endpoint,
            steps=[signature.description for signature in self.signatures],
        )


def find_risk_groups(
    cohort: Survivors,
    steps: list[Edge],
    endpoint: str,
    shuffles: risk.Shuffles,
    seek_more: bool,
    notes: Notes,
) -> RiskGroups:
    model = risk.learn(cohort, steps, endpoint, shuffles, seek_more)
    measured = risk.measure_steps(cohort.cases, cohort.panels, _steps_of(model))
    baseline, usable = baseline_of(cohort)
    groups = risk.groups_of(measured, model)
    rows = usable & measured.known
    signatures = risk.signatures_of(model, measured.x[rows], groups[rows], baseline.rows(rows))

    if unmeasured := [step for step in steps if step not in measured.steps]:
        notes.warn(
            "Steps left out, as too few patients are known to be assayed for them: "
            f"{_step_names(unmeasured)}.{panel_hint(cohort.panels)}"
        )
    if added := [step for step in measured.steps if step not in steps]:
        notes.inform(
            f"These drivers add to the run's steps, and so are steps too: {_step_names(added)}."
        )
    note_unusable(cohort, endpoint, notes)
    if unassayed := int((usable & ~rows).sum()):
        notes.inform(f"Left out: {plural(unassayed, 'patient')} not assayed for every step.")
    if not model.cuts:
        notes.warn(model.no_signature_message())

    risks = measured.risk(model).tolist()
    members = [
        RiskMember(case.study, case.patient, group, score if group else None)
        for case, group, score in zip(cohort.cases, groups.tolist(), risks, strict=True)
    ]
    return RiskGroups(model, signatures, members)


def classify_by_risk(
    model: RiskModel, training: Survivors, notes: Notes, target: Survivors
) -> tuple[Ints, dict[int, str]]:
    """Each of the target's patients' group, and each group's rule in words."""
    measurable = risk.measure_steps(target.cases, target.panels, _steps_of(model)).steps
    formula = "risk"
    if missing := [step for step in _weights(model) if step not in measurable]:
        notes.warn(
            f"Too few are known to be assayed for {_step_names(missing)}, so the model was learned "
            f"again without.{panel_hint(target.panels)}"
        )
        shuffles = risk.Shuffles(model.permutations, model.seed)
        model = risk.learn(training, measurable, model.endpoint, shuffles, seek_more=False)
        require(model.cuts, "No step that both studies assayed is prognostic.")
        # `show RUN steps` does not describe this model, so the rules spell it out.
        terms = [f"{value:+.4g} [{_step_names([step])}]" for step, value in _weights(model).items()]
        formula = f"refitted risk ({' '.join(terms)})"
    bounds = [-inf, *model.cuts, inf]
    rules = {
        group: f"{formula} from {bounds[group - 1]:.4g} to below {bounds[group]:.4g}"
        for group in range(1, len(bounds))
    }
    measured = risk.measure_steps(target.cases, target.panels, list(_weights(model)))
    return risk.groups_of(measured, model), rules


def _steps_of(model: RiskModel) -> list[Edge]:
    return list(zip(model.step_from, model.step_to, strict=True))


def _weights(model: RiskModel) -> dict[Edge, float]:
    """Of the steps that the lasso kept."""
    columns = zip(model.step_from, model.step_to, model.coefficients, strict=True)
    return {(earlier, later): weight for earlier, later, weight in columns if weight}


def _step_names(steps: list[Edge]) -> str:
    return ", ".join(step_name(*step) for step in steps)
