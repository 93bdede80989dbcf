"""Stores and reads a run's groups of patients."""

from collections import defaultdict
from typing import Any

import msgspec

from evotrail.cypher.runs import store_fits
from evotrail.cypher.transaction import Transaction
from evotrail.model.runs import Fit, RiskMember, RiskModel, Signature, Subgroup

GUEST = "of another study, for its survival"


def store_subgroups(tx: Transaction, run: str, subgroups: list[Subgroup]) -> None:
    tx.run("groups/subgroups", run=run, subgroups=msgspec.to_builtins(subgroups))


def read_profiles(tx: Transaction, run: str) -> list[Fit]:
    """Of the fitted patients, with only their profiles and their groups in the resamples."""
    return tx.records(Fit, "groups/profiles", run=run)


def store_risk_model(
    tx: Transaction,
    run: str,
    model: RiskModel,
    signatures: list[Signature],
    members: list[RiskMember],
) -> None:
    content = msgspec.to_builtins({"model": model, "signatures": signatures})
    tx.run("groups/risk_model", run=run, guest=GUEST, **content)
    fitted = {(row["study"], row["patient"]) for row in tx.rows("show/fits", run=run)}
    guests = [
        Fit(member.study, member.patient, reason=GUEST)
        for member in members
        if (member.study, member.patient) not in fitted
    ]
    store_fits(tx, run, guests)
    by_study: dict[str, dict[str, Any]] = defaultdict(dict)
    for member in members:
        by_study[member.study][member.patient] = {"group": member.group, "risk": member.risk}
    tx.run("groups/members", run=run, members=by_study)


def read_risk_model(tx: Transaction, run: str) -> RiskModel | None:
    stored = tx.row("groups/read_risk_model", run=run)
    return msgspec.convert(stored["model"], RiskModel) if stored else None


def stale_signatures_message(run: str) -> str:
    return (
        f"The signatures of {run!r} are stale: their patients, their survival or the method have "
        f"changed. `evotrail signatures {run}` finds them again."
    )
