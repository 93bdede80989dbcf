"""Stores and reads a run's groups of patients."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import msgspec

from evotrail.cypher.runs import store_fits
from evotrail.cypher.transaction import Transaction
from evotrail.model.runs import Fit, RiskModel, Signature

GUEST = "of another study, for its survival"
Member = tuple[str, str, dict[str, Any]]  # study, patient, and what to set on its fit


def store_risk_model(
    tx: Transaction,
    run: dict[str, Any],
    model: RiskModel,
    signatures: list[Signature],
    members: list[Member],
) -> None:
    content = msgspec.to_builtins({"model": model, "signatures": signatures})
    tx.run("groups/risk_model", run=run["run"], guest=GUEST, **content)
    fitted = {(row["study"], row["patient"]) for row in tx.rows("show/fits", run=run["run"])}
    guests = [
        Fit(study, patient, reason=GUEST)
        for study, patient, _ in members
        if (study, patient) not in fitted
    ]
    store_fits(tx, run["run"], guests)
    set_members(tx, run["run"], members)


def set_members(tx: Transaction, run: str, members: Iterable[Member]) -> None:
    nested: dict[str, dict[str, Any]] = defaultdict(dict)
    for study, patient, properties in members:
        nested[study][patient] = properties
    tx.run("groups/members", run=run, members=nested)


def read_risk_model(tx: Transaction, run: str) -> RiskModel | None:
    stored = tx.row("groups/read_risk_model", run=run)
    return msgspec.convert(stored["model"], RiskModel) if stored else None


def stale_signatures_message(run: str) -> str:
    return (
        f"The signatures of {run!r} are stale: their patients or their survival have changed. "
        f"`evotrail signatures {run}` finds them again."
    )
