"""How many resamples and shuffles a cohort gets by default.

Time is judged from the cohort's size, never from a clock, so that a run is repeatable.
"""

from evotrail.analytics.revolver.cohort import Solution, TreeCohort
from evotrail.model.settings import FEWEST_PERMUTATIONS, RevolverSettings

RESAMPLES = 1_000
PERMUTATIONS = 999
FEWEST_PATIENTS = 10  # of fewer, a tenth cannot be left out
SECONDS_FOR_RESAMPLES = 120  # of one core
SECONDS_FOR_PERMUTATIONS = 20


def resamples_for(cohort: TreeCohort, solution: Solution, settings: RevolverSettings) -> int:
    if settings.jackknife is not None:
        return settings.jackknife
    patients = len(solution.fitted)
    seconds = _seconds_to_fit(cohort, solution, settings) + 2e-8 * patients**2
    affordable = RESAMPLES * seconds < SECONDS_FOR_RESAMPLES
    return RESAMPLES if affordable and patients >= FEWEST_PATIENTS else 0


def permutations_for(cohort: TreeCohort, solution: Solution, settings: RevolverSettings) -> int:
    if not solution.fitted or (settings.published and not settings.permutations):
        return 0
    if settings.permutations is not None:
        return settings.permutations
    affordable = SECONDS_FOR_PERMUTATIONS / _seconds_to_fit(cohort, solution, settings)
    return next((n for n in (PERMUTATIONS, 499, 199, 99) if n <= affordable), FEWEST_PERMUTATIONS)


def _seconds_to_fit(cohort: TreeCohort, solution: Solution, settings: RevolverSettings) -> float:
    within_clones = sum(len(clone) ** 2 for closure in cohort.closures for clone in closure.drivers)
    climbing = (settings.restarts + 1) * (3e-4 + 2e-7 * solution.selection.entries)
    return 6e-5 * len(solution.fitted) + 1.5e-7 * within_clones + climbing
