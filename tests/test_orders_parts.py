"""The likelihood of reads and the test of direction, against slow and obvious versions."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from scipy.stats import betabinom, binomtest

from evotrail.analytics.evidence import direction, pooling, shares
from evotrail.analytics.evidence.statuses import pooled_status
from evotrail.analytics.reads import likelihood, states
from evotrail.model.readings import Traits
from validation import directions

PURITIES = np.linspace(0.06, 1, 32)
RAISED = {(1, 1): 0.3, (2, 2): 0.25, (2, 3): 0.25, (3, 4): 0.08}
RAISED |= {(3, 3): 0.04, (5, 6): 0.04, (10, 12): 0.04}
COPIES = [{(1, 2): 1}, RAISED, {(1, 3): 0.8, (1, 4): 0.2}]
SHARES = {0.03: 0.4, 0.2: 0.4, 0.5: 0.2}


def obvious_mutation(alt, depth, traits):
    """(purity, clonal or not, state), summed over copies, cell fraction and an indel's bias."""

    def chance(vafs):
        factors = [1, 0.85, 0.7, 0.55] if traits & Traits.INDEL else [1]
        vafs = np.clip(np.multiply.outer(vafs, factors), 0.0005, 0.995)
        return betabinom.pmf(alt, depth, 300 * vafs, 300 * (1 - vafs)).mean(axis=-1)

    table = np.zeros((32, 2, 4))
    for subclonal, ccfs in enumerate([np.ones(1), np.linspace(0.05, 0.8, 31)]):
        cells = np.outer(PURITIES, ccfs)
        for state, mixture in enumerate(COPIES):
            changed = cells if mixture is RAISED else PURITIES[:, None]
            for (mutant, total), weight in mixture.items():
                vafs = cells * mutant / (changed * total + 2 * (1 - changed))
                table[:, subclonal, state] += weight * chance(vafs).mean(axis=1)
    table[:, :, 3] = 0.9 * chance(np.array(0.5)) + 0.1 * chance(np.array(1.0))
    vafs = np.linspace(0.0005, 0.995, 2000)
    return table + 1e-5 * betabinom.pmf(alt, depth, 300 * vafs, 300 * (1 - vafs)).max()


def obvious_pair(mutations):
    """The first two mutations' table, as the others weigh purity."""
    a, b, *others = (obvious_mutation(*mutation) for mutation in mutations)
    table = np.zeros((2, 2, 4, 4))
    for (place, purity), (share, prior) in product(enumerate(PURITIES), SHARES.items()):
        weight = prior * (purity * (1.1 - purity)) ** 0.5
        for other, (*_, traits) in zip(others, mutations[2:], strict=True):
            somatic = [0.5, 0.42, 0.08] if traits & Traits.DRIVER else [0.72, 0.18, 0.1]
            weight *= [1 - share, share] @ other[place] @ [*np.multiply(somatic, 0.98), 0.02]
        table += weight * np.einsum("as,bt->abst", a[place], b[place])
    return table / table.sum()


@pytest.mark.parametrize("seed", range(8))
def test_a_pairs_likelihood_equals_the_obvious_sum(seed):
    rng = np.random.default_rng(seed)
    purity, mutations = rng.uniform(0.2, 0.9), []
    for _ in range(rng.integers(2, 7)):
        depth, vaf = rng.integers(30, 900), purity * rng.choice([0.15, 0.5, 0.5, 0.8])
        mutations.append((1 + rng.binomial(depth, vaf), depth, int(rng.integers(4))))
    tables = likelihood.tabulate(np.array([(a, d, 0, traits) for a, d, traits in mutations], float))
    prior = likelihood.log_prior(np.array([np.nan]), np.ones(1))
    stored = likelihood.as_stored(prior + np.log(tables.marginals).sum(axis=0))
    weights = likelihood.weights_in_texts([likelihood.weights_as_text(stored)])
    found = likelihood.pair_likelihoods(tables, weights, *np.array([[0], [1], [0], [1]]))
    # The product shares each VAF between its neighbours on a grid.
    assert found.table[0] == pytest.approx(obvious_pair(mutations), rel=0.04, abs=1e-3)


@pytest.mark.parametrize("samples", [2, 3, 4])
def test_several_samples_equal_enumeration(samples):
    table = np.random.default_rng(samples).random((samples, 2, 2, 4, 4))
    expected = np.zeros((2, 2, 4, 4))
    for a, b in product(product([0, 1], repeat=samples), repeat=2):
        ways = (2**samples - 1) ** (max(a) + max(b))
        expected[max(a), max(b)] += table[range(samples), a, b].prod(axis=0) / ways
    (found,) = likelihood.over_samples(table, np.array([0]), axes=(1, 2))
    assert found / found.sum() == pytest.approx(expected / expected.sum())


def random_likelihoods(rng, carriers):
    table = rng.random((carriers, 4, 4, 4)) ** 8
    return (
        table * rng.dirichlet([0.4, 0.4 * rng.uniform(0.3, 3), 0.4, 0.2], carriers)[..., None, None]
    )


def optimised(table, tied):
    """The best penalised log likelihood that a general optimiser finds."""

    def loss(logits):
        share = softmax(logits[[0, 1, 1 if tied else 2, 3]])
        a, b = softmax(logits[4:8]), softmax(logits[8:])
        fit = np.log(np.einsum("csab,s,a,b->c", table, share, a, b)).sum()
        return -fit - 0.25 * np.log(share).sum() - 3 * states.IN_CANCER_GENE @ np.log(a * b)

    starts = np.random.default_rng(0).normal(size=(3, 12))
    return -min(minimize(loss, start).fun for start in starts)


def test_the_em_equals_a_general_optimiser_in_any_batch():
    rng = np.random.default_rng(0)
    sizes = np.array([1, 5, 16, 17, 60, 200])
    tables = [random_likelihoods(rng, size) for size in sizes]
    found = shares.fit_shares(np.concatenate(tables), sizes)
    assert found.gain_free == pytest.approx([optimised(t, False) for t in tables], abs=2e-3)
    assert found.gain_tied == pytest.approx([optimised(t, True) for t in tables], abs=2e-3)
    alone = [shares.fit_shares(table, np.array([len(table)])).z[0] for table in tables]
    assert found.z == pytest.approx(alone, abs=1e-6)


def test_swapping_the_genes_mirrors_the_direction():
    table = random_likelihoods(np.random.default_rng(1), 80)
    swapped = table[:, [0, 2, 1, 3]].transpose(0, 1, 3, 2)
    forward, backward = shares.fit_shares(np.concatenate([table, swapped]), np.array([80, 80])).z
    assert forward == pytest.approx(-backward, abs=1e-6) and abs(forward) > 0.1


def test_the_sign_test_and_its_interval_are_exact():
    forward, backward = np.array([17, 20, 0]), np.array([1, 20, 4])
    bounds = pooling.interval(forward, backward, np.ones(3, bool))
    found = zip(forward, backward, direction.sign_test(forward, backward), *bounds, strict=True)
    for a, b, p, low, high in found:
        assert p == pytest.approx(binomtest(a, a + b).pvalue)
        assert (low, high) == pytest.approx(tuple(binomtest(a, a + b).proportion_ci()))


@pytest.mark.parametrize("spread", [0, 1])
def test_the_pooled_interval_covers_the_mean(spread):
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(200):
        sizes = rng.integers(0, 30, 6) + np.eye(6, dtype=int)[0]
        forward = rng.binomial(sizes, rng.beta(4, 1, 6) if spread else 0.8)
        pooled = pooling.pool(forward, sizes - forward)
        covered.append(pooled.low < 0.8 < pooled.high)
    assert np.mean(covered) >= 0.9


def test_an_order_that_goes_both_ways_is_not_replicated():
    def status(forward, backward, tests=1):
        return pooled_status(directions.certain(np.array(forward), np.array(backward)), tests)

    assert status([20, 20, 20], [20, 20, 20]) == "no clear direction"
    assert status([20, 20, 0], [0, 0, 40]) == "conflicting"
    assert status([20, 20, *[0] * 10], [0, 0, *[4] * 10]) != "replicated"
    assert status([9, 8, 1], [1, 0, 1]) == "replicated"
    assert status([9, 8, 1], [1, 0, 1], tests=1_000) == "no clear direction"
    assert status([30, 1], [1, 0]) == "one study only"
    assert status([3, 3, 3], [0, 0, 0]) == "pooled only"
    assert status([1, 1], [9, 9]) == "reversed"


@pytest.mark.parametrize("spread", [0, 0.5])
@pytest.mark.parametrize("studies, patients", directions.SPREAD_DESIGNS)
def test_statuses_are_rare_where_no_order_is_shared(studies, patients, spread):
    rates = directions.status_rates(studies, patients, spread, sets=600)
    assert rates["no clear direction"] > 0.5
    for status in ("replicated", "conflicting", "one study only"):
        assert rates.get(status, 0) <= 0.05
