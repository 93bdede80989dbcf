"""figure: one drawing, of a run, a patient or a selection of patients."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from evotrail.cypher.lookup import find_patient
from evotrail.cypher.runs import find_run
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.writing import new_file
from evotrail.model.choices import Resolution
from evotrail.model.errors import plural, require
from evotrail.model.notes import Notes
from evotrail.workflows.filters import Filters
from evotrail.workflows.methods import kind_of
from evotrail.workflows.session import Session

# matplotlib is slow to import, so only what draws does.
if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from evotrail.workflows.timeline import TimelineInput

MAP_ROWS = 40
MOST_TIMELINES = 12
OF_SELECTIONS = ("timeline", "map", "orders", "forest", "oncoprint")
Draw = Callable[[], "Figure"]


class FigureRequest(NamedTuple):
    kind: str
    run: str | None = None
    patient: str | None = None
    group: int | None = None
    pattern: str | None = None
    alterations: tuple[str, ...] = ()
    level: Resolution = Resolution.GENE
    tracks: tuple[str, ...] = ()


def draw_figure(
    session: Session, asked: FigureRequest, filters: Filters, out: Path | None, replace: bool
) -> "Figure":
    from evotrail.report.theme import save

    _check(asked, filters)
    read = _of_selection if asked.kind in OF_SELECTIONS else _of_run_or_patient
    figure = session.read(lambda tx: read(tx, asked, filters, session.notes))()
    if out:
        with new_file(out, replace) as draft:
            save(figure, draft)
    vars(figure)["notes"] = session.notes.texts
    return figure


def _check(asked: FigureRequest, filters: Filters) -> None:
    kind, run = asked.kind, asked.run
    require(
        not (run and kind in OF_SELECTIONS), f"The figure {kind!r} is of patients, not of a run."
    )
    if run:
        filters.refuse_beside_a_run()
    require(
        (kind == "patient") == bool(asked.patient),
        "The figure `patient` and --patient go together.",
    )
    require(asked.group != 0, "Group 0 holds the patients in no subgroup, and has no figure.")
    require((kind == "group") == bool(asked.group), "The figure `group` and --group go together.")
    require(
        (kind == "forest") == bool(asked.pattern), "The figure `forest` and --pattern go together."
    )
    require(kind == "oncoprint" or not asked.tracks, "--track goes with the figure `oncoprint`.")
    require(
        kind == "timeline" or not (asked.alterations or asked.level is not Resolution.GENE),
        "--alteration and --level go with the figure `timeline`.",
    )
    require(
        run or kind in (*OF_SELECTIONS, "patient"),
        f"Name the --run whose figure {kind!r} you want, or choose {', '.join(OF_SELECTIONS)}.",
    )


def _of_run_or_patient(
    tx: Transaction, asked: FigureRequest, filters: Filters, notes: Notes
) -> Draw:
    from evotrail.cypher.contents import read_patient
    from evotrail.report.patient import figure

    if not asked.run:
        found = find_patient(tx, str(asked.patient), filters.studies or None)
        patient = read_patient(tx, found.study, found.patient)
        return lambda: figure(patient)
    run, patients = find_run(tx, asked.run), [asked.patient] if asked.patient else []
    figures = kind_of(run).report(tx, run, patients, notes).figures()
    wanted = f"group {asked.group}" if asked.group else asked.kind
    require(
        wanted in figures,
        f"There is no figure {wanted!r} here; choose {', '.join(list(figures)[:20])}.",
    )
    return figures[wanted]


def _of_selection(tx: Transaction, asked: FigureRequest, filters: Filters, notes: Notes) -> Draw:
    from evotrail.report.studies import forest
    from evotrail.workflows.reports.all_studies import AllStudies
    from evotrail.workflows.reports.oncoprint import Oncoprint
    from evotrail.workflows.timeline import TimelineInput, TimelineOptions
    from evotrail.workflows.trajectory import PatternReader, evidence_table

    if asked.kind in ("map", "orders"):
        return AllStudies(tx, MAP_ROWS, filters, notes).figures()[asked.kind]
    if asked.kind == "oncoprint":
        selection = filters._replace(keep_hypermutated=True).choose(tx, notes)
        oncoprint = Oncoprint(tx, selection, filters, list(asked.tracks), notes)
        return lambda: oncoprint.figure(ids=True)
    if asked.kind == "timeline":
        options = TimelineOptions(asked.alterations, level=asked.level)
        found = TimelineInput(tx, filters, options, notes)
        return lambda: draw_timelines(found, filters, notes)
    reader = PatternReader(tx, filters.select(tx, notes), notes, identify=False)
    by_cancer = reader.evidence(reader.pattern_named(str(asked.pattern)))
    return lambda: forest(evidence_table(by_cancer, filters, notes))


def draw_timelines(found: "TimelineInput", filters: Filters, notes: Notes) -> "Figure":
    from evotrail.report.timeline import figure

    tables = {key: table for key, table in found.tables.items() if len(table)}
    largest = sorted(tables, key=lambda key: -len(found.strata[key]))[:MOST_TIMELINES]
    if len(largest) < len(tables):
        notes.inform(f"Drawn: the {len(largest)} largest of {len(tables)} timelines.")

    def title(key: tuple[str, str]) -> str:
        patients = plural(len(found.strata[key]), "patient")
        return f"{', '.join(filter(None, key)) or filters.in_words()}: {patients}"

    return figure({title(key): tables[key] for key in largest})
