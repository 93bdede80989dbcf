"""The agony ranking, the network search and patients' edges, against obvious versions."""

import json
import math
import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linprog

from evotrail.analytics.ascetic import network
from evotrail.analytics.ascetic.agony import UNRANKED, least_rankings
from evotrail.analytics.ascetic.orders import patient_orders
from evotrail.model.cohorts import BiopsyHit, Orders
from evotrail.model.relations import Closure, relate


def least_optimum(edges, nodes):
    """A linear program: agony first, and then the sum of the ranks."""
    rows = np.zeros((len(edges), nodes + len(edges)))
    for number, (u, v, _) in enumerate(edges):
        rows[number, [u, v, nodes + number]] = 1, -1, -1
    costs = [1e-3] * nodes + [weight for *_, weight in edges]
    return np.rint(linprog(costs, rows, -np.ones(len(edges))).x[:nodes])


def test_agony_equals_a_linear_program():
    rng = np.random.default_rng(0)
    earlier, later = np.divmod(np.arange(64), 8)
    weights = rng.integers(1, 6, (125, 64)) * (
        rng.random((125, 64)) < rng.uniform(0.1, 0.5, (125, 1))
    )
    for row, ranks in zip(weights, least_rankings(earlier, later, weights * 1.0, 8), strict=True):
        edges = [(u, v, w) for u, v, w in zip(earlier, later, row, strict=True) if w and u != v]
        in_edge = np.isin(range(8), [edge[:2] for edge in edges])
        assert (ranks == np.where(in_edge, least_optimum(edges, 8), UNRANKED)).all()


def test_the_reference_agony_cases(shared):
    cases = json.loads((shared / "reference/ascetic/agony-cases.json").read_text())
    assert len(cases) == 30
    for case in cases:
        u, v, w = np.array(case["arcs"]).T
        ranks = least_rankings(u, v, w[None] * 1.0, case["nodes"])[0]
        assert np.maximum(ranks, 0).tolist() == case["least_optimal_ranking"]
        assert w @ np.maximum(ranks[u] - ranks[v] + 1, 0) == case["lp_optimum"]


def log_likelihood(rows, child, parents):
    joint = Counter((tuple(row[list(parents)]), row[child]) for row in rows)
    given = Counter(tuple(row[list(parents)]) for row in rows)
    return sum(count * math.log(count / given[states]) for (states, _), count in joint.items())


@pytest.mark.parametrize("criterion", ["aic", "bic"])
@pytest.mark.parametrize("missing", [0, 0.1])
def test_the_network_equals_enumeration(criterion, missing):
    rng = np.random.default_rng(1)
    for _ in range(12):
        count = rng.integers(20, 150)
        carried = rng.random((count, 7)) < rng.uniform(0.05, 0.6, 7)
        carried[:, 6] = (
            carried[:, :4].sum(axis=1) % 2 if rng.random() < 0.5 else carried[:, :3].any(axis=1)
        )
        carried[:, 5] |= carried[:, 1] & carried[:, 2]
        assayed = rng.random(carried.shape) >= missing
        poset = np.triu(rng.random((7, 7)) < 0.9, 1)
        found = network.best_network(carried & assayed, assayed, poset, criterion)
        total = 0
        for child in range(7):
            price = 1 if criterion == "aic" else math.log(assayed[:, child].sum()) / 2
            scores = {}
            for size in range(7):
                for parents in combinations(np.flatnonzero(poset[:, child]).tolist(), size):
                    rows = carried[assayed[:, [child, *parents]].all(axis=1)]
                    gain = log_likelihood(rows, child, parents) - log_likelihood(rows, child, ())
                    scores[parents] = gain - price * 2**size
            best = next(
                parents for parents in scores if scores[parents] > max(scores.values()) - 1e-9
            )
            assert tuple(np.flatnonzero(found.edges[:, child])) == best
            total += scores[best] + log_likelihood(carried[assayed[:, child]], child, ())
        assert found.score == pytest.approx(total)
        assert found.proven.all()


def test_the_work_limit_marks_the_gene(monkeypatch):
    monkeypatch.setattr(network, "WORK_LIMIT", 100)
    carried = np.random.default_rng(0).random((200, 12)) < 0.5
    poset = np.zeros((12, 12), dtype=bool)
    poset[:11, 11] = True
    found = network.best_network(carried, np.ones_like(carried), poset, "aic")
    assert found.proven.tolist() == [True] * 11 + [False]


def chain_of_levels(hits):
    """The relations that the one definition gives, if each level of CCF is a clone."""
    levels = sorted({hit.ccf for hit in hits}, reverse=True)
    drivers = [[hit.driver for hit in hits if hit.ccf == level] for level in levels]
    ancestry = [(str(high), str(low), [1]) for high, low in combinations(levels, 2)]
    return relate(Closure("s", "p", [1.0], list(map(str, levels)), drivers, ancestry, [], []))[0]


def test_a_biopsys_edges_join_each_level_to_the_next():
    rng = random.Random(0)
    genes = list("ABCDE")
    patients = []
    for _ in range(200):
        drawn = [(rng.choice("ABCDEF"), rng.choice([0.2, 0.5, 0.7, 1])) for _ in range(5)]
        hits = [BiopsyHit(driver, ccf) for driver, ccf in drawn]
        patients.append(Orders("s", "p", [], [], "ccf", chain_of_levels(hits), hits))
    found = patient_orders(patients, genes, 0, np.random.default_rng(0))
    for row, patient in enumerate(patients):
        ccf = {
            g: max(h.ccf for h in patient.biopsy_hits if h.driver == g)
            for g in patient.relations.placed
            if g != "F"
        }
        levels = sorted(set(ccf.values()))
        for matrix, holds in (
            (found.edges, lambda a, b, levels=levels: levels.index(a) == levels.index(b) + 1),
            (found.earlier, lambda a, b: a > b),
        ):
            pairs = {(genes[c // 5], genes[c % 5]) for c in matrix[[row]].indices}
            assert pairs == {(a, b) for a in ccf for b in ccf if holds(ccf[a], ccf[b])}
        assert pairs == {order for order in patient.relations.orders() if "F" not in order}


def test_redrawn_counts_keep_a_given_trunk():
    hits = [
        BiopsyHit("A", 1, in_given_trunk=True),
        BiopsyHit("B", 1, in_given_trunk=True),
        BiopsyHit("C", 0.4, alt=20, ref=80),
        BiopsyHit("D", 0.38, alt=19, ref=81),
    ]
    patient = Orders("s", "p", list("ABCD"), [], "reads", chain_of_levels(hits), hits)
    redrawn = patient_orders([patient], list("ABCD"), 1000, np.random.default_rng(0)).redrawn
    shares = redrawn.toarray().reshape(1000, 4, 4).mean(axis=0)
    assert shares[0, 1] == shares[1, 0] == 0
    assert shares[2, 3] == pytest.approx(0.57, abs=0.05)
