"""Finds the patients that a question's filters select, each person once."""

from collections import Counter
from typing import NamedTuple

import msgspec

from evotrail.cypher import cohorts
from evotrail.cypher.studies import stored_studies, study_named
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import require
from evotrail.model.names import SEEN_ALTERED, suggestion
from evotrail.model.selection import Condition, Related, Selection

Key = tuple[str, str]  # study, patient
Assay = tuple[str, tuple[str, ...]]  # study, panels


class SelectedPeople(NamedTuple):
    meeting: set[Key] | None  # None: everyone in the studies
    elsewhere: set[Key]  # records of people who count in another of the selected studies
    assays: Counter[Assay]
    assays_elsewhere: Counter[Assay]

    def holds(self, key: Key) -> bool:
        return self.meeting is None or key in self.meeting


def select(
    tx: Transaction, studies: list[str], cancer_types: list[str], conditions: list[Condition]
) -> Selection:
    stored = stored_studies(tx)
    require(stored, "No study is loaded. `evotrail load` adds one, and `evotrail demo` three.")
    chosen = {name: study_named(stored, name)["cancer_type"] for name in sorted(studies or stored)}
    if cancer_types:
        known = sorted(set(filter(None, chosen.values())))
        for kind in cancer_types:
            hint = suggestion(kind, known) or f" There are: {', '.join(known) or 'none'}."
            require(
                kind.casefold() in map(str.casefold, known),
                f"No study has the cancer type {kind!r}.{hint}",
            )
        wanted = set(map(str.casefold, cancer_types))
        chosen = {name: kind for name, kind in chosen.items() if kind and kind.casefold() in wanted}
    columns = cohorts.clinical_columns(tx, chosen) if conditions else []
    for condition in conditions:
        cohorts.require_column(condition.column, columns)
    return Selection(chosen, conditions)


def people_of(tx: Transaction, selection: Selection) -> SelectedPeople:
    """Without conditions, only the few people who are in two studies are read one by one."""
    studies = list(selection.studies)
    meeting = None
    assays: Counter[Assay] = Counter()
    if selection.conditions:
        conditions = msgspec.to_builtins(selection.conditions)
        rows = tx.row("evidence/meeting", studies=studies, conditions=conditions)["people"]
        require(rows, "No patient meets --where.")
        meeting = {(study, patient) for study, patient, *_ in rows}
        assays.update((study, tuple(sorted(panels))) for study, _, panels, _ in rows)
    else:
        rows = tx.row("evidence/duplicates", studies=studies)["people"]
        for study, panels, patients in tx.row("evidence/assays", studies=studies)["assays"]:
            assays[study, tuple(sorted(panels))] += patients
    people = SelectedPeople(meeting, set(), assays, Counter())
    for study, patient, panels, preferred in rows:
        if any(
            other in selection.studies and people.holds((other, patient)) for other in preferred
        ):
            people.elsewhere.add((study, patient))
            people.assays_elsewhere[study, tuple(sorted(panels))] += 1
    return people


def assayed_by_study(
    tx: Transaction, people: SelectedPeople, names: list[str]
) -> list[Counter[str]]:
    """The patients assayed for all of the alterations, those of them who count elsewhere, and
    the patients left out who are on a panel that has no gene list."""
    covering = [
        set(map(tuple, row["panels"])) for row in tx.rows("evidence/covering", alterations=names)
    ]
    assayed, elsewhere, unsure = totals = [Counter[str]() for _ in range(3)]
    for (study, panels), patients in people.assays.items():
        if sum(any((study, panel) in own for panel in panels) for own in covering) == len(names):
            assayed[study] += patients
            elsewhere[study] += people.assays_elsewhere[study, panels]
        elif any(SEEN_ALTERED in panel for panel in panels):
            unsure[study] += patients
    return totals


def read_related(tx: Transaction, selection: Selection) -> list[Related]:
    people = people_of(tx, selection)
    rows = tx.rows("evidence/related", studies=list(selection.studies))
    patients = (p for row in rows for p in msgspec.convert(row["patients"], list[Related]))
    return [
        p
        for p in patients
        if people.holds((p.study, p.patient)) and (p.study, p.patient) not in people.elsewhere
    ]
