"""The report of a REVOLVER run."""

from functools import partial

from matplotlib.figure import Figure

from evotrail.cypher.reports import fitted_patients
from evotrail.cypher.runs import read_facts, stale_message
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import InputError
from evotrail.model.notes import Notes
from evotrail.model.runs import RevolverFacts
from evotrail.model.stored import StoredRun
from evotrail.model.study import Patient
from evotrail.report import findings, revolver
from evotrail.report.page import Section
from evotrail.report.patient import figure as patient_figure
from evotrail.report.tables import PageTable
from evotrail.workflows.methods.revolver import METHOD
from evotrail.workflows.reports.runs import RunSubject
from evotrail.workflows.reports.subject import Figures
from evotrail.workflows.runs import read_table

GROUPS_DRAWN = 12


class RevolverRun(RunSubject):
    def __init__(self, tx: Transaction, run: StoredRun, patients: list[str], notes: Notes) -> None:
        super().__init__(tx, run, patients, notes)
        self.facts = read_facts(tx, run.run, RevolverFacts)
        self.fits = fitted_patients(tx, run.run)
        self.patient_edges = read_table(tx, run, "patient-edges", notes)
        self.subgroups = read_table(tx, run, "subgroups", notes)
        self.group_edges = read_table(tx, run, "group-edges", notes)
        self.divergence = read_table(tx, run, "divergence", notes)
        self.learner = None if run.stale else METHOD.rule_learner(tx, run, notes)
        self.members = read_table(tx, run, "groups", notes)

    def draw_patient(self, study: str, patient: Patient) -> Figure:
        fit, edges = (
            frame[(frame["study"] == study) & (frame["patient"] == patient.id)]
            for frame in (self.fits, self.patient_edges)
        )
        return patient_figure(patient, next(iter(fit["rank"]), 1), edges)

    def figures(self, ids: bool = True) -> Figures:
        leaves = self.fits.iloc[self.facts.dendrogram_leaves]
        supported = None
        if self.facts.permutations:
            findings = self.edges[self.edges["supported"]]
            supported = set(zip(findings["from"], findings["to"], strict=True))
        figures = super().figures() | {
            "network": partial(revolver.network, self.edges),
            "clusters": partial(
                revolver.clusters,
                leaves,
                self.facts.dendrogram,
                self.patient_edges,
                self.subgroups,
                supported,
                ids,
            ),
            "divergence": partial(revolver.divergence, self.divergence),
        }
        if learner := self.learner:
            figures["rules"] = lambda: revolver.decision_tree(learner.table())
        return figures | {
            f"group {n}": partial(revolver.group, n, self.subgroups, self.group_edges)
            for n in self.subgroups["group"]
        }

    def findings(self) -> list[str]:
        return findings.of_revolver(self.edges, self.subgroups, self.facts)

    def sections(self, ids: bool) -> list[Section]:
        draw = self.figures(ids)
        groups = [draw[f"group {number}"]() for number in self.subgroups["group"][:GROUPS_DRAWN]]
        of_subgroups = [PageTable(self.subgroups)]
        text = (
            "Each column is a patient. The rows are the commonest trajectories and drivers, up to "
            f"{revolver.ROWS} of each."
        )
        if ids:
            members = self.members.sort_values("group", kind="stable")
            of_subgroups += [
                PageTable(
                    rows, f"Patients of group {group!s}" if group else "Patients in no group", True
                )
                for group, rows in members.groupby("group")
            ]
        else:
            text += " A report that is written with --ids lists each group's patients."
        return [
            *self._edge_sections(),
            Section("Subgroups", text, [draw["clusters"]()], of_subgroups),
            Section(
                "Each group's trajectories",
                f"Up to {revolver.GROUP_EDGES} repeated edges of each of the {GROUPS_DRAWN} largest"
                " groups are drawn, and the tables have every edge of every group. A "
                "label gives the"
                " group's patients, and the edge's stability in the cohort. Dashed edges are mostly"
                " transferred, and GL is the germline.",
                groups,
                [
                    PageTable(rows, f"Edges of group {group!s}", folded=True)
                    for group, rows in self.group_edges.groupby("group")
                ],
            ),
            Section(
                "Divergence",
                "At 0 a driver always has the same parent; at 1 its parents are equally common.",
                [draw["divergence"]()],
                [PageTable(self.divergence, folded=True)],
            ),
            self._decision_tree(),
        ]

    def _edge_sections(self) -> list[Section]:
        meaning = (
            "An edge is observed if the patient's tree orders it, and transferred if only the"
            " cohort does."
        )
        if not self.facts.permutations:
            return [
                Section(
                    "All edges",
                    f"{meaning} These edges were not tested.",
                    tables=[PageTable(self.edges)],
                )
            ]
        supported = self.edges["supported"]
        return [
            Section(
                "Supported edges",
                "More patients show these than if each patient's drivers were shuffled, at a false"
                f" discovery rate of 5%. Up to {revolver.NETWORK_EDGES} are drawn; GL is the"
                f" germline. {meaning}",
                [self.figures()["network"]()],
                [PageTable(self.edges[supported])],
            ),
            Section(
                "Hypotheses",
                "Chance could give these edges, however stable they are.",
                tables=[PageTable(self.edges[~supported], folded=True)],
            ),
        ]

    def _decision_tree(self) -> Section:
        title = "Decision tree"
        if self.learner is None:
            return Section(title, f"{stale_message(self.run.run)} Run it again first.")
        try:
            rules = self.learner.table()
        except InputError as reason:
            return Section(title, str(reason))
        text = (
            "From the drivers that a patient has to its group. Cross-validated accuracy:"
            f" {rules['accuracy'][0]:.0%}; always naming the largest group:"
            f" {rules['baseline'][0]:.0%}."
        )
        return Section(title, text, [revolver.decision_tree(rules)])
