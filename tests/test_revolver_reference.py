"""Agreement with the R software on the published cohorts."""

import pytest
from sklearn.metrics import adjusted_rand_score

from tests.helpers import read_tsv, summary, tuples

SAMPLED_BY_R = {"CRUK0062", "CRUK0065"}


@pytest.fixture(scope="module")
def summaries(module_db, shared):
    found = {}
    for study in ("tracerx100", "colorectal-cross", "breast-yates"):
        path = shared / "data" / study / "alterations.tsv"
        found[study] = module_db.load(path, study, keep_names=True, tree_score="pigeonhole")
        module_db.revolver(study, name=study, restarts=0, jackknife=0, published=True)
    return found


@pytest.fixture
def graph(module_db, summaries):
    return module_db


@pytest.mark.parametrize("study", ["tracerx100", "colorectal-cross"])
def test_tree_scores(graph, shared, study):
    trees = read_tsv(shared / "reference/revolver" / study / "trees.tsv")
    expected = trees.drop_duplicates(["patient", "rank"]).groupby("patient")["score"].agg(list)
    found = graph.query(
        """MATCH (p:Patient {study: $study})-[:HAS_TREE]->(t) WITH p, t ORDER BY t.rank
           RETURN p.id, p.trees_proven, collect(t.score)""",
        {"study": study},
    )
    assert len(found) == len(expected)
    for patient, proven, scores in found.values:
        assert proven
        if patient in SAMPLED_BY_R:
            assert all(
                ours > theirs for ours, theirs in zip(scores, expected[patient], strict=True)
            )
        else:
            assert scores == pytest.approx(expected[patient], rel=1e-8, abs=0), patient
        assert patient != "CRUK0016" or len(scores) == 56


@pytest.mark.parametrize("study", ["tracerx100", "colorectal-cross"])
def test_every_patients_expanded_edges(graph, shared, study):
    folder = shared / "reference/revolver" / study / "code-2018"
    found = tuples(graph.show(study, "patient-edges"), "patient", "from", "to")
    assert found == tuples(read_tsv(folder / "expanded_edges.tsv"))
    assert tuples(graph.show(study), "from", "to", "patients") == tuples(
        read_tsv(folder / "w_after_expansion.tsv")
    )
    assert tuples(graph.show(study, "tree-edges")) == tuples(
        read_tsv(folder / "w_before_expansion.tsv")
    )


def test_the_papers_trajectories(graph, summaries):
    lung = graph.show("tracerx100").set_index(["from", "to"])
    assert lung.loc[("EGFR", "TP53"), ["patients", "observed", "transferred"]].tolist() == [
        13,
        1,
        12,
    ]
    assert lung.loc[[("CDKN2A", "TP53"), ("TP53", "TERT")], "patients"].tolist() == [10, 5]
    assert {("APC", "KRAS", 7), ("APC", "TP53", 7), ("KRAS", "PIK3CA", 2)} <= tuples(
        graph.show("colorectal-cross"), "from", "to", "patients"
    )
    breast = tuples(graph.show("breast-yates"), "from", "to")
    assert {("TP53", "PIK3CA"), ("PIK3CA", "-8p"), ("-8p", "+8q")} <= breast
    counts = summary(summaries["breast-yates"])
    assert counts["patients with no trunk, whose top clones are separate roots"] == 2


def test_amplifications_get_their_own_name(graph, shared):
    counts = summary(graph.load(shared / "data/tracerx100/alterations.tsv", "named"))
    assert (counts["patients"], counts["variants"]) == (99, 65_421)
    found = graph.query(
        """MATCH (:Patient {study: 'named'})-[:HAS_ALTERATION]->(a)-->(:Gene {symbol: 'EGFR'})
           RETURN a.name, a.kind, count(*)"""
    )
    assert tuples(found) == {("EGFR", "mutation", 12), ("EGFR amp", "amplification", 10)}


@pytest.mark.parametrize("study", ["tracerx100", "colorectal-cross"])
def test_distances_and_groups(graph, shared, study):
    folder = shared / "reference/revolver" / study / "code-2018"
    distances = graph.show(study, "distances")[["patient_a", "patient_b", "distance"]]
    assert {(frozenset(row[:2]), row[2]) for row in distances.values} == {
        (frozenset(row[:2]), row[2]) for row in read_tsv(folder / "distances.tsv").values
    }
    groups = graph.show(study, "groups").merge(read_tsv(folder / "clusters_symmetric.tsv"))
    assert (
        len(tuples(groups, "group", "cluster"))
        == groups["group"].nunique()
        == groups["cluster"].nunique()
    )


def test_agreement_with_the_papers_groups_and_stability(graph, shared):
    paper = read_tsv(shared / "reference/revolver/tracerx100-published/2018/patients.tsv")
    groups = graph.show("tracerx100", "groups").merge(paper)
    assert adjusted_rand_score(groups["group"], groups["cluster"]) == pytest.approx(0.91, abs=0.005)
    edges = graph.revolver("tracerx100", name="resampled", published=True).set_index(["from", "to"])
    assert graph.query("MATCH (r:Run {name: 'resampled'}) RETURN r.resamples").values[0, 0] == 1000
    assert edges.loc[("CDKN2A", "TP53"), "stability"] > 0.9


@pytest.mark.parametrize(
    "run, target, unassayed",
    [("breast-yates", "cbio-breast-metabric", "-8p"), ("tracerx100", "cbio-luad-msk-2020", "PASK")],
)
def test_single_sample_cohorts_are_classified(graph, shared, caplog, run, target, unassayed):
    graph.load(shared / "data" / target, target)
    found = graph.classify(run, target)
    assert found["patients"].sum() == graph.studies().set_index("study")["patients"][target]
    assert 0 < found["p"][0] <= 1 and len(found) > 2
    assert unassayed in caplog.text and unassayed not in " ".join(found["rule"])
