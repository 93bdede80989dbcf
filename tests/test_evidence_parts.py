"""Patterns, p-values and mining, against enumeration."""

import math
import random
from collections import defaultdict
from fractions import Fraction
from itertools import combinations, permutations, product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import binom

from evotrail import InputError
from evotrail.analytics.evidence import forecast, mining, placement
from evotrail.analytics.evidence.cohort import Cohort
from evotrail.analytics.evidence.placement import Matrices
from evotrail.analytics.evidence.tails import Terms, log_upper_tails, terms_of
from evotrail.analytics.parallel import run_rounds
from evotrail.model.patterns import Pattern, parse_pattern
from evotrail.model.relations import Relations
from evotrail.model.selection import Related
from evotrail.model.workers import Workers
from tests import naive
from tests.test_closure import random_patient
from validation import null_mining

PATTERNS = ["A > B", "A = B", "A | B", "A > B > C", "A > B, A > C", "A = B > C | D", "A > B, C > D"]


def random_cohort(seed, count):
    rng = random.Random(seed)
    cohort = []
    for number in range(count):
        relations = naive.relations(random_patient(rng, "P"))
        names = sorted({a for a, _ in relations})
        rng.shuffle(names)
        matrix = "".join(relations[pair][0] for pair in product(names, repeat=2))
        cohort.append(Related("s", f"P{number}", names, Relations(names, matrix), False, []))
    return cohort


def matches(patient, places, pattern):
    size = len(patient.relations.placed)
    return all(
        patient.relations.matrix[places[a] * size + places[b]] == r for a, b, r in pattern.fixed()
    )


def chance(patient, pattern):
    choices = list(permutations(range(len(patient.relations.placed)), len(pattern.names)))
    return Fraction(
        sum(matches(patient, choice, pattern) for choice in choices), max(1, len(choices))
    )


def exact_tail(chances, support):
    mass = [Fraction(1)]
    for p in chances:
        mass = [a * (1 - p) + b * p for a, b in zip([*mass, 0], [0, *mass], strict=True)]
    tail = sum(mass[support:])
    return math.log(tail.numerator) - math.log(tail.denominator)


def test_what_a_pattern_fixes():
    assert (
        parse_pattern("A > B > C")
        == parse_pattern("A -> B, B→C")
        == Pattern(tuple("ABC"), "=>><=><<=")
    )
    assert parse_pattern("A = B > C").relations == "==>==><<="
    assert parse_pattern("A > B | C").relations == "=>.<=|.|="
    assert parse_pattern("A | B | C").relations == "=|||=|||="
    assert parse_pattern("-8p < amp(11q13.3)").fixed() == [(1, 0, ">")]
    for text in (
        "A",
        "A >",
        "A > A",
        "A > B, B > A",
        "A > B > C > A",
        "A = B, A | B",
        "A > B > C, A = C",
    ):
        with pytest.raises(InputError):
            parse_pattern(text)


@pytest.mark.parametrize("text", PATTERNS)
def test_chances_equal_enumeration(text):
    cohort, pattern = random_cohort(0, 60), parse_pattern(text)
    found = Matrices([patient.relations.matrix for patient in cohort]).chances(
        pattern.relations, np.arange(60)
    )
    assert found == pytest.approx([float(chance(patient, pattern)) for patient in cohort])


def test_chances_past_the_work_limit_are_sampled(monkeypatch):
    chain = "".join("<=>"[np.sign(b - a) + 1] for a in range(30) for b in range(30))
    monkeypatch.setattr(placement, "WORK_LIMIT", 9000)
    matrices = Matrices([chain])
    assert matrices.chances(parse_pattern("A > B > C > D").relations, [0]) == pytest.approx(
        1 / 24, rel=0.2
    )
    assert matrices.estimated


@pytest.mark.parametrize("count", [1, 2, 7, 40, 400])
def test_the_tail_is_exact_however_small(count):
    rng = random.Random(count)
    chances = [Fraction(rng.choice([0, 1, 1, 2, 5, 30, 59, 60]), 60) for _ in range(count)]
    most = sum(map(bool, chances))
    supports = sorted({0, min(1, most), most // 4, most // 3, most // 2, max(0, most - 1), most})
    sums = [np.array(chances, dtype=float)] * len(supports)
    found = log_upper_tails(terms_of(sums), np.array(supports))
    assert found == pytest.approx([exact_tail(chances, support) for support in supports], abs=1e-8)


@pytest.mark.parametrize("patients", [6_000, 35_000, 350_000])
@pytest.mark.parametrize("chance", [1e-4, 1 / 24, 1 / 6, 0.5, 0.99])
def test_the_tail_is_exact_in_large_cohorts(patients, chance):
    masses = binom.logpmf(np.arange(patients + 1), patients, chance)
    expected = np.logaddexp.accumulate(masses[::-1])[::-1]
    supports = np.unique(np.geomspace(1, patients, 300).astype(int))
    terms = Terms(np.arange(len(supports)), *np.full((len(supports), 2), [chance, patients]).T)
    assert log_upper_tails(terms, supports) == pytest.approx(expected[supports], abs=1e-6)


def test_the_tail_is_exact_for_unlike_chances():
    rng = np.random.default_rng(0)
    for _ in range(6):
        chances = rng.choice([1e-7, 1e-3, 1 / 12, 0.5, 1 - 1e-6], 3000, p=rng.dirichlet([0.3] * 5))
        masses = np.zeros(1)
        for p in chances:
            masses = np.logaddexp(
                np.r_[masses + np.log1p(-p), -np.inf], np.r_[-np.inf, masses + np.log(p)]
            )
        expected = np.logaddexp.accumulate(masses[::-1])[::-1]
        supports = np.arange(0, 3001, 10)
        found = log_upper_tails(terms_of([chances] * len(supports)), supports)
        assert found == pytest.approx(expected[supports], abs=1e-6)


def test_a_patients_chance_does_not_depend_on_the_others(monkeypatch):
    monkeypatch.setattr(placement, "WORK_LIMIT", 20)
    relations = [patient.relations.matrix for patient in random_cohort(0, 60)]
    pattern, everyone = parse_pattern("A > B, C > D").relations, Matrices(relations)
    alone = [Matrices([matrix]).chances(pattern, [0])[0] for matrix in relations]
    assert everyone.chances(pattern, np.arange(60)).tolist() == alone
    assert everyone.estimated


def test_a_tail_is_the_same_in_any_batch():
    rng = np.random.default_rng(0)
    sums = [rng.integers(0, 13, size) / 12 for size in rng.geometric(0.005, 300)]
    supports = rng.integers([np.count_nonzero(chances) + 1 for chances in sums])
    alone = [log_upper_tails(terms_of([sums[n]]), supports[[n]])[0] for n in range(len(sums))]
    assert log_upper_tails(terms_of(sums), supports).tolist() == alone


@pytest.mark.parametrize("seed", range(3))
def test_mining_equals_enumeration(seed):
    cohort = random_cohort(seed, 60)
    supporters = defaultdict(set)
    for patient in cohort:
        size, place = len(patient.relations.placed), patient.relations.placed.index
        for count in range(2, size + 1):
            for names in combinations(sorted(patient.relations.placed), count):
                matrix = "".join(
                    patient.relations.matrix[place(a) * size + place(b)]
                    for a, b in product(names, repeat=2)
                )
                supporters[Pattern(names, matrix)].add(patient.patient)
    recurrent = {
        p: patients
        for p, patients in supporters.items()
        if len(patients) > 1 and "?" not in p.relations
    }
    closed = {
        pattern
        for pattern, patients in recurrent.items()
        if not any(
            set(pattern.names) < set(p.names) and patients == other
            for p, other in recurrent.items()
        )
    }
    patterns, log_ps = mining.Miner(Cohort(cohort, {"s": "s"})).observed()
    assert sorted(patterns) == sorted(closed)
    for pattern, log_p in zip(patterns, log_ps, strict=True):
        carriers = [
            patient for patient in cohort if set(pattern.names) <= set(patient.relations.placed)
        ]
        chances = [chance(patient, pattern) for patient in carriers]
        assert log_p == pytest.approx(exact_tail(chances, len(recurrent[pattern])), abs=1e-8)
        again = parse_pattern(str(pattern))
        assert {
            (again.names[a], again.names[b], again.relation(a, b))
            for a, b in permutations(range(len(again.names)), 2)
        } == {
            (pattern.names[a], pattern.names[b], pattern.relation(a, b))
            for a, b in permutations(range(len(again.names)), 2)
        }


@pytest.mark.parametrize("seed", range(4))
def test_pruned_shuffles_keep_every_small_p(seed):
    cohort = Cohort(random_cohort(seed, 150), {"s": "s"})
    whole, pruned = mining.Miner(cohort), mining.Miner(cohort)
    cutoff = np.quantile(whole.shuffled(np.random.default_rng(0)), 0.03)
    pruned.keep_only_below(cutoff)
    for draw in range(10):
        expected, found = (m.shuffled(np.random.default_rng(draw)) for m in (whole, pruned))
        assert sorted(found[found <= cutoff]) == sorted(expected[expected <= cutoff])
        assert len(found) < len(expected)


def test_hypermutated_patients_do_not_stall_mining():
    names = [f"G{n}" for n in range(60)]
    miner = mining.Miner(
        Cohort(
            [Related("s", p, names, Relations(names, "=" * 3600), False, []) for p in "ab"],
            {"s": "s"},
        )
    )
    assert (miner.limited, len(miner.observed()[0])) == (2, math.comb(60, 2))


def test_cohorts_with_no_true_order_seldom_report_a_pattern():
    reported = [found for found, _ in run_rounds(null_mining.one_run, 200, 0, Workers(), "runs")]
    assert np.mean(reported) <= 0.07


@pytest.mark.parametrize("seed", range(3))
def test_the_forecast_has_the_most_probable_weights(seed):
    rng = np.random.default_rng(seed)
    features = np.column_stack([rng.random((30, 2)) < 0.4, np.ones(30)])
    possible = (rng.random((30, 4)) < 0.7) | np.eye(4, dtype=bool)[rng.integers(4, size=30)]
    events = rng.poisson(1, possible.shape) * possible / 2
    spreads = np.array([[forecast.EFFECT_SD], [forecast.EFFECT_SD], [forecast.BASE_SD]])

    def loss(flat):
        weights = flat.reshape(3, 4)
        total = ((weights / spreads) ** 2).sum() / 2
        for row, chosen, counts in zip(features, possible, events, strict=True):
            odds = np.exp(row @ weights)[chosen]
            total -= counts[chosen] @ np.log(odds / odds.sum())
        return total

    expected = minimize(loss, np.zeros(12)).x
    assert forecast.fit(features, possible, events).ravel() == pytest.approx(expected, abs=1e-3)
