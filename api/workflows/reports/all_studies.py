"""The report of all studies: the map of trajectories."""

import json
import re
from functools import partial

import numpy as np

from evotrail.analytics.evidence.tally import OUTCOMES, tally
from evotrail.cypher.named import named_query
from evotrail.cypher.selection import Key
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import plural
from evotrail.model.patterns import Pattern, parse_pattern
from evotrail.report import methods, studies
from evotrail.report.page import MapRow, Page, Section
from evotrail.workflows.filters import Filters, driver_named
from evotrail.workflows.reports.subject import (
    Figures,
    Subject,
    loading_methods,
    written_by,
)
from evotrail.workflows.trajectory import read_evidence

MAP_CELLS = 6_000  # trajectories × studies, by default


class AllStudies(Subject):
    def __init__(self, tx: Transaction, top: int | None, pattern: str | None) -> None:
        selection = Filters().select(tx)
        self.studies = tx.frame("studies/list")
        self.loading = loading_methods(tx, selection.studies)
        if pattern:
            patterns = [parse_pattern(pattern, lambda name: driver_named(tx, name))]
        else:
            top = top or MAP_CELLS // (len(selection.studies) + 10)
            orders = tx.rows(
                "report/orders", studies=dict.fromkeys(selection.studies, True), limit=2 * top
            )
            pairs: dict[frozenset[str], tuple[str, str]] = {}
            for row in orders:  # each pair once, the commoner way round
                pairs.setdefault(
                    frozenset((row["before"], row["after"])), (row["before"], row["after"])
                )
            patterns = [Pattern(pair, "=><=") for pair in pairs.values()][:top]
        self.evidence = [
            read_evidence(tx, own, selection, "study", identify=True) for own in patterns
        ]

    def figures(self) -> Figures:
        tables = {str(own.pattern): own.table() for own in self.evidence}
        figures: Figures = {"map": partial(studies.trajectory_map, tables)}
        if tables:
            figures["forest"] = partial(studies.forest, *next(iter(tables.items())))
        return figures

    def page(self) -> Page:
        places: dict[Key, int] = {}
        trajectories = []
        for own in self.evidence:
            outcome, table = tally(own.pattern, own.carriers).outcome, own.table()
            patients = {
                relation: [
                    places.setdefault(key, len(places))
                    for key in sorted(own.keys[row] for row in rows)
                ]
                for number, relation in enumerate(OUTCOMES)
                if len(rows := np.flatnonzero((outcome == number) & own.carriers.counted))
            }
            text = str(own.pattern)
            trajectories.append(
                MapRow(
                    text,
                    own.pattern.names,
                    table,
                    studies.forest(text, table),
                    _cypher(own.pattern),
                    patients,
                )
            )
        listing = self.studies[["study", "cancer_type", "patients", "samples"]]
        provenance = {
            f"study {name}": f"SHA-256 {own}; {options}"
            for name, own, options in self.studies[["study", "hash", "options"]].values
        }
        return Page(
            "All studies",
            f"{len(listing):,} studies, with {plural(int(listing['patients'].sum()), 'patient')}",
            [
                Section(
                    "Studies",
                    "" if trajectories else "No patient orders two drivers.",
                    table=listing,
                )
            ],
            provenance | written_by(),
            f"{self.loading} {methods.EVIDENCE}".strip(),
            trajectories=trajectories,
            patients=list(places),
        )


def _cypher(pattern: Pattern) -> str:
    """JSON's strings are Cypher's too."""
    names = dict(zip(("before", "after"), pattern.names, strict=True))
    return re.sub(
        r"\$(\w+)",
        lambda found: json.dumps(names[found[1]], ensure_ascii=False),
        named_query("order-by-study").cypher,
    )
