"""Reads and writes the links between records of one person."""

from collections import defaultdict
from collections.abc import Collection

import msgspec

from evotrail.cypher.transaction import Transaction
from evotrail.model.people import Link, Record, Ruling


def read_records(tx: Transaction, studies: Collection[str]) -> dict[str, list[Record]]:
    rows = tx.rows("people/records", studies=list(studies)) if studies else []
    return {row["study"]: msgspec.convert(row["records"], list[Record]) for row in rows}


def studies_sharing_ids(tx: Transaction, study: str) -> list[str]:
    return list(tx.row("people/sharing", study=study)["studies"])


def read_rules(tx: Transaction, study: str) -> dict[str, list[Ruling]]:
    """By the other study."""
    rules = defaultdict(list)
    for row in tx.rows("people/rules", study=study):
        (other,) = set(row["studies"]) - {study}
        rules[other].append(Ruling(row["patient"], row["same"]))
    return rules


def read_links(tx: Transaction, patients: Collection[str]) -> list[Link]:
    return [Link(**row) for row in tx.rows("people/links", patients=list(patients))]


def shared_people(tx: Transaction, studies: Collection[str]) -> set[tuple[str, str, str]]:
    """Each study and patient, with the other of these studies in which the person counts."""
    people = tx.row("evidence/duplicates", studies=list(studies))["people"]
    return {
        (study, patient, other)
        for study, patient, _, preferred in people
        for other in preferred
        if other in studies
    }


def replace_links(
    tx: Transaction, patients: Collection[str], old: list[Link], new: list[Link]
) -> None:
    links: dict[str, list[dict[str, str]]] = {name: [] for name in patients}
    for link in new:
        links[link.patient].append(link._asdict())
    tx.run("people/relink", people=[{"id": name, "links": own} for name, own in links.items()])
    changed = {link[:3] for link in old} ^ {link[:3] for link in new}
    tx.run("people/outdate_runs", pairs=sorted({link[1:] for link in changed}))
