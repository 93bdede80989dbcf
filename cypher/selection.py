"""Finds the patients that a question's filters select, each person once."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec import structs

from evotrail.cypher import cohorts
from evotrail.cypher.labels import of_types
from evotrail.cypher.studies import stored_studies, study_named
from evotrail.cypher.transaction import Transaction
from evotrail.model.alterations import Alteration
from evotrail.model.errors import require
from evotrail.model.names import SEEN_ALTERED
from evotrail.model.selection import (
    Assay,
    Assayed,
    Condition,
    Key,
    Related,
    SelectedPeople,
    Selection,
    StoredCarriers,
    listed_in,
    study_of,
)
from evotrail.model.stored import ColumnValues, DriverHit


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
    return _meeting_conditions(tx, selection) if conditions else selection


def _meeting_conditions(tx: Transaction, selection: Selection) -> Selection:
    studies = list(selection.studies)
    for condition in selection.conditions:
        condition.column = cohorts.column_named(tx, studies, condition.column)
        text, *others = condition.texts
        if "," in text and not others:  # one label with a comma in it, or several labels
            found = read_column_values(tx, studies, condition.column)
            if not any(text in values.texts for values in found):
                condition.texts = listed_in(text)
    conditions = [structs.asdict(c) | {"numbers": c.numbers()} for c in selection.conditions]
    rows = tx.rows("evidence/meeting", studies=studies, conditions=conditions)
    meeting = ((row["study"], patient) for row in rows for patient in row["patients"])
    return selection._replace(members=frozenset(filter(selection.holds, meeting)))


def counted_elsewhere(tx: Transaction, selection: Selection) -> dict[Key, list[str]]:
    """The selected records of people who count in another selected study, with their panels."""
    studies, keep = list(selection.studies), selection.keep_hypermutated
    people = tx.row("evidence/duplicates", studies=studies, hypermutated=keep)["people"]
    return {
        (study, patient): panels
        for study, patient, panels, preferred in people
        if selection.holds((study, patient))
        and any(selection.holds((other, patient)) for other in preferred)
    }


def people_of(tx: Transaction, selection: Selection) -> SelectedPeople:
    """Whole studies have their patients counted already."""

    def assays_of(panels_of: Mapping[Key, list[str]]) -> Counter[Assay]:
        chosen = filter(selection.holds, panels_of)
        return Counter((selection.part_of(key), tuple(sorted(panels_of[key]))) for key in chosen)

    studies = list(selection.studies)
    if selection.members is None and not selection.parts:
        assays: Counter[Assay] = Counter()
        for study, panels, patients in tx.row("evidence/assays", studies=studies)["assays"]:
            assays[study, tuple(sorted(panels))] += patients
    else:
        panels_of = defaultdict(list)
        for row in tx.rows("evidence/on_panels", studies=studies):
            for patient in row["patients"]:
                panels_of[row["study"], patient].append(row["panel"])
        assays = assays_of(panels_of)
    if not selection.keep_hypermutated:
        assays -= assays_of(cohorts.hypermutated_people(tx, studies))
    elsewhere = counted_elsewhere(tx, selection)
    return SelectedPeople(set(elsewhere), assays, assays_of(elsewhere))


def count_assayed(
    tx: Transaction,
    people: SelectedPeople,
    names: Sequence[Collection[str]],
    without: Collection[str] = (),
) -> Assayed:
    """For each of `names`, a panel must cover one alteration. Studies `without` count no one."""
    covering = {
        row["name"]: set(map(tuple, row["panels"]))
        for row in tx.rows("evidence/covering", alterations=sorted(set().union(*names)))
    }
    needed = [set().union(*(covering.get(name, ()) for name in any_of)) for any_of in names]
    # No list of genes would make a patient assayed for a doubling, or for an arm.
    of_no_gene = [
        sufficient
        for any_of, sufficient in zip(names, needed, strict=True)
        if not any(Alteration.parse(name).gene for name in any_of)
    ]
    counts = Assayed(Counter(), Counter(), Counter())
    for (part, panels), patients in people.assays.items():
        study = study_of(part)
        assay = {(study, panel) for panel in panels}
        if study in without:
            continue
        if all(assay & sufficient for sufficient in needed):
            counts.for_all[part] += patients
            counts.elsewhere[part] += people.assays_elsewhere[part, panels]
        elif any(SEEN_ALTERED in panel for panel in panels) and all(
            assay & sufficient for sufficient in of_no_gene
        ):
            counts.unsure[study] += patients
    return counts


def read_column_values(tx: Transaction, studies: list[str], column: str) -> list[ColumnValues]:
    return tx.records(ColumnValues, "evidence/values", studies=studies, column=column)


class SampleValues(NamedTuple):
    by_sample: dict[str, str]  # in lower case
    preferred: list[str]  # the studies that hold a preferred record of this person


def read_sample_values(
    tx: Transaction, selection: Selection, column: str
) -> dict[Key, SampleValues]:
    """Of the selected patients who have a value for several samples."""
    studies, keep = list(selection.studies), selection.keep_hypermutated
    return {
        key: SampleValues(dict(row["values"]), row["preferred"])
        for row in tx.rows("evidence/paired", studies=studies, column=column, hypermutated=keep)
        if selection.holds(key := (row["study"], row["patient"]))
    }


def read_carriers(
    tx: Transaction, names: Sequence[str], selection: Selection, identify: bool
) -> StoredCarriers:
    """Without `identify`, a patient's id may be empty where nothing rests on it."""
    found = tx.row(
        "evidence/carriers",
        alterations=names,
        studies=dict.fromkeys(selection.studies, True),
        members=cohorts.by_study(selection.members),
        hypermutated=selection.keep_hypermutated,
        identify=identify or bool(selection.parts),
    )
    return StoredCarriers(**found)


def read_hits(tx: Transaction, names: Collection[str], selection: Selection) -> list[DriverHit]:
    """Every hit of these drivers in the selected patients."""
    found = tx.row(
        "evidence/hits",
        alterations=sorted(names),
        studies=dict.fromkeys(selection.studies, True),
        hypermutated=selection.keep_hypermutated,
    )
    hits = msgspec.convert(found["hits"], list[DriverHit])
    return [hit for hit in hits if selection.holds((hit.study, hit.patient))]


def read_related(
    tx: Transaction, selection: Selection, measured: bool = True, once: bool = True
) -> list[Related]:
    """Each person `once`. Without `measured`, no direction can be tested, and less is read."""
    rows = tx.rows(
        "evidence/related",
        studies=list(selection.studies),
        members=cohorts.by_study(selection.members),
        hypermutated=selection.keep_hypermutated,
        measured=measured,
    )
    elsewhere = counted_elsewhere(tx, selection) if once else {}
    patients = (p for row in rows for p in msgspec.convert(row["patients"], list[Related]))
    return [patient for patient in patients if patient.key not in elsewhere]
