"""Adds segments or purity to a loaded study, as if they had come with its files."""

from msgspec import structs

from evotrail.cypher import studies
from evotrail.cypher.contents import read_study
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.copy_number.attach import CopyNumbers, attach_copy_numbers
from evotrail.model.errors import require
from evotrail.model.study import Patient, Study, patient_digest, put_in_order, study_digest
from evotrail.model.timing import has_segments
from evotrail.model.unbuilding import unbuild
from evotrail.workflows.building import build
from evotrail.workflows.checking import require_whole
from evotrail.workflows.people import relink
from evotrail.workflows.storing import note_outdated


def _with_copy_numbers(
    tx: Transaction, name: str, given: CopyNumbers, replace: bool
) -> tuple[Study, list[Patient]]:
    """The study as it is to be, and the patients who change. Nothing is stored."""
    study = read_study(tx, name)
    before = {p.id: [structs.replace(sample) for sample in p.samples] for p in study.patients}
    digests = {patient.id: patient_digest(patient) for patient in study.patients}
    attach_copy_numbers(study, given)
    touched = [patient for patient in study.patients if patient.samples != before[patient.id]]
    for patient in touched:
        for old, new in zip(before[patient.id], patient.samples, strict=False):
            same = old.segments == new.segments and old.stated_purity in (None, new.stated_purity)
            require(
                replace or same or not old.segments,
                f"Sample {new.id} of {name!r} has other segments, or another purity. Add --replace "
                "to replace them.",
            )
        unbuild(patient)

    part = structs.replace(study, patients=touched)  # it shares the study's panels and notes
    build(part)
    in_use = {panel for patient in study.patients for panel in patient.panels}
    study.panels = {n: of for n, of in study.panels.items() if n in in_use or not has_segments([n])}
    put_in_order(study)
    changed = {p.id: digest for p in touched if (digest := patient_digest(p)) != digests[p.id]}
    study.digest = study_digest((digests | changed).values(), study.panels)
    return study, [patient for patient in touched if patient.id in changed]


def add_copy_numbers(
    tx: Transaction, name: str, given: CopyNumbers, replace: bool
) -> tuple[Study, str]:
    require_whole(tx, name)
    study, changed = _with_copy_numbers(tx, name, given, replace)
    if not changed:
        return study, "unchanged"
    note_outdated(study, studies.outdate_runs(tx, name))
    studies.change_patients(tx, study, changed)
    relink(tx, name)
    return study, "copy numbers added"
