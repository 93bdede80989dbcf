"""report and figure."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from evotrail.cypher.lookup import find_patient
from evotrail.cypher.runs import find_run
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.writing import file_name_for, new_file
from evotrail.model.errors import plural, require
from evotrail.model.notes import Notes
from evotrail.workflows.filters import Filters
from evotrail.workflows.methods import kind_of
from evotrail.workflows.session import Session

# matplotlib is slow to import, so only what draws does.
if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from evotrail.workflows.reports.subject import Figures, Subject

MAP_ROWS = 40  # of the map as a figure
_DRAWING = threading.Lock()  # matplotlib's settings are global


def write_report(
    session: Session,
    run: str | None = None,
    study: str | None = None,
    all_studies: bool = False,
    patients: tuple[str, ...] = (),
    top: int | None = None,
    out: Path | None = None,
    replace: bool = False,
) -> pd.DataFrame:
    from evotrail.report.page import is_report, render

    require(
        bool(run) + bool(study) + all_studies == 1, "Name one subject: a run, --study or --all."
    )
    require(not (all_studies and patients), "--patient goes with a run or --study.")
    require(
        top is None or (all_studies and 1 <= top <= 5_000),
        "--top goes with --all, from 1 to 5,000.",
    )
    name = "all-studies" if all_studies else file_name_for(str(run or study))
    path, notes = out or Path(f"{name}.html"), session.notes
    with new_file(path, replace or is_report(path)) as draft:
        subject = session.read(
            lambda tx: _subject(tx, run, study, list(patients), top, None, Filters.of(), notes)
        )
        with _DRAWING:
            draft.write_text(render(subject.page(), notes), "utf-8")
    return pd.DataFrame([{"file": str(path), "bytes": path.stat().st_size}])


def draw_figure(
    session: Session,
    kind: str,
    run: str | None,
    patient: str | None,
    group: int | None,
    pattern: str | None,
    filters: Filters,
    out: Path | None,
    replace: bool,
) -> "Figure":
    from evotrail.report.theme import save

    is_of_selection = kind in ("timeline", "map", "forest")
    require(not (run and filters.studies), "Name a run or a study, not both.")
    require(not (run and is_of_selection), f"The figure {kind!r} is of patients, not of a run.")
    require(
        is_of_selection or not (filters.cancer_types or filters.where or filters.studies[1:]),
        "--cancer-type, --where and several --study go with timeline, map and forest.",
    )
    study = None if is_of_selection else next(iter(filters.studies), None)
    require((kind == "patient") == bool(patient), "The figure `patient` and --patient go together.")
    require(group != 0, "Group 0 holds the patients in no subgroup, and has no figure.")
    require((kind == "group") == bool(group), "The figure `group` and --group go together.")
    require((kind == "forest") == bool(pattern), "The figure `forest` and --pattern go together.")
    require(
        run or study or is_of_selection or kind == "patient",
        f"Name the --run or the --study whose figure {kind!r} you want.",
    )

    def read(tx: Transaction) -> "Figures":
        if kind == "timeline":
            return {kind: _timeline_figure(tx, filters, session.notes)}
        chosen = study
        if patient and not (run or study):
            chosen = find_patient(tx, patient).study
        patients = [patient] if patient else []
        subject = _subject(tx, run, chosen, patients, MAP_ROWS, pattern, filters, session.notes)
        return subject.figures()

    figures = session.read(read)
    wanted = f"group {group}" if group else kind
    require(
        wanted in figures,
        f"There is no figure {wanted!r} here; choose {', '.join(list(figures)[:20])}.",
    )
    with _DRAWING:
        figure = figures[wanted]()
        if out:
            with new_file(out, replace) as draft:
                save(figure, draft)
    vars(figure)["notes"] = session.notes.texts
    return figure


def _subject(
    tx: Transaction,
    run: str | None,
    study: str | None,
    patients: list[str],
    top: int | None,
    pattern: str | None,
    filters: Filters,
    notes: Notes,
) -> "Subject":
    from evotrail.workflows.reports.all_studies import AllStudies
    from evotrail.workflows.reports.study import OneStudy

    if run:
        stored = find_run(tx, run)
        return kind_of(stored).report(tx, stored, patients, notes)
    if study:
        return OneStudy(tx, study, patients, notes)
    return AllStudies(tx, top, pattern, filters, notes)


def _timeline_figure(tx: Transaction, filters: Filters, notes: Notes) -> "Callable[[], Figure]":
    from evotrail.report.timeline import figure
    from evotrail.workflows.timeline import TimelineInput, TimelineOptions

    found = TimelineInput(tx, filters, TimelineOptions(), notes)
    chosen = ", ".join([*filters.cancer_types, *filters.studies, *filters.where]) or "All studies"
    return lambda: figure(found.table(), f"{chosen}: {plural(len(found.patients), 'patient')}")
