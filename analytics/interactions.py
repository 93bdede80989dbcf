"""Which alterations exclude or accompany each other across patients."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betainc, chdtrc, gammainc
from scipy.stats import false_discovery_control

from evotrail.analytics.arrays import Bools, Floats, Ints
from evotrail.analytics.genotypes import Matrix, matrix_of
from evotrail.analytics.independence import BURN_IN, ROUNDS_PER_DRAW, Trades
from evotrail.model.alterations import SEGMENT_KINDS, Alteration, Kind
from evotrail.model.cohorts import Case, Panels
from evotrail.model.statuses import Status
from evotrail.model.thresholds import SIGNIFICANT

DRAWS = 200
# The draws' mean and variance are themselves uncertain, which would matter far out in a tail.
_WIDER = 1 + 2 * np.sqrt(2 / DRAWS)
# An odds ratio. No model of burden is exact, and a large cohort would show its misfit as pairs.
MISFIT = 1.25
FEWEST_EXPECTED = 2  # patients with both, for a unit to be compared with the others
EXCLUSIVE, TOGETHER = "exclusive", "co-occurring"
COLUMNS = [
    *("first", "second", "assayed", "first_only", "second_only", "both", "expected", "kind"),
    *("p", "fdr", "studies_agreeing", "studies_opposed", "status", "p_heterogeneity"),
]


class Counts(NamedTuple):
    """For each pair: the patients with both, and the same by chance."""

    both: Floats
    expected: Floats
    variance: Floats

    def pooled(self) -> "Counts":
        return Counts(*(by_study.sum(axis=0) for by_study in self))

    def p(self) -> Floats:
        """Two-sided, from the binomial with that mean and variance, or else from Poisson's.

        >>> Counts(np.array([2.0, 5.0]), np.array([5.0, 5.0]), np.array([2.5, 2.5])).p().round(2)
        array([0.14, 1.  ])
        """
        mean = np.maximum(self.expected, 1 / DRAWS)
        chance = np.clip(1 - _WIDER * self.variance / mean, 0, 1 - 1e-9)
        trials = mean / np.maximum(chance, 1e-9)

        def at_least(count: Floats) -> Floats:
            k = np.maximum(count, 1)
            binomial = betainc(k, np.maximum(trials - k + 1, 1e-9), chance)
            tail = np.where(chance > 1e-6, binomial, gammainc(k, mean))
            return np.where(count > 0, tail, 1)

        smaller = np.minimum(at_least(self.both), 1 - at_least(self.both + 1))
        return np.where(self.variance > 0, np.clip(2 * smaller, 1e-16, 1), 1)


def interactions(
    cases: Sequence[Case],
    panels: Panels,
    names: list[str],
    seed: int,
    unit_of: Callable[[Case], str] = lambda case: case.study,
) -> pd.DataFrame:
    """A row for each pair of `names` that some patients were assayed for, strongest first."""
    cases = sorted(cases, key=lambda case: (unit_of(case), case.study, case.patient))
    others = sorted({name for case in cases for name in case.drivers}.difference(names))
    matrix = matrix_of(cases, panels, [*names, *others])
    first, second = _pairs(names)
    strata = np.unique_inverse([str((unit_of(c), c.stratum(), sorted(c.panels))) for c in cases])[1]
    starts = np.unique(list(map(unit_of, cases)), return_index=True)[1][1:]
    traded = _traded(matrix, len(names), strata, starts, np.random.default_rng(seed))
    plain = _independent(traded.both, matrix.carried[:, : len(names)], strata, starts)
    by_study, plain = (Counts(*(c[:, first, second] for c in each)) for each in (traded, plain))
    pooled = by_study.pooled()

    carried, assayed = (part[:, : len(names)].astype(np.float32) for part in matrix[1:])
    with_other_assayed = carried.T @ assayed
    table = pd.DataFrame(
        {
            "first": [names[column] for column in first],
            "second": [names[column] for column in second],
            "assayed": (assayed.T @ assayed)[first, second].astype(int),
            "first_only": (with_other_assayed[first, second] - pooled.both).astype(int),
            "second_only": (with_other_assayed[second, first] - pooled.both).astype(int),
            "both": pooled.both.astype(int),
            "expected": pooled.expected.round(2),
            "kind": np.where(pooled.both < pooled.expected, EXCLUSIVE, TOGETHER),
            "p": _p_beyond_both(pooled, plain.pooled()),
        }
    )
    agrees = (by_study.both < by_study.expected) == (pooled.both < pooled.expected)
    p_by_study = _p_beyond_both(by_study, plain)
    table["studies_agreeing"] = (agrees & (p_by_study < SIGNIFICANT)).sum(axis=0)
    informative = (by_study.variance > 0).sum(axis=0)
    table["studies_opposed"] = (~agrees & (p_by_study * informative < SIGNIFICANT)).sum(axis=0)
    table["p_heterogeneity"] = _p_of_differences(by_study)
    table = table.loc[informative > 0].copy()
    table["fdr"] = false_discovery_control(table["p"]) if len(table) else []
    table["status"] = list(
        map(_status, table["fdr"], table["studies_agreeing"], table["studies_opposed"])
    )
    table["excess"] = -(table["both"] - table["expected"]).abs()
    table = table.sort_values(["p", "excess", "first", "second"], ignore_index=True)
    return pd.DataFrame(table, columns=COLUMNS)


def _p_beyond_both(traded: Counts, plain: Counts) -> Floats:
    """Allowing for burden alone, a driver that ignores burden would seem to exclude all others."""
    agree = (traded.both < traded.expected) == (plain.both < plain.expected)
    # An odds ratio moves a count by about its logarithm times the count's variance.
    slack = np.log(MISFIT) * traded.variance
    nearest = np.clip(traded.both, traded.expected - slack, traded.expected + slack)
    return np.where(agree, np.maximum(traded._replace(expected=nearest).p(), plain.p()), 1)


def _p_of_differences(by_unit: Counts) -> Floats:
    """Pearson's test that `both` is the same multiple of `expected` in each unit that can tell."""

    def fitted(among: Bools) -> Floats:
        expected = by_unit.expected * among
        ratio = (by_unit.both * among).sum(axis=0) / np.maximum(expected.sum(axis=0), 1e-12)
        return np.asarray(expected * ratio)

    telling = fitted(by_unit.variance > 0) >= FEWEST_EXPECTED
    counts, freedom = fitted(telling), telling.sum(axis=0) - 1
    statistic = ((by_unit.both - counts) ** 2 / np.maximum(counts, 1e-12) * telling).sum(axis=0)
    return np.where(freedom > 0, chdtrc(np.maximum(freedom, 1), statistic), np.nan)


def _independent(both: Floats, carried: Bools, strata: Ints, starts: Ints) -> Counts:
    """As in the Cochran-Mantel-Haenszel test: independent within each stratum."""
    expected, variance = [], []
    for x, of_study in zip(np.split(carried, starts), np.split(strata, starts), strict=True):
        grouped = pd.DataFrame(x).groupby(of_study)
        carriers, size = grouped.sum().to_numpy(float), grouped.size().to_numpy(float)[:, None]
        spread = carriers * (size - carriers) / size
        expected.append(carriers.T @ (carriers / size))
        variance.append(spread.T @ (spread / np.maximum(size - 1, 1)))
    return Counts(both, np.array(expected), np.array(variance))


def _pairs(names: list[str]) -> tuple[Ints, Ints]:
    """Not two arms or bands of one chromosome, which one accident often gives."""
    places = np.array([Alteration.parse(name).chromosome() or name for name in names])
    first, second = np.triu_indices(len(names), 1)
    apart = places[first] != places[second]
    return first[apart], second[apart]


def _burden_of(name: str) -> str:
    """A tumour rich in mutations need not be rich in copy-number changes, so each has its own."""
    kind = Alteration.parse(name).kind
    if kind in (Kind.MUTATION, Kind.FUSION):
        return "sequence"
    return "arms" if kind in SEGMENT_KINDS else "copies"


def _traded(
    matrix: Matrix, tested: int, strata: Ints, starts: Ints, rng: np.random.Generator
) -> Counts:
    """Arrays of (study, alteration, alteration), for the matrix's first columns."""
    burdens = np.array(list(map(_burden_of, matrix.names)))
    decks = [np.flatnonzero(burdens == burden) for burden in np.unique(burdens[:tested])]
    trades = [Trades(np.ascontiguousarray(matrix.carried[:, deck]), strata, rng) for deck in decks]

    def together(carried: Bools) -> Floats:
        studies = np.split(carried.astype(np.float32), starts)
        return np.array([x.T @ x for x in studies], dtype=float)

    def drawn(rounds: int) -> Bools:
        carried = np.zeros((len(strata), tested), dtype=bool)
        for deck, of_deck in zip(decks, trades, strict=True):
            columns = deck[deck < tested]
            carried[:, columns] = of_deck.draw(rounds)[:, : len(columns)]
        return carried

    both = together(matrix.carried[:, :tested])
    total, squares = np.zeros_like(both), np.zeros_like(both)
    drawn(BURN_IN)
    for _ in range(DRAWS):
        counts = together(drawn(ROUNDS_PER_DRAW))
        total += counts
        squares += counts**2
    mean = total / DRAWS
    # A count that no draw changed, though the data differ from it, is not certain.
    return Counts(both, mean, np.maximum(squares / DRAWS - mean**2, (both != mean) / DRAWS))


def _status(fdr: float, agreeing: int, opposed: int) -> str:
    if fdr >= SIGNIFICANT:
        return str(Status.CHANCE)
    if opposed:
        return str(Status.CONFLICTING)
    return str((Status.POOLED_ONLY, Status.ONE_STUDY, Status.REPLICATED)[min(agreeing, 2)])
