"""Places a cohort's recurrent alterations on one axis of time, by a Bradley–Terry model."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from msgspec import structs
from scipy.sparse import csc_array
from scipy.special import chdtrc, expit

from evotrail.analytics.arrays import Floats, Ints
from evotrail.analytics.evidence.cohort import Cohort
from evotrail.analytics.evidence.direction import weigh_orders
from evotrail.analytics.evidence.sources import OrderCarriers
from evotrail.model.alterations import DOUBLING_NAME
from evotrail.model.names import commonest
from evotrail.model.selection import Related
from evotrail.model.timing import timings_in_text

FEWEST_CARRIERS = 3
RAREST_SHARE = 0.02
PRIOR_SD = 2  # of a position, in log odds
INFORMING = 0.01  # of what a surely ordered patient says
LEAST_WORTH = 0.5  # surely ordered patients, for an alteration to be placed
Z = 1.96
NEWTON_STEPS = 25
CELLS_AT_ONCE = 4_000_000  # resamples × patients


def recurrent_alterations(patients: list[Related], top: int) -> list[str]:
    carriers = Counter(name for patient in patients for name in patient.drivers)
    placed = {name for patient in patients for name in _timeable(patient)}
    fewest = max(FEWEST_CARRIERS, RAREST_SHARE * len(patients))
    return commonest({name: carriers[name] for name in placed if carriers[name] >= fewest}, top)


def _timeable(patient: Related) -> set[str]:
    return set(patient.relations.placed) - _timed_only_by_rule(patient)


def _timed_only_by_rule(patient: Related) -> set[str]:
    """Arm events that all of their peers equal. They would stand wherever the passengers do."""

    def varies(text: str) -> bool:
        return any(max(timing.peers) < 1 for timing in timings_in_text(text))

    return {
        name
        for name, reading, timings in patient.measured.readings
        if not reading and name != DOUBLING_NAME and not varies(timings)
    }


class PairEvidence:
    """Each patient's part in each pair's evidence, as surely ordered patients."""

    def __init__(self, patients: list[Related], names: Sequence[str]) -> None:
        kept = [
            structs.replace(patient, drivers=sorted(set(patient.drivers) - untimed))
            for patient in patients
            for untimed in [_timed_only_by_rule(patient)]
        ]
        cohort = Cohort.by_study(kept, set(names))
        pairs = list(combinations(range(len(names)), 2))
        orders = [OrderCarriers.among(cohort.carriers([names[a], names[b]])) for a, b in pairs]
        tested = list(weigh_orders(cohort.sources, orders, len(cohort.units)))
        rows = np.concatenate([np.zeros(0, int), *(order.rows for order in orders)])
        starts = np.cumsum([0, *(len(order.rows) for order in orders)])

        def by_patient_and_pair(values: list[Floats]) -> csc_array:
            cells = np.concatenate([np.zeros(0), *values])
            return csc_array((cells, rows, starts), (len(patients), len(pairs)))

        parts = [found.as_ordered_patients() for found in tested]
        self.leads = by_patient_and_pair([lead for lead, _ in parts])
        self.worths = by_patient_and_pair([worth for _, worth in parts])
        ends = np.eye(len(names))[np.array(pairs, dtype=int).reshape(-1, 2)]
        self.contrasts = ends[:, 1] - ends[:, 0]  # (pair, alteration)
        pulls = by_patient_and_pair([found.scores**2 for found in tested])
        self.informing: Ints = (pulls @ np.abs(self.contrasts) >= INFORMING).sum(axis=0)
        self.worth: Floats = self.worths.sum(axis=0) @ np.abs(self.contrasts)


def p_of_differences(strata: list[list[Related]], names: Sequence[str]) -> Floats:
    """For each alteration: whether its orders against the others differ between the strata.

    Each patient has a residual against all patients' shares. A stratum's sum of these is scaled by
    their own spread, so that a patient with many pairs counts once.
    """
    evidence = PairEvidence([patient for stratum in strata for patient in stratum], names)
    usual = evidence.leads.sum(axis=0) / np.maximum(evidence.worths.sum(axis=0), 1e-12)
    residuals = (evidence.leads - evidence.worths * usual) @ evidence.contrasts
    starts = np.cumsum(list(map(len, strata)))[:-1]
    by_stratum = np.split(residuals, starts)
    sums = np.array([rows.sum(axis=0) for rows in by_stratum])
    worths = np.split(evidence.worths @ np.abs(evidence.contrasts), starts)
    telling = np.array([rows.sum(axis=0) for rows in worths]) >= LEAST_WORTH
    variances = np.array([(rows**2).sum(axis=0) for rows in by_stratum]) + 1e-12
    together = (sums * telling).sum(axis=0) ** 2 / ((variances * telling).sum(axis=0) + 1e-12)
    statistic = np.maximum((sums**2 / variances * telling).sum(axis=0) - together, 0)
    freedom = telling.sum(axis=0) - 1
    return np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), statistic), np.nan)


def bradley_terry(leads: Floats, worths: Floats, contrasts: Floats) -> tuple[Floats, Floats]:
    """For each row of (fit, pair): the positions, and their information matrix.

    A pair's `worths` are its ordered patients, and `leads` how many more have its first one first.
    A is first in 75 of 100, so it lies about log(3) before B:

    >>> positions, _ = bradley_terry(np.array([[50.0]]), np.array([[100.0]]), np.array([[-1, 1]]))
    >>> round(float(positions[0, 1] - positions[0, 0]), 1)
    1.1
    """
    size = contrasts.shape[1]
    firsts = (worths + np.clip(leads, -worths, worths)) / 2
    products = csc_array((contrasts[:, :, None] * contrasts[:, None, :]).reshape(-1, size**2))
    positions = np.zeros((len(leads), size))
    for _ in range(NEWTON_STEPS):
        chance = expit(positions @ contrasts.T)
        gradient = (firsts - worths * chance) @ contrasts - positions / PRIOR_SD**2
        information = ((worths * chance * (1 - chance)) @ products).reshape(-1, size, size)
        information += np.eye(size) / PRIOR_SD**2
        step = np.linalg.solve(information, gradient[..., None])[..., 0]
        positions += step / np.maximum(np.abs(step).max(axis=1, keepdims=True), 1)
        if np.abs(step).max() < 1e-6:
            break
    return positions, information


def timeline(patients: list[Related], names: list[str], resamples: int, seed: int) -> pd.DataFrame:
    """`informing`, `position`, `low` and `high` of the alterations that anything informs."""
    names = sorted(names)
    evidence = PairEvidence(patients, names)
    informed = (evidence.worth >= LEAST_WORTH) & (evidence.informing > 0)
    if informed.sum() < 2:
        return pd.DataFrame(columns=["alteration", "informing", "position", "low", "high"])
    (rows,) = evidence.worths.sum(axis=1).nonzero()
    leads, worths = evidence.leads.tocsr()[rows], evidence.worths.tocsr()[rows]

    def fit(counts: Floats | Ints) -> tuple[Floats, Floats]:
        return bradley_terry(counts @ leads, counts @ worths, evidence.contrasts)

    # Zero is the mean position, weighted so that a vague alteration does not blur the others.
    centring = np.eye(len(names)) - evidence.worth / evidence.worth.sum()
    (positions,), (information,) = fit(np.ones((1, len(rows))))
    positions = centring @ positions
    # Where a few patients all agree, so do their resamples. The model's own error is then wider.
    error = Z * np.sqrt((centring @ np.linalg.inv(information) @ centring.T).diagonal())
    low, high = positions - error, positions + error

    rng, evenly = np.random.default_rng(seed), np.full(len(rows), 1 / len(rows))
    at_once = max(1, CELLS_AT_ONCE // max(len(rows), len(names) ** 2))
    sizes = [min(at_once, resamples - done) for done in range(0, resamples, at_once)]
    if sizes:
        drawn = np.concatenate([fit(rng.multinomial(len(rows), evenly, n))[0] for n in sizes])
        lowest, highest = np.quantile(drawn @ centring.T, [0.025, 0.975], axis=0)
        low, high = np.minimum(low, lowest), np.maximum(high, highest)
    columns = {"informing": evidence.informing, "position": positions, "low": low, "high": high}
    table = pd.DataFrame({"alteration": names} | columns).round(6)[informed]
    return table.sort_values(["position", "alteration"], ignore_index=True)
