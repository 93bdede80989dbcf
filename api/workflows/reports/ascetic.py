"""The reports of ASCETIC runs."""

from functools import partial
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from evotrail.cypher import runs
from evotrail.cypher.groups import read_risk_model, stale_signatures_message
from evotrail.cypher.transaction import Transaction
from evotrail.report import ascetic, methods
from evotrail.report.page import Page, Section
from evotrail.workflows.reports.runs import RunSubject
from evotrail.workflows.reports.subject import Figures
from evotrail.workflows.runs import read_table
from evotrail.workflows.signatures import read_survivors


class AsceticRun(RunSubject):
    def __init__(self, tx: Transaction, run: dict[str, Any], patients: list[str]) -> None:
        super().__init__(tx, run, patients)
        self.ranking = read_table(tx, run, "ranking")
        self.model = read_risk_model(tx, run["run"])
        self.cases = []
        if self.model:
            self.signatures, self.steps, self.groups = (
                read_table(tx, run, n) for n in ("signatures", "steps", "groups")
            )
            if self.model.stale:
                self.warning = self.warning or stale_signatures_message(run["run"])
            elif self.model.cuts:
                self.cases = read_survivors(tx, self.model.studies, self.model.endpoint).cases

    def figures(self) -> Figures:
        figures = super().figures() | {
            "network": partial(ascetic.network, self.ranking, self.edges)
        }
        if self.model:
            figures["signatures"] = partial(ascetic.signatures, self.signatures, self.steps)
        return figures | ({"survival": self._survival} if self.cases else {})

    def _survival(self) -> Figure:
        from evotrail.analytics.survival.comparison import kaplan_meier
        from evotrail.analytics.survival.risk import outcomes_of

        group_of = self.groups.set_index(["study", "patient"])["group"].to_dict()
        groups = np.array([group_of.get((case.study, case.patient), 0) for case in self.cases])
        outcomes, usable = outcomes_of(self.cases)
        curves = {}
        for group in self.signatures["group"]:
            months, event, _ = outcomes.rows(usable & (groups == group))
            curves[group] = ascetic.Curve(kaplan_meier(months, event), months, event)
        first = self.signatures.iloc[0]
        caption = f"permutation p = {first['p']:.2g}"
        if not pd.isna(first["concordance"]):
            caption += f"; out-of-fold concordance {first['concordance']:.2f}"
        if self.groups["study"].nunique() > 1:
            caption += "\nThe curves pool the studies; p is within studies."
        return ascetic.survival(curves, first["endpoint"], caption)

    def page(self) -> Page:
        draw = self.figures()
        shown = f" The {ascetic.MOST_ARCS} surest arcs are drawn." * (
            len(self.edges) > ascetic.MOST_ARCS
        )
        sections = [
            Section(
                "Network",
                "Early drivers are at the top, each with its carriers. An arc's width is its"
                f" confidence.{shown}",
                [draw["network"]()],
                self.edges,
            ),
            Section(
                "Ranking",
                "A driver that is in no patient's arcs has no rank.",
                table=self.ranking,
                folded=True,
            ),
        ]
        if self.model is None:
            sections.append(
                Section(
                    "Signatures",
                    "None yet: the command signatures looks for them.",
                )
            )
        else:
            text = (
                "Each step's effect on risk, and its prevalence in each group. The groups were"
                " chosen on these patients, so the curves overstate how they differ; p allows for"
                " that."
            )
            if len(self.model.studies) > 1:
                text += (
                    " The curves pool the studies, so they also show how the studies differ; p and"
                    " the hazard ratios compare patients within a study."
                )
            if not self.model.cuts:
                text = f"No prognostic signature: no step predicts {self.model.endpoint.upper()}."
            if self.model.stale:
                text = stale_signatures_message(self.run["run"])
            figures = [
                draw[name]()
                for name in ("signatures", "survival")
                if name in draw and self.model.cuts
            ]
            sections.append(Section("Signatures", text, figures, self.signatures))
        risk = msgspec.to_builtins(self.model)
        return self.page_of("ASCETIC", sections, methods.ascetic(self.facts, self.settings, risk))


class RunInParts(RunSubject):
    def __init__(self, tx: Transaction, run: dict[str, Any], patients: list[str]) -> None:
        super().__init__(tx, run, patients)
        stored = runs.stored_runs(tx)
        self.parts = {
            part: [read_table(tx, stored[part], name) for name in ("ranking", "edges")]
            for part in sorted(tx.row("runs/parts", run=run["run"])["parts"])
        }

    def page(self) -> Page:
        sections = [Section("Recurring arcs", table=self.edges)]
        sections += [
            Section(name, "", [ascetic.network(*own)], own[1], folded=True)
            for name, own in self.parts.items()
        ]
        return self.page_of("ASCETIC", sections, methods.ascetic(self.facts, self.settings, None))
