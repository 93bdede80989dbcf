"""Derives what a study's files do not give: who is hypermutated, and clones and trees."""

from evotrail.analytics.trees.build import build_trees, drop_small_clones
from evotrail.loaders.hypermutation import mark_hypermutated
from evotrail.model.build_options import DEFAULTS
from evotrail.model.study import Study


def build(study: Study) -> None:
    """By the study's options. A migration removes what must be built again."""
    options = DEFAULTS | study.options
    mark_hypermutated(study)
    if any(patient.source in ("reads", "ccf") and not patient.clones for patient in study.patients):
        from evotrail.analytics.reads.clones import derive_clones  # SciPy is slow to import

        derive_clones(study)
    min_clone_size = int(options["min_clone_size"])
    if min_clone_size > 1:
        drop_small_clones(study, min_clone_size)
    build_trees(study, str(options["tree_score"]), int(options["max_trees"]))
