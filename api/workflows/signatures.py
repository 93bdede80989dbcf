"""signatures."""

from operator import index
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from evotrail.cypher import cohorts, groups, runs
from evotrail.cypher.studies import input_hashes
from evotrail.cypher.transaction import Transaction
from evotrail.model.cohorts import Survivors
from evotrail.model.errors import InputError, plural, require
from evotrail.model.names import Edge
from evotrail.model.notes import Notes
from evotrail.model.settings import takes_hypermutated
from evotrail.model.stored import StoredRun
from evotrail.model.workers import Workers
from evotrail.workflows.filters import note_hypermutated
from evotrail.workflows.methods.ascetic import METHOD
from evotrail.workflows.methods.scope import selection_of, survivors_of
from evotrail.workflows.runs import show
from evotrail.workflows.session import Session

if TYPE_CHECKING:
    from evotrail.analytics.survival.risk import Shuffles
    from evotrail.analytics.survival.risk_groups import RiskGroups


class _Inputs(NamedTuple):
    run: StoredRun
    hashes: dict[str, str]
    cohort: Survivors

    def comparable(self) -> object:
        outcomes = [(case.stratum(), case.patient, case.values) for case in self.cohort.cases]
        return self.run, self.hashes, outcomes


class _Task(NamedTuple):
    inputs: _Inputs
    genes: list[str]
    edges: list[Edge]
    endpoint: str
    shuffles: "Shuffles"


def find_signatures(
    session: Session,
    run: str,
    endpoint: str,
    studies: list[str],
    adjust: list[str],
    baseline: bool,
    pairs: bool,
    permutations: int,
    seed: int,
) -> pd.DataFrame:
    from evotrail.analytics.parallel import run_parts  # these are slow to import
    from evotrail.analytics.survival.risk import Shuffles
    from evotrail.analytics.survival.tables import both_ends_against_first

    require(not (baseline and pairs), "Choose one of --baseline and --pairs.")
    require(99 <= permutations <= 1_000_000, "--permutations must be from 99 to 1,000,000.")
    endpoint, notes = endpoint.lower(), session.notes
    parts = session.read(lambda tx: runs.parts_of(tx, runs.find_run(tx, run).run))
    require(
        not (parts and (baseline or pairs or studies)),
        "--baseline, --pairs and --study go with one part of this run, such as "
        f"{next(iter(parts), '')}.",
    )
    shuffles = Shuffles(index(permutations), seed, len(parts) or 1)

    def read_inputs(tx: Transaction, name: str) -> _Inputs:
        stored = runs.find_fresh_run(tx, name, "ascetic")
        hashes = input_hashes(tx, studies or stored.studies)
        cohort = survivors_of(tx, list(hashes), stored.parameter_values(), endpoint, adjust)
        return _Inputs(stored, hashes, cohort)

    def read(tx: Transaction) -> list[_Task]:
        whole = runs.find_run(tx, run)
        inputs = [read_inputs(tx, name) for name in parts or [run]]
        used = studies or whole.studies
        cohorts.require_endpoint(endpoint, cohorts.clinical_columns(tx, used))
        if not takes_hypermutated(whole.parameter_values()):
            note_hypermutated(tx, selection_of(tx, used, whole.parameter_values()), notes)
        return [_task(tx, each, not baseline, endpoint, shuffles) for each in inputs]

    tasks = session.read(read)
    if pairs:
        return both_ends_against_first(tasks[0].inputs.cohort, tasks[0].edges)
    if parts:
        results = run_parts(_learn_part, tasks, Workers(), "parts")
    else:
        results = [_learn(tasks[0], notes)]
    learned = [
        (task.inputs, found)
        for task, found in zip(tasks, results, strict=True)
        if not isinstance(found, str)
    ]
    if baseline:
        return learned[0][1].table()

    def store(tx: Transaction) -> None:
        for inputs, found in learned:
            unchanged = read_inputs(tx, inputs.run.run).comparable() == inputs.comparable()
            require(unchanged, "The run or its studies changed during the analysis. Run it again.")
            groups.store_risk_model(
                tx, inputs.run.run, found.model, found.signatures, found.members
            )

    session.write(store)
    if not parts:
        return show(session, run, "signatures")
    labels = [part.removeprefix(f"{run}/") for part in parts]
    return _table_of_parts(dict(zip(labels, results, strict=True)), notes)


def _task(
    tx: Transaction, inputs: _Inputs, with_edges: bool, endpoint: str, shuffles: "Shuffles"
) -> _Task:
    tables = METHOD.tables()
    genes = list(tables["ranking"](tx, inputs.run, Notes())["alteration"])
    network = tables["edges"](tx, inputs.run, Notes())
    edges = list(zip(network["from"], network["to"], strict=True)) if with_edges else []
    return _Task(inputs, genes, edges, endpoint, shuffles)


def _learn(task: _Task, notes: Notes) -> "RiskGroups | str":
    from evotrail.analytics.survival.risk_groups import find_risk_groups
    from evotrail.analytics.survival.signatures import steps_of

    seek_more = METHOD.settings_of(task.inputs.run).genes is None  # else the user chose them
    steps = steps_of(task.genes, task.edges)
    return find_risk_groups(
        task.inputs.cohort, steps, task.endpoint, task.shuffles, seek_more, notes
    )


def _learn_part(task: _Task, _: Workers) -> "RiskGroups | str":
    """Or the reason why it cannot be tested."""
    try:
        return _learn(task, Notes(quiet=True))
    except InputError as reason:
        return str(reason)


def _table_of_parts(results: dict[str, "RiskGroups | str"], notes: Notes) -> pd.DataFrame:
    tested = {label: found for label, found in results.items() if not isinstance(found, str)}
    for label in sorted(results.keys() - tested.keys()):
        notes.warn(f"{label} is left out. {results[label]}")
    require(tested, "No part could be tested.")
    with_groups = sum(bool(found.model.cuts) for found in tested.values())
    notes.inform(
        f"{with_groups} of {plural(len(tested), 'part')} have a signature. Each p is multiplied by "
        f"the number of parts, {len(results)}. A step A + B means that a patient has both."
    )
    tables = {label: found.table().to_dict("records") for label, found in tested.items()}
    return pd.DataFrame([{"part": label, **row} for label in tables for row in tables[label]])
