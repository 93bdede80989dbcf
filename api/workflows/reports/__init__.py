"""report: one HTML file, of a run, a study or all the selected patients."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from evotrail.cypher.runs import find_run
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.writing import file_name_for, new_file
from evotrail.model.errors import require
from evotrail.model.notes import Notes
from evotrail.workflows.filters import Filters
from evotrail.workflows.methods import kind_of
from evotrail.workflows.session import Session

# matplotlib is slow to import, so only what draws does.
if TYPE_CHECKING:
    from evotrail.workflows.reports.subject import Subject


class ReportRequest(NamedTuple):
    run: str | None = None
    all_studies: bool = False
    patients: tuple[str, ...] = ()
    top: int | None = None
    tracks: tuple[str, ...] = ()
    ids: bool = False


def write_report(
    session: Session,
    asked: ReportRequest,
    filters: Filters,
    out: Path | None,
    replace: bool = False,
) -> pd.DataFrame:
    from evotrail.report.page import is_report, render

    if not (asked.run or len(filters.studies) == 1) and filters != Filters.of():
        asked = asked._replace(all_studies=True)
    require(
        bool(asked.run) + bool(asked.all_studies or filters.studies) == 1,
        "Name one subject: a run, --study or --all.",
    )
    if asked.run:
        filters.refuse_beside_a_run()
    require(not (asked.all_studies and asked.patients), "--patient goes with a run or one --study.")
    require(
        not ((asked.all_studies or asked.run) and asked.tracks), "--track goes with one --study."
    )
    require(
        asked.top is None or (asked.all_studies and 1 <= asked.top <= 5_000),
        "--top goes with --all, from 1 to 5,000.",
    )
    name = "all-studies" if asked.all_studies else file_name_for(asked.run or filters.studies[0])
    path, notes = out or Path(f"{name}.html"), session.notes
    with new_file(path, replace or is_report(path)) as draft:
        subject = session.read(lambda tx: read_subject(tx, asked, filters, notes))
        draft.write_text(render(subject.page(asked.ids), notes), "utf-8")
    return pd.DataFrame([{"file": str(path), "bytes": path.stat().st_size}])


def read_subject(
    tx: Transaction, asked: ReportRequest, filters: Filters, notes: Notes
) -> "Subject":
    from evotrail.workflows.reports.all_studies import AllStudies
    from evotrail.workflows.reports.study import OneStudy

    if asked.run:
        stored = find_run(tx, asked.run)
        return kind_of(stored).report(tx, stored, list(asked.patients), notes)
    if asked.all_studies:
        return AllStudies(tx, asked.top, filters, notes)
    return OneStudy(tx, filters, list(asked.patients), list(asked.tracks), notes)
