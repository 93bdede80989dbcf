"""Takes back what a load derived, so that a patient can be built again with new copy numbers."""

from evotrail.model.genome import usual_copies
from evotrail.model.study import Patient
from evotrail.model.timing import FROM_SEGMENTS, other_panels


def unbuild(patient: Patient) -> None:
    patient.variants = [hit for hit in patient.variants if hit.variant != FROM_SEGMENTS]
    patient.panels, patient.timings = other_panels(patient.panels), {}
    for sample in patient.samples:
        sample.segments_fit = None
    for hit in patient.variants:
        hit.epoch, hit.mutant_copies = "", ()
        if hit.copies_stated and hit.major:
            hit.copies_stated = False
            hit.copies = (usual_copies(hit.locus, patient.sex()),) * len(hit.copies)
    if all(clone.derived for clone in patient.clones):
        _remove_clones(patient)


def _remove_clones(patient: Patient) -> None:
    patient.clones, patient.trees, patient.unordered, patient.confirmed = [], [], [], []
    patient.readings, patient.purity_weights = {}, ""
    patient.tree_score, patient.proven = "", True
    for hit in patient.variants:
        hit.clone = None
        if patient.source == "reads":
            hit.ccf = ()
    for sample in patient.samples:
        sample.purity = sample.estimated_purity = None
