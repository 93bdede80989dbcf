"""ASCETIC from the graph and back."""

import json

import numpy as np
import pandas as pd
import pytest

from evotrail import InputError
from evotrail.analytics.ascetic.model import AsceticAnalysis
from evotrail.cypher.cohorts import read_orders, read_panels
from evotrail.model.settings import AsceticSettings
from tests.helpers import chain, read_tsv, table, tuples, write

QUICK = {"resamples": 0, "confidence": 0}


@pytest.mark.parametrize(
    "name", ["ascetic-msk-colorectal", "ascetic-tracerx", "ascetic-phylogenies"]
)
def test_agreement_with_the_r_package(db, shared, name):
    folder = shared / "reference/ascetic" / name
    db.load(shared / "data" / name, "s", keep_names=True)
    db.ascetic("s", name="r", genes="all", published=True, **QUICK)
    ranks = read_tsv(folder / "ranking.tsv").astype(str)
    found = db.show("r", "ranking").astype(str).replace("<NA>", "NA")
    assert tuples(found, "alteration", "rank") == tuples(ranks)
    assert tuples(db.show("r", "poset"), "from", "to") == tuples(read_tsv(folder / "poset.tsv"))

    genes = sorted(ranks["gene"])
    patients = db._graph.read(lambda tx: read_orders(tx, ["s"], published=True))
    panels = db._graph.read(lambda tx: read_panels(tx, ["s"]))
    counts = (
        AsceticAnalysis(patients, panels, genes, AsceticSettings(**QUICK), 0)
        .fit(np.random.default_rng())
        .counts
    )
    for ours, file in ((counts.model, "pr-model.tsv"), (counts.null, "pr-null.tsv")):
        theirs = read_tsv(folder / file).set_index("gene").loc[genes, genes].to_numpy()
        apart = ~np.eye(len(genes), dtype=bool)
        assert ours[apart] == pytest.approx(theirs[apart])

    db.ascetic("s", name="bic", genes="all", criterion="bic", published=True, **QUICK)
    scores = dict(db.query("MATCH (r:Run) RETURN r.name, r.score").values)
    expected = json.loads((folder / "summary.json").read_text())["plain"]
    assert scores["r"] == pytest.approx(expected["aic"]["exact_optimum"], abs=1e-6)
    assert scores["bic"] == pytest.approx(expected["bic"]["exact_optimum"], abs=1e-6)


def test_the_default_finds_the_true_edges_of_the_benchmark(db, shared):
    folder = shared / "data/benchmark-single-biopsy"
    db.load(folder, "s")
    found = db.ascetic("s", name="r", confidence=0)
    edges, truth = tuples(found, "from", "to"), tuples(read_tsv(folder / "true-dag.tsv"))
    assert len(edges & truth) >= 13 and len(edges - truth) <= 2
    assert set(found["evidence"]) <= {"order", "frequency"}


def test_glioma(db, shared):
    subtypes_file = shared / "data/glioma-tcga-subtypes/data_clinical_sample.txt"
    db.load(shared / "data/glioma-tcga-lgg", "lgg", clinical=subtypes_file)
    db.load(shared / "data/glioma-tcga-gbm", "gbm")
    called = db.trajectory("IDH1 > NOTCH1", studies="lgg").iloc[-1]
    assert called["supporting"] > called["reverse"] + 3
    assert db.trajectory("IDH1 > NOTCH1")["p_direction"].iloc[-1] < 0.05
    assert db.trajectory("IDH1 > NOTCH1")["share"].iloc[-1] > 0.5
    assert db.trajectory("TP53 > IDH1")["supporting"].iloc[-1] <= 10
    assert db.trajectory("TP53 > ATRX")["status"].iloc[-1] != "replicated"
    edges = db.ascetic("lgg", "gbm", name="r", confidence=0)
    assert ("IDH1", "ATRX") in tuples(edges, "from", "to")
    assert "IDH1" not in set(edges["to"])
    assert db.signatures("r")["p"][0] < 0.05
    subtypes = pd.read_csv(subtypes_file, sep="\t", comment="#")
    joined = db.show("r", "groups").merge(subtypes, left_on="patient", right_on="PATIENT_ID")
    counts = pd.crosstab(joined["group"], joined["IDH_STATUS"])
    assert counts.max(axis=1).sum() / counts.to_numpy().sum() > 0.9


def test_the_same_seed_gives_the_same_run_on_any_number_of_workers(db, tmp_path):
    db.simulate(tmp_path, design="single-biopsy", patients=80, noise=0.1)
    db.load(tmp_path, "s")
    options = {"resamples": 10, "confidence": 12}
    one = db.ascetic("s", name="one", jobs=1, **options)
    assert one.equals(db.ascetic("s", name="two", jobs=2, **options))
    assert not one.equals(db.ascetic("s", name="other", seed=1, **options))
    assert one["confidence"].between(0, 1).all()


@pytest.mark.parametrize("design", ["single-biopsy", "biopsies", "cells"])
def test_the_simulated_truth_is_recovered(db, tmp_path, design):
    db.simulate(tmp_path, design=design, patients=200)
    db.load(tmp_path, "s")
    edges = tuples(db.ascetic("s", name="r", confidence=0), "from", "to")
    truth = tuples(read_tsv(tmp_path / "true-arcs.tsv"))
    assert len(edges & truth) > len(edges) / 2
    assert not {(b, a) for a, b in edges} & truth


def test_kinds_of_evidence_mix_and_only_assayed_patients_count(db, tmp_path):
    db.load(write(tmp_path, "ccf.tsv", "id A B C", "b1 .9 .5 .2", "b2 .9 .9 0"), "biopsies")
    db.load(write(tmp_path, "t.tsv", "patient parent child", "t1 A X", "t1 X B", "t1 A C"), "trees")
    db.load(
        write(tmp_path, "g.tsv", "patient parent child", "g1 A B", "g1 B C", "g1 C C"), "graphs"
    )
    db.load(write(tmp_path, "m.tsv", "id A", *(f"m{n} 1" for n in range(50))), "only-a")
    db.ascetic(
        "biopsies", "trees", "graphs", "only-a", name="r", genes="A,B,C", published=True, **QUICK
    )
    assert tuples(db.show("r", "patient-edges"), "patient", "from", "to") == {
        *(("b1", "A", "B"), ("b1", "B", "C")),
        *(("t1", "A", "B"), ("t1", "A", "C")),
        *(("g1", "A", "B"), ("g1", "B", "C")),
    }
    assert tuples(db.show("r", "poset"), "from", "to", "patients", "tied", "carrying") == {
        ("A", "B", 3, 1, 4),
        ("A", "C", 2, 0, 3),  # an order graph's edges are not followed further
        ("B", "C", 2, 0, 3),
    }
    with pytest.raises(InputError, match=r"No patient has the driver b\. Did you mean B"):
        db.ascetic("trees", name="x", genes="A,b")


def test_a_revolver_runs_trees_stand_for_the_patients_own(db, tmp_path):
    rows = [row for n in range(3) for row in chain(f"P{n}", "A", "B", "C")]
    rows += ["open A R1:1;R2:1 1 T T", "open B R1:.5;R2:.5 2 T F", "open C R1:.3;R2:.3 3 T F"]
    rows += ["tied A R1:1 1 T T", "tied B R1:1 1 T T"]
    db.load(table(tmp_path, *rows), "s")
    db.revolver("s", name="fit")

    def support(**options):
        db.ascetic(name="r", replace=True, **QUICK, **options)
        return dict(
            db.show("r", "poset").query("`from` != 'A' or to == 'B'")[["from", "patients"]].values
        )

    assert support(from_run="fit") == {"A": 4, "B": 4}  # before expansion, so not the tied patient
    db.load(table(tmp_path, *chain("Q", "A")), "s", append=True)
    with pytest.raises(InputError, match="stale"):
        support(from_run="fit")


def test_each_cancer_type_apart(db, tmp_path):
    for seed, kind in enumerate(["lung", "lung", "skin"]):
        db.simulate(tmp_path, design="single-biopsy", seed=seed, truth_seed=0, replace=True)
        db.load(tmp_path, f"s{seed}", cancer_type=kind)
    recurring = db.ascetic(name="r", by="cancer-type", **QUICK)
    lung, skin = (tuples(db.show(f"r/{kind}"), "from", "to") for kind in ("lung", "skin"))
    assert db.show("r/lung").equals(db.ascetic("s0", "s1", name="lung", **QUICK))
    assert tuples(recurring[recurring["recurs"] == 2], "from", "to") == lung & skin != set()
    assert tuples(recurring, "from", "to") == lung | skin
    db.drop(run="r")
    assert db.runs()["run"].tolist() == ["lung"]
    db.drop(run="lung")
    assert db.query("MATCH ()-[e:PRECEDES|MAY_PRECEDE|RANKS]->() RETURN e").empty


def test_the_same_people_are_no_recurrence_and_a_failed_replacement_loses_nothing(db, tmp_path):
    db.simulate(tmp_path, design="single-biopsy")
    for study in "ab":
        db.load(tmp_path, study)
    edges = db.ascetic(name="r", by="study", **QUICK)
    assert set(edges["recurs"]) == {1}
    with pytest.raises(InputError, match="No part"):
        db.ascetic(name="r", by="study", genes="TYPO", replace=True)
    assert db.show("r").equals(edges)
    assert db.ascetic(name="r", by="study", replace=True, **QUICK).equals(edges)
    assert not db.runs()["stale"].any()


def test_a_runs_trees_relate_a_driver_hit_twice_as_the_graph_does(db, tmp_path):
    """A is in the trunk and again below B. Its earliest hit shares the trunk with C."""
    hit_twice = [row for name in "PQR" for row in (*chain(name, *"ABA"), f"{name} C R1:1.0 1 T T")]
    ordered = [row for name in "STUV" for row in chain(name, *"AC")]
    db.load(table(tmp_path, *hit_twice, *ordered), "s", max_trees=1)
    db.revolver("s", name="fit", jackknife=0)
    db.ascetic(from_run="fit", name="r", **QUICK)
    pooled = db.trajectory("A > C").iloc[-1]
    assert (pooled["supporting"], pooled["same_clone"]) == (4, 3)
    assert ("A", "C", 4, 3) in tuples(db.show("r", "poset"), "from", "to", "patients", "tied")
