"""The reports of ASCETIC runs."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from evotrail.cypher.cohorts import read_survivors
from evotrail.cypher.groups import read_risk_model, stale_signatures_message
from evotrail.cypher.transaction import Transaction
from evotrail.model.cohorts import Case
from evotrail.model.notes import Notes
from evotrail.model.stored import StoredRun
from evotrail.report import ascetic
from evotrail.report.page import Section
from evotrail.workflows.reports.runs import RunSubject
from evotrail.workflows.reports.subject import Figures
from evotrail.workflows.runs import read_table


class AsceticRun(RunSubject):
    def __init__(self, tx: Transaction, run: StoredRun, patients: list[str], notes: Notes) -> None:
        super().__init__(tx, run, patients, notes)
        self.ranking = read_table(tx, run, "ranking", notes)
        self.model = read_risk_model(tx, run.run)
        self.cases: list[Case] = []
        if self.model:
            self.signatures = read_table(tx, run, "signatures", notes)
            self.steps = read_table(tx, run, "steps", notes)
            self.groups = read_table(tx, run, "groups", notes)
            if self.model.cuts and not self.model.stale:
                self.cases = read_survivors(tx, self.model.studies, self.model.endpoint).cases

    def figures(self) -> Figures:
        figures = super().figures()
        figures["network"] = partial(ascetic.network, self.ranking, self.edges)
        if self.model:
            figures["signatures"] = partial(ascetic.signatures, self.signatures, self.steps)
        if self.cases:
            figures["survival"] = self._survival
        return figures

    def _survival(self) -> Figure:
        from evotrail.analytics.survival.tables import curve_of  # lifelines is slow to import

        group_of = self.groups.set_index(["study", "patient"])["group"].to_dict()
        curves = {}
        for group in self.signatures["group"]:
            members = [c for c in self.cases if group_of.get((c.study, c.patient)) == group]
            curves[group] = ascetic.Curve(*curve_of(members))
        first = self.signatures.iloc[0]
        caption = f"permutation p = {first['p']:.2g}"
        if not pd.isna(first["concordance"]):
            caption += f"; out-of-fold concordance {first['concordance']:.2f}"
        if self.groups["study"].nunique() > 1:
            caption += "\nThe curves pool the studies; p is within studies."
        return ascetic.survival(curves, first["endpoint"], caption)

    def as_part(self) -> Section:
        return Section(self.run.run, "", [self.figures()["network"]()], self.edges, folded=True)

    def sections(self) -> list[Section]:
        text = "Early drivers are at the top, each with its carriers."
        text += " An edge's width is its confidence."
        if len(self.edges) > ascetic.MOST_EDGES:
            text += f" The {ascetic.MOST_EDGES} surest edges are drawn."
        unranked = "A driver that no patient orders has no rank."
        return [
            Section("Network", text, [self.figures()["network"]()], self.edges),
            Section("Ranking", unranked, table=self.ranking, folded=True),
            self._signatures(),
        ]

    def _signatures(self) -> Section:
        model, draw = self.model, self.figures()
        if model is None:
            return Section("Signatures", "None yet: the command signatures looks for them.")
        text = (
            "Each step's effect on risk, and its prevalence in each group. The groups were chosen"
            " on these patients, so the curves overstate how they differ; p allows for that."
        )
        if len(model.studies) > 1:
            text += (
                " The curves pool the studies, so they also show how the studies differ; p and"
                " the hazard ratios compare patients within a study."
            )
        figures = []
        if model.cuts:
            figures = [draw[name]() for name in ("signatures", "survival") if name in draw]
        else:
            text = model.no_signature_message()
        if model.stale:
            text = stale_signatures_message(self.run.run)
        return Section("Signatures", text, figures, self.signatures)
