"""Gives each patient of a study its candidate trees."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from evotrail.analytics.arrays import Floats
from evotrail.analytics.trees import scores
from evotrail.analytics.trees.cells import KEPT_WEIGHT, build_from_cells, is_single_cell
from evotrail.analytics.trees.noise import ccf_noise, widened
from evotrail.analytics.trees.search import Found, Scoring, best_trees
from evotrail.model import limits
from evotrail.model.choices import TreeScore, choose
from evotrail.model.clones import ABSENT
from evotrail.model.errors import require
from evotrail.model.study import GERMLINE_PARENT, Patient, Study, Tree, digest_of
from evotrail.model.sum_rule import CLEAR_EXCESS, slack_of

BINARY_SCORE = "mutual-information"
FALLBACK_SCORE = "least-violation"
_SCORES: dict[str, Callable[[Floats], Scoring]] = {
    TreeScore.PIGEONHOLE: scores.pigeonhole,
    BINARY_SCORE: scores.mutual_information,
    FALLBACK_SCORE: scores.least_violation,
}
_EDGES_AT_ONCE = 2_000_000  # bounds memory: patients × clones² × samples


class _OrderedClones(NamedTuple):
    patient: Patient
    order: list[int]  # the search's clones as positions in patient.clones, root first
    ccf: list[tuple[float | None, ...]]


def build_trees(study: Study, tree_score: str, max_trees: int) -> None:
    ccf_score = choose(TreeScore, tree_score, "The tree score").value
    require(
        1 <= max_trees <= limits.TREES_PER_PATIENT,
        f"The number of trees to keep must be from 1 to {limits.TREES_PER_PATIENT:,}.",
    )
    alike, with_cells = defaultdict(list), []
    for patient in study.patients:
        if patient.trees or patient.source == "graph":
            continue
        if is_single_cell(patient, ccf_score):
            with_cells.append(patient)
        elif patient.clones:
            task = _task_of(patient)
            score = BINARY_SCORE if patient.source == "binary" else ccf_score
            incomplete = any(None in ccf for ccf in task.ccf)  # these need a slower search
            alike[score, len(task.order), len(patient.samples), incomplete].append(task)
    if with_cells:
        with threadpool_limits(1):  # the matrices are too small to share out
            for patient in with_cells:
                build_from_cells(study, patient, max_trees)
    for (score, clones, samples, _), tasks in alike.items():
        keep = max(1, min(max_trees, limits.CLOSURE_STEPS // clones**2))
        batch_size = max(1, _EDGES_AT_ONCE // (clones * clones * samples))
        for start in range(0, len(tasks), batch_size):
            treeless = _solve(study, tasks[start : start + batch_size], score, keep)
            if treeless:
                _solve(study, treeless, FALLBACK_SCORE, keep)


def drop_small_clones(study: Study, minimum_size: int) -> None:
    """The variants of a removed clone stay in the study, unplaced."""
    tree_score = str(study.options.get("tree_score", TreeScore.LIKELIHOOD))
    for patient in study.patients:
        if patient.trees or patient.source == "graph":
            continue
        if is_single_cell(patient, tree_score):
            study.note("patients with single cells, to which --min-clone-size does not apply")
            continue
        sizes = Counter(variant.clone for variant in patient.variants)
        small = {c.id for c in patient.clones if sizes[c.id] < minimum_size and not c.trunk}
        patient.clones = [clone for clone in patient.clones if clone.id not in small]
        study.note("clones removed as too small", count=len(small))
        for variant in patient.variants:
            if variant.clone in small:
                variant.clone = None
                if variant.driver:
                    detail = f"{patient.id}: {variant.alteration}"
                    study.note("drivers unplaced, as their clone was too small", detail)
        placed = {variant.alteration for variant in patient.variants if variant.clone}
        patient.unordered = [pair for pair in patient.unordered if placed.issuperset(pair)]


def _task_of(patient: Patient) -> _OrderedClones:
    """Orders clones by their CCFs. Equal ones draw lots, afresh in each patient."""
    twins = len({clone.ccf for clone in patient.clones}) < len(patient.clones)

    def lot(clone: str) -> str:
        variants = sorted((v.alteration, v.variant) for v in patient.variants if v.clone == clone)
        return digest_of([patient.id, variants])

    def largest_first(position: int) -> tuple[object, ...]:
        clone = patient.clones[position]
        values = [-(value or 0) for value in clone.ccf]
        tie_break = lot(clone.id) if twins else ""
        return not clone.trunk, round(sum(values), 9), values, tie_break

    order = sorted(range(len(patient.clones)), key=largest_first)
    ccf = [patient.clones[position].ccf for position in order]
    if patient.clones[order[0]].trunk:
        return _OrderedClones(patient, order, ccf)
    return _OrderedClones(
        patient, [GERMLINE_PARENT, *order], [(np.inf,) * len(patient.samples), *ccf]
    )


def _solve(
    study: Study, tasks: list[_OrderedClones], score: str, keep: int
) -> list[_OrderedClones]:
    """Returns the tasks for which every tree scores 0."""
    ccf = np.array([task.ccf for task in tasks], dtype=float)
    if score == TreeScore.LIKELIHOOD:
        scoring, results = _likeliest(tasks, ccf, keep)
    else:
        scoring = _SCORES[score](ccf)
        results = best_trees(scoring, keep)
    excesses = _excesses(scoring, results)
    above_trunk = (ccf[:, 1:] > ccf[:, :1] + scores.TOLERANCE).any(axis=(1, 2))
    treeless = []
    for number, found in enumerate(results):
        task = tasks[number]
        patient = task.patient
        if not len(found.parents):
            treeless.append(task)
            continue
        patient.trees = _trees_of(task, found, scored=score != FALLBACK_SCORE)
        patient.tree_score, patient.proven = score, found.proven
        _note_search(study, task, found, scoring.edges[number], keep)
        if score == FALLBACK_SCORE:
            detail = _violation(task, excesses[number])
            study.note("patients whose CCFs fit no tree; the least-violating were kept", detail)
        elif above_trunk[number]:
            study.note("patients with a subclone above the trunk", _above_trunk(task, ccf[number]))
        elif score != BINARY_SCORE and excesses[number].max() > CLEAR_EXCESS:
            detail = _violation(task, excesses[number])
            study.note("patients whose best tree breaks the sum rule", detail)
    return treeless


def _note_search(
    study: Study, task: _OrderedClones, found: Found, edges: Floats, keep: int
) -> None:
    """What the search could not settle for this patient."""
    patient = task.patient
    if task.order[0] == GERMLINE_PARENT:
        study.note("patients with no trunk, whose top clones are separate roots", patient.id)
    if not found.proven:
        study.note("patients whose best trees are not proven (work limit)", patient.id)
    if found.more:
        detail = f"{patient.id}: {keep} of up to {_count_trees(edges)}"
        study.note("patients with more trees than were kept", detail)
    for clone in patient.clones:
        if not clone.trunk and max(value or 0 for value in clone.ccf) <= ABSENT:
            topic = f"clones with no possible parent, as they never exceed {ABSENT}"
            study.note(topic, f"{patient.id}: clone {clone.id}")


def _likeliest(tasks: list[_OrderedClones], ccf: Floats, keep: int) -> tuple[Scoring, list[Found]]:
    """A best tree that clearly breaks the sum rule shows more noise, so the search runs again."""
    noise = np.array([ccf_noise(task.patient) for task in tasks])
    scoring = scores.likelihood(ccf, noise)
    results = best_trees(scoring, keep)
    excesses = _excesses(scoring, results)
    (misfits,) = (excesses.max(axis=(1, 2)) > CLEAR_EXCESS).nonzero()
    if len(misfits):
        wider = widened(noise[misfits], np.maximum(excesses[misfits], 0))
        again = best_trees(scores.likelihood(ccf[misfits], wider), keep)
        for number, found in zip(misfits, again, strict=True):
            results[number] = found
    return scoring, list(map(_weightiest, results))


def _weightiest(found: Found) -> Found:
    """The first trees that hold nearly all of the weight, with any that tie with the last."""
    weights = np.exp(found.log_scores - found.log_scores[0]).cumsum()
    last = found.log_scores[weights.searchsorted(KEPT_WEIGHT * weights[-1])]
    count = int((found.log_scores >= last - 1e-9).sum())
    more = found.more and count > KEPT_WEIGHT**2 * len(weights)
    return Found(found.parents[:count], found.log_scores[:count], found.proven, more)


def _trees_of(task: _OrderedClones, found: Found, scored: bool) -> list[Tree]:
    order = np.array([*task.order, GERMLINE_PARENT])
    columns = np.argsort(order[:-1])[-len(task.patient.clones) :]
    parents = order[found.parents[:, columns]].tolist()
    log_scores = found.log_scores
    # Rounding keeps equal scores equal, whatever the order of their factors.
    weights = np.exp(np.round(log_scores - log_scores[0], 12))
    best_score = np.exp(log_scores[0]) if scored else 0.0
    tree_scores = (weights * best_score).tolist()
    shares = (weights / weights.sum()).tolist()
    return list(map(Tree, map(tuple, parents), tree_scores, shares))


def _count_trees(edges: Floats) -> str:
    """Kirchhoff's count of the trees on the allowed edges."""
    allowed = np.isfinite(edges).astype(float)
    laplacian = np.diag(allowed.sum(axis=0)) - allowed
    digits = np.linalg.slogdet(laplacian[1:, 1:]).logabsdet / np.log(10)
    return f"{round(10**digits):,}" if digits < 12 else f"10^{np.ceil(digits):.0f}"


def _excesses(scoring: Scoring, results: list[Found]) -> Floats:
    """By how much each clone's children exceed it in the best tree (patient, clone, sample)."""
    none = np.full(scoring.room.shape[1], -1)
    best = np.array([found.parents[0] if len(found.parents) else none for found in results])
    return -slack_of(best, scoring.room, scoring.size)


def _violation(task: _OrderedClones, excess: Floats) -> str:
    clone, sample = _names_at_largest(task, excess)
    problem = f"the children of clone {clone} exceed it by {max(excess.max(), 0):.2g}"
    return f"{task.patient.id}: {problem} in sample {sample}"


def _above_trunk(task: _OrderedClones, ccf: Floats) -> str:
    clone, sample = _names_at_largest(task, np.nan_to_num(ccf - ccf[0]))
    return f"{task.patient.id}: clone {clone} in sample {sample}"


def _names_at_largest(task: _OrderedClones, values: Floats) -> tuple[str, str]:
    clone, sample = divmod(int(values.argmax()), values.shape[1])
    return task.patient.clones[task.order[clone]].id, task.patient.samples[sample].id
