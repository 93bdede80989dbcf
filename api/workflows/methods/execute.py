"""Runs any method: plans the run, reads, fits with no lock held, and stores it whole."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import msgspec
import pandas as pd

from evotrail.cypher import runs
from evotrail.cypher.labels import UNKNOWN, read_cancers
from evotrail.cypher.people import shared_people
from evotrail.cypher.studies import input_hashes
from evotrail.cypher.transaction import Transaction
from evotrail.model.choices import Unit
from evotrail.model.cohorts import TYPE_COLUMNS
from evotrail.model.errors import require
from evotrail.model.names import require_name
from evotrail.model.notes import Notes, log
from evotrail.model.runs import Run
from evotrail.model.version import VERSION
from evotrail.model.workers import Workers
from evotrail.workflows.filters import Filters
from evotrail.workflows.methods.in_parts import IN_PARTS
from evotrail.workflows.methods.method import Method, NothingToAnalyse
from evotrail.workflows.methods.parts import Part, parts_of
from evotrail.workflows.methods.scope import selection_of
from evotrail.workflows.runs import show
from evotrail.workflows.session import Session


@dataclass(frozen=True)
class RunRequest:
    method: Method[Any, Any, Any]
    settings: Any
    studies: list[str]
    name: str
    seed: int
    workers: Workers
    replace: bool
    among: tuple[str, ...] = ()  # all the studies of a run in parts: a person counts in one
    scope: dict[str, Any] = field(default_factory=dict)  # cancer_types, where and part
    pool_types: bool = False


class _Job(NamedTuple):
    request: RunRequest
    run: Run
    task: Any
    ids: dict[str, str]  # by the numbers that stand for them in the task


def execute(session: Session, request: RunRequest, by: str | None = None) -> pd.DataFrame:
    """Returns the run's edges."""
    require_name(request.name, "run name")
    if request.scope:
        request = session.read(lambda tx: _with_selected_studies(tx, request, session.notes))
    if not (request.pool_types or request.scope.get("cancer_types") or by == Unit.CANCER_TYPE):
        session.read(lambda tx: _check_cancers(tx, request, by, session.notes))
    is_new = _execute_in_parts(session, request, by) if by else _execute_whole(session, request)
    if not is_new:
        log.info("Run %r is already stored, with the same inputs and settings.", request.name)
    return show(session, request.name, "edges")


def _with_selected_studies(tx: Transaction, request: RunRequest, notes: Notes) -> RunRequest:
    scope = request.scope
    filters = Filters(request.studies, scope.get("cancer_types", []), scope.get("where", []), True)
    selection = filters.choose(tx, notes)
    columns = [condition.column for condition in selection.conditions]
    columns += TYPE_COLUMNS if filters.cancer_types else []
    studies = list(selection.studies)
    if selection.members is not None:
        studies = sorted({study for study, _ in selection.members})
    return replace(request, studies=studies, scope=scope | {"selected_by": sorted(set(columns))})


def _check_cancers(tx: Transaction, request: RunRequest, by: str | None, notes: Notes) -> None:
    """Naming studies of different cancers asks to pool them. Naming a mixed study does not."""
    if not (request.studies or by):
        return
    cancers = read_cancers(tx, selection_of(tx, request.studies, request.scope))
    in_study = defaultdict(set)
    for key, cancer in cancers.items():
        in_study[key if isinstance(key, str) else key[0]].add(cancer)
    for study, found in sorted(in_study.items()):
        require(
            len(found - {UNKNOWN}) < 2,
            f"Study {study!r} holds unrelated cancers ({', '.join(sorted(found)[:8])}). Choose "
            "one with --cancer-type, analyse each with --by cancer-type, or add --pool-types.",
        )
    if cancers and by != Unit.STUDY:
        require(request.studies, "The studies hold unrelated cancers. Name some, or --pool-types.")
        notes.warn(f"This run pools unrelated cancers: {', '.join(sorted({*cancers.values()}))}.")


def _execute_whole(session: Session, request: RunRequest) -> bool:
    job = _read(session, request)
    if job is None:
        return False
    result = request.method.fit(job.task, request.workers)
    session.write(lambda tx: _store(tx, job, result))
    log.info("Stored run %r: %s.", request.name, request.method.outline(result))
    return True


def _execute_in_parts(session: Session, request: RunRequest, by: str) -> bool:
    from evotrail.analytics.parallel import run_parts

    def plan(tx: Transaction) -> tuple[Run, dict[str, Part], bool]:
        parts = parts_of(tx, request.studies, request.scope, by, session.notes)
        studies = [study for part in parts.values() for study in part.studies]
        columns = {name for part in parts.values() for name in part.scope.get("selected_by", [])}
        scope = request.scope | ({"selected_by": sorted(columns)} if columns else {})
        run = _plan(tx, replace(request, studies=studies, scope=scope))
        run.method += IN_PARTS
        run.parameters |= {"by": str(by), "parts": {k: p.studies for k, p in parts.items()}}
        return run, parts, runs.is_stored(tx, run, request.replace)

    run, parts, is_stored = session.read(plan)
    if is_stored:
        return False
    jobs, labels = [], {}
    for label, (studies, scope) in sorted(parts.items()):
        name = f"{run.name}/{label}"
        part = replace(request, studies=studies, name=name, among=(*run.inputs,), scope=scope)
        try:
            if job := _read(session, part):
                jobs.append(job)
            labels[part.name] = label
        except NothingToAnalyse as reason:
            session.notes.warn(f"{label} is left out. {reason}")
    require(labels, "No part could be analysed, so nothing was stored.")
    results = run_parts(request.method.fit, [job.task for job in jobs], request.workers, "parts")

    def store(tx: Transaction) -> None:
        if runs.begin_run(tx, run, request.replace, None):
            for job, result in zip(jobs, results, strict=True):
                _store(tx, job, result)
            runs.link_parts(tx, run.name, labels)

    session.write(store)
    for job, result in zip(jobs, results, strict=True):
        log.info("Stored run %r: %s.", job.run.name, request.method.outline(result))
    return True


def _plan(tx: Transaction, request: RunRequest) -> Run:
    """A run of the studies as they are now."""
    method = request.method
    basis = method.basis(tx, request.studies, request.settings)
    require(basis.studies, "Name at least one study.")
    parameters = msgspec.to_builtins(request.settings) | request.scope | basis.parameters
    if request.among:
        parameters["among"] = list(request.among)
    inputs = input_hashes(tx, basis.studies)
    return Run(
        name=request.name,
        method=method.name,
        parameters=parameters,
        seed=request.seed,
        version=VERSION,
        inputs=inputs,
        shared_people=shared_people(tx, inputs),
        defaults=msgspec.to_builtins(method.settings()),
    )


def _read(session: Session, request: RunRequest) -> _Job | None:
    """None if the run is already stored."""

    def read(tx: Transaction) -> _Job | None:
        run = _plan(tx, request)
        if runs.is_stored(tx, run, request.replace):
            return None
        among = list(request.among or run.inputs)
        task, ids = request.method.read(tx, run, request.settings, among), {}
        for number, person in enumerate(request.method.people(task)):  # it may leave this machine
            ids[str(number)], person.patient = person.patient, str(number)
        return _Job(request, run, task, ids)

    return session.read(read)


def _store(tx: Transaction, job: _Job, result: Any) -> None:
    request, method = job.request, job.request.method
    basis = method.basis(tx, request.studies, request.settings)
    require(
        basis.parameters.items() <= job.run.parameters.items(),
        "A run that this one rests on changed during the analysis, so nothing was stored.",
    )
    if runs.begin_run(tx, job.run, request.replace, method.facts(result)):
        for fit in method.fits(result):
            fit.patient = job.ids[fit.patient]
        method.store(tx, job.run.name, result)
