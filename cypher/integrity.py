"""Whether a stored study is still what was loaded."""

from collections import Counter

import msgspec

from evotrail.cypher.cohorts import read_closures
from evotrail.cypher.contents import read_study
from evotrail.cypher.transaction import Transaction
from evotrail.model.relations import relate
from evotrail.model.study import Study, patient_digest, study_digest


def is_whole(tx: Transaction, name: str) -> bool:
    """Its content must have its hash, and what a load derives must follow from that content."""
    try:
        study = read_study(tx, name)
        digests = {patient.id: patient_digest(patient) for patient in study.patients}
        has_its_hash = study_digest(digests.values(), study.panels) == study.digest
        return has_its_hash and _agrees_with_derived(tx, study, digests)
    except (msgspec.MsgspecError, LookupError, TypeError, ValueError, AttributeError):
        return False  # a change made by hand can trip the reading anywhere


def _agrees_with_derived(tx: Transaction, study: Study, digests: dict[str, str]) -> bool:
    closures = {}
    for closure in read_closures(tx, [study.id], keep_hypermutated=True):
        closures[closure.patient] = closure
    stored = {row["patient"]: row for row in tx.rows("studies/derived", study=study.id)}
    if len(study.patients) != tx.row("studies/count", study=study.id)["patients"]:
        return False
    for patient in study.patients:
        relations, orders = relate(closures[patient.id])
        found = stored[patient.id]
        expected = (digests[patient.id], sorted(patient.drivers()), sorted(map(list, orders)))
        if (found["hash"], sorted(found["drivers"]), sorted(found["orders"])) != expected:
            return False
        if [found["placed"], found["relations"]] != [relations.placed, relations.matrix]:
            return False
    assays = tx.row("evidence/assays", studies=[study.id])["assays"]
    counted = {tuple(panels): patients for _, panels, patients in assays}
    return counted == Counter(tuple(sorted(patient.panels)) for patient in study.patients)
