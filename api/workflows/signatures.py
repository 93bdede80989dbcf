"""signatures."""

from operator import index
from typing import NamedTuple

import pandas as pd

from evotrail.cypher import cohorts, groups, runs
from evotrail.cypher.studies import input_hashes
from evotrail.cypher.transaction import Transaction
from evotrail.model.cohorts import Survivors
from evotrail.model.errors import require
from evotrail.model.names import Edge
from evotrail.model.settings import takes_hypermutated
from evotrail.model.stored import StoredRun
from evotrail.workflows.filters import note_hypermutated
from evotrail.workflows.methods.ascetic import METHOD
from evotrail.workflows.runs import show
from evotrail.workflows.session import Session


class _Inputs(NamedTuple):
    run: StoredRun
    hashes: dict[str, str]
    cohort: Survivors

    def comparable(self) -> object:
        outcomes = [(case.stratum(), case.patient, case.values) for case in self.cohort.cases]
        return self.run, self.hashes, outcomes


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
    # lifelines is slow to import
    from evotrail.analytics.survival.risk import Shuffles
    from evotrail.analytics.survival.risk_groups import find_risk_groups
    from evotrail.analytics.survival.signatures import steps_of
    from evotrail.analytics.survival.tables import both_ends_against_first

    require(not (baseline and pairs), "Choose one of --baseline and --pairs.")
    require(99 <= permutations <= 1_000_000, "--permutations must be from 99 to 1,000,000.")
    endpoint, notes = endpoint.lower(), session.notes

    def read_inputs(tx: Transaction) -> _Inputs:
        stored = runs.find_fresh_run(tx, run, "ascetic")
        hashes = input_hashes(tx, studies or stored.studies)
        cohort = cohorts.read_survivors(tx, list(hashes), endpoint, adjust)
        if not takes_hypermutated(stored.parameter_values()):
            note_hypermutated(tx, hashes, notes)
            cohort = cohort.without_hypermutated()
        return _Inputs(stored, hashes, cohort)

    def read(tx: Transaction) -> tuple[_Inputs, list[str], list[Edge]]:
        inputs = read_inputs(tx)
        cohorts.require_endpoint(endpoint, cohorts.clinical_columns(tx, inputs.hashes))
        tables = METHOD.tables()
        genes = list(tables["ranking"](tx, inputs.run, notes)["alteration"])
        network = tables["edges"](tx, inputs.run, notes)
        return inputs, genes, list(zip(network["from"], network["to"], strict=True))

    inputs, genes, edges = session.read(read)
    if pairs:
        return both_ends_against_first(inputs.cohort, edges)
    steps = steps_of(genes, [] if baseline else edges)
    shuffles = Shuffles(index(permutations), seed)
    seek_more = METHOD.settings_of(inputs.run).genes is None  # else the user chose them
    found = find_risk_groups(inputs.cohort, steps, endpoint, shuffles, seek_more, notes)
    if baseline:
        return found.table()

    def store(tx: Transaction) -> None:
        unchanged = read_inputs(tx).comparable() == inputs.comparable()
        require(unchanged, "The run or its studies changed during the analysis. Run it again.")
        groups.store_risk_model(tx, run, found.model, found.signatures, found.members)

    session.write(store)
    return show(session, run, "signatures")
