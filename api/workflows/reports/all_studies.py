"""The report of all the selected patients: the map of trajectories."""

from functools import cache, cached_property, partial
from urllib.parse import quote

import pandas as pd

from evotrail.analytics.evidence.pattern_evidence import Evidence
from evotrail.cypher.reports import commonest_orders
from evotrail.cypher.shown import ShownQueries
from evotrail.cypher.studies import list_studies, stored_studies
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import plural
from evotrail.model.notes import Notes
from evotrail.model.patterns import Pattern
from evotrail.model.selection import ONE_POOL
from evotrail.model.statuses import Status
from evotrail.report import findings, methods, studies
from evotrail.report.evidence import evidence_sections
from evotrail.report.page import Page, Section
from evotrail.report.tables import PageTable
from evotrail.workflows.arms import background_arms
from evotrail.workflows.filters import Filters
from evotrail.workflows.reports.subject import Figures, Subject, loading_methods, written_by
from evotrail.workflows.trajectory import (
    PatternReader,
    evidence_table,
    warn_if_sampled,
    warn_of_suspect_calls,
    warn_of_unlisted_panels,
)

MAP_CELLS = 6_000  # trajectories × studies, by default
_POOLED = ["carrying", "supporting", "reverse", "p_direction", "status"]


class AllStudies(Subject):
    def __init__(self, tx: Transaction, top: int | None, filters: Filters, notes: Notes) -> None:
        self.notes, self.filters = notes, filters
        selection = filters.select(tx, notes)
        self.units = sorted(set(selection.unit_of().values()))
        self.studies = {n: s for n, s in stored_studies(tx).items() if n in selection.studies}
        self.listing = list_studies(tx).loc[lambda table: table["study"].isin(self.studies)]
        self.loading = loading_methods(tx, selection.studies)
        self.queries = ShownQueries(tx, selection, filters.cancer_types, filters.unit)
        most = top or MAP_CELLS // (len(self.units) + 10)
        background = background_arms(tx, selection.studies, notes, (), selection.holds)
        orders = commonest_orders(tx, selection, 2 * most + 2, background)
        pairs, self.cut = _commonest_pairs(orders, most, is_exact=bool(top))
        if background:
            self.cut += " Of the arm events from segments, only those in the notes are listed."
        read = cache(PatternReader(tx, selection, notes).evidence)
        self.evidence = [(cancer, read(pattern)[cancer]) for cancer, pattern in pairs]
        if unsure := sorted({study for _, found in self.evidence for study in found.unsure}):
            warn_of_unlisted_panels(f"in {', '.join(unsure)}", notes)
        for name in sorted({name for _, found in self.evidence for name in found.withdrawn()}):
            warn_of_suspect_calls(name, "some carriers", notes)

    @cached_property
    def _tables(self) -> list[pd.DataFrame]:
        """Their statuses allow for their number."""
        return [evidence.table(len(self.evidence)) for _, evidence in self.evidence]

    @cached_property
    def pairs(self) -> pd.DataFrame:
        rows = [
            [cancer, str(found.pattern), *found.pattern.names, *table[_POOLED].iloc[-1]]
            for (cancer, found), table in zip(self.evidence, self._tables, strict=True)
        ]
        return pd.DataFrame(rows, columns=["cancer", "pattern", "before", "after", *_POOLED])

    def figures(self) -> Figures:
        labels = [
            f"{cancer}: {found.pattern}".removeprefix(": ") for cancer, found in self.evidence
        ]
        return {
            "map": partial(studies.trajectory_map, dict(zip(labels, self._tables, strict=True))),
            "orders": lambda: studies.order_network(self.pairs),
        }

    def map_section(self) -> Section:
        frame = self.pairs[["pattern", "cancer", "status", *_POOLED[:-1]]].copy()
        if not frame["cancer"].any():
            del frame["cancer"]
        table = PageTable(frame)
        by_unit = [{row["study"]: row for row in t.to_dict("records")[:-1]} for t in self._tables]
        for unit in self.units if len(self.units) > 1 else ():
            rows = [found.get(unit) for found in by_unit]
            frame[f"in {unit}"] = [
                f"{row['supporting']}:{row['reverse']}" if row and row["assayed"] else None
                for row in rows
            ]
            table.statuses[f"in {unit}"] = [
                str(Status(row["status"])) if row and row["assayed"] else None for row in rows
            ]
        text = (
            f"{self.cut} Each pair is listed the commoner way round, and its status allows for the "
            "number of rows. Click one for its evidence."
        )
        if table.statuses:
            text += (
                " The last columns give the patients for : against the order, in the colour of that"
                " column's own status. An empty cell has no assayed patient."
            )
        return Section("Trajectories", text, tables=[table], explains_statuses=True)

    def page(self, ids: bool) -> Page:
        details = {}
        for cancer, evidence in self.evidence:
            warn_if_sampled(evidence.carriers.matrices, self.notes)
            anchor = quote(f"{cancer}:{evidence.pattern}".removeprefix(":"), safe=":")
            details[anchor] = self._detail(cancer, evidence, ids)
        of_map = self.map_section()
        of_map.tables[0].links["pattern"] = [f"#{anchor}" for anchor in details]
        network = Section("The commonest orders", figures=[self.figures()["orders"]()])
        provenance = {"patients": self.filters.in_words()} | {
            f"study {name}": f"SHA-256 {study.hash}; {study.options}"
            for name, study in self.studies.items()
        }
        loaded = plural(int(self.listing["patients"].sum()), "patient")
        return Page(
            self.filters.in_words(),
            f"From {', '.join(self.studies)}, with {loaded} in all",
            findings.of_orders(self.pairs),
            [
                *([of_map, network] if details else []),
                Section("Studies", tables=[PageTable(self.listing)]),
            ],
            provenance | written_by(),
            f"{self.loading} {methods.EVIDENCE}".strip(),
            details,
        )

    def _detail(self, cancer: str, evidence: Evidence, ids: bool) -> Page:
        notes = Notes(quiet=True)
        table = evidence_table({ONE_POOL: evidence}, self.filters, notes)
        sections = evidence_sections(table)
        sections[0].text = " ".join([*notes.texts, sections[0].text]).strip()
        if ids:
            by_outcome = evidence.people_by_outcome().items()
            rows = [(*key, outcome) for outcome, keys in by_outcome for key in keys]
            people = pd.DataFrame(rows, columns=["study", "patient", "relation"])
            sections.append(Section("Patients", tables=[PageTable(people)]))
        cypher = self.queries.counts(evidence.pattern, cancer=cancer)
        sections.append(Section("The same counts in Cypher", code=cypher))
        title = f"{evidence.pattern} in {cancer}" if cancer else str(evidence.pattern)
        subtitle = "Tested by itself, so its status may be stronger than in the list."
        return Page(title, subtitle, table.attrs["answer"], sections)


def _commonest_pairs(
    orders: pd.DataFrame, most: int, is_exact: bool
) -> tuple[list[tuple[str, Pattern]], str]:
    """Each the commoner way round; and a sentence on where the list ends.

    Unless it `is_exact`, it does not end among pairs with equally many patients.
    """
    found: dict[tuple[str, frozenset[str]], tuple[str, Pattern, int]] = {}
    for cancer, *order, patients in orders.values:
        found.setdefault(
            (cancer, frozenset(order)), (cancer, Pattern(tuple(order), "=><="), patients)
        )
    kept, rest = list(found.values())[:most], list(found.values())[most:]
    cut = "These are all the pairs that any patient shows in an order."
    if rest:
        tie = rest[0][2]
        above = [pair for pair in kept if pair[2] > tie]
        if above and (len(above) == len(kept) or not is_exact):
            kept = above
            cut = (
                f"These are all the pairs that {plural(tie + 1, 'patient')} or more show in one "
                f"order. Pairs with fewer are left out."
            )
        else:
            cut = (
                f"These are the {len(kept):,} commonest pairs. Some with "
                f"{plural(tie, 'patient')} in one order are left out, as are all rarer ones."
            )
    return [(cancer, pattern) for cancer, pattern, _ in kept], cut
