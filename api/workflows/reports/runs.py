"""The reports of runs."""

import json
from functools import partial
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from evotrail.cypher import runs
from evotrail.cypher.groups import read_risk_model
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import InputError, plural, require
from evotrail.model.study import Patient
from evotrail.report import ascetic, methods, patient, revolver
from evotrail.report.page import Page, Section
from evotrail.workflows.reports.subject import (
    Figures,
    Subject,
    loading_methods,
    read_patients,
    written_by,
)
from evotrail.workflows.runs import read_table
from evotrail.workflows.signatures import read_survivors
from evotrail.workflows.subgroups import rules_with_conditions

GROUPS_DRAWN = 12
EXAMPLES = 3
_STALE = (
    "This run is stale: a study that it used has changed or gone. What needs the study is left out."
)


def run_subject(tx: Transaction, name: str, patients: list[str]) -> Subject:
    run = runs.find_run(tx, name)
    require(
        not (patients and run["stale"]), f"Run {name!r} is stale, so its patients cannot be drawn."
    )
    return _SUBJECTS[run["method"]](tx, run, patients)


class _Run(Subject):
    def __init__(self, tx: Transaction, run: dict[str, Any], patients: list[str]) -> None:
        self.run, self.settings = run, json.loads(run["parameters"])
        self.facts = tx.row("report/run", run=run["run"])["facts"]
        self.loading = "" if run["stale"] else loading_methods(tx, run["studies"])
        self.edges = read_table(tx, run, "edges")
        self.patients = read_patients(tx, patients, run["studies"])

    def figures(self) -> Figures:
        return {"patient": partial(self.draw_patient, *self.patients[0])} if self.patients else {}

    def draw_patient(self, study: str, own: Patient) -> Figure:
        return patient.figure(own)

    def page_of(self, method: str, sections: list[Section], text: str) -> Page:
        run = self.run
        if self.patients:
            figures = [self.draw_patient(*own) for own in self.patients]
            sections.append(
                Section("Patients", "The option --patient chooses whom to draw.", figures)
            )
        inputs = {
            f"study {name}": f"SHA-256 {own}"
            for name, own in zip(run["studies"], run["input_hashes"], strict=True)
        }
        provenance = {
            "run by": f"evotrail {run['version']}, seed {run['seed']}",
            "parameters": run["parameters"],
        }
        who = f"{plural(run['patients'], 'patient')} of " if run["patients"] is not None else ""
        return Page(
            f"{method} run {run['run']}",
            f"{who}{', '.join(run['studies'])}",
            sections,
            provenance | inputs | written_by(),
            f"{self.loading} {text}".strip(),
            _STALE if run["stale"] else "",
        )


class _Revolver(_Run):
    def __init__(self, tx: Transaction, run: dict[str, Any], patients: list[str]) -> None:
        super().__init__(tx, run, patients)
        self.fits = tx.frame("report/fits", run=run["run"])
        names = ("patient-edges", "subgroups", "group-edges", "divergence")
        self.own_edges, self.subgroups, self.group_edges, self.divergence = (
            read_table(tx, run, n) for n in names
        )
        self.rules, self.no_rules = None, ""
        try:
            self.rules = rules_with_conditions(tx, run)
        except InputError as reason:
            self.no_rules = str(reason)
        if not patients and not run["stale"]:
            # The first patient of each of the largest groups.
            examples = (
                self.fits[self.fits["group"].between(1, EXAMPLES)]
                .drop_duplicates("group")
                .sort_values("group")
            )
            self.patients = [
                own
                for s, p in examples[["study", "patient"]].values
                for own in read_patients(tx, [p], [s])
            ]

    def draw_patient(self, study: str, own: Patient) -> Figure:
        fit, edges = (
            frame[(frame["study"] == study) & (frame["patient"] == own.id)]
            for frame in (self.fits, self.own_edges)
        )
        return patient.figure(own, next(iter(fit["rank"]), 1), edges)

    def figures(self) -> Figures:
        leaves = self.fits.iloc[self.facts["dendrogram_leaves"]]
        figures = super().figures() | {
            "clusters": partial(
                revolver.clusters, leaves, self.facts["dendrogram"], self.own_edges, self.subgroups
            ),
            "divergence": partial(revolver.divergence, self.divergence),
        }
        if self.rules is not None:
            figures["rules"] = partial(revolver.decision_tree, self.rules)
        return figures | {
            f"group {n}": partial(revolver.group, n, self.subgroups, self.group_edges)
            for n in self.subgroups["group"]
        }

    def page(self) -> Page:
        draw = self.figures()
        groups = [draw[f"group {number}"]() for number in self.subgroups["group"][:GROUPS_DRAWN]]
        tree = Section("Decision tree", self.no_rules)
        if self.rules is not None:
            tree.text = (
                "From the drivers that a patient has to its group. Cross-validated accuracy:"
                f" {self.rules['accuracy'][0]:.0%}; always naming the largest group:"
                f" {self.rules['baseline'][0]:.0%}."
            )
            tree.figures = [draw["rules"]()]
        sections = [
            Section(
                "Subgroups",
                "Each column is a patient. The rows are the commonest trajectories and drivers, up"
                f" to {revolver.ROWS} of each.",
                [draw["clusters"]()],
                self.subgroups,
            ),
            Section(
                "Each group's trajectories",
                f"Up to {revolver.GROUP_EDGES} repeated edges of the {len(groups)} largest groups."
                " A label gives the group's patients, and the edge's stability in the cohort."
                " Dashed edges are mostly transferred, and GL is the germline. Arrows go both"
                " ways where patients differ, or where the cohort leaves a clone's drivers tied.",
                groups,
                self.group_edges,
                folded=True,
            ),
            Section(
                "All edges",
                "An edge is observed if the patient's tree orders it, and transferred if only the"
                " cohort does.",
                table=self.edges,
            ),
            Section(
                "Divergence",
                "At 0 a driver always has the same parent; at 1 its parents are equally common.",
                [draw["divergence"]()],
                self.divergence,
                folded=True,
            ),
            tree,
        ]
        return self.page_of("REVOLVER", sections, methods.revolver(self.facts, self.settings))


class _Ascetic(_Run):
    def __init__(self, tx: Transaction, run: dict[str, Any], patients: list[str]) -> None:
        super().__init__(tx, run, patients)
        self.ranking = read_table(tx, run, "ranking")
        self.model = read_risk_model(tx, run["run"])
        self.cases = []
        if self.model:
            self.signatures, self.steps, self.groups = (
                read_table(tx, run, n) for n in ("signatures", "steps", "groups")
            )
            if self.model.cuts and not self.model.stale:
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
                text = (
                    "These signatures are stale: the patients or their survival have changed since."
                )
            figures = [
                draw[name]()
                for name in ("signatures", "survival")
                if name in draw and self.model.cuts
            ]
            sections.append(Section("Signatures", text, figures, self.signatures))
        risk = msgspec.to_builtins(self.model)
        return self.page_of("ASCETIC", sections, methods.ascetic(self.facts, self.settings, risk))


class _Parts(_Run):
    def __init__(self, tx: Transaction, run: dict[str, Any], patients: list[str]) -> None:
        super().__init__(tx, run, patients)
        parts = [
            runs.find_run(tx, name)
            for name in sorted(tx.row("runs/parts", run=run["run"])["parts"])
        ]
        self.parts = {
            part["run"]: [read_table(tx, part, name) for name in ("ranking", "edges")]
            for part in parts
        }

    def page(self) -> Page:
        sections = [Section("Recurring arcs", table=self.edges)]
        sections += [
            Section(name, "", [ascetic.network(*own)], own[1], folded=True)
            for name, own in self.parts.items()
        ]
        return self.page_of("ASCETIC", sections, methods.ascetic(self.facts, self.settings, None))


_SUBJECTS: dict[str, type[_Run]] = {
    "revolver": _Revolver,
    "ascetic": _Ascetic,
    "ascetic-by": _Parts,
}
