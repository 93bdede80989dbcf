"""The report of all studies: the map of trajectories."""

import json
import re
from functools import cache, partial

from evotrail.cypher.named import order_query
from evotrail.cypher.reports import commonest_orders
from evotrail.cypher.studies import list_studies, stored_studies
from evotrail.cypher.transaction import Transaction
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
    PatternReader,
    warn_if_sampled,
    warn_of_unlisted_panels,
)

MAP_CELLS = 6_000  # trajectories × studies, by default


class AllStudies(Subject):
    def __init__(self, tx: Transaction, top: int | None, filters: Filters, notes: Notes) -> None:
        self.notes, self.filters = notes, filters
        self.selection = selection = filters.select(tx, notes)
        self.studies = {n: s for n, s in stored_studies(tx).items() if n in selection.studies}
        self.listing = list_studies(tx).loc[lambda table: table["study"].isin(self.studies)]
        self.loading = loading_methods(tx, selection.studies)
        top = top or MAP_CELLS // (len(set(selection.unit_of().values())) + 10)
        background = background_arms(tx, selection.studies, notes, (), selection.holds)
        pairs: dict[tuple[str, frozenset[str]], Pattern] = {}
        for cancer, *order, _ in commonest_orders(tx, selection, 2 * top, background).values:
            pattern = Pattern(tuple(order), "=><=")
            pairs.setdefault((cancer, frozenset(order)), pattern)  # the commoner way round
        read = cache(PatternReader(tx, selection, notes).evidence)
        self.evidence = [
            (cancer, read(pattern)[cancer]) for (cancer, _), pattern in list(pairs.items())[:top]
        ]
        if unsure := sorted({study for _, found in self.evidence for study in found.unsure}):
            warn_of_unlisted_panels(f"in {', '.join(unsure)}", notes)

    def figures(self) -> Figures:
        tables = {
            f"{cancer}: {evidence.pattern}".removeprefix(": "): evidence.table(len(self.evidence))
            for cancer, evidence in self.evidence
        }
        return {"map": partial(studies.trajectory_map, tables)}

    def page(self) -> Page:
        places: dict[Key, int] = {}
        trajectories = []
        for _, evidence in self.evidence:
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
