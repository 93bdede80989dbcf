"""The same people count once, and strangers are never merged."""

import random

import pytest

from evotrail import InputError
from evotrail.workflows.methods.revolver import METHOD
from tests.helpers import chain, snapshot, table, tuples, write

HEADER = "Hugo_Symbol Tumor_Sample_Barcode Patient_ID Chromosome Start_Position"
HOTSPOTS = {"IDH1": 10_001, "TP53": 10_002, "ATRX": 10_003}


def gliomas(folder, name, seed, ids, sample="{}-T"):
    """Most patients have the same hotspots, and one rare variant."""
    rows = []
    for patient in ids:
        rng = random.Random(f"{seed} {patient}")
        hits = [*rng.sample(sorted(HOTSPOTS.items()), 2), ("NF1", rng.randrange(20_000, 10**8))]
        rows += [f"{gene} {sample.format(patient)} {patient} 1 {place}" for gene, place in hits]
    return write(folder, f"{name}.maf", HEADER, *rows)


def ids(start, stop):
    return [f"P{n}" for n in range(start, stop)]


def duplicates(db):
    return tuples(db.query("MATCH (p:Patient {duplicate: true}) RETURN p.study, p.id"))


@pytest.mark.parametrize("sample", ["{}", "{}-T", "2024{}-T"])
def test_strangers_with_equal_ids_are_never_merged(db, tmp_path, sample):
    for seed in range(4):
        db.load(gliomas(tmp_path, "s", seed, ids(0, 60), sample), f"s{seed}")
    for seed in (1, 2):
        db.simulate(tmp_path, patients=60, seed=seed, truth_seed=0, replace=True)
        path = tmp_path / "alterations.tsv"
        path.write_text(path.read_text().replace(f"SIM{seed}-", "P"))
        db.load(path, f"simulated{seed}")
    assert duplicates(db) == set()


@pytest.mark.parametrize("shared_ids", [1, 15])
def test_the_same_people_are_reported(db, tmp_path, shared_ids):
    db.load(gliomas(tmp_path, "a", 0, ids(0, 40)), "a")
    found = db.load(gliomas(tmp_path, "b", 0, ids(40 - shared_ids, 80), "{}-again"), "b")
    assert ("people also in a, counted once when pooled", shared_ids) in tuples(
        found, "item", "count"
    )
    assert duplicates(db) == {("b", name) for name in ids(40 - shared_ids, 40)}


def test_a_sample_id_that_no_one_else_has_is_one_person(db, tmp_path):
    for study in "ab":
        rows = ["KRAS BX-20817 P1 1 10001", "KRAS R1 P2 1 10001", f"NF1 {study} {study} 1 10002"]
        db.load(write(tmp_path, "s.maf", HEADER, *rows), study)
    assert duplicates(db) == {("b", "P1")}


def test_the_record_that_can_be_ordered_counts_whatever_the_load_order(db, tmp_path):
    presence = gliomas(tmp_path, "a", 0, ids(0, 12))
    counted = tmp_path / "b.maf"
    header, *rows = presence.read_text().splitlines()
    counted.write_text(
        "\n".join([f"{header}\tt_alt_count\tt_ref_count", *(f"{r}\t9\t9" for r in rows)])
    )
    graphs = []
    for order in ("abc", "cba"):
        for study in order:
            db.load(counted if study == "b" else presence, study)
        assert duplicates(db) == {(study, name) for study in "ac" for name in ids(0, 12)}
        graphs.append(snapshot(db))
        db.drop(study="b")
        assert duplicates(db) == {("c", name) for name in ids(0, 12)}
        db.drop(study="a")
        assert duplicates(db) == set()
        db.drop(study="c")
    assert graphs[0] == graphs[1]


def test_a_pooled_run_counts_a_person_once_and_the_user_can_overrule(db, tmp_path):
    path = table(tmp_path, *chain("P1", "A", "B"), *chain("P2", "A", "B"))
    db.load(path, "a")
    db.load(path, "b")
    assert db.revolver("a", "b", name="pooled")["patients"].tolist() == [2, 2]
    assert db.revolver("b", name="alone")["patients"].tolist() == [2, 2]

    assert db.match("a", "b", different=True, patients="P1")["patient"].tolist() == ["P2"]
    assert tuples(db.runs(), "run", "stale") == {("pooled", True), ("alone", False)}
    db.load(path, "b", max_trees=5, replace=True)
    assert db.match("b")["patient"].tolist() == ["P2"]
    assert len(db.match("a", "b", same=True)) == 2
    with pytest.raises(InputError, match="no patient P3"):
        db.match("a", "b", same=True, patients="P3")
    db.drop(study="b")
    assert db.query("MATCH (r:MatchRule) RETURN r").empty


@pytest.fixture
def twice(db, tmp_path):
    path = table(tmp_path, *chain("P1", "A", "B"), *chain("P2", "A", "B"))
    db.load(path, "a")
    db.load(path, "b")


def test_a_ruling_during_an_analysis_stores_no_run(db, twice, monkeypatch):
    def rule_first(*arguments):
        db.match("a", "b", different=True)
        return fit(*arguments)

    fit = METHOD.fit
    monkeypatch.setattr(METHOD, "fit", rule_first)
    with pytest.raises(InputError, match="shared people changed"):
        db.revolver("a", "b", name="pooled")
    assert db.runs().empty


def test_a_run_is_never_compared_with_its_own_people(db, twice):
    db.revolver("a", name="r")
    with pytest.raises(InputError, match="used all of those patients"):
        db.compare("r", "b")
    db.drop(study="a")
    with pytest.raises(InputError, match="stale"):
        db.compare("r", "b")
    assert db.to_networkx("r").graph["stale"]
