"""The report of all studies: the map of trajectories."""

import json
import re
from functools import partial

from evotrail.cypher.named import order_query
from evotrail.cypher.reports import commonest_orders
from evotrail.cypher.studies import list_studies, stored_studies
from evotrail.cypher.transaction import Transaction
from evotrail.model.choices import Unit
from evotrail.model.errors import plural
from evotrail.model.notes import Notes
from evotrail.model.patterns import Pattern
from evotrail.model.selection import Key
from evotrail.report import methods, studies
from evotrail.report.page import MapRow, Page, Section
from evotrail.workflows.arms import background_arms
from evotrail.workflows.filters import Filters
from evotrail.workflows.reports.subject import Figures, Subject, loading_methods, written_by
from evotrail.workflows.trajectory import (
    pattern_named,
    read_evidence,
    warn_if_sampled,
    warn_of_unlisted_panels,
)

MAP_CELLS = 6_000  # trajectories × studies, by default


class AllStudies(Subject):
    def __init__(
        self, tx: Transaction, top: int | None, pattern: str | None, filters: Filters, notes: Notes
    ) -> None:
        selection = filters.select(tx, notes)
        self.notes = notes
        self.studies, self.listing = stored_studies(tx), list_studies(tx)
        self.loading = loading_methods(tx, selection.studies)
        if pattern:
            patterns = [pattern_named(tx, pattern)]
        else:
            top = top or MAP_CELLS // (len(selection.studies) + 10)
            background = background_arms(tx, selection.studies, notes)
            orders = commonest_orders(tx, selection.studies, 2 * top, background)
            pairs: dict[frozenset[str], Pattern] = {}
            for order in zip(orders["before"], orders["after"], strict=True):
                pairs.setdefault(frozenset(order), Pattern(order, "=><="))  # the commoner way round
            patterns = list(pairs.values())[:top]
        self.evidence = [
            read_evidence(tx, pattern, selection, Unit.STUDY, identify=True) for pattern in patterns
        ]
        if unsure := sorted({study for found in self.evidence for study in found.unsure}):
            warn_of_unlisted_panels(f"in {', '.join(unsure)}", notes)

    def figures(self) -> Figures:
        tables = {
            str(evidence.pattern): evidence.table(len(self.evidence)) for evidence in self.evidence
        }
        figures: Figures = {"map": partial(studies.trajectory_map, tables)}
        if tables:
            figures["forest"] = partial(studies.forest, *next(iter(tables.items())))
        return figures

    def page(self) -> Page:
        places: dict[Key, int] = {}
        trajectories = []
        for evidence in self.evidence:
            pattern, table = evidence.pattern, evidence.table()
            warn_if_sampled(evidence.carriers.matrices, self.notes)
            patients = {
                outcome: [places.setdefault(key, len(places)) for key in keys]
                for outcome, keys in evidence.people_by_outcome().items()
            }
            listed = evidence.table(len(self.evidence))
            forest = studies.forest(str(pattern), table)
            trajectories.append(
                MapRow(
                    str(pattern), pattern.names, table, listed, forest, _cypher(pattern), patients
                )
            )
        listing = self.listing
        provenance = {
            f"study {name}": f"SHA-256 {study.hash}; {study.options}"
            for name, study in self.studies.items()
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
        order_query().cypher,
    )
