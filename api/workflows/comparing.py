"""compare: two studies, cancer types or runs, edge by edge."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pandas as pd

from evotrail.analytics.evidence import comparison
from evotrail.cypher import runs
from evotrail.cypher.labels import read_cancers, read_labels
from evotrail.cypher.people import patients_also_in
from evotrail.cypher.selection import read_related, select
from evotrail.cypher.studies import stored_studies
from evotrail.cypher.transaction import Transaction
from evotrail.model.cancer_types import is_chosen
from evotrail.model.choices import Unit
from evotrail.model.errors import InputError, plural, require
from evotrail.model.names import GERMLINE, Edge, suggestion
from evotrail.model.notes import Notes
from evotrail.model.selection import Key, Related, Selection
from evotrail.model.stored import StoredRun
from evotrail.workflows.arms import read_recurrent
from evotrail.workflows.filters import Filters
from evotrail.workflows.methods import kind_of
from evotrail.workflows.methods.scope import selection_of
from evotrail.workflows.runs import add_run_notes
from evotrail.workflows.session import Session

Table = Callable[[], pd.DataFrame]  # computed once the read is over


class _Side(NamedTuple):
    studies: list[str]
    run: StoredRun | None = None
    cancer_type: str | None = None


def compare(session: Session, first: str, second: str, filters: Filters) -> pd.DataFrame:
    notes = session.notes

    def read(tx: Transaction) -> Table:
        sides = _sides(tx, first, second)
        a, b = _side_named(sides, first), _side_named(sides, second)
        if a.run and b.run:
            is_filtered = filters.where or filters.cancer_types or filters.studies
            require(not is_filtered, "Two runs have their own patients, so none can be selected.")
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
        studies = sorted({*b.studies, *([] if a.run else a.studies)})
        selection = filters._replace(studies=filters.studies or studies).choose(tx, notes)
        in_b = _members(tx, b, selection, filters)
        if a.run:
            unseen = _unseen(tx, a.run, selection._replace(members=in_b), notes)
            return partial(comparison.run_and_cohort, _edges(tx, a.run), unseen)
        in_a, in_b = _apart(_members(tx, a, selection, filters), in_b, notes)
        require(
            in_a and in_b,
            f"{first} and {second} are not independent, or one of them has no selected patient.",
        )
        # Read together, so that a person on both sides counts on one, whichever is first.
        patients = read_recurrent(tx, selection._replace(members=in_a | in_b), notes)
        cohorts = [[p for p in patients if p.key in side] for side in (in_a, in_b)]
        for name, cohort in zip((first, second), cohorts, strict=True):
            if not any(len(patient.relations.placed) > 1 for patient in cohort):
                notes.warn(f"No patient of {name} has two placed drivers, so it orders nothing.")
        return partial(comparison.two_cohorts, *cohorts)

    return session.read(read)()


def _sides(tx: Transaction, *written: str) -> dict[str, _Side]:
    """All that can be compared, by `study:NAME`, `run:NAME` and, in lower case, `type:NAME`."""
    studies = stored_studies(tx)
    sides = {f"study:{name}": _Side([name]) for name in studies}
    sides |= {f"run:{name}": _Side(run.studies, run) for name, run in runs.stored_runs(tx).items()}
    taken = {key.partition(":")[2] for key in sides}
    stated = {study.cancer_type for study in studies.values() if study.cancer_type}
    # A study called `lung` is meant before the patients of the type LUNG, unless a study says so.
    for kind in stated | {name.removeprefix("type:") for name in written if name not in taken}:
        if holding := [
            name
            for name, study in studies.items()
            if any(is_chosen(held, [study.cancer_type], kind) for held in study.cancer_types)
        ]:
            sides[f"type:{kind.casefold()}"] = _Side(holding, cancer_type=kind)
    return sides


def _members(tx: Transaction, side: _Side, among: Selection, filters: Filters) -> frozenset[Key]:
    types = [side.cancer_type] if side.cancer_type else []
    selection = select(tx, side.studies, types, [])
    groups = read_labels(tx, selection.studies, Unit.CANCER_TYPE)
    people = (key for group in groups for key in group.people())
    members = frozenset(key for key in people if selection.holds(key) and among.holds(key))
    if not (types or filters.cancer_types or filters.pool_types):
        require(
            not read_cancers(tx, selection._replace(members=members)),
            f"{side.studies[0]} holds unrelated cancers. Choose one with --cancer-type, or add "
            "--pool-types.",
        )
    return members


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


def _apart(
    a: frozenset[Key], b: frozenset[Key], notes: Notes
) -> tuple[frozenset[Key], frozenset[Key]]:
    """Patients on both sides leave the larger side."""
    if both := sorted({study for study, _ in a & b}):
        notes.warn(f"On both sides, so left out of the larger: patients of {', '.join(both)}.")
    return (a - b, b) if len(a) > len(b) else (a, b - a)


def _unseen(tx: Transaction, run: StoredRun, selection: Selection, notes: Notes) -> list[Related]:
    used = selection_of(tx, run.studies, run.parameter_values())
    seen = patients_also_in(tx, list(selection.studies), used)
    patients = read_related(tx, selection)
    unseen = [p for p in patients if not (used.holds(p.key) or p.key in seen)]
    require(unseen, "The run used all of those patients, so the two are not independent.")
    if left_out := len(patients) - len(unseen):
        notes.inform(f"Left out: {plural(left_out, 'patient')} whom the run used.")
    return unseen
