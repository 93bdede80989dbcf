"""Questions across studies, on a graph with known answers."""

import re

import networkx as nx
import pytest

from evotrail import InputError
from evotrail.model.patterns import parse_pattern
from tests.conftest import cli, cli_json
from tests.helpers import assayed, read_tsv, tuples, write
from validation import next_event

COUNTS = [
    "assayed",
    "carrying",
    "supporting",
    "reverse",
    "same_clone",
    "other_branch",
    "uncertain",
    "unplaced",
]


def load_trees(db, folder, study, trees, cancer_type="LUAD", clinical=None):
    """Each patient is its paths from the root, such as `A B, A C`; a slash separates trees."""
    rows = [
        f"{study}{number} {rank} {parent} {child}"
        for number, patient in enumerate(trees)
        for rank, tree in enumerate(patient.split("/"))
        for path in tree.split(",")
        for parent, child in zip(["GL", *path.split()], path.split(), strict=False)
    ]
    path = write(folder, "trees.tsv", "patient tree parent child", *rows)
    db.load(path, study, cancer_type=cancer_type, clinical=clinical or ())


@pytest.fixture
def graph(db, tmp_path):
    ages = [
        f"x{n} {40 + n} {'FM'[n % 2]} {1 + n if n < 8 else 50 + n} {int(n != 3)}" for n in range(14)
    ]
    clinical = write(tmp_path, "c.tsv", "id AGE SEX OS_MONTHS OS_STATUS", *ages)
    others = ["B A", "A;B", "C A, C B", "A B / B A", "A", "C"]
    load_trees(db, tmp_path, "x", ["A B C"] * 8 + others, clinical=clinical)
    load_trees(db, tmp_path, "y", ["A B"] * 7 + ["C B"] * 6, cancer_type="LUSC")
    db.load(
        write(tmp_path, "m.tsv", "id A B", "z0 1 1", "z1 1 0", "z2 1 NA"), "z", cancer_type="LUAD"
    )
    return db


def test_where_the_carriers_went(graph):
    found = graph.trajectory("a > B").set_index("study")
    assert found[COUNTS].values.tolist() == [
        [14, 12, 8, 1, 1, 1, 1, 0],
        [13, 7, 7, 0, 0, 0, 0, 0],
        [2, 1, 0, 0, 0, 0, 0, 1],
        [29, 20, 15, 1, 1, 1, 1, 1],
    ]
    assert found.loc["y", ["p", "p_direction"]].tolist() == pytest.approx([0.5**7, 0.5**6])
    assert found.loc["z", "status"] == "not informative" and found.loc["z"].isna()["p"]
    pooled = found.loc["pooled"]
    assert (pooled["status"], pooled["without"], pooled["supporting_multi"]) == (
        "replicated",
        "y",
        15,
    )
    assert pooled["low"] < pooled["share"] < pooled["high"]
    assert graph.trajectory("B > C")["status"].iloc[-1] == "conflicting"
    assert graph.trajectory("A > B > C")[["carrying", "supporting", "reverse"]].values[
        0
    ].tolist() == [9, 8, 1]
    assert graph.trajectory("A | B")[["supporting", "ordered"]].values[0].tolist() == [1, 9]
    with pytest.raises(InputError, match="Did you mean A"):
        graph.trajectory("AA > B")


def test_filters(graph):
    def pooled(**filters):
        return graph.trajectory("A > B", **filters)[["assayed", "supporting"]].values[-1].tolist()

    assert pooled(studies="y") == pooled(cancer_types="lusc") == [13, 7]
    assert pooled(where="Age >= 46 and sex = f") == [4, 1]
    assert pooled(where=["sex != F", "age < 43"]) == pooled(where="age = 41") == [1, 1]
    assert graph.trajectory("A > B", by="cancer-type")["assayed"].tolist() == [16, 13, 29]
    for where in (
        "agee > 4",
        "age > old",
        "age > 4 or age < 2",
        "age",
        "sex != female",
        "os_event != 0",
        "sex > 1",
    ):
        with pytest.raises(InputError):
            pooled(where=where)


def test_patients_and_survival(graph):
    listed = graph.trajectory("A > B", studies="x", patients=True).set_index("patient")
    assert listed.loc["x9", ["relation", "clones"]].tolist() == [
        "same_clone",
        {"A": ["A;B"], "B": ["A;B"]},
    ]
    assert listed["relation"].value_counts()["supporting"] == 8
    survival = graph.trajectory("A > B", survival=True)
    counts = survival[["group", "patients", "events"]].values.tolist()
    assert counts == [["supporting", 8, 7], ["reverse", 1, 1]]
    assert "in neither group" in " ".join(survival.attrs["notes"])


def test_a_person_counts_once_and_is_never_replication(db, tmp_path):
    load_trees(db, tmp_path, "x", ["A B"] * 9)
    db.load(tmp_path / "trees.tsv", "y", clinical=write(tmp_path, "c.tsv", "id AGE", "x0 50"))
    found = db.trajectory("A > B")
    assert found[["assayed", "supporting", "counted_elsewhere"]].values.tolist() == [
        [9, 9, 0],
        [9, 9, 9],
        [9, 9, 0],
    ]
    assert found["status"].iloc[-1] == db.trajectories()["status"][0] == "one study only"
    assert db.trajectory("A > B", studies="y")["supporting"].tolist() == [9, 9]
    assert db.trajectory("A > B", where="age = 50")["supporting"].tolist() == [0, 1, 1]
    assert db.compare("x", "y")["verdict"].tolist() == ["no evidence"]


def test_mining_agrees_with_trajectory(graph):
    mined = graph.trajectories(all=True, jobs=2)
    assert mined.equals(graph.trajectories(all=True, jobs=1))
    assert graph.trajectories().equals(mined[mined["p_adjusted"] <= 0.05])
    assert (
        mined["p"].is_monotonic_increasing and (mined["p_adjusted"] >= mined["fdr"] - 1e-9).iloc[0]
    )
    for row in mined.itertuples():
        pooled = graph.trajectory(row.pattern).iloc[-1]
        assert (row.carrying, row.supporting) == tuple(pooled[["carrying", "supporting"]])
        assert row.p == pytest.approx(pooled["p"])
        if ">" in row.pattern:
            assert row.p_direction == pytest.approx(pooled["p_direction"])
        # The listing also corrects for its number of pairs.
        assert row.status in (pooled["status"], "no clear direction", "no more than chance")
    assert mined.set_index("pattern").loc["A > B", "status"] == "replicated"


def test_a_patient_past_the_work_limit_still_counts_in_p(db, tmp_path):
    many = " ".join(["A B C", *(f"G{n}" for n in range(40))])
    load_trees(db, tmp_path, "x", ["A B C"] * 3 + [many])
    mined = db.trajectories(all=True, permutations=0).set_index("pattern").loc["A > B > C"]
    assert (mined["supporting"], mined["sat_out"]) == (4, 1)
    assert mined["p"] == pytest.approx(db.trajectory("A > B > C")["p"].iloc[-1])


def test_a_named_query_refuses_a_name_that_is_not_there(graph):
    for study, patient in (("xx", "x0"), ("x", "y0")):
        with pytest.raises(InputError, match=r"xx|y0"):
            graph.query(name="patient-tree", params={"study": study, "patient": patient})


def test_compare(graph):
    studies = graph.compare("x", "type:lusc").set_index(["from", "to"])
    assert studies["verdict"].to_dict() == {
        ("A", "B"): "consistent",
        ("B", "C"): "inconsistent",
        ("A", "C"): "no evidence",
    }
    assert studies.loc[("B", "C"), "fdr"] < 0.01
    assert studies["significant"].to_dict() == {
        ("A", "B"): True,
        ("B", "C"): True,
        ("A", "C"): False,
    }
    assert graph.compare("x", "LUSC").set_index(["from", "to"]).equals(studies)
    one_way, other_way = graph.compare("x", "lung"), graph.compare("lung", "x")
    assert one_way["supporting_first"].equals(other_way["supporting_second"])
    for study in "xy":
        graph.revolver(study, name=f"fit-{study}", jackknife=0, permutations=0)
    verdicts = tuples(graph.compare("y", "fit-x"), "from", "to", "verdict")
    assert {
        ("A", "B", "consistent"),
        ("B", "C", "inconsistent"),
        ("C", "A", "no evidence"),
    } <= verdicts
    assert {("A", "B", "both"), ("B", "C", "reversed")} <= tuples(
        graph.compare("fit-x", "fit-y"), "from", "to", "verdict"
    )
    with pytest.raises(InputError, match="not independent"):
        graph.compare("fit-x", "x")


def test_next(graph):
    found = graph.next("A")
    assert found["probability"].sum() == pytest.approx(1)
    assert found.iloc[0][["alteration", "patients", "carrying_all"]].tolist() == ["B", 15, 19]
    assert graph.next(patient="x12").set_index("alteration").loc["B", "patients"] == 8
    assert graph.next(patient="x/x9")["alteration"].tolist() == ["C"]


def test_next_beats_the_baselines(db, tmp_path):
    simulated = next_event.load_simulated(db, tmp_path, 3, 100)
    assert next_event.held_out(db, simulated)["log p"].idxmax() == "next"


def test_next_beats_the_baselines_in_leukaemia(db, shared):
    db.load(shared / "data/aml-morita-trees/treemhn", "s")
    assert next_event.held_out(db, ["s"])["log p"].idxmax() == "next"


def test_a_runs_graph_in_other_libraries(graph, tmp_path):
    edges = graph.revolver("x", name="r", jackknife=0)
    cli("export", "--run", "r", "--out", tmp_path / "r.graphml")
    expected = tuples(edges, "from", "to", "patients")
    assert set(nx.read_graphml(tmp_path / "r.graphml").edges(data="patients")) == expected
    assert {
        (e.source_vertex["name"], e.target_vertex["name"], e["patients"])
        for e in graph.to_igraph("r").es
    } == expected
    graph.ascetic("y", name="a", confidence=0)
    assert graph.to_networkx("a").nodes["B"]["rank"] == 1
    assert graph.to_py2neo().nodes.match("Patient", study="y").count() == 13


def test_the_command_line(graph):
    assert cli_json("trajectory", "A > B", "--study", "z")[0]["p"] is None
    printed = cli("trajectory", "A > B")
    assert printed.stdout.startswith("A comes before B, and this replicates across studies.\n")
    assert max(map(len, (printed.stdout + printed.stderr).splitlines())) <= 100
    assert cli_json("next", "A")[0]["alteration"] == "B"


def test_mastros_patterns(db, shared):
    db.load(shared / "data/aml-morita-trees/mastro", "s")

    def relations(text):
        pattern = parse_pattern(text)
        named = ((pattern.names[a], pattern.names[b], r) for a, b, r in pattern.fixed())
        return frozenset((a, b, r) if r == ">" else (*sorted((a, b)), r) for a, b, r in named)

    found = {
        relations(row.pattern): row
        for row in db.trajectories(all=True, permutations=0).itertuples()
    }
    reference = read_tsv(shared / "reference/mastro/aml.tsv")
    assert len(found) == len(reference) == 137
    for text, support, carriers, p in reference.values:
        text = re.sub(
            "-(.)-", lambda m: {">": ">", "/": "|", "?": "="}[m[1]], text.replace(" ", ",")
        )
        for row in (found[relations(text)], db.trajectory(text).iloc[-1]):
            assert (row.supporting, row.carrying, row.p) == (
                support,
                carriers,
                pytest.approx(p, rel=1e-8),
            )


def test_the_lung_panels(db, shared):
    for year in ("2017", "2020"):
        db.load(shared / f"data/cbio-luad-msk-{year}", year)
    everyone = db.trajectory("EGFR > TP53", keep_hypermutated=True)
    assert everyone["assayed"].tolist() == [860, 604, 860 + 604 - 15]
    # MGA is on IMPACT410 but not on IMPACT341.
    found = db.trajectory("KRAS > MGA", keep_hypermutated=True)
    assert found["assayed"].tolist() == [599, 596, len(assayed(db, "MGA"))]
    obvious = db.query(
        "MATCH (p:Patient)-[:HAS_ORDER]->(:Order {before: 'KRAS', after: 'MGA'}) "
        "RETURN p.study, count(p)"
    )
    assert tuples(obvious) == tuples(found[:-1].query("supporting > 0"), "study", "supporting")
