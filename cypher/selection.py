"""Finds the patients that a question's filters select, each person once."""

from collections import Counter
from collections.abc import Collection, Sequence

import msgspec

from evotrail.cypher import cohorts
from evotrail.cypher.labels import of_types
from evotrail.cypher.studies import stored_studies, study_named
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import require
from evotrail.model.names import SEEN_ALTERED
from evotrail.model.selection import (
    Assay,
    Assayed,
    Condition,
    Related,
    SelectedPeople,
    Selection,
    StoredCarriers,
    study_of,
)
from evotrail.model.stored import CarrierHits, ColumnValues


def select(
    tx: Transaction,
    studies: list[str],
    cancer_types: list[str],
    conditions: list[Condition],
    each_type: bool = True,
) -> Selection:
    stored = stored_studies(tx)
    require(stored, "No study is loaded. `evotrail load` adds one, and `evotrail demo` three.")
    chosen = {name: study_named(stored, name).cancer_type for name in sorted(studies or stored)}
    selection = Selection(chosen, conditions)
    if cancer_types:
        selection = of_types(tx, selection, cancer_types, each_type)
    columns = cohorts.clinical_columns(tx, selection.studies) if conditions else []
    for condition in conditions:
        condition.column = cohorts.find_column(condition.column, columns)
    return selection


def people_of(tx: Transaction, selection: Selection) -> SelectedPeople:
    """Without conditions, only the few people who are in two studies are read one by one."""
    studies = list(selection.studies)
    chosen = {"studies": studies, "hypermutated": selection.keep_hypermutated}
    meeting = None
    assays: Counter[Assay] = Counter()
    members, parts = selection.members, selection.parts
    if selection.conditions or members is not None or parts:
        conditions = msgspec.to_builtins(selection.conditions)
        rows = tx.row("evidence/meeting", conditions=conditions, **chosen)["people"]
        rows = [row for row in rows if members is None or (row[0], row[1]) in members]
        require(rows or not conditions, "No patient meets --where.")
        meeting = {(study, patient) for study, patient, *_ in rows}
        assays.update(
            (parts.get((study, patient), study), tuple(sorted(panels)))
            for study, patient, panels, _ in rows
        )
    else:
        rows = tx.row("evidence/duplicates", **chosen)["people"]
        for study, panels, patients in tx.row("evidence/assays", studies=studies)["assays"]:
            assays[study, tuple(sorted(panels))] += patients
        if not selection.keep_hypermutated:
            assays -= cohorts.hypermutated_assays(tx, studies)
    people = SelectedPeople(meeting, set(), assays, Counter(), parts)
    for study, patient, panels, preferred in rows:
        if any(
            other in selection.studies and people.holds((other, patient)) for other in preferred
        ):
            people.elsewhere.add((study, patient))
            people.assays_elsewhere[people.part_of((study, patient)), tuple(sorted(panels))] += 1
    return people


def count_assayed(tx: Transaction, people: SelectedPeople, names: Sequence[str]) -> Assayed:
    covering = {
        row["name"]: set(map(tuple, row["panels"]))
        for row in tx.rows("evidence/covering", alterations=names)
    }
    counts = Assayed(Counter(), Counter(), Counter())
    for (part, panels), patients in people.assays.items():
        study = study_of(part)
        assay = {(study, panel) for panel in panels}
        if all(assay & covering.get(name, set()) for name in names):
            counts.for_all[part] += patients
            counts.elsewhere[part] += people.assays_elsewhere[part, panels]
        elif any(SEEN_ALTERED in panel for panel in panels):
            counts.unsure[study] += patients
    return counts


def read_column_values(tx: Transaction, studies: list[str], column: str) -> list[ColumnValues]:
    return tx.records(ColumnValues, "evidence/values", studies=studies, column=column)


def read_carriers(
    tx: Transaction, names: Sequence[str], selection: Selection, identify: bool
) -> StoredCarriers:
    """Without `identify`, only the people who are in two studies come with their ids."""
    found = tx.row(
        "evidence/carriers",
        alterations=names,
        studies=dict.fromkeys(selection.studies, True),
        hypermutated=selection.keep_hypermutated,
        identify=identify,
    )
    return StoredCarriers(**found)


def read_hits(tx: Transaction, names: Sequence[str], studies: Collection[str]) -> list[CarrierHits]:
    chosen = dict.fromkeys(studies, True)
    return tx.records(CarrierHits, "evidence/hits", alterations=names, studies=chosen)


def read_related(tx: Transaction, selection: Selection, measured: bool = True) -> list[Related]:
    """Without `measured`, no direction can be tested, and less is read."""
    people = people_of(tx, selection)
    rows = tx.rows(
        "evidence/related",
        studies=list(selection.studies),
        hypermutated=selection.keep_hypermutated,
        measured=measured,
    )
    patients = (p for row in rows for p in msgspec.convert(row["patients"], list[Related]))
    return [
        p
        for p in patients
        if people.holds((p.study, p.patient)) and (p.study, p.patient) not in people.elsewhere
    ]
