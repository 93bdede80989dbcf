"""The report of one study."""

import json
from collections import Counter
from functools import partial

import pandas as pd

from evotrail.analytics.genotypes import matrix_of
from evotrail.cypher.cohorts import read_panels
from evotrail.cypher.studies import find_study
from evotrail.cypher.transaction import Transaction
from evotrail.model.cohorts import Genotype
from evotrail.model.errors import plural
from evotrail.model.names import commonest
from evotrail.report import patient, studies
from evotrail.report.page import Page, Section
from evotrail.workflows.reports.subject import (
    Figures,
    Subject,
    loading_methods,
    read_patients,
    written_by,
)

ONCOPRINT_ROWS = 30
_SOURCES = {
    "ccf": "CCFs",
    "binary": "0/1 values by sample",
    "reads": "read counts",
    "tree": "given trees",
    "graph": "order graphs",
    "presence": "presence only, which gives no order",
}


class OneStudy(Subject):
    def __init__(self, tx: Transaction, study: str, patients: list[str]) -> None:
        self.study, self.panels = find_study(tx, study), read_panels(tx, [study])
        self.people = tx.rows("report/patients", study=study)
        self.orders = tx.frame("report/orders", studies={study: True}, limit=50)
        self.shared = Counter(row["other"] for row in tx.rows("people/linked", study=study))
        self.loading = loading_methods(tx, [study])
        self.patients = [own for _, own in read_patients(tx, patients, [study])]

    def figures(self) -> Figures:
        figures: Figures = {"oncoprint": lambda: studies.oncoprint(self._states())}
        if self.patients:
            figures["patient"] = partial(patient.figure, self.patients[0])
        return figures

    def _states(self) -> pd.DataFrame:
        counts = Counter(name for row in self.people for name, _ in row["drivers"])
        names = commonest(counts, ONCOPRINT_ROWS)
        genotypes = [
            Genotype(self.study["study"], row["patient"], [], row["panels"]) for row in self.people
        ]
        states = (~matrix_of(genotypes, self.panels, names).assayed).T.astype(int)
        for column, row in enumerate(self.people):
            for name, clonal in row["drivers"]:
                if name in names:
                    states[names.index(name), column] = {None: 2, False: 3, True: 4}[clonal]
        return pd.DataFrame(states, names, [row["patient"] for row in self.people])

    def page(self) -> Page:
        study = self.study
        drivers = [clonal for row in self.people for _, clonal in row["drivers"]]
        loaded = {
            "patients": study["patients"],
            "samples": study["samples"],
            "drivers, each once a patient": len(drivers),
        }
        loaded |= Counter(f"patients with {_SOURCES[row['source']]}" for row in self.people)
        for panel, count in sorted(
            Counter(name for row in self.people for name in row["panels"]).items()
        ):
            loaded[
                f"patients assayed with {panel}"
                f" ({plural(len(self.panels[study['study'], panel]), 'driver')})"
            ] = count
        loaded |= {f"people also in {other}": count for other, count in self.shared.items()}
        left_out = {
            f"input rows: {reason}": count
            for reason, count in json.loads(study["left_out"]).items()
        }
        left_out["from denominators: patients not known to be sequenced"] = sum(
            not row["sequenced"] for row in self.people
        )
        left_out["from orders: drivers with no clone"] = sum(
            c is None for row in self.people if row["source"] != "graph" for _, c in row["drivers"]
        )
        left_out = {reason: count for reason, count in left_out.items() if count}
        sections = [
            Section("What was loaded", table=_counts(loaded)),
            Section("What was left out", "" if left_out else "Nothing.", table=_counts(left_out)),
            Section(
                "Drivers",
                f"The commonest, up to {ONCOPRINT_ROWS}, each with its share of assayed patients.",
                [self.figures()["oncoprint"]()],
            ),
            Section(
                "Commonest orders",
                (
                    "From each patient's own data."
                    if len(self.orders)
                    else "No patient orders two drivers."
                ),
                table=self.orders,
            ),
        ]
        if self.patients:
            sections.append(Section("Patients", figures=list(map(patient.figure, self.patients))))
        provenance = {
            "content": f"SHA-256 {study['hash']}",
            "load options": study["options"],
        } | written_by()
        text = (
            f"{self.loading} An order holds in more than half of a patient's trees' weight.".strip()
        )
        return Page(
            f"Study {study['study']}", study["cancer_type"] or "", sections, provenance, text
        )


def _counts(counts: dict[str, int]) -> pd.DataFrame:
    return pd.DataFrame(list(counts.items()), columns=["what", "count"])
