"""Matches clinical rows to a study's patients and samples."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from evotrail.loaders.clinical.tables import ClinicalTable, Row
from evotrail.model.errors import Faults, require
from evotrail.model.study import Clinical, Patient, Sample, Study

SPLIT_PEOPLE = "people who are several patients of the study, and count that often"
_WHOLE_ID = re.compile(r"[a-z]{2,}-?\d{2,}.*")
_SEPARATOR = re.compile(r"[-_. ]")


def shortenings(barcode: str) -> Iterator[str]:
    """The id itself, then what it extends: TCGA-AB-2802-03 extends TCGA-AB-2802."""
    folded = barcode.casefold()
    yield folded
    yield from (folded[: found.start()] for found in reversed(list(_SEPARATOR.finditer(folded))))


def matching(ours: Iterable[str], theirs: Iterable[str]) -> dict[str, list[str]]:
    """For each of their ids, the equal one of ours. Among the rest, one may extend the other."""
    our_ids = {name.casefold(): name for name in ours}
    their_ids = {name.casefold(): name for name in theirs if name}
    found = {their_ids[key]: [name] for key, name in our_ids.items() if key in their_ids}
    only_ours = {key: name for key, name in our_ids.items() if key not in their_ids}
    only_theirs = {key: name for key, name in their_ids.items() if key not in our_ids}
    for key, name in only_ours.items():
        joined = filter(_WHOLE_ID.fullmatch, key.split("_"))  # AML-26_AML-26-001 holds two ids
        for part in (*shortenings(key), *joined):
            if part in only_theirs:
                found.setdefault(only_theirs[part], []).append(name)
                break
    for name in only_theirs.values():
        for part in shortenings(name):
            if part in only_ours:
                found.setdefault(name, [only_ours[part]])
                break
    return found


def attach_clinical(study: Study, tables: list[ClinicalTable]) -> dict[str, set[str]]:
    """A sample table's values also go to the patient, where all of its rows agree.

    Returns the columns that speak of each patient, empty cells included.
    """
    columns: dict[str, set[str]] = defaultdict(set)
    faults = Faults()
    from_samples: dict[str, list[Clinical]] = defaultdict(list)
    for table in tables:
        _use_ids_that_match(study, table)
        rows_of = defaultdict(list)
        for patient, sample, row in _matches(study, table):
            columns[patient.id].update(table.columns)
            if sample:
                _merge(sample.clinical, row, table, patient, faults)
            if row.sample or row.patient.casefold() not in shortenings(patient.id):
                rows_of[patient.id].append(row.values)
            else:
                _merge(patient.clinical, row, table, patient, faults)
        for name, rows in rows_of.items():
            from_samples[name].append(_agreed(rows))
        study.notes += table.notes
    faults.refuse_if_any()
    for patient in study.patients:
        for values in from_samples.get(patient.id, []):
            patient.clinical = values | patient.clinical
    if tables:
        _report_endpoints(study)
    return columns


def _use_ids_that_match(study: Study, table: ClinicalTable) -> None:
    """If its ids match nobody, another column's may. Bare numbers could by chance."""
    ours = [name for p in study.patients for name in (p.id, *(s.id for s in p.samples))]
    if matching(ours, (name for row in table.rows for name in (row.patient, row.sample))):
        return
    matched = {
        heading: len(matching(ours, (cell for cell in cells if not cell.isdecimal())))
        for heading, cells in table.other_ids.items()
    }
    if heading := max(filter(matched.get, matched), key=matched.__getitem__, default=None):
        ids = dict(zip(table.lines, table.other_ids[heading], strict=True))
        table.rows = [row._replace(patient=ids[row.line], sample="") for row in table.rows]
        study.note(
            "columns taken as the id, as their values match", f"{table.file.name}: {heading}"
        )


def _matches(study: Study, table: ClinicalTable) -> list[tuple[Patient, Sample | None, Row]]:
    patients = {patient.id: patient for patient in study.patients}
    by_folded_id = {name.casefold(): patient for name, patient in patients.items()}
    owners = defaultdict(list)
    for patient in study.patients:
        for sample in patient.samples:
            owners[sample.id].append(patient)
    by_patient = matching(patients, (row.patient or row.sample for row in table.rows))
    unique = (name for name, holders in owners.items() if len(holders) == 1)
    by_sample = matching(unique, (row.sample or row.patient for row in table.rows))

    found: list[tuple[Patient, Sample | None, Row]] = []
    for row in table.rows:
        named = [patients[name] for name in by_patient.get(row.patient or row.sample, [])]
        samples = by_sample.get(row.sample or row.patient, [])
        if not named and not samples and row.sample.casefold() in by_folded_id:
            named = [by_folded_id[row.sample.casefold()]]  # the study names patients by sample
        by_samples = {owner.id: owner for sample in samples for owner in owners[sample]}
        for patient in named or by_samples.values():
            names = {s.casefold() for s in samples}
            names |= {row.sample.casefold(), row.sample[len(patient.id) + 1 :].casefold()}
            its_samples = [s for s in patient.samples if row.sample and s.id.casefold() in names]
            found += [(patient, sample, row) for sample in its_samples]
            if not its_samples:
                found.append((patient, None, row))
        if not named and not samples:
            topic = "clinical rows left out: no such patient in the study"
            study.note(topic, row.patient or row.sample or f"{table.file.name}, row {row.line}")
    require(table.rows, f"{table.file} has no rows.")
    theirs, ours = table.rows[0].patient or table.rows[0].sample, next(iter(patients), "")
    require(found, f"No id in {table.file} matches: it has {theirs!r}, and the study has {ours!r}.")
    people = defaultdict(set)
    for patient, _, row in found:
        people[row.patient or patient.id].add(patient.id)
    for person, records in people.items():
        if len(records) > 1:
            study.note(SPLIT_PEOPLE, f"{person}: {', '.join(sorted(records))}")
    matched = len({patient.id for patient, _, _ in found})
    study.note(f"patients matched in {table.file.name}", f"of {len(patients):,}", matched)
    return found


def _merge(
    into: Clinical, row: Row, table: ClinicalTable, patient: Patient, faults: Faults
) -> None:
    for name, value in row.values.items():
        if into.setdefault(name, value) != value:
            problem = f"{name} is {value!r} here, and {into[name]!r} in another row or table"
            faults.add(problem, table.file, row.line, patient.id)


def _agreed(rows: list[Clinical]) -> Clinical:
    merged = {name: value for row in rows for name, value in row.items()}
    return {n: v for n, v in merged.items() if all(row.get(n, v) == v for row in rows)}


def _report_endpoints(study: Study) -> None:
    values = [patient.clinical for patient in study.patients]
    events = {n for clinical in values for n, value in clinical.items() if isinstance(value, bool)}
    for event in sorted(events):
        name = event.removesuffix("_event")
        usable = [
            clinical[event]
            for clinical in values
            if event in clinical and f"{name}_months" in clinical
        ]
        study.note(f"patients with {name.upper()}", f"{sum(map(bool, usable))} events", len(usable))
        topic = f"patients left out of {name.upper()}: no time or no status"
        study.note(topic, count=len(values) - len(usable))
