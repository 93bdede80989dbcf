"""The views that ask about a selection: a trajectory, its patients, a timeline and the orders."""

import pandas as pd

from evotrail.analytics.evidence.pattern_evidence import Evidence
from evotrail.cypher.shown import Narrowing, ShownQueries
from evotrail.cypher.transaction import Transaction
from evotrail.explorer.asking import Arguments, View, address, command, filters_in
from evotrail.explorer.links import add_links, within
from evotrail.model.answers import OTHER_OUTCOMES, label_columns
from evotrail.model.choices import Unit
from evotrail.model.errors import plural, require
from evotrail.report import findings
from evotrail.report.evidence import evidence_sections
from evotrail.report.page import Page, Section
from evotrail.report.tables import PageTable
from evotrail.workflows.filters import Filters
from evotrail.workflows.reports.all_studies import AllStudies
from evotrail.workflows.reports.figures import MAP_ROWS, draw_timelines
from evotrail.workflows.session import Session
from evotrail.workflows.strata import joined
from evotrail.workflows.timeline import TimelineInput, TimelineOptions
from evotrail.workflows.trajectory import PatternReader, evidence_table

MOST_CANCERS = 3  # on one page
RELATIONS = ["supporting", "reverse", *OTHER_OUTCOMES]


def trajectory(session: Session, asked: Arguments) -> View:
    filters, written, notes = filters_in(asked), asked.get("pattern", ""), session.notes
    require(written.strip(), "Type a pattern, such as EGFR > TP53.")

    def read(tx: Transaction) -> tuple[dict[str, Evidence], str]:
        reader = PatternReader(tx, filters.select(tx, notes), notes, identify=False)
        pattern = reader.pattern_named(written)
        queries = ShownQueries(tx, reader.selection, filters.cancer_types, filters.unit)
        return reader.evidence(pattern), queries.counts(pattern, reader.levels, reader.alleles.hits)

    by_cancer, cypher = session.read(read)
    table = evidence_table(by_cancer, filters, notes)
    sections = evidence_sections(table)
    for shown in (shown for section in sections for shown in section.tables):
        _link_counts(shown, table, filters)
    sections[0].text = f"Click a count for its patients. {sections[0].text}"
    notes.inform(
        "This tests one pattern by itself, on the patients' own orders. A list of many pairs "
        "allows for their number, and a run has its own trees and test, so their verdicts "
        "may differ."
    )
    sections[-1].explains_statuses = True
    page = Page(table.attrs["pattern"], filters.in_words(), table.attrs["answer"], sections)
    return View(page, command("trajectory", filters=filters, last=table.attrs["pattern"]), cypher)


def _link_counts(shown: PageTable, evidence: pd.DataFrame, filters: Filters) -> None:
    *apart, unit = label_columns(evidence)
    last_rows = (
        evidence.drop_duplicates("cancer", keep="last").index if apart else evidence.index[-1:]
    )
    for name in {"carrying", *RELATIONS}.intersection(shown.frame.columns):
        shown.links[name] = [
            address(
                "patients",
                filters,
                pattern=evidence.attrs["pattern"],
                relation=None if name == "carrying" else name,
                cancer=row["cancer"] if apart else None,
                unit=None if number in last_rows else row[unit],
                once=1 if number in last_rows else None,
            )
            if row[name]
            else None
            for number, row in evidence.loc[shown.frame.index].iterrows()
        ]


def patients(session: Session, asked: Arguments) -> View:
    filters, written, notes = filters_in(asked), asked.get("pattern", ""), session.notes
    if not written.strip():
        return _selected_patients(session, filters)
    cancer, unit, relation = asked.get("cancer", ""), asked.get("unit"), asked.get("relation")
    once = "once" in asked

    def read(tx: Transaction) -> tuple[str, pd.DataFrame, str]:
        chosen = filters if cancer else filters._replace(pool_types=True)
        reader = PatternReader(tx, chosen.select(tx, notes), notes)
        selection, pattern = reader.selection, reader.pattern_named(written)
        by_cancer = reader.evidence(pattern)
        require(cancer in by_cancer, f"None of these patients has the cancer {cancer}.")
        table = reader.carrier_table(by_cancer[cancer], filters)
        queries = ShownQueries(tx, selection, filters.cancer_types, filters.unit)
        narrowing = Narrowing(cancer, unit, relation, once)
        return (
            str(pattern),
            table,
            queries.carriers(pattern, reader.levels, reader.alleles.hits, narrowing),
        )

    pattern, table, cypher = session.read(read)
    wanted = {"group" if "group" in table else "study": unit, "relation": relation, "counted": once}
    kept = []
    for column, value in wanted.items():
        if value and (table[column] != value).any():
            table = table[table[column] == value]
            kept.append(f"{column} is {'true' if value is True else value}")
    remark = (
        f"This view has the rows of its table in which {findings.listed(kept)}." if kept else ""
    )
    chosen = ", ".join(filter(None, [filters.in_words(), cancer, unit]))
    finding = plural(len(table), "carrier") + (
        f", with the relation “{relation.replace('_', ' ')}”." if relation else "."
    )
    shown = table if not table["counted"].all() else table.drop(columns="counted")
    page = Page(
        f"Carriers of {pattern}",
        chosen,
        [finding],
        [
            Section(
                "",
                "Click one for its tree and its reads. Copy number can order two drivers "
                "of one clone.",
                tables=[PageTable(shown, whole=table)],
            )
        ],
    )
    words = command("trajectory", "--patients", filters=within(filters, cancer), last=pattern)
    return View(add_links(page, filters), words, cypher, remark)


def _selected_patients(session: Session, filters: Filters) -> View:
    def read(tx: Transaction) -> tuple[str, pd.DataFrame]:
        selection = filters._replace(keep_hypermutated=True).choose(tx, session.notes)
        cypher = ShownQueries(tx, selection, filters.cancer_types, Unit.STUDY).patients()
        return cypher, tx.frame_of_text(cypher)

    cypher, table = session.read(read)
    section = Section("", "Click one for its tree and its reads.", tables=[PageTable(table)])
    page = Page(
        "Patients",
        filters.in_words(),
        [f"{plural(len(table), 'patient')}, each person once."],
        [section],
    )
    return View(add_links(page, filters), command("query", last=cypher), cypher)


def _cancers_to_choose(session: Session, filters: Filters, view: str) -> View | None:
    """Many cancers at once would take long, and fill a page that no one could read."""

    def read(tx: Transaction) -> tuple[list[str], str]:
        selection = filters.select(tx, session.notes)
        queries = ShownQueries(tx, selection, filters.cancer_types, Unit.STUDY)
        return list(selection.pools()), queries.cancers()

    cancers, cypher = session.read(read)
    if len(cancers) <= MOST_CANCERS:
        return None
    table = session.read(lambda tx: tx.frame_of_text(cypher))
    links = [address(view, within(filters, c)) if c != "unknown" else None for c in table["cancer"]]
    finding = f"These patients have {len(cancers)} unrelated cancers. Choose one."
    sections = [Section("", tables=[PageTable(table, links={"cancer": links})])]
    return View(
        Page(view.capitalize(), filters.in_words(), [finding], sections),
        command("query", last=cypher),
        cypher,
    )


def timeline(session: Session, asked: Arguments) -> View:
    filters, notes = filters_in(asked), session.notes
    if choice := _cancers_to_choose(session, filters, "timeline"):
        return choice

    def read(tx: Transaction) -> tuple[TimelineInput, ShownQueries]:
        found = TimelineInput(tx, filters, TimelineOptions(), notes)
        return found, ShownQueries(tx, found.selection, filters.cancer_types, filters.unit)

    found, queries = session.read(read)
    table = joined(found.tables, filters)
    text = "Left is early. Where two intervals overlap, the data may not tell which comes first."
    sections = [Section("", text, [draw_timelines(found, filters, notes)], [PageTable(table)])]
    page = Page("Timeline", filters.in_words(), findings.of_timelines(found.tables), sections)
    cypher = queries.drivers(set(table["alteration"]), divided=True, in_units=bool(filters.by))
    return View(page, command("timeline", filters=filters), cypher)


def orders(session: Session, asked: Arguments) -> View:
    filters = filters_in(asked)
    if choice := _cancers_to_choose(session, filters, "orders"):
        return choice
    found = session.read(lambda tx: AllStudies(tx, MAP_ROWS, filters, session.notes))
    sections = [Section("", figures=[found.figures()["orders"]()]), found.map_section()]
    page = Page("Orders", filters.in_words(), findings.of_orders(found.pairs), sections)
    words = command("figure", "orders", "--out", "orders.svg", filters=filters)
    cypher = found.queries.orders(found.pairs[["before", "after"]].values.tolist())
    return View(add_links(page, filters), words, cypher)
