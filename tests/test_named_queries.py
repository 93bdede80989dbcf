"""Every named query, on a graph with known answers."""

from pathlib import Path

import pytest

from evotrail import InputError
from evotrail.cypher.named import cookbook, library
from tests.helpers import chain, table, write, write_timed

PATIENT = {"study": "x", "patient": "P1"}
PAIR = {"before": "A", "after": "B"}
TIMED = {"study": "z", "patient": "T"}
EXPECTED = {
    "arm-events": ({"study": "z"}, [["1p loh", 1], ["1p loss", 1]]),
    "doubled-genomes": ({}, [["z", 1, 1, 0]]),
    "epochs": ({"alteration": "Z"}, [["z", "early", 1]]),
    "patient-epochs": (TIMED, [["Z", "1:500", [2], [0], [2], "early"]]),
    "patient-segments": (TIMED, [["T", "1", 1, 120_000_000, 2, 2, 0, None]]),
    "both-ways": ({}, [["A", "B", 4, 1]]),
    "clonality": ({"alteration": "B"}, [["copy", 1, 0, 0], ["x", 0, 3, 0], ["y", 1, 1, 0]]),
    "co-occurring": ({"alteration": "C"}, [["A", 2], ["B", 2]]),
    "commonest-drivers": ({"study": "x", "limit": 1}, [["A", 3]]),
    "commonest-orders": ({"limit": 1}, [["A", "B", 4, 2]]),
    "frequency": ({"alteration": "C"}, [["x", 3, 2, 2 / 3]]),
    "gene-alterations": ({"gene": "A"}, [["A", "mutation", 5], ["A amp", "amplification", 1]]),
    "group-by-column": ({"run": "r", "column": "sex"}, [[1, "F", 2], [1, "M", 1]]),
    "hit-twice": ({"alteration": "B"}, [["x", "P3", 2]]),
    "order-by-study": (PAIR, [["copy", 0, 1], ["x", 3, 0], ["y", 1, 1]]),
    "orders-across-cancer-types": ({}, [["A", "B", ["LUNG", "skin"], 4]]),
    "patient-alternatives": (PATIENT, [[1, 1.0, ["1 > 2", "2 > 3"]]]),
    "patient-drivers": ({"study": "y", "patient": "Q1"}, [["A", True, ["A"]], ["B", False, ["B"]]]),
    "patient-tree": (
        {"study": "y", "patient": "Q1"},
        [["1", None, None, [1.0], ["A"]], ["2", "1", 1.0, [0.875], ["B"]]],
    ),
    "patients-with-chain": (
        {"first": "A", "second": "B", "third": "C"},
        [["x", "P1"], ["x", "P2"]],
    ),
    "patients-with-order": ({"before": "b", "after": "C"}, [["x", "P1", 1.0], ["x", "P2", 1.0]]),
    "run-edges": ({"run": "r"}, [["A", "B", 3, False], ["B", "C", 2, False]]),
    "run-paths": ({"run": "r"}, [["A", "B", "C", 2, False]]),
    "runs-with-edge": (PAIR, [["r", "revolver", 3, False, False]]),
    "same-clone": ({"alteration": "A"}, [["A amp", 1]]),
    "shared-people": ({}, [["y", "copy", 1]]),
    "similar-patients": (PATIENT | {"limit": 2}, [["x", "P2", 3], ["x", "P3", 1]]),
    "what-follows": ({"alteration": "B"}, [["C", 2], ["A", 1]]),
    "what-precedes": ({"alteration": "C"}, [["A", 2], ["B", 2]]),
}


@pytest.fixture(scope="module")
def graph(module_db, tmp_path_factory):
    folder = tmp_path_factory.mktemp("named")
    x = [*chain("P1", *"ABC"), *chain("P2", *"ABC"), *chain("P3", *"ABB"), "P3 A R1:1 1 T T amp(A)"]
    clinical = write(folder, "c.tsv", "id SEX", "P1 F", "P2 F", "P3 M")
    exact = {"tree_score": "pigeonhole"}
    module_db.load(table(folder, *x), "x", cancer_type="lung", clinical=clinical, **exact)
    module_db.load(
        table(folder, *chain("Q1", *"AB"), *chain("Q2", *"BA")), "y", cancer_type="skin", **exact
    )
    module_db.load(table(folder, *chain("Q2", *"BA")), "copy", cancer_type="skin", **exact)
    timed = write_timed(folder / "z")
    module_db.load(timed, "z", drivers="all")
    module_db.match("y", "copy", same=True)
    module_db.revolver("x", name="r", groups=1)
    return module_db


@pytest.mark.parametrize("query", library(), ids=lambda query: query.name)
def test_answers(graph, query):
    params, expected = EXPECTED[query.name]
    found = graph.query(name=query.name, params=params)
    assert found.astype(object).where(found.notna(), None).values.tolist() == expected
    assert query.question.endswith("?")


@pytest.mark.parametrize("query", library(), ids=lambda query: query.name)
def test_a_question_about_one_thing_scans_no_label(graph, query):
    def operators(plan):
        return [
            plan["operatorType"],
            *(o for child in plan.get("children", []) for o in operators(child)),
        ]

    with graph._graph.transaction("READ") as tx:
        plan = (
            tx.run(f"EXPLAIN {query.cypher}", query.defaults | EXPECTED[query.name][0])
            .consume()
            .plan
        )
    scans = [operator for operator in operators(plan) if "Scan" in operator]
    assert not scans or set(query.parameters) <= {"limit"}


def test_mistakes_are_explained(graph):
    assert len(graph.query(listing=True)) >= 20
    with pytest.raises(InputError, match="Did you mean what-follows"):
        graph.query(name="what-follow")
    with pytest.raises(InputError, match="--param alteration="):
        graph.query(name="what-follows", params={"gene": "A"})


def test_the_cookbook_is_built_from_the_queries():
    assert (Path(__file__).parents[1] / "docs/cookbook.md").read_text() == cookbook()
