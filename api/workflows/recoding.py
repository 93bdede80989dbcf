"""recode: gives a clinical column's values the same labels in every study, in a new column."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd

from evotrail.cypher.cohorts import column_named
from evotrail.cypher.contents import read_roster
from evotrail.cypher.selection import select
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import require
from evotrail.model.names import require_name
from evotrail.model.schema import clinical_property
from evotrail.model.selection import number_in
from evotrail.model.study import Clinical, ClinicalValue
from evotrail.workflows.session import Session
from evotrail.workflows.storing import update_clinical


def recode(
    session: Session,
    columns: list[str],
    labels: Mapping[str, list[str]],
    into: str | None,
    studies: list[str],
    replace: bool,
) -> pd.DataFrame:
    """`labels` gives each new label's old ones. Any other value is copied as it is."""
    require(columns and labels, "Name a column, and labels such as female=F,woman.")
    new_of: dict[str | float, str] = {}
    for new, olds in labels.items():
        require_name(new, "new label")
        require(olds, f"Say which values become {new}, as {new}=A,B.")
        for old in olds:
            require(new_of.setdefault(_key(old), new) == new, f"{old!r} has two new labels.")
    for new in labels:
        new_of.setdefault(_key(new), new)

    def write(tx: Transaction) -> tuple[str, Counter[tuple[str, str, str]]]:
        chosen = select(tx, studies, [], []).studies
        sources = [column_named(tx, chosen, name) for name in columns]
        target = clinical_property(into or f"{columns[0]}_recoded")
        require(target not in sources, "--into must be another column, so that nothing is lost.")
        counts: Counter[tuple[str, str, str]] = Counter()

        def recoded(values: Clinical) -> tuple[Clinical, set[tuple[str, str]]]:
            old = next((values[name] for name in sources if name in values), None)
            if old is None:
                return {}, set()
            new = new_of.get(_key(old), old)
            return {target: new}, {(str(old), str(new))}

        for name in chosen:
            study = read_roster(tx, name)[0]
            for patient in study.patients:
                patient.clinical, changes = recoded(patient.clinical)
                for sample in patient.samples:
                    sample.clinical, of_sample = recoded(sample.clinical)
                    changes |= of_sample
                agreed = {s.clinical[target] for s in patient.samples if s.clinical}
                if not patient.clinical and len(agreed) == 1:
                    patient.clinical = {target: agreed.pop()}
                counts.update((name, *change) for change in changes)
            erasable = {patient.id: {target} for patient in study.patients} if replace else {}
            update_clinical(tx, study, study.patients, replace, erasable)
            for note in study.notes:
                session.notes.warn(f"{note.topic.capitalize()}: {note.detail}.")
        seen = {_key(old) for _, old, _ in counts}
        if unused := [old for olds in labels.values() for old in olds if _key(old) not in seen]:
            session.notes.warn(f"No patient has these values: {', '.join(unused)}.")
        return target, counts

    target, counts = session.write(write)
    session.notes.inform(f"Stored as the column {target}. Repeat this after loading another study.")
    rows = [(*change, patients) for change, patients in sorted(counts.items())]
    return pd.DataFrame(rows, columns=["study", "value", "recoded", "patients"])


def _key(value: ClinicalValue) -> str | float:
    text = str(value).strip().casefold()
    number = number_in(text)
    return text if number is None else number
