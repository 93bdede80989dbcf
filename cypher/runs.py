"""Stores, finds and removes runs. Each function is part of one transaction."""

import json
from collections.abc import Collection, Mapping
from typing import Any, TypeVar

import msgspec
import pandas as pd

from evotrail.cypher.people import shared_people
from evotrail.cypher.studies import stored_studies
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import InputError, require
from evotrail.model.names import Edge, suggestion
from evotrail.model.runs import EdgeTest, Fit, PosetEdge, Ranked, Run
from evotrail.model.stored import StoredRun

BATCH_FITS = 5_000
Facts = TypeVar("Facts", bound=msgspec.Struct)


def stored_runs(tx: Transaction) -> dict[str, StoredRun]:
    return {stored.run: stored for stored in tx.records(StoredRun, "runs/list")}


def list_runs(tx: Transaction) -> pd.DataFrame:
    return tx.frame("runs/list")


def find_run(tx: Transaction, name: str) -> StoredRun:
    stored = stored_runs(tx)
    if name not in stored:
        hint = suggestion(name, list(stored)) or " `evotrail runs` lists them."
        raise InputError(f"No run is called {name!r}.{hint}")
    return stored[name]


def find_fresh_run(tx: Transaction, name: str, method: str) -> StoredRun:
    run = find_run(tx, name)
    require(run.method == method, f"Run {name!r} is of {run.method}, and this needs {method}.")
    require(not run.stale, f"{stale_message(name)} Run it again first.")
    return run


def outdate_selections(tx: Transaction, study: str, columns: Collection[str]) -> list[str]:
    """The runs whose patients these columns of the study chose."""
    names = [
        name
        for name, run in stored_runs(tx).items()
        if study in run.studies and {*columns} & {*run.parameter_values().get("selected_by", [])}
    ]
    tx.run("runs/outdate_named", runs=names)
    return sorted(names)


def stale_message(name: str) -> str:
    return f"Run {name!r} is stale: a study, a match, a run or a method that it used has changed."


def read_facts(tx: Transaction, run: str, kind: type[Facts]) -> Facts:
    """What its method recorded on the run's node."""
    return msgspec.convert(tx.row("runs/facts", run=run)["facts"], kind)


def parts_of(tx: Transaction, run: str) -> list[str]:
    return sorted(tx.row("runs/parts", run=run)["parts"])


def is_stored(tx: Transaction, run: Run, replace: bool) -> bool:
    """Whether this very run is there already. Refuses to overwrite another unasked."""
    stored = stored_runs(tx).get(run.name)
    if stored is None:
        return False
    which = "stale" if stored.stale else "different"
    require(
        replace or run.equals(stored),
        f"A {which} run is called {run.name!r}. Choose another --name, or add --replace.",
    )
    return not replace


def begin_run(tx: Transaction, run: Run, replace: bool, facts: msgspec.Struct | None) -> bool:
    """Creates the run's node. Returns False if another command has just stored the same run."""
    if is_stored(tx, run, replace):
        return False
    studies = stored_studies(tx)
    for study, content in run.inputs.items():
        require(
            study in studies and studies[study].hash == content,
            f"Study {study!r} changed during the analysis, so nothing was stored. Run it again.",
        )
    require(
        shared_people(tx, run.inputs) == run.shared_people,
        "The studies' shared people changed during the analysis, so nothing was stored. "
        "Run it again.",
    )
    retire_run(tx, run.name)
    tx.run("runs/create", properties=(msgspec.to_builtins(facts) or {}) | _properties(run))
    return True


def store_fits(tx: Transaction, run: str, fits: list[Fit]) -> None:
    for start in range(0, len(fits), BATCH_FITS):
        rows = [_fit_row(fit) for fit in fits[start : start + BATCH_FITS]]
        tx.run("runs/fits", run=run, fits=rows)


def store_consensus(
    tx: Transaction,
    run: str,
    stability: Mapping[Edge, float] | None,
    tests: Mapping[Edge, EdgeTest],
) -> None:
    """Counts the edges of the run's fits. An edge that `stability` lacks was in no resample."""
    shares = None if stability is None else _by_later_and_earlier(stability)
    tx.run("runs/consensus", run=run, stability=shares, tests=_by_later_and_earlier(tests))


def _by_later_and_earlier(values: Mapping[Edge, object]) -> dict[str, dict[str, Any]]:
    by_later: dict[str, dict[str, Any]] = {}
    for (earlier, later), value in values.items():
        by_later.setdefault(later, {})[earlier] = msgspec.to_builtins(value)
    return by_later


def store_model(tx: Transaction, run: str, ranking: list[Ranked], poset: list[PosetEdge]) -> None:
    tx.run("runs/model", run=run, **msgspec.to_builtins({"ranking": ranking, "poset": poset}))


def link_parts(tx: Transaction, run: str, labels: Mapping[str, str]) -> None:
    """`labels` gives each part's study or cancer type, by the part's name."""
    parts = [{"name": name, "label": label} for name, label in labels.items()]
    tx.run("runs/link_parts", run=run, parts=parts)


def retire_run(tx: Transaction, name: str) -> None:
    tx.run("runs/outdate_dependents", run=name)
    for run in (*parts_of(tx, name), name):
        tx.run("runs/retire", run=run)


def _properties(run: Run) -> dict[str, Any]:
    return {
        "name": run.name,
        "method": run.method,
        "parameters": json.dumps(run.parameters, sort_keys=True),
        "seed": run.seed,
        "version": run.version,
        "studies": list(run.inputs),
        "input_hashes": list(run.inputs.values()),
        "stale": False,
    }


def _fit_row(fit: Fit) -> dict[str, Any]:
    edges = fit.observed + fit.transferred
    return {
        "study": fit.study,
        "patient": fit.patient,
        "rank": fit.rank,
        "reason": fit.reason,
        "group": fit.group,
        "profile": fit.profile,
        "resampled_groups": fit.resampled_groups,
        "drivers": [driver for _, driver in fit.hits],
        "driver_clones": [clone for clone, _ in fit.hits],
        "tree_from": [earlier for earlier, _ in fit.tree_edges],
        "tree_to": [later for _, later in fit.tree_edges],
        "edge_from": [earlier for earlier, _ in edges],
        "edge_to": [later for _, later in edges],
        "edge_evidence": ["observed"] * len(fit.observed) + ["transferred"] * len(fit.transferred),
    }


def outdate_orphans(tx: Transaction) -> list[str]:
    return list(tx.row("runs/outdate_orphans")["runs"])
