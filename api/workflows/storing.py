"""What a load does to the graph: add a study, replace it, append to it, or add clinical values."""

from typing import Any

from evotrail.cypher import studies
from evotrail.cypher.cohorts import clinical_columns
from evotrail.cypher.contents import read_roster
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.clinical.attach import SPLIT_PEOPLE, attach_clinical
from evotrail.loaders.clinical.tables import ClinicalTable
from evotrail.loaders.panels import describe_as_exome, is_exome_sized
from evotrail.model.errors import Faults, InputError, require
from evotrail.model.study import (
    Clinical,
    Patient,
    Study,
    patient_digest,
    put_in_order,
    study_digest,
)
from evotrail.workflows.people import relink


def store(tx: Transaction, study: Study, replace: bool, append: bool) -> str:
    """Returns what happened."""
    stored = studies.stored_studies(tx).get(study.id)
    require(
        stored or not append, f"No study is called {study.id!r}, so there is none to append to."
    )
    columns = clinical_columns(tx, [study.id]) if stored and replace else []
    if stored and append:
        outcome = _append(tx, study)
    elif stored and (stored["hash"], stored["cancer_type"]) == (study.digest, study.cancer_type):
        changed = _update_clinical(tx, study, study.patients, replace, None if replace else {})
        if replace:
            studies.describe_study(tx, study)
        outcome = "clinical values updated" if changed else "unchanged"
    else:
        if stored:
            _require_replace(tx, study, replace)
            for run in retire(tx, study.id):
                study.note("runs now stale", run)
        studies.store_study(tx, study)
        relink(tx, study.id)
        outcome = "replaced" if stored else "stored"
    for column in sorted(set(columns).difference(*(p.clinical for p in study.patients))):
        study.note("clinical columns removed with the old study; add them with --clinical", column)
    for row in tx.rows("people/linked", study=study.id):
        study.note(f"people also in {row['other']}, counted once when pooled", row["patient"])
    return outcome


def retire(tx: Transaction, study: str) -> list[str]:
    """Returns the runs that used it."""
    relink(tx, study, leaving=True)
    return studies.retire_study(tx, study)


def add_clinical(
    tx: Transaction, name: str, tables: list[ClinicalTable], replace: bool
) -> tuple[Study, str]:
    require(
        name in studies.stored_studies(tx),
        f"{tables[0].file} reads as clinical data only, and no study is called {name!r}. Load the "
        "study first, or name the file's format with --format.",
    )
    study = read_roster(tx, name)[0]
    for patient in study.patients:
        patient.clinical = {}
        for sample in patient.samples:
            sample.clinical = {}
    columns = attach_clinical(study, tables)
    if split := next((note.detail for note in study.notes if note.topic == SPLIT_PEOPLE), None):
        raise InputError(
            f"The table makes one person of several stored patients ({split}). Load the study "
            "again with --replace and --clinical, so that their samples are joined."
        )
    changed = _update_clinical(tx, study, study.patients, replace, columns if replace else {})
    if changed and any(patient.source == "reads" for patient in study.patients):
        study.note(
            "studies whose CCFs were not derived again",
            "to use a purity or sex, load the MAF with --clinical",
        )
    return study, "clinical values updated" if changed else "unchanged"


def _require_replace(tx: Transaction, study: Study, replace: bool) -> None:
    if not replace:
        differing = _differing_options(read_roster(tx, study.id)[0], study)
        raise InputError(
            f"Study {study.id!r} is loaded with {differing or 'other content'}. Add --replace to "
            "replace it or --append to add patients, or choose another --study."
        )


def _differing_options(stored: Study, new: Study) -> str:
    ours, theirs = (study.options | {"cancer_type": study.cancer_type} for study in (stored, new))
    differing = sorted(key for key in ours if ours[key] != theirs.get(key))
    return ", ".join(f"--{key.replace('_', '-')} {ours[key]}" for key in differing)


def _append(tx: Transaction, study: Study) -> str:
    whole, digests = read_roster(tx, study.id)
    study.cancer_type = study.cancer_type or whole.cancer_type
    differing = _differing_options(whole, study)
    require(not differing, f"Study {study.id!r} was loaded with {differing}. Append with the same.")
    faults = Faults()
    known = [patient for patient in study.patients if patient.id in digests]
    for patient in known:
        if patient_digest(patient) != digests[patient.id]:
            faults.add("is stored with other content; use --replace", study.id, patient=patient.id)
    faults.refuse_if_any()
    study.note("patients already in the study", count=len(known))
    if known:
        _update_clinical(tx, study, known, replace=False, erasable={})

    new = [patient for patient in study.patients if patient.id not in digests]
    if not new:
        return "unchanged"
    for run in studies.outdate_runs(tx, study.id):
        study.note("runs now stale", run)
    panels = study.panels
    if study.panels_if_exome:
        seen = {variant.alteration for patient in new for variant in patient.variants}
        if is_exome_sized(seen.union(tx.row("studies/mutated", study=study.id)["names"])):
            panels = panels | study.panels_if_exome
            describe_as_exome(study)
    for name, covered in panels.items():
        whole.panels.setdefault(name, []).extend(covered)
    for reason, count in study.left_out.items():
        whole.left_out[reason] = whole.left_out.get(reason, 0) + count
    whole.patients += new
    put_in_order(whole)
    whole.digest = study_digest([*digests.values(), *map(patient_digest, new)], whole.panels)
    studies.store_study(tx, whole, new)
    relink(tx, study.id)
    return "appended"


def _update_clinical(
    tx: Transaction,
    study: Study,
    patients: list[Patient],
    replace: bool,
    erasable: dict[str, set[str]] | None,
) -> bool:
    """Other values need `replace`. An `erasable` value (None: any) goes if it is not given."""
    stored = {patient.id: patient for patient in read_roster(tx, study.id)[0].patients}
    faults = Faults()

    def difference(old: Clinical, new: Clinical, patient: str) -> dict[str, Any]:
        changed = {name: value for name, value in new.items() if old.get(name) != value}
        for name in changed.keys() & old.keys() if not replace else ():
            problem = (
                f"{name} is stored as {old[name]!r}, not {new[name]!r}; --replace overwrites it"
            )
            faults.add(problem, study.id, patient=patient)
        gone = old.keys() - new.keys()
        return changed | dict.fromkeys(
            gone if erasable is None else gone & erasable.get(patient, set())
        )

    changes = {}
    for patient in patients:
        old = stored[patient.id]
        own = difference(old.clinical, patient.clinical, patient.id)
        samples = {
            new.id: difference(sample.clinical, new.clinical, patient.id)
            for sample, new in zip(old.samples, patient.samples, strict=True)
        }
        if own or any(samples.values()):
            changes[patient.id] = {"patient": own, "samples": samples}
    faults.refuse_if_any()
    if changes:
        tx.run("studies/clinical", study=study.id, changes=changes)
        columns = {name for change in changes.values() for name in change["patient"]}
        for run in studies.outdate_signatures(tx, study.id, sorted(columns)):
            study.note("runs whose signatures are now stale", run)
    return bool(changes)
