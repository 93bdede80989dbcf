"""Cox's partial likelihood, with Breslow's ties and a baseline for each stratum."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from evotrail.analytics.arrays import Bools, Floats, Ints

RIDGE = 0.001


class Outcomes(NamedTuple):
    months: Floats
    event: Bools
    stratum: Ints

    def rows(self, chosen: Bools) -> "Outcomes":
        return Outcomes(self.months[chosen], self.event[chosen], self.stratum[chosen])


class Cox:
    """Holds the patients from the latest time back, so that a risk set is a running sum.

    Three patients die in turn, and only the first is exposed. If that doubles the hazard, the first
    death was that patient's with a chance of 2/4, and the second the next one's with 1/2. With no
    effect, the three would expect 1/3, 1/3 + 1/2 and 1/3 + 1/2 + 1 deaths:

    >>> outcomes = Outcomes(np.array([1.0, 2, 3]), np.ones(3, bool), np.zeros(3, int))
    >>> model = Cox(np.array([[1.0], [0], [0]]), outcomes)
    >>> float(np.exp(model.log_likelihood(np.log([2]))).round(2))
    0.25
    >>> model.residuals().round(2).tolist()
    [0.67, 0.17, -0.83]
    """

    def __init__(self, x: Floats, outcomes: Outcomes) -> None:
        self.order = np.lexsort((-outcomes.months, outcomes.stratum))
        self.x = x[self.order]
        months = outcomes.months[self.order]
        stratum = outcomes.stratum[self.order]
        self._event = outcomes.event[self.order]
        count = len(months)
        new_time = np.r_[True, (np.diff(months) != 0) | (np.diff(stratum) != 0)]
        self._time = new_time.cumsum() - 1  # each patient's distinct time
        self._starts = np.flatnonzero(new_time)
        self._deaths = np.add.reduceat(self._event.astype(float), self._starts)
        strata = stratum[self._starts]
        self._first = np.searchsorted(strata, strata, "left")
        self._end = np.searchsorted(strata, strata, "right")
        self.count = count

    def _at_risk(self, values: Floats) -> Floats:
        totals = np.add.reduceat(values, self._starts).cumsum(axis=0)
        before = np.concatenate([np.zeros_like(totals[:1]), totals])
        return np.asarray(totals - before[self._first])  # less the earlier strata

    def log_likelihood(self, coefficients: Floats) -> Floats:
        """For one vector of coefficients, or for a column of each."""
        risk = self.x @ coefficients
        risk -= risk.max(axis=0)
        at_risk = np.maximum(self._at_risk(np.exp(risk)), 1e-300)
        return np.asarray(self._event @ risk - self._deaths @ np.log(at_risk))

    def _hazards(self, coefficients: Floats) -> tuple[Floats, Floats, Floats]:
        """Each patient's relative risk and expected events, and each time's total risk."""
        risk = self.x @ coefficients
        relative = np.exp(risk - risk.max())
        at_risk = np.maximum(self._at_risk(relative), 1e-300)
        later = np.r_[(self._deaths / at_risk)[::-1].cumsum()[::-1], 0]
        return relative, relative * (later[:-1] - later[self._end])[self._time], at_risk

    def fit(self) -> Floats:
        """The coefficients. A faint ridge keeps them finite where a covariate parts the events."""
        size = self.x.shape[1]
        if not size:
            return np.zeros(0)

        def loss(coefficients: Floats) -> float:
            return float(
                RIDGE * coefficients @ coefficients / 2 - self.log_likelihood(coefficients)
            )

        found = minimize(
            loss,
            np.zeros(size),
            method="trust-exact",
            jac=lambda at: RIDGE * at - self.derivatives(at)[0],
            hess=lambda at: RIDGE * np.eye(size) + self.derivatives(at)[1],
        )
        return np.asarray(found.x)

    def residuals(self, coefficients: Floats | None = None) -> Floats:
        """Events less those expected, in the order given. By default, with no effects."""
        if coefficients is None:
            coefficients = np.zeros(self.x.shape[1])
        _, expected, _ = self._hazards(coefficients)
        residuals = np.empty(self.count)
        residuals[self.order] = self._event - expected
        return residuals

    def derivatives(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """The gradient of the log likelihood, and its information matrix."""
        relative, expected, at_risk = self._hazards(coefficients)
        means = self._at_risk(self.x * relative[:, None]) / at_risk[:, None]
        information = (self.x.T * expected) @ self.x - (means.T * self._deaths) @ means
        return (self._event - expected) @ self.x, information
