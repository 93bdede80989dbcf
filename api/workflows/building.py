"""Derives what a study's files do not give: who is hypermutated, clones, trees and timings."""

from threadpoolctl import threadpool_limits

from evotrail.analytics.trees.build import build_trees, drop_small_clones
from evotrail.loaders.hypermutation import mark_hypermutated
from evotrail.model.build_options import DEFAULTS
from evotrail.model.study import Patient, Study
from evotrail.model.timing import has_segments


def build(study: Study) -> None:
    """By the study's options. A migration removes what must be built again."""
    mark_hypermutated(study)
    untimed = list(filter(_waits_for_timing, study.patients))
    if not untimed:
        _build_clones_and_trees(study)
        return
    from evotrail.analytics.timing import copies, events  # SciPy is slow to import

    weighed = []
    with threadpool_limits(1):  # the matrices are too small to share out
        for patient in untimed:
            copies.locate(patient, study)
            weighed.append(copies.weigh(patient, study))
    _build_clones_and_trees(study)
    for patient, mutations in zip(untimed, weighed, strict=True):
        events.add_events(patient, mutations, study)


def _waits_for_timing(patient: Patient) -> bool:
    samples = patient.samples
    if has_segments(patient.panels) or any(sample.segments_fit is not None for sample in samples):
        return False
    has_calls = any(sample.segments or sample.doubled is not None for sample in samples)
    return has_calls or any(variant.major for variant in patient.variants)


def _build_clones_and_trees(study: Study) -> None:
    options = DEFAULTS | study.options
    if any(patient.source in ("reads", "ccf") and not patient.clones for patient in study.patients):
        from evotrail.analytics.reads.clones import derive_clones  # SciPy is slow to import

        derive_clones(study)
    min_clone_size = int(options["min_clone_size"])
    if min_clone_size > 1:
        drop_small_clones(study, min_clone_size)
    build_trees(study, str(options["tree_score"]), int(options["max_trees"]))
