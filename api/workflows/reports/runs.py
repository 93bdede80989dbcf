"""What the reports of all runs share."""

import json
from functools import partial
from typing import Any

from matplotlib.figure import Figure

from evotrail.cypher import runs
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import plural, require
from evotrail.model.study import Patient
from evotrail.report import patient
from evotrail.report.page import Page, Section
from evotrail.workflows.reports.subject import (
    Figures,
    Subject,
    loading_methods,
    read_patients,
    written_by,
)
from evotrail.workflows.runs import read_table


class RunSubject(Subject):
    def __init__(self, tx: Transaction, run: dict[str, Any], patients: list[str]) -> None:
        require(
            not (patients and run["stale"]),
            f"Run {run['run']!r} is stale, so its patients cannot be drawn.",
        )
        if run["stale"]:
            self.warning = f"{runs.stale_message(run['run'])} What needs its studies is left out."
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
            self.warning,
        )
