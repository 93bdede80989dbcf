"""The report of one study."""

import json
from collections import Counter
from functools import partial

import pandas as pd

from evotrail.cypher.people import read_shared
from evotrail.cypher.reports import commonest_orders
from evotrail.cypher.studies import find_study
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import plural
from evotrail.model.notes import Notes
from evotrail.report import patient
from evotrail.report.page import Page, Section
from evotrail.report.tables import PageTable
from evotrail.workflows.filters import Filters
from evotrail.workflows.reports.oncoprint import ONCOPRINT_ROWS, Oncoprint
from evotrail.workflows.reports.subject import (
    Figures,
    Subject,
    loading_methods,
    read_patients,
    written_by,
)

ORDERS_LISTED = 50
_SOURCES = {
    "ccf": "CCFs",
    "binary": "0/1 values by sample",
    "reads": "read counts",
    "tree": "given trees",
    "graph": "order graphs",
    "presence": "presence only, which gives no order",
}


class OneStudy(Subject):
    def __init__(
        self,
        tx: Transaction,
        filters: Filters,
        patients: list[str],
        tracks: list[str],
        notes: Notes,
    ) -> None:
        (study,), self.filters = filters.studies, filters
        selection = filters.select(tx, notes)
        self.study, self.oncoprint = (
            find_study(tx, study),
            Oncoprint(tx, selection, filters, tracks, notes),
        )
        self.people, self.panels = self.oncoprint.people, self.oncoprint.panels
        self.orders = commonest_orders(tx, selection, ORDERS_LISTED, self.oncoprint.background)
        if not selection.cancers:
            self.orders = self.orders.drop(columns="cancer")
        shared = (p for p in read_shared(tx, study) if selection.holds((study, p.patient)))
        self.shared = Counter(person.other for person in shared)
        self.loading = loading_methods(tx, [study])
        self.patients = [found for _, found in read_patients(tx, patients, [study])]

    def figures(self) -> Figures:
        figures: Figures = {"oncoprint": self.oncoprint.figure}
        if self.patients:
            figures["patient"] = partial(patient.figure, self.patients[0])
        return figures

    def _loaded(self) -> dict[str, int]:
        loaded = {
            "patients": self.study.patients,
            "samples": self.study.samples,
            **(
                {"patients selected": len(self.people)}
                if len(self.people) < self.study.patients
                else {}
            ),
            "drivers, each once a patient": sum(len(person.drivers) for person in self.people),
        }
        loaded |= Counter(f"patients with {_SOURCES[person.source]}" for person in self.people)
        by_panel = Counter(name for person in self.people for name in person.panels)
        for panel, count in sorted(by_panel.items()):
            covered = plural(len(self.panels[self.study.study, panel]), "driver")
            loaded[f"patients assayed with {panel} ({covered})"] = count
        return loaded | {f"people also in {other}": count for other, count in self.shared.items()}

    def _left_out(self) -> dict[str, int]:
        rows = json.loads(self.study.left_out)
        left_out = {f"input rows: {reason}": count for reason, count in rows.items()}
        left_out["from denominators: patients not known to be sequenced"] = sum(
            not person.sequenced for person in self.people
        )
        with_trees = [person for person in self.people if person.source != "graph"]
        left_out["from orders: drivers with no clone"] = sum(
            clonal is None for person in with_trees for _, clonal in person.drivers
        )
        return {reason: count for reason, count in left_out.items() if count}

    def page(self, ids: bool) -> Page:
        study, left_out = self.study, self._left_out()
        sections = [
            Section(
                "Drivers",
                f"The commonest, up to {ONCOPRINT_ROWS}, each with its share of assayed patients. "
                "A truncal driver is in every tumour cell, and a subclonal one only in some.",
                [self.oncoprint.figure(ids)],
            ),
            Section(
                "Commonest orders",
                f"Up to {ORDERS_LISTED}, from each patient's own data. These are counts, "
                f"and no test."
                if len(self.orders)
                else "No patient orders two drivers.",
                tables=[PageTable(self.orders)],
            ),
            Section("What was loaded", tables=[_counts(self._loaded())]),
            Section(
                "What was left out", "" if left_out else "Nothing.", tables=[_counts(left_out)]
            ),
        ]
        if self.patients:
            sections.append(Section("Patients", figures=list(map(patient.figure, self.patients))))
        provenance = {
            "content": f"SHA-256 {study.hash}",
            "load options": study.options,
        } | written_by()
        text = f"{self.loading} An order holds in most of a patient's trees' weight.".strip()
        chosen = ", ".join([*self.filters.cancer_types, *self.filters.where])
        subtitle = chosen or study.cancer_type or ""
        return Page(f"Study {study.study}", subtitle, self._findings(), sections, provenance, text)

    def _findings(self) -> list[str]:
        sentences = [self.oncoprint.in_words()]
        for row in self.orders.head(1).to_dict("records"):
            cancer = f" in {row['cancer']}" if "cancer" in row else ""
            sentences.append(
                f"The commonest order is {row['before']} before {row['after']}{cancer}, which "
                f"{plural(row['patients'], 'patient')} showed."
            )
        return sentences


def _counts(counts: dict[str, int]) -> PageTable:
    return PageTable(pd.DataFrame(list(counts.items()), columns=["What", "Count"]))
