"""What the reports of all runs share."""

from functools import partial

from matplotlib.figure import Figure

from evotrail.cypher import runs
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import plural, require
from evotrail.model.notes import Notes
from evotrail.model.stored import StoredRun
from evotrail.model.study import Patient
from evotrail.report.findings import listed
from evotrail.report.page import Page, Section
from evotrail.report.patient import figure as patient_figure
from evotrail.report.tables import PageTable
from evotrail.workflows.methods import kind_of
from evotrail.workflows.reports.subject import (
    Figures,
    Subject,
    loading_methods,
    read_patients,
    written_by,
)
from evotrail.workflows.runs import add_run_notes, read_table


class RunSubject(Subject):
    """By itself, it shows the run's edges."""

    def __init__(self, tx: Transaction, run: StoredRun, patients: list[str], notes: Notes) -> None:
        require(
            not (patients and run.stale),
            f"Run {run.run!r} is stale, so its patients cannot be drawn.",
        )
        add_run_notes(tx, run, notes)
        self.run, self.methods = run, kind_of(run).describe(tx, run)
        if run.stale:
            notes.inform("What needs its studies is left out.")
        else:
            self.methods = f"{loading_methods(tx, run.studies)} {self.methods}".strip()
        self.edges = read_table(tx, run, "edges", notes)
        self.patients = read_patients(tx, patients, run.studies)

    def figures(self) -> Figures:
        return {"patient": partial(self.draw_patient, *self.patients[0])} if self.patients else {}

    def draw_patient(self, study: str, patient: Patient) -> Figure:
        return patient_figure(patient)

    def findings(self) -> list[str]:
        return [f"The run has {plural(len(self.edges), 'edge')}."]

    def sections(self, ids: bool) -> list[Section]:
        return [Section("Edges", tables=[PageTable(self.edges)])]

    def as_part(self) -> Section:
        """Its one section in the report of a run in parts."""
        edges = PageTable(self.edges, "Edges", folded=True)
        return Section(self.run.run, " ".join(self.findings()), tables=[edges])

    def has_risk_groups(self) -> bool:
        return False

    def page(self, ids: bool) -> Page:
        run, sections = self.run, self.sections(ids)
        if self.patients:
            figures = [self.draw_patient(study, patient) for study, patient in self.patients]
            sections.append(
                Section("Patients", "The option --patient chooses whom to draw.", figures)
            )
        inputs = {
            f"study {name}": f"SHA-256 {digest}"
            for name, digest in zip(run.studies, run.input_hashes, strict=True)
        }
        provenance = {
            "run by": f"evotrail {run.version}, seed {run.seed}",
            "parameters": run.parameters,
        }
        who = "" if run.patients is None else f"{plural(run.patients, 'patient')} of "
        return Page(
            f"{kind_of(run).title} run {run.run}",
            f"{who}{', '.join([*run.studies, *_chosen_by(run)])}",
            self.findings(),
            sections,
            provenance | inputs | written_by(),
            self.methods,
        )


def _chosen_by(run: StoredRun) -> list[str]:
    scope = run.parameter_values()
    return [*scope.get("cancer_types", []), *scope.get("where", []), *scope.get("part", [])[1:]]


class RunInParts(RunSubject):
    def __init__(self, tx: Transaction, run: StoredRun, patients: list[str], notes: Notes) -> None:
        super().__init__(tx, run, patients, notes)
        stored = runs.stored_runs(tx)
        parts = [stored[name] for name in runs.parts_of(tx, run.run)]
        # The whole run's notes hold those of its parts.
        self.parts = [kind_of(part).report(tx, part, [], Notes()) for part in parts]

    def findings(self) -> list[str]:
        recurring = self.edges[self.edges["recurs"] > 1][["from", "to", "recurs"]].values
        edges = listed(f"{a} before {b} ({parts})" for a, b, parts in recurring)
        sentences = [
            f"The run has {plural(len(self.parts), 'part')}. "
            + (f"These edges recur in several: {edges}." if edges else "No edge recurs in two.")
        ]
        labels = [
            p.run.run.removeprefix(f"{self.run.run}/") for p in self.parts if p.has_risk_groups()
        ]
        return sentences + (
            [f"The drivers predict survival in {', '.join(labels)}."] if labels else []
        )

    def sections(self, ids: bool) -> list[Section]:
        recurring = Section("Recurring edges", tables=[PageTable(self.edges)])
        return [recurring, *(part.as_part() for part in self.parts)]
