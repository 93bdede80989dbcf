"""The views of what is stored: the studies, a selection's drivers, one patient, and the runs."""

from collections.abc import Callable

import pandas as pd

from evotrail.cypher import runs, shown
from evotrail.cypher.contents import read_patient
from evotrail.cypher.lookup import find_patient
from evotrail.cypher.transaction import Transaction
from evotrail.explorer.asking import Arguments, View, address, command, filters_in
from evotrail.explorer.links import add_links
from evotrail.model.choices import Unit
from evotrail.model.errors import plural
from evotrail.model.settings import takes_hypermutated
from evotrail.model.stored import StoredRun
from evotrail.model.study import Patient
from evotrail.report import patient as patient_figures
from evotrail.report.page import Page, Section
from evotrail.report.tables import PageTable
from evotrail.workflows.filters import Filters
from evotrail.workflows.reports import ReportRequest, read_subject
from evotrail.workflows.reports.oncoprint import Oncoprint
from evotrail.workflows.runs import read_table
from evotrail.workflows.session import Session


def home(session: Session, asked: Arguments) -> View:
    cypher, filters = shown.studies_query(), filters_in(asked)
    counts = session.read(lambda tx: tx.frame_of_text(cypher))
    if counts.empty:
        findings = [
            "No study is loaded yet. `evotrail demo` simulates three, and `evotrail load` "
            "adds yours."
        ]
        return View(Page("evotrail", "", findings, []), command("studies"), cypher)
    by_study = counts.groupby("study", as_index=False).agg(
        cancer_type=("cancer_type", _types_in_words), patients=("patients", "sum")
    )
    by_type = counts.groupby("cancer_type", as_index=False).agg(
        patients=("patients", "sum"), studies=("study", list)
    )
    by_type = by_type.sort_values("patients", ascending=False, kind="stable")
    anywhere = filters._replace(studies=[], cancer_types=[])
    of_studies = [address("drivers", anywhere, study=study) for study in by_study["study"]]
    studies = PageTable(by_study, links={"study": of_studies})
    links = [address("timeline", anywhere, cancer_type=kind) for kind in by_type["cancer_type"]]
    sections = [
        Section("Studies", "Click one for its drivers.", tables=[studies]),
        Section(
            "Cancer types",
            "Click one for its timeline. A person who is in two studies counts twice here."
            if links
            else "No patient has one. Give it with `load --cancer-type`.",
            tables=[PageTable(by_type, links={"cancer_type": links})],
        ),
    ]
    patients = plural(int(counts["patients"].sum()), "patient")
    subtitle = "Type a pattern above, such as EGFR > TP53, to see which comes first."
    return View(Page(f"{patients} to explore", subtitle, [], sections), command("studies"), cypher)


def _types_in_words(types: "pd.Series[str]") -> str:
    known = types.dropna().tolist()
    return ", ".join(known) if len(known) <= 6 else f"{len(known)} types"


def drivers(session: Session, asked: Arguments) -> View:
    filters, tracks = filters_in(asked), [name for name in asked.getlist("track") if name]

    def read(tx: Transaction) -> tuple[Oncoprint, shown.ShownQueries]:
        selection = filters._replace(keep_hypermutated=True).choose(tx, session.notes)
        queries = shown.ShownQueries(tx, selection, filters.cancer_types, Unit.STUDY)
        return Oncoprint(tx, selection, filters, tracks, session.notes), queries

    oncoprint, queries = session.read(read)
    table = oncoprint.commonest()
    text = (
        "Each column is a patient. A truncal driver is in every tumour cell, and a subclonal "
        "one only in some."
    )
    sections = [Section("", text, [oncoprint.figure(ids=True)], [PageTable(table, "Carriers")])]
    options = [word for name in tracks for word in ("--track", name)]
    return View(
        Page("Drivers", filters.in_words(), [oncoprint.in_words()], sections),
        command("figure", "oncoprint", "--out", "drivers.svg", *options, filters=filters),
        queries.drivers(list(table["alteration"])),
    )


def patient(session: Session, asked: Arguments) -> View:
    study, name = asked.get("of", ""), asked.get("id", "")
    cypher = shown.hits_query(study, name)

    def read(tx: Transaction) -> tuple[Patient, str | None, pd.DataFrame]:
        found = find_patient(tx, name, [study])
        return read_patient(tx, study, found.patient), found.cancer_type, tx.frame_of_text(cypher)

    found, kind, hits = session.read(read)
    values = [("patient", column, value) for column, value in sorted(found.clinical.items())]
    for sample in found.samples:
        differing = sorted(
            item for item in sample.clinical.items() if item[0] not in found.clinical
        )
        purity = [("purity", sample.purity)] if sample.purity else []
        values += [(sample.id, *item) for item in [*purity, *differing]]
    clinical = pd.DataFrame(values, columns=["Of", "Column", "Value"])
    sections = [
        Section(
            "Tree and timing",
            "Each box is a clone, and an arrow runs from a clone to one that descends from "
            "it. The dark one is in every tumour cell.",
            [patient_figures.figure(found)],
        ),
        Section(
            "Drivers and their reads",
            tables=[PageTable(hits.dropna(axis=1, how="all"), whole=hits)],
        ),
        Section(
            "Clinical values", "" if values else "None were loaded.", tables=[PageTable(clinical)]
        ),
    ]
    sizes = [plural(len(found.samples), "sample"), plural(len(found.drivers()), "driver")]
    finding = f"{name} has {sizes[0]}, {sizes[1]} and {plural(len(found.clones), 'clone')}."
    if found.hypermutated:
        session.notes.warn("This tumour is hypermutated, so analyses leave it out.")
    words = ("figure", "patient", "--study", study, "--patient", name, "--out", "patient.svg")
    page = Page(name, ", ".join(filter(None, [study, kind])), [finding], sections)
    return View(page, command(*words), cypher)


def list_runs(session: Session, asked: Arguments) -> View:
    cypher = shown.runs_query()
    table = session.read(lambda tx: tx.frame_of_text(cypher))
    text = (
        ""
        if len(table)
        else "No run is stored. `evotrail revolver` and `evotrail ascetic` make one."
    )
    page = Page("Runs", "", [], [Section("", text, tables=[PageTable(table)])])
    return View(add_links(page, filters_in(asked)), command("runs"), cypher)


def run(session: Session, asked: Arguments) -> View:
    name, notes = asked.get("name", ""), session.notes

    def read(tx: Transaction) -> tuple[StoredRun, Callable[[], Page], bool]:
        stored = runs.find_run(tx, name)
        if not (parts := runs.parts_of(tx, name)):
            subject = read_subject(tx, ReportRequest(name), Filters.of(), notes)
            return stored, lambda: subject.page(ids=True), False
        if stored.stale:
            notes.warn(runs.stale_message(name))
        every = runs.stored_runs(tx)
        listed = pd.DataFrame({"run": parts, "patients": [every[part].patients for part in parts]})
        sections = [
            Section("Recurring edges", tables=[PageTable(read_table(tx, stored, "edges", notes))]),
            Section("Parts", "Click one for its own results.", tables=[PageTable(listed)]),
        ]
        page = Page(f"Run {name}", "", [f"The run has {plural(len(parts), 'part')}."], sections)
        return stored, lambda: page, True

    stored, draw, in_parts = session.read(read)
    page = add_links(draw(), _selection_of(stored))
    return View(page, command("report", "--ids", last=name), shown.run_query_text(name, in_parts))


def _selection_of(run: StoredRun) -> Filters:
    scope = run.parameter_values()
    types, where = scope.get("cancer_types", []), scope.get("where", [])
    match scope.get("part"):
        case [Unit.CANCER_TYPE, label]:
            types = [label]
        case [column, label]:
            where = [*where, f"{column} = {label}"]
    return Filters.of(run.studies, types, where, takes_hypermutated(scope), scope.get("by"))
