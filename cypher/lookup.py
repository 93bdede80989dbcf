"""Finds what a user names: a driver, or a patient."""

from collections.abc import Collection

from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import require
from evotrail.model.stored import StoredPatient


def is_known_driver(tx: Transaction, name: str) -> bool:
    return bool(tx.row("evidence/known", names=[name])["names"])


def known_drivers(tx: Transaction) -> list[str]:
    """All that some study could have called."""
    return list(tx.row("evidence/drivers")["names"])


def carrier_counts(tx: Transaction) -> dict[str, int]:
    return dict(tx.row("evidence/carrier_counts")["counts"])


def vocabulary(tx: Transaction) -> list[str]:
    """The graph's labels, types and properties, and its studies, runs and drivers."""
    return [*tx.row("graph/vocabulary")["words"], *known_drivers(tx)]


def holds_anything(tx: Transaction) -> bool:
    return bool(tx.row("graph/used"))


def find_patient(
    tx: Transaction, written: str, within: Collection[str] | None = None
) -> StoredPatient:
    """By ID or STUDY/ID, in any study or `within` these."""
    found = tx.records(StoredPatient, "evidence/patient", patient=written)
    if not found:
        study, _, name = written.rpartition("/")
        namesakes = tx.records(StoredPatient, "evidence/patient", patient=name)
        found = [patient for patient in namesakes if patient.study == study]
    found = [patient for patient in found if within is None or patient.study in within]
    place = f" of {', '.join(within)}" if within else ""
    require(found, f"No patient{place} is called {written!r}.")
    studies = ", ".join(patient.study for patient in found)
    require(len(found) == 1, f"{studies} each have that id. Write STUDY/ID.")
    return found[0]
