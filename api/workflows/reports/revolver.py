"""The report of a REVOLVER run."""

from functools import partial
from typing import Any

from matplotlib.figure import Figure

from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import InputError
from evotrail.model.study import Patient
from evotrail.report import methods, patient, revolver
from evotrail.report.page import Page, Section
from evotrail.workflows.reports.runs import RunSubject
from evotrail.workflows.reports.subject import (
    Figures,
    read_patients,
)
from evotrail.workflows.runs import read_table
from evotrail.workflows.subgroups import rules_with_conditions

GROUPS_DRAWN = 12
EXAMPLES = 3


class RevolverRun(RunSubject):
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
