"""place: where new patients stand among those of a run. Nothing is stored."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evotrail.analytics.evidence.forecast import learn
from evotrail.analytics.genotypes import matrix_of
from evotrail.analytics.nearest import nearest
from evotrail.cypher import runs
from evotrail.cypher.cohorts import read_panels
from evotrail.cypher.labels import read_labels
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.drivers import REPORTED
from evotrail.loaders.panels import UNNAMED
from evotrail.model.cancer_types import cancers_of, type_of
from evotrail.model.choices import Unit
from evotrail.model.cohorts import TYPE_COLUMNS, Case, Panels, Survivors
from evotrail.model.errors import InputError, plural, require
from evotrail.model.names import SEEN_ALTERED
from evotrail.model.notes import Notes
from evotrail.model.selection import Related
from evotrail.model.settings import takes_hypermutated
from evotrail.model.study import Study
from evotrail.workflows.arms import read_recurrent
from evotrail.workflows.loading import LoadRequest, read_unstored
from evotrail.workflows.methods import kind_of
from evotrail.workflows.methods.method import Classifier
from evotrail.workflows.methods.scope import selection_of
from evotrail.workflows.session import Session

NEW = ""  # as the new patients' study; no stored one has an empty id
LISTED = 5


class _Reference(NamedTuple):
    classifier: Classifier | None
    patients: list[Related]
    panels: Panels
    types: list[str]
    takes_hypermutated: bool


def place(session: Session, request: LoadRequest, run: str) -> pd.DataFrame:
    notes = session.notes
    reference = session.read(lambda tx: _read_reference(tx, run, notes))
    study = read_unstored(request)
    _check_types(study, reference.types, notes)
    target = _as_cohort(study, reference, notes)
    groups, rules = _groups(reference.classifier, target, notes)
    table = pd.DataFrame(
        {
            "patient": [case.patient for case in target.cases],
            "group": pd.array(groups, dtype="Int64"),
            "rule": [rules.get(group or 0) for group in groups],
            "drivers": [case.drivers for case in target.cases],
        }
        | _nearest(reference, target)
        | _next(reference, target)
    )
    odd = [patient.hypermutated and not reference.takes_hypermutated for patient in study.patients]
    if any(odd):
        table.loc[odd, ["group", "rule"]] = [0, None]
        notes.warn(f"Hypermutated, and so in no group: {', '.join(table['patient'][odd])}.")
    notes.inform("A research tool, and no basis for decisions about a patient. Nothing was stored.")
    return table


def _read_reference(tx: Transaction, name: str, notes: Notes) -> _Reference:
    run = runs.find_run(tx, name)
    require(not run.stale, f"{runs.stale_message(name)} Run it again first.")
    parts = runs.parts_of(tx, name)
    require(not parts, f"Name one part of this run, such as {next(iter(parts), '')}.")
    try:
        classifier = kind_of(run).classifier(tx, run, notes)
    except InputError as reason:
        classifier = None
        notes.warn(str(reason))
    parameters = run.parameter_values()
    selection = selection_of(tx, run.studies, parameters)
    groups = read_labels(tx, selection.studies, Unit.CANCER_TYPE)
    types = sorted({g.label for g in groups if g.label and any(map(selection.holds, g.people()))})
    patients = read_recurrent(tx, selection, Notes(quiet=True), measured=False)
    panels = read_panels(tx, selection.studies)
    return _Reference(classifier, patients, panels, types, takes_hypermutated(parameters))


def _check_types(study: Study, of_run: list[str], notes: Notes) -> None:
    for patient in study.patients:
        stated = [str(patient.clinical.get(column, "")) for column in TYPE_COLUMNS[::-1]]
        kind = type_of(stated, study.cancer_type)
        cancer_of = cancers_of([kind, *of_run])
        if kind and of_run and cancer_of[kind] not in map(cancer_of.get, of_run):
            notes.warn(f"The run has no patient with {kind}, so these answers may mean little.")


def _as_cohort(study: Study, reference: _Reference, notes: Notes) -> Survivors:
    """One patient's file cannot show what else was assayed."""
    covered = sorted(set().union(*reference.panels.values()))
    panels = {}
    for name, drivers in study.panels.items():
        is_unlisted = name.startswith((UNNAMED, REPORTED)) or SEEN_ALTERED in name
        panels[NEW, name] = sorted({*drivers, *covered}) if is_unlisted else drivers
        if is_unlisted and not set(covered) <= set(drivers):
            notes.warn(
                "The file does not say what was assayed, so any driver that it lacks counts as "
                "absent. --panel gives the assay."
            )
    cases = [
        Case(NEW, patient.id, sorted(patient.drivers()), patient.panels, [None, None], [])
        for patient in study.patients
    ]
    if lacking := [case.patient for case in cases if set(covered).isdisjoint(case.drivers)]:
        notes.warn(
            f"{plural(len(lacking), 'patient')}, such as {lacking[0]}, had none of the run's "
            "drivers. Check the genes' names, and --drivers."
        )
    return Survivors([NEW], cases, panels)


def _groups(
    classifier: Classifier | None, target: Survivors, notes: Notes
) -> tuple[list[Any], dict[int, str]]:
    if classifier:
        try:
            groups, rules = classifier.classify(target)
        except InputError as reason:
            notes.warn(str(reason))
        else:
            if not groups.all():
                notes.inform("Group 0 is for a patient not assayed for what the rules need.")
            return groups.tolist(), rules
    return [None] * len(target.cases), {}


def _nearest(reference: _Reference, target: Survivors) -> dict[str, list[Any]]:
    known = reference.patients
    names = sorted(
        {name for patient in known for name in patient.drivers}.union(
            *(case.drivers for case in target.cases)
        )
    )
    cohort = matrix_of(known, reference.panels, names)
    new = matrix_of(target.cases, target.panels, names)
    found = [nearest(cohort, *row, LISTED) for row in zip(new.carried, new.assayed, strict=True)]
    return {
        "nearest": [["/".join(known[row].key) for row, _ in rows] for rows in found],
        "similarity": [[round(similarity, 3) for _, similarity in rows] for rows in found],
    }


def _next(reference: _Reference, target: Survivors) -> dict[str, list[Any]]:
    names: list[list[str]] = [[] for _ in target.cases]
    chances: list[list[float]] = [[] for _ in target.cases]
    if any(patient.relations.placed for patient in reference.patients):
        forecast = learn(reference.patients, reference.panels)
        for row, case in enumerate(target.cases):
            if set(forecast.names).difference(case.drivers):
                found = forecast.probabilities(case.drivers)
                best = [n for n in np.argsort(-found, kind="stable")[:LISTED] if found[n]]
                names[row] = [forecast.names[column] for column in best]
                chances[row] = found[best].round(3).tolist()
    return {"next": names, "next_probability": chances}
