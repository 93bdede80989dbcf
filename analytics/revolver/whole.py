"""One whole analysis, from patients to what is stored."""

from typing import NamedTuple

import numpy as np

from evotrail.analytics.parallel import run_rounds
from evotrail.analytics.revolver.cohort import TreeCohort
from evotrail.analytics.revolver.stability import RevolverAnalysis, edge_stability
from evotrail.analytics.revolver.subgroups import describe
from evotrail.model.names import Edge
from evotrail.model.relations import Closure
from evotrail.model.runs import Fit, RevolverFacts, Subgroup
from evotrail.model.settings import RevolverSettings
from evotrail.model.workers import Workers


class RevolverResult(NamedTuple):
    facts: RevolverFacts
    fits: list[Fit]
    subgroups: list[Subgroup]
    stability: dict[Edge, float] | None


def analyse(
    closures: list[Closure], settings: RevolverSettings, seed: int, workers: Workers
) -> RevolverResult:
    cohort = TreeCohort(closures)
    analysis = RevolverAnalysis(cohort, settings)
    everyone = list(range(len(closures)))
    solution, profiles, grouping = analysis.run(everyone, np.random.default_rng(seed))
    rounds = settings.jackknife
    if rounds is None:
        rounds = analysis.affordable_resamples(solution)
    resamples = run_rounds(analysis.resample, rounds, seed, workers, "jackknife")
    resampled = np.array([resample.labels for resample in resamples]).T if rounds else None

    fits = cohort.fits(solution)
    in_profiles = np.asarray(profiles.any(axis=0))
    labels, rows = grouping.labels.tolist(), profiles[:, in_profiles].astype(int).tolist()
    for member, label, profile in zip(solution.fitted, labels, rows, strict=True):
        fits[member].group, fits[member].profile = label, profile
        if resampled is not None:
            fits[member].resampled_groups = resampled[member].tolist()
    stability = {
        (cohort.names[earlier], cohort.names[later]): share
        for (earlier, later), share in edge_stability(resamples).items()
    }
    facts = RevolverFacts(
        patients=len(solution.fitted),
        objective=solution.selection.objective,
        converged=solution.selection.converged,
        resamples=rounds,
        drivers=[name for name, used in zip(cohort.names, in_profiles, strict=True) if used],
        dendrogram=grouping.linkage[:, :3].ravel().tolist(),
        dendrogram_leaves=grouping.clustered.tolist(),
    )
    return RevolverResult(facts, fits, describe(fits, resampled), stability if rounds else None)
