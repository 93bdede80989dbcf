"""The reports of ASCETIC runs."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from evotrail.cypher.groups import read_risk_model, stale_signatures_message
from evotrail.cypher.transaction import Transaction
from evotrail.model.cohorts import Survivors
from evotrail.model.notes import Notes
from evotrail.model.stored import StoredRun
from evotrail.report import ascetic, findings
from evotrail.report.page import Section
from evotrail.report.tables import PageTable
from evotrail.workflows.methods.scope import survivors_of
from evotrail.workflows.reports.runs import RunSubject
from evotrail.workflows.reports.subject import Figures
from evotrail.workflows.runs import read_table


class AsceticRun(RunSubject):
    def __init__(self, tx: Transaction, run: StoredRun, patients: list[str], notes: Notes) -> None:
        super().__init__(tx, run, patients, notes)
        self.ranking = read_table(tx, run, "ranking", notes)
        self.model = read_risk_model(tx, run.run)
        self.cohort: Survivors | None = None
        if self.model:
            self.signatures = read_table(tx, run, "signatures", notes)
            self.steps = read_table(tx, run, "steps", notes)
            self.groups = read_table(tx, run, "groups", notes)
            if self.model.cuts and not self.model.stale:
                model = self.model
                self.cohort = survivors_of(
                    tx,
                    model.studies,
                    run.parameter_values(),
                    model.endpoint,
                    model.adjusted_for or (),
                )

    def figures(self) -> Figures:
        figures = super().figures()
        figures["network"] = partial(ascetic.network, self.ranking, self.edges)
        if self.model:
            figures["signatures"] = partial(ascetic.signatures, self.signatures, self.steps)
        if self.cohort:
            figures["survival"] = partial(self._survival, self.cohort)
        return figures

    def _survival(self, cohort: Survivors) -> Figure:
        from evotrail.analytics.survival.tables import curves_by_stratum  # slow to import

        rows = self.groups[["study", "patient", "group"]].values
        group_of = {(study, patient): group for study, patient, group in rows}
        strata = {
            name: {group: ascetic.Curve(*curve) for group, curve in curves.items()}
            for name, curves in curves_by_stratum(cohort, group_of).items()
        }
        first = self.signatures.iloc[0]
        allowed_for = ", ".join(["number of drivers", *cohort.columns])
        caption = f"permutation p = {first['p']:.2g}, allowing for {allowed_for}"
        if not pd.isna(first["concordance"]):
            caption += f"; out-of-fold concordance {first['concordance']:.2f}"
        return ascetic.survival(strata, first["endpoint"], caption)

    def has_risk_groups(self) -> bool:
        return self.cohort is not None

    def findings(self) -> list[str]:
        sentences = findings.of_ascetic(self.edges, self.ranking)
        if self.model and not self.model.stale:
            sentences.append(findings.of_signatures(self.model, self.signatures))
        return sentences

    def as_part(self) -> Section:
        section, draw = super().as_part(), self.figures()
        names = ["network", "signatures", "survival"] if self.cohort else ["network"]
        section.figures = [draw[name]() for name in names]
        if self.cohort:
            section.tables.append(self._survival_table())
        return section

    def sections(self, ids: bool) -> list[Section]:
        text = "Early drivers are at the top, each with its carriers."
        text += " An edge's width is its confidence."
        if len(self.edges) > ascetic.MOST_EDGES:
            text += f" The {ascetic.MOST_EDGES} surest edges are drawn."
        unranked = "A driver that no patient orders has no rank."
        signatures = self._signatures()
        if ids and self.model and self.model.cuts:
            signatures.tables.append(PageTable(self.groups, "Each patient's group", folded=True))
        return [
            Section("Network", text, [self.figures()["network"]()], [PageTable(self.edges)]),
            Section("Ranking", unranked, tables=[PageTable(self.ranking, folded=True)]),
            signatures,
        ]

    def _survival_table(self) -> PageTable:
        columns = ["group", "patients", "events", "median_months", "hazard_ratio", "steps"]
        return PageTable(self.signatures[columns], "Survival of each group", whole=self.signatures)

    def _signatures(self) -> Section:
        model, draw = self.model, self.figures()
        if model is None:
            return Section("Signatures", "None yet: the command signatures looks for them.")
        text = (
            "Each step's effect on risk, and its prevalence in each group. The groups were chosen"
            " on these patients, so the curves overstate how they differ; p allows for that."
        )
        text += (
            " Patients are compared, and drawn, within a study and a cancer type. The table's"
            " medians pool those, so read its hazard ratios, which are against group 1."
            " A median is not reached if over half of the group had no event."
        )
        figures = []
        if model.cuts:
            figures = [draw[name]() for name in ("signatures", "survival") if name in draw]
        else:
            text = model.no_signature_message()
        if model.stale:
            text = stale_signatures_message(self.run.run)
        return Section("Signatures", text, figures, [self._survival_table()])
