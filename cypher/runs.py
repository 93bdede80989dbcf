"""Stores, finds and removes runs. Each function is part of one transaction."""

import json
from importlib.resources import files
from typing import Any

import msgspec

from evotrail.cypher.people import shared_people
from evotrail.cypher.studies import stored_studies
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import InputError, require
from evotrail.model.names import suggestion
from evotrail.model.runs import Fit, PosetEdge, Ranked, Run

BATCH_FITS = 5_000


def stored_runs(tx: Transaction) -> dict[str, dict[str, Any]]:
    return {row["run"]: row for row in tx.rows("runs/list")}


def find_run(tx: Transaction, name: str) -> dict[str, Any]:
    stored = stored_runs(tx)
    if name not in stored:
        hint = suggestion(name, list(stored)) or " `evotrail runs` lists them."
        raise InputError(f"No run is called {name!r}.{hint}")
    return stored[name]


def find_fresh_run(tx: Transaction, name: str, method: str) -> dict[str, Any]:
    run = find_run(tx, name)
    require(
        run["method"] == method, f"Run {name!r} is of {run['method']}, and this needs {method}."
    )
    require(not run["stale"], f"{stale_message(name)} Run it again first.")
    return run


def stale_message(name: str) -> str:
    return f"Run {name!r} is stale: a study, a match of people or a run that it used has changed."


def is_stored(tx: Transaction, run: Run, replace: bool) -> bool:
    """Whether this very run is there already. Refuses to overwrite another unasked."""
    stored = stored_runs(tx).get(run.name)
    if stored is None:
        return False
    wanted = _properties(run)
    same = all(stored[key] == value for key, value in wanted.items() if key != "name")
    which = "stale" if stored["stale"] else "different"
    require(
        same or replace,
        f"A {which} run is called {run.name!r}. Choose another --name, or add --replace.",
    )
    return not replace


def begin_run(tx: Transaction, run: Run, replace: bool, **more: Any) -> bool:
    """Creates the run's node. Returns False if another command has just stored the same run."""
    if is_stored(tx, run, replace):
        return False
    studies = stored_studies(tx)
    for study, content in run.inputs.items():
        require(
            studies.get(study, {}).get("hash") == content,
            f"Study {study!r} changed during the analysis, so nothing was stored. Run it again.",
        )
    require(
        shared_people(tx, run.inputs) == run.shared_people,
        "The studies' shared people changed during the analysis, so nothing was stored. "
        "Run it again.",
    )
    retire_run(tx, run.name)
    tx.run("runs/create", properties=_properties(run) | more)
    return True


def store_fits(tx: Transaction, run: str, fits: list[Fit]) -> None:
    for start in range(0, len(fits), BATCH_FITS):
        rows = [_fit_row(fit) for fit in fits[start : start + BATCH_FITS]]
        tx.run("runs/fits", run=run, fits=rows)


def store_model(tx: Transaction, run: str, ranking: list[Ranked], poset: list[PosetEdge]) -> None:
    tx.run("runs/model", run=run, **msgspec.to_builtins({"ranking": ranking, "poset": poset}))


def retire_run(tx: Transaction, name: str) -> None:
    tx.run("runs/outdate_dependents", run=name)
    for run in (*tx.row("runs/parts", run=name)["parts"], name):
        tx.run("runs/retire", run=run)


def tables_of(method: str) -> dict[str, str]:
    """Each table's query: the method's own, and those that all runs with fits have."""
    folders = [f"show/{method}", *([] if method == "ascetic-by" else ["show"])]
    return {
        table: f"{folder}/{table}"
        for folder in folders
        for query in files(__package__).joinpath(folder).iterdir()
        if (table := query.name.removesuffix(".cypher")) != query.name
    }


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
