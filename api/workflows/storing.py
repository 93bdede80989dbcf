"""What a load does to the graph: add a study, replace it, append to it, or add clinical values."""

import json

from evotrail.cypher import studies
from evotrail.cypher.cohorts import clinical_columns
from evotrail.cypher.contents import read_roster
from evotrail.cypher.integrity import is_whole
from evotrail.cypher.people import read_shared
from evotrail.cypher.runs import outdate_selections
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.clinical.attach import SPLIT_PEOPLE, attach_clinical
from evotrail.loaders.clinical.tables import ClinicalTable
from evotrail.loaders.genes import Symbols, arm_events_named
from evotrail.loaders.panels import describe_as_exome, is_exome_sized
from evotrail.model.alterations import Alteration
from evotrail.model.build_options import differing_options
from evotrail.model.errors import Faults, InputError, require
from evotrail.model.stored import StoredStudy
from evotrail.model.study import (
    Clinical,
    ClinicalValue,
    Patient,
    Study,
    patient_digest,
    put_in_order,
    study_digest,
)
from evotrail.workflows.checking import require_whole
from evotrail.workflows.people import relink


def store(tx: Transaction, study: Study, replace: bool) -> str:
    """Returns what happened."""
    stored = studies.stored_studies(tx).get(study.id)
    old_columns = clinical_columns(tx, [study.id]) if stored and replace else []
    is_same = stored and (stored.hash, stored.cancer_type) == (study.digest, study.cancer_type)
    if is_same and not replace:
        require_whole(tx, study.id)
    if is_same and (not replace or is_whole(tx, study.id)):
        changed = update_clinical(tx, study, study.patients, replace, None if replace else {})
        if replace:
            studies.describe_study(tx, study)
        outcome = "clinical values updated" if changed else "unchanged"
    else:
        if stored:
            _require_replace(stored, study, replace)
            for run in retire(tx, study.id):
                study.note("runs now stale", run)
        elif studies.has_strays(tx, study.id):
            studies.retire_strays(tx, study.id)
        studies.store_study(tx, study)
        relink(tx, study.id)
        outcome = "replaced" if stored else "stored"
    for column in sorted(set(old_columns).difference(*(p.clinical for p in study.patients))):
        study.note("clinical columns removed with the old study; add them with --clinical", column)
    _note_shared_people(tx, study)
    return outcome


def append(tx: Transaction, study: Study, symbols: Symbols) -> str:
    """Returns what happened."""
    whole, digests = read_roster(tx, study.id)
    study.cancer_type = study.cancer_type or whole.cancer_type
    if "symbols" not in whole.options:
        _require_same_names(tx, whole.id, symbols)
        whole.options["symbols"] = symbols.label()
    differing = _differing_options(whole, study)
    require(not differing, f"Study {study.id!r} was loaded with {differing}. Append with the same.")
    for name in sorted(set().union(*whole.panels.values())):
        require(
            not arm_events_named(name) or symbols.names(name) == [name],
            f"Study {study.id!r} has {name}, which is now called {symbols.names(name)[0]}. Load it "
            "again with --replace, and then append.",
        )

    faults = Faults()
    known = [patient for patient in study.patients if patient.id in digests]
    for patient in known:
        if patient_digest(patient) != digests[patient.id]:
            faults.add("is stored with other content; use --replace", study.id, patient=patient.id)
    faults.refuse_if_any()
    study.note("patients already in the study", count=len(known))
    outcome = "unchanged"
    if known and update_clinical(tx, study, known, replace=False, erasable={}):
        outcome = "clinical values updated"
    if len(known) < len(study.patients):
        _add_patients(tx, study, whole, digests)
        outcome = "appended"
    _note_shared_people(tx, study)
    return outcome


def retire(tx: Transaction, study: str) -> list[str]:
    """Returns the runs that used it."""
    relink(tx, study, leaving=True)
    return _names_of(studies.retire_study(tx, study))


def add_clinical(
    tx: Transaction, name: str, tables: list[ClinicalTable], replace: bool
) -> tuple[Study, str]:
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
    changed = update_clinical(tx, study, study.patients, replace, columns if replace else {})
    if changed and any(patient.source == "reads" for patient in study.patients):
        study.note(
            "studies whose CCFs were not derived again",
            "to use a purity or sex, load the MAF with --clinical",
        )
    return study, "clinical values updated" if changed else "unchanged"


def _require_replace(stored: StoredStudy, study: Study, replace: bool) -> None:
    if not replace:
        options = json.loads(stored.options)
        differing = _differing_options(Study([], {}, "", stored.cancer_type, options), study)
        raise InputError(
            f"Study {study.id!r} is loaded with {differing or 'other content'}. Add --replace to "
            "replace it or --append to add patients, or choose another --study."
        )


def _differing_options(stored: Study, new: Study) -> str:
    return differing_options(
        {**stored.options, "cancer_type": stored.cancer_type},
        {**new.options, "cancer_type": new.cancer_type},
    )


def _require_same_names(tx: Transaction, study: str, symbols: Symbols) -> None:
    """For a study that did not record its --symbols: any that give its stored names will do."""
    for written, name in sorted(studies.read_spellings(tx, study)):
        require(
            Alteration.parse(symbols.name(written)).gene == Alteration.parse(name).gene,
            f"Study {study!r} was loaded with other --symbols, by which {written} is {name}. "
            "Append with the same.",
        )


def _add_patients(tx: Transaction, study: Study, whole: Study, digests: dict[str, str]) -> None:
    """Those of `study` that the stored `whole` lacks."""
    new = [patient for patient in study.patients if patient.id not in digests]
    note_outdated(study, studies.outdate_runs(tx, study.id))
    panels = study.panels
    if study.panels_if_exome:
        seen = {variant.alteration for patient in new for variant in patient.variants}
        seen.update(name for _, name in studies.read_spellings(tx, study.id))
        if is_exome_sized(seen):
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


def note_outdated(study: Study, outdated: studies.Outdated) -> None:
    for run in _names_of(outdated):
        study.note("runs now stale", run)


def _names_of(outdated: studies.Outdated) -> list[str]:
    return sorted([*outdated.runs, *(f"{run} (its signatures)" for run in outdated.signatures)])


def _note_shared_people(tx: Transaction, study: Study) -> None:
    for person in read_shared(tx, study.id):
        study.note(f"people also in {person.other}, counted once when pooled", person.patient)


def update_clinical(
    tx: Transaction,
    study: Study,
    patients: list[Patient],
    replace: bool,
    erasable: dict[str, set[str]] | None,
) -> bool:
    """Other values need `replace`. An `erasable` value (None: any) goes if it is not given."""
    stored = {patient.id: patient for patient in read_roster(tx, study.id)[0].patients}
    faults = Faults()

    def difference(old: Clinical, new: Clinical, patient: str) -> dict[str, ClinicalValue | None]:
        changed = {name: value for name, value in new.items() if old.get(name) != value}
        conflicts = [] if replace else sorted(changed.keys() & old.keys())
        for name in conflicts:
            problem = (
                f"{name} is stored as {old[name]!r}, not {new[name]!r}; --replace overwrites it"
            )
            faults.add(problem, study.id, patient=patient)
        gone = old.keys() - new.keys()
        if erasable is not None:
            gone &= erasable.get(patient, set())
        return {**changed, **dict.fromkeys(gone)}

    changes = {}
    for patient in patients:
        old = stored[patient.id]
        of_patient = difference(old.clinical, patient.clinical, patient.id)
        samples = {
            new.id: difference(sample.clinical, new.clinical, patient.id)
            for sample, new in zip(old.samples, patient.samples, strict=True)
        }
        if of_patient or any(samples.values()):
            changes[patient.id] = studies.ClinicalChange(of_patient, samples)
    faults.refuse_if_any()
    if changes:
        studies.change_clinical(tx, study.id, changes)
        columns = {name for change in changes.values() for name in change.patient}
        for run in outdate_selections(tx, study.id, columns):
            study.note("runs that are now stale, as these columns chose their patients", run)
        for run in studies.outdate_signatures(tx, study.id, sorted(columns)):
            study.note("runs whose signatures are now stale", run)
    return bool(changes)
