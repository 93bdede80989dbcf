"""Lasso Cox on standardised steps, with the penalty chosen by cross-validated deviance.

Newton's method turns each fit into a few least-squares lassos, which scikit-learn solves.
"""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import lasso_path

from evotrail.analytics.arrays import Floats, Ints
from evotrail.analytics.survival.baseline import Baseline
from evotrail.analytics.survival.cox import Cox, Outcomes

PENALTIES = 62
RATIO = 0.0001 ** (1 / 99)  # glmnet's spacing
FOLDS = 10
NEWTON_ROUNDS = 30
CONVERGED = 1e-5


class Lasso(NamedTuple):
    penalty: float
    coefficients: Floats  # on the steps' own scale
    out_of_fold: Floats  # each patient's risk, from a model that did not see it


def draw_folds(outcomes: Outcomes, rng: np.random.Generator) -> Ints:
    """Events and strata are spread evenly."""
    order = np.lexsort((rng.random(len(outcomes.event)), outcomes.stratum, outcomes.event))
    return np.argsort(order) % FOLDS


def cross_validated(
    steps: Floats, baseline: Baseline, folds: Ints, need_any: bool = False
) -> Lasso:
    """With `need_any`, the best of the penalties that keep a step. Covariates have no penalty."""
    outcomes, free = baseline.outcomes, baseline.covariates.shape[1]
    x = np.column_stack([baseline.covariates, steps])
    whole = Cox(x, outcomes)
    largest = np.abs(baseline.residuals @ (steps / _spread(steps))).max() / len(x)
    penalties = largest * RATIO ** np.arange(PENALTIES)
    likelihood = np.zeros(PENALTIES)
    risks = np.zeros((len(x), PENALTIES))
    for fold in np.unique(folds):
        training = folds != fold
        fitted = path(x[training], outcomes.rows(training), penalties, free)
        likelihood += whole.log_likelihood(fitted)
        likelihood -= Cox(x[training], outcomes.rows(training)).log_likelihood(fitted)
        risks[~training] = (steps[~training] - steps.mean(axis=0)) @ fitted[free:]
    first = 1 if need_any else 0  # the largest penalty keeps no step
    best = first + int(likelihood[first:].argmax())
    coefficients = path(x, outcomes, penalties[: best + 1], free)[free:, -1]
    return Lasso(float(penalties[best]), coefficients, risks[:, best])


def path(x: Floats, outcomes: Outcomes, penalties: Floats, free: int = 0) -> Floats:
    """(covariate, penalty): each minimises −log PL / n + penalty · Σ sd |coefficient|.

    The first `free` columns are left out of the sum.
    """
    spread = _spread(x)
    model = Cox((x - x.mean(axis=0)) / spread, outcomes)
    fitted = [np.zeros(x.shape[1])]
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        config_context(skip_parameter_validation=True),
    ):
        for penalty in penalties:
            fitted.append(_minimise(model, penalty * len(x), fitted[-1], free))
    return np.array(fitted[1:]).T / spread[:, None]


def _minimise(model: Cox, penalty: float, current: Floats, free: int) -> Floats:
    def objective(coefficients: Floats) -> float:
        return float(
            penalty * np.abs(coefficients[free:]).sum() - model.log_likelihood(coefficients)
        )

    size = len(current)
    for _ in range(NEWTON_ROUNDS):
        gradient, information = model.derivatives(current)
        information += 1e-8 * model.count * np.eye(size)  # steps may be collinear
        root = np.linalg.cholesky(information)
        target = np.linalg.solve(root, information @ current + gradient)
        # As the root is triangular, the free coefficients can fit their own rows exactly.
        _, solutions, _ = lasso_path(
            np.asfortranarray(root.T[free:, free:]),
            target[free:],
            alphas=[penalty / (size - free)],
            coef_init=current[free:].copy(),
            precompute=False,
            check_input=False,
            copy_X=False,
            tol=1e-9,
        )
        left = target[:free] - root.T[:free, free:] @ solutions[:, 0]
        proposed = np.r_[np.linalg.solve(root.T[:free, :free], left), solutions[:, 0]]
        while np.abs(proposed - current).max() > 0.05 and objective(proposed) > objective(current):
            proposed = (proposed + current) / 2
        moved = np.abs(proposed - current).max()
        current = proposed
        if moved**2 < CONVERGED / 10:  # the next move is of the order of this one squared
            break
    return np.where(np.abs(current) > 1e-9, current, 0)


def _spread(x: Floats) -> Floats:
    spread = x.std(axis=0)
    return np.where(spread > 0, spread, 1)
