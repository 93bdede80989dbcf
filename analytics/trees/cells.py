"""Gives a patient whose samples are single cells its clones and candidate trees."""

import numpy as np

from evotrail.analytics.arrays import Floats
from evotrail.analytics.trees.cell_cutoff import with_rare_genotypes
from evotrail.analytics.trees.cell_moves import History, parents_in
from evotrail.analytics.trees.cell_search import USUAL_DROPOUT, Likeliest, likeliest
from evotrail.model import limits
from evotrail.model.choices import TreeScore
from evotrail.model.clones import clones_of
from evotrail.model.study import GERMLINE_PARENT, Patient, Study, Tree, Variant
from evotrail.model.thresholds import MAJORITY

CELL_SCORE = "cell-likelihood"
LEAST_CELLS = 20  # fewer 0/1 samples are taken as regions
KEPT_WEIGHT = 0.99  # of likelihood scores


def is_single_cell(patient: Patient, tree_score: str) -> bool:
    """Whether the patient's trees, built or yet to be, are scored as those of single cells."""
    if patient.source != "binary" or patient.tree_score == "given":
        return False
    counted = any(sample.cells is not None for sample in patient.samples)
    return tree_score == TreeScore.LIKELIHOOD and (counted or len(patient.samples) >= LEAST_CELLS)


def build_from_cells(study: Study, patient: Patient, max_trees: int) -> None:
    """Reads only the variants' calls, so the clones that the patient had play no part."""
    counts = np.array([1 if s.cells is None else s.cells for s in patient.samples], dtype=float)

    def commonest_first(variant: Variant) -> tuple[float, str, str, str]:
        shown = counts[[call == 1 for call in variant.ccf]].sum()
        return -shown, variant.alteration, variant.variant, str(variant.ccf)

    variants = sorted((v for v in patient.variants if v.ccf), key=commonest_first)
    if not variants:
        return
    calls = np.array(list(map(_calls, variants))).T
    calls, counts = with_rare_genotypes(calls, counts, USUAL_DROPOUT)
    genotypes, place = np.unique(np.minimum(calls, 1), axis=0, return_inverse=True)
    # A cell loses the mutant allele about as often as the other, which shows as homozygous.
    homozygous = counts @ (calls == 2)
    found = likeliest(
        (genotypes == 1).astype(float),
        (genotypes == 0).astype(float),
        np.bincount(place.ravel(), counts).astype(float),
        homozygous / np.maximum(counts @ (calls > 0) + homozygous, 1),
        max_trees,
    )
    founders = _set_clones(patient, variants, found.histories[0])
    keep = max(1, min(max_trees, limits.CLOSURE_STEPS // max(1, len(founders)) ** 2))
    wanted = _holding_the_weight(found.log_scores)
    patient.trees = _trees(found, founders, min(keep, wanted)) if founders else []
    patient.tree_score, patient.proven = CELL_SCORE if founders else "", found.proven
    for position, clone in enumerate(patient.clones):
        rooted = (tree.weight for tree in patient.trees if _roots(tree) == [position])
        clone.trunk = sum(rooted) > MAJORITY

    rates = f"dropout {found.dropout:.0%}, false calls {found.false_calls:.1%}"
    study.note("patients whose trees were scored as single cells", f"{patient.id}: {rates}")
    reason = "false calls explain their cells" if found.proven else "the search was cut short"
    for variant in variants:
        if variant.clone is None:
            name = f"{variant.alteration} {variant.protein}".strip()
            study.note(f"variants unplaced, as {reason}", f"{patient.id}: {name}")
    if founders and not any(clone.trunk for clone in patient.clones):
        study.note("patients with no trunk, whose top clones are separate roots", patient.id)
    if not found.proven:
        study.note("patients whose best trees are not proven (work limit)", patient.id)
    if wanted > keep:
        study.note("patients with more trees than were kept", f"{patient.id}: {keep} of {wanted}")


def _calls(variant: Variant) -> Floats:
    """By sample: -1 missing, 0 not called, 1 called, and 2 called with only one allele seen."""
    calls = np.nan_to_num(np.array(variant.ccf, dtype=float), nan=-1)
    if variant.copies:
        calls[(calls == 1) & (np.array(variant.copies) == 1)] = 2
    return np.asarray(calls)


def _set_clones(patient: Patient, variants: list[Variant], history: History) -> list[int]:
    """Numbers the clones from the top down. Returns one variant of each, by its position."""
    genotypes = sorted(set(history) - {0}, key=lambda g: (g.bit_count(), history.index(g)))
    names = {genotype: str(number) for number, genotype in enumerate(genotypes, 1)}
    for variant, genotype in zip(variants, history, strict=True):
        variant.clone = names.get(genotype)
    patient.clones = clones_of(variants)
    for clone in patient.clones:
        clone.derived = True
    return list(map(history.index, genotypes))


def _holding_the_weight(log_scores: Floats) -> int:
    """How many of the first trees hold nearly all of it, with any that tie with the last."""
    weights = np.exp(log_scores - log_scores[0]).cumsum()
    last = log_scores[weights.searchsorted(KEPT_WEIGHT * weights[-1])]
    return int((log_scores >= last - 0.01).sum())


def _trees(found: Likeliest, founders: list[int], count: int) -> list[Tree]:
    """Scores are relative to the best, as the likelihood of many cells is too small to store."""
    scores = np.exp(np.round(found.log_scores[:count] - found.log_scores[0], 6))
    trees = []
    for history, score in zip(found.histories, scores.tolist(), strict=False):
        places = {history[founder]: place for place, founder in enumerate(founders)}
        above = parents_in(history)
        parents = tuple(places.get(above[genotype], GERMLINE_PARENT) for genotype in places)
        trees.append(Tree(parents, score, score / float(scores.sum())))
    return trees


def _roots(tree: Tree) -> list[int]:
    return [clone for clone, parent in enumerate(tree.parents) if parent == GERMLINE_PARENT]
