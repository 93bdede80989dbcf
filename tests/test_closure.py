"""What Cypher derives from the trees equals a networkx version."""

import random
from collections import Counter

import networkx as nx
import pytest

from evotrail.cypher.studies import store_study
from evotrail.model.study import Clone, Patient, Study, Tree, Variant
from tests import naive
from tests.helpers import tuples


def random_patient(rng, name):
    size = rng.randint(1, 7)
    trees = {}
    for _ in range(rng.randint(1, 5)):
        order = rng.sample(range(size), size)  # so that candidate edges together form cycles
        parents = {clone: rng.choice([-1, *order[:n] * 4]) for n, clone in enumerate(order)}
        trees[tuple(parents[clone] for clone in range(size))] = rng.choice([1, 1, 2, 5])
    total = sum(trees.values())
    return Patient(
        name,
        "tree",
        variants=[
            Variant(rng.choice("ABCDEF"), str(n), rng.random() < 0.85, f"c{rng.randrange(size)}")
            for n in range(rng.randint(0, 9))
        ],
        clones=[Clone(f"c{n}") for n in range(size)],
        trees=[Tree(parents, score, score / total) for parents, score in trees.items()],
    )


@pytest.fixture(scope="module")
def patients(module_db):
    rng = random.Random(5)
    study = Study([random_patient(rng, f"P{n}") for n in range(300)], id="random")
    module_db._graph.write(lambda tx: store_study(tx, study))
    return study.patients


def test_ancestors(module_db, patients):
    expected, support = {}, Counter()
    for patient in patients:
        holders = set().union(*naive.hits_of(patient).values())
        for rank, tree in enumerate(patient.trees, 1):
            for a, b in nx.transitive_closure_dag(naive.digraph(patient, tree)).edges:
                if {a, b} <= holders:
                    expected.setdefault((patient.id, a, b), []).append(rank)
                    support[patient.id, a, b] += tree.weight
    rows = module_db.query(
        """MATCH (p:Patient)-[:HAS_CLONE]->(a)-[e:CANDIDATE_ANCESTOR_OF]->(b)
           RETURN p.id, a.id, b.id, e.trees, e.support"""
    ).values
    assert len(rows) == len(expected)
    assert {tuple(row[:3]): row[3] for row in rows} == expected
    assert {tuple(row[:3]): row[4] for row in rows} == pytest.approx(support)


def test_orders_and_relations(module_db, patients):
    expected = {
        (p.id, *pair): found for p in patients for pair, found in naive.relations(p).items()
    }
    assert {relation for relation, _ in expected.values()} == set("><=|?")
    orders = module_db.query(
        "MATCH (p:Patient)-[e:HAS_ORDER]->(o) RETURN p.id, o.before, o.after, e.support"
    ).values
    before = {key: weight for key, (relation, weight) in expected.items() if relation == ">"}
    assert len(orders) == len(before)
    assert {tuple(row[:3]): row[3] for row in orders} == pytest.approx(before)

    stored = module_db.query("MATCH (p:Patient) RETURN p.id, p.placed, p.relations").values
    assert {
        (name, a, b): matrix[i * len(placed) + j]
        for name, placed, matrix in stored
        for i, a in enumerate(placed)
        for j, b in enumerate(placed)
    } == {key: relation for key, (relation, _) in expected.items()}


def test_parent_of_is_the_best_tree(module_db, patients):
    found = module_db.query(
        "MATCH (p:Patient)-[:HAS_CLONE]->(a)-[:PARENT_OF]->(b) RETURN p.id, a.id, b.id"
    )
    assert tuples(found) == {
        (p.id, *edge) for p in patients for edge in naive.digraph(p, p.trees[0]).edges
    }


def test_each_driver_and_shared_node_stands_once(module_db, patients):
    drivers = module_db.query("MATCH (p:Patient)-[:HAS_ALTERATION]->(a) RETURN p.id, a.name")
    assert sorted(map(tuple, drivers.values)) == sorted(
        (p.id, driver) for p in patients for driver in p.drivers()
    )
    for query in ("(n:Order) RETURN n.before, n.after", "(n:Alteration) RETURN n.name"):
        assert not module_db.query(f"MATCH {query}").duplicated().any()
