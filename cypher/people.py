"""Reads and writes the links between records of one person."""

from collections import defaultdict
from collections.abc import Collection

import msgspec
import pandas as pd

from evotrail.cypher.transaction import Transaction
from evotrail.model.people import Link, Record, Ruling
from evotrail.model.selection import Key, Selection
from evotrail.model.stored import SharedPerson


def read_records(tx: Transaction, studies: Collection[str]) -> dict[str, list[Record]]:
    rows = tx.rows("people/records", studies=list(studies)) if studies else []
    return {row["study"]: msgspec.convert(row["records"], list[Record]) for row in rows}


def studies_sharing_ids(tx: Transaction, study: str) -> list[str]:
    return list(tx.row("people/sharing", study=study)["studies"])


def read_rulings(tx: Transaction, study: str) -> dict[str, list[Ruling]]:
    """By the other study."""
    rulings = defaultdict(list)
    for row in tx.rows("people/rulings", study=study):
        (other,) = set(row["studies"]) - {study}
        rulings[other].append(Ruling(row["patient"], row["same"]))
    return rulings


def read_shared(tx: Transaction, study: str) -> list[SharedPerson]:
    """The study's patients who are in another study too."""
    return tx.records(SharedPerson, "people/linked", study=study)


def list_shared(tx: Transaction, study: str) -> pd.DataFrame:
    return tx.frame("people/linked", study=study)


def patients_also_in(tx: Transaction, studies: list[str], others: Selection) -> set[Key]:
    """The patients of `studies` who have another record among `others`."""
    found = tx.row("evidence/shared_with", studies=studies, others=list(others.studies))["people"]
    return {(study, patient) for study, patient, other in found if others.holds((other, patient))}


def set_rulings(
    tx: Transaction, studies: Collection[str], patients: list[str], same: bool | None
) -> None:
    """On these patients of two studies, or else on all. None takes the rulings back."""
    tx.run("people/set_rulings", studies=sorted(studies), patients=patients or [None], same=same)


def drop_rulings(tx: Transaction, study: str) -> None:
    tx.run("people/drop_rulings", study=study)


def read_links(tx: Transaction, patients: Collection[str]) -> list[Link]:
    return [Link(**row) for row in tx.rows("people/links", patients=list(patients))]


def shared_people(tx: Transaction, studies: Collection[str]) -> set[tuple[str, str, str]]:
    """Each study and patient, with the other of these studies in which the person counts."""
    people = tx.row("evidence/duplicates", studies=list(studies), hypermutated=True)["people"]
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
    people = [{"id": name, "links": theirs} for name, theirs in links.items()]
    tx.run("people/relink", people=people)
    changed = {link[:3] for link in old} ^ {link[:3] for link in new}
    tx.run("people/outdate_runs", pairs=sorted({link[1:] for link in changed}))
