"""compare: two studies, cancer types or runs, edge by edge."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pandas as pd

from evotrail.analytics.evidence import comparison
from evotrail.cypher import runs
from evotrail.cypher.people import patients_also_in
from evotrail.cypher.selection import read_related
from evotrail.cypher.studies import stored_studies
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import InputError, plural, require
from evotrail.model.names import GERMLINE, Edge, suggestion
from evotrail.model.notes import Notes
from evotrail.model.selection import Related
from evotrail.model.stored import StoredRun
from evotrail.workflows.arms import read_recurrent
from evotrail.workflows.filters import Filters
from evotrail.workflows.methods import kind_of
from evotrail.workflows.runs import add_run_notes
from evotrail.workflows.session import Session

Table = Callable[[], pd.DataFrame]  # computed once the read is over


class _Side(NamedTuple):
    studies: list[str]
    run: StoredRun | None = None


def compare(session: Session, first: str, second: str, filters: Filters) -> pd.DataFrame:
    notes = session.notes

    def read(tx: Transaction) -> Table:
        sides = _sides(tx)
        a, b = _side_named(sides, first), _side_named(sides, second)
        if a.run and b.run:
            require(not filters.where, "--where does not apply to two runs.")
            for run in (a.run, b.run):
                add_run_notes(tx, run, notes)
            return partial(comparison.two_runs, _edges(tx, a.run), _edges(tx, b.run))
        if b.run:
            a, b = b, a
        if a.run and a.run.stale:
            raise InputError(
                f"{runs.stale_message(a.run.run)} Run it again, so that its own patients can be "
                "left out."
            )
        a, b = _apart(a, b, notes)
        require(
            a.studies and b.studies,
            f"{first} and {second} are not independent: one holds all of the other's studies.",
        )
        if a.run:
            unseen = _unseen(tx, a.run, filters._replace(studies=b.studies), notes)
            return partial(comparison.run_and_cohort, _edges(tx, a.run), unseen)
        # Read together, so that a person on both sides counts on one, whichever is first.
        selection = filters._replace(studies=a.studies + b.studies).select(tx, notes)
        patients = read_recurrent(tx, selection, notes)
        cohorts = [[p for p in patients if p.study in side.studies] for side in (a, b)]
        for name, cohort in zip((first, second), cohorts, strict=True):
            if not any(len(patient.relations.placed) > 1 for patient in cohort):
                notes.warn(f"No patient of {name} has two placed drivers, so it orders nothing.")
        return partial(comparison.two_cohorts, *cohorts)

    return session.read(read)()


def _sides(tx: Transaction) -> dict[str, _Side]:
    """All that can be compared, by `study:NAME`, `run:NAME` and, in lower case, `type:NAME`."""
    studies = stored_studies(tx)
    sides = {f"study:{name}": _Side([name]) for name in studies}
    sides |= {f"run:{name}": _Side(run.studies, run) for name, run in runs.stored_runs(tx).items()}
    for name, study in studies.items():
        if study.cancer_type:
            sides.setdefault(f"type:{study.cancer_type.casefold()}", _Side([])).studies.append(name)
    return sides


def _side_named(sides: dict[str, _Side], written: str) -> _Side:
    def is_meant(key: str) -> bool:
        kind, _, name = key.partition(":")
        return (written.casefold() if kind == "type" else written) in (key, name)

    found = list(filter(is_meant, sides))
    if not found:
        hint = suggestion(written, [key.partition(":")[2] for key in sides])
        raise InputError(f"No study, cancer type or run is called {written!r}.{hint}")
    require(len(found) == 1, f"{written!r} could be {' or '.join(found)}; write one of those.")
    return sides[found[0]]


def _edges(tx: Transaction, run: StoredRun) -> Counter[Edge]:
    table = kind_of(run).tables()["edges"](tx, run, Notes())
    if "supported" in table:
        table = table[table["supported"].ne(False)]  # an untested edge stays
    rows = table[["from", "to", "patients"]].itertuples(index=False)
    return Counter({(a, b): patients for a, b, patients in rows if a != GERMLINE})


def _apart(a: _Side, b: _Side, notes: Notes) -> tuple[_Side, _Side]:
    """A study on both sides leaves the larger side, unless that is a run."""
    both = set(a.studies) & set(b.studies)
    first_gives = a.run is None and len(a.studies) > len(b.studies)
    rest = _Side([study for study in (a if first_gives else b).studies if study not in both])
    if both and rest.studies:
        notes.warn(f"On both sides, so left out of the cancer type: {', '.join(sorted(both))}.")
    return (rest, b) if first_gives else (a, rest)


def _unseen(tx: Transaction, run: StoredRun, filters: Filters, notes: Notes) -> list[Related]:
    shared = patients_also_in(tx, filters.studies, run.studies)
    patients = read_related(tx, filters.select(tx, notes))
    unseen = [p for p in patients if (p.study, p.patient) not in shared]
    require(unseen, "The run used all of those patients, so they are no independent test of it.")
    if seen := len(patients) - len(unseen):
        notes.inform(f"Left out: {plural(seen, 'patient')} whom the run used.")
    return unseen
