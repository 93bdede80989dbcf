"""One whole analysis, from patients to what is stored."""

from typing import NamedTuple

import numpy as np

from evotrail.analytics.arrays import Bools
from evotrail.analytics.independence import independence_p
from evotrail.analytics.parallel import run_rounds
from evotrail.analytics.revolver import effort
from evotrail.analytics.revolver.cohort import Solution, TreeCohort
from evotrail.analytics.revolver.edge_fdr import assess_edges
from evotrail.analytics.revolver.grouping import Grouping, group, profiles_of
from evotrail.analytics.revolver.shuffling import ShuffledCohort, count_observed
from evotrail.analytics.revolver.splitting import DistinctGroups, split_while_dependent
from evotrail.analytics.revolver.stability import Jackknife, edge_stability
from evotrail.analytics.revolver.subgroups import describe
from evotrail.model.alterations import Alteration
from evotrail.model.names import Edge
from evotrail.model.relations import Closure
from evotrail.model.runs import EdgeTest, Fit, RevolverFacts, Subgroup
from evotrail.model.settings import RevolverSettings
from evotrail.model.workers import Workers


class RevolverResult(NamedTuple):
    facts: RevolverFacts
    fits: list[Fit]
    subgroups: list[Subgroup]
    stability: dict[Edge, float] | None
    tests: dict[Edge, EdgeTest]


def analyse(
    closures: list[Closure], settings: RevolverSettings, seed: int, workers: Workers
) -> RevolverResult:
    cohort, rng = TreeCohort(closures, settings.published), np.random.default_rng(seed)
    solution = cohort.solve(range(len(closures)), settings, rng)
    profiles = profiles_of(solution.expanded, len(cohort.names))
    grouping = group(profiles, settings.groups, settings.min_group_size, rng)
    groups = _distinct_groups(cohort, solution, grouping, settings, rng)

    tests = {}
    if permutations := effort.permutations_for(cohort, solution, settings):
        shuffle = ShuffledCohort(cohort, solution.fitted, settings).shuffle
        shuffled = run_rounds(shuffle, permutations, seed, workers, "permutations")
        observed = count_observed(solution.expanded)
        tests = assess_edges(solution.edges(), observed, shuffled, cohort.contradicted())

    rounds = effort.resamples_for(cohort, solution, settings)
    chosen_by_tests = not (settings.published or settings.groups)
    jackknife = Jackknife(cohort, settings, len(groups.p_of_group) if chosen_by_tests else None)
    resamples = run_rounds(jackknife.resample, rounds, seed, workers, "jackknife")
    resampled = np.array([resample.labels for resample in resamples]).T if rounds else None

    fits = cohort.fits(solution)
    in_profiles = np.asarray(profiles.any(axis=0))
    labels, rows = groups.labels.tolist(), profiles[:, in_profiles].astype(int).tolist()
    for member, label, profile in zip(solution.fitted, labels, rows, strict=True):
        fits[member].group, fits[member].profile = label, profile
        if resampled is not None:
            fits[member].resampled_groups = resampled[member].tolist()
    facts = RevolverFacts(
        patients=len(solution.fitted),
        objective=solution.selection.objective,
        converged=solution.selection.converged,
        resamples=rounds,
        drivers=[name for name, used in zip(cohort.names, in_profiles, strict=True) if used],
        dendrogram=grouping.linkage[:, :3].ravel().tolist(),
        dendrogram_leaves=grouping.clustered.tolist(),
        permutations=permutations,
        subgroups_p=groups.p,
    )
    named_tests = cohort.by_name(tests)
    subgroups = describe(fits, resampled, named_tests, groups.p_of_group)
    stability = cohort.by_name(edge_stability(resamples)) if rounds else None
    return RevolverResult(facts, fits, subgroups, stability, named_tests)


def _distinct_groups(
    cohort: TreeCohort,
    solution: Solution,
    grouping: Grouping,
    settings: RevolverSettings,
    rng: np.random.Generator,
) -> DistinctGroups:
    labels = grouping.labels
    if settings.published or not solution.fitted:
        return DistinctGroups(labels, None, {})
    carried = np.zeros((len(labels), len(cohort.names)), dtype=bool)
    assays = []  # a driver is traded only between patients who could both have shown it
    for row, member in enumerate(solution.fitted):
        carried[row, list(cohort.drivers_of(member))] = True
        closure = cohort.closures[member]
        assays.append(str([closure.study, sorted(closure.panels)]))
    strata = np.unique_inverse(assays).inverse_indices
    carried = _one_event_of_each_chromosome(carried, cohort.names)
    if not settings.groups:
        return split_while_dependent(grouping, carried, strata, rng)
    p = independence_p(carried, strata, rng)
    return DistinctGroups(labels, p, dict.fromkeys(labels.tolist(), p))


def _one_event_of_each_chromosome(carried: Bools, names: list[str]) -> Bools:
    """The commonest. One accident gains or loses both arms, which is no sign of subgroups."""
    kept: dict[str, int] = {}
    for column in np.argsort(-carried.sum(axis=0), kind="stable").tolist():
        name = names[column]
        chromosome = Alteration.parse(name).chromosome() if name else None
        kept.setdefault(f"chromosome {chromosome}" if chromosome else name, column)
    return carried[:, sorted(kept.values())]
