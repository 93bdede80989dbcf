"""Orders from reads: none where there is none, and the known ones where there are."""

import pandas as pd
import pytest

from evotrail.analytics.evidence.cohort import Cohort
from tests.helpers import orders, summary, tuples, write
from tests.test_maf import clonal, maf, trunk
from validation import directions, offline, real_orders, simulated_reads
from validation.directions import Setting


def assert_nothing_found(settings, sets):
    """Over all the settings together, as each has too few sets to show a rate."""
    found = pd.DataFrame([directions.rates(setting, sets) for setting in settings]).mean()
    assert found["replicated"] + found["reverse replicated"] <= 0.05
    assert found["study p < 0.05"] <= 0.08


def assert_found(settings):
    for setting in settings:
        assert directions.rates(setting._replace(depth=600), 10)["replicated"] >= 0.9
        assert directions.rates(setting._replace(depth=80), 10)["pooled p < 0.005, for"] >= 0.6


def test_copy_number_indels_and_noise_make_no_order():
    assert_nothing_found([Setting(None, scenario) for scenario in simulated_reads.NULLS], sets=2)


def test_a_large_cohort_does_not_turn_the_models_error_into_an_order():
    found = directions.rates(Setting(None, "coin", 1_000), sets=1)
    assert found["replicated"] + found["reverse replicated"] == 0


def test_the_shared_null_cohorts_have_no_order(shared):
    settings = directions.settings(shared / "nulls")
    assert_nothing_found([s for s in settings if s.script and not s.depth], sets=2)


def test_a_true_order_is_found_both_ways(shared):
    script = shared / "nulls/biopsies.py"
    assert_found([Setting(script, scenario, 40) for scenario in ("true-K-S", "true-S-K")])


@pytest.mark.parametrize("scenario", ["KRAS-first", "regions"])
def test_the_graph_gives_what_the_validation_computes(db, tmp_path, scenario):
    patients = []
    for seed in range(2):
        simulated_reads.write(scenario, seed, 60, tmp_path / f"s{seed}")
        db.load(tmp_path / f"s{seed}", f"s{seed}")
        patients += offline.load(tmp_path / f"s{seed}", f"s{seed}")
    expected = pd.DataFrame(offline.trajectory(Cohort.by_study(patients), "KRAS > TP53"))
    found = db.trajectory("KRAS > TP53")
    for column in ("supporting", "reverse", "share_first", "share_neither", "p_direction"):
        assert found[column].tolist() == pytest.approx(expected[column].tolist())
    assert found["status"].tolist() == expected["status"].tolist()


def test_every_command_has_the_same_test(db, tmp_path):
    for seed in range(2):
        simulated_reads.write("KRAS-first", seed, 150, tmp_path / f"s{seed}")
        db.load(tmp_path / f"s{seed}", f"s{seed}")
    first, second, pooled = db.trajectory("KRAS > TP53")["p_direction"]
    assert pooled < 1e-6
    mined = db.trajectories(all=True, permutations=0).set_index("pattern")
    assert mined.loc["KRAS > TP53", "p_direction"] == pytest.approx(pooled, rel=1e-9, abs=0)
    (compared,) = db.compare("s0", "s1")[["p_first", "p_second", "verdict"]].values.tolist()
    assert compared[:2] == pytest.approx([first, second], rel=1e-9, abs=0)
    assert compared[2] == "consistent"


def test_a_bare_majority_is_no_verdict(db, tmp_path):
    for study in "xy":
        rows = [f"{study}{n} {'A B' if n < 3 else 'B A'}" for n in range(5)]
        db.load(write(tmp_path, "t.tsv", "patient parent child", *rows), study)
    assert db.compare("x", "y")["verdict"].tolist() == ["no evidence"]


@pytest.mark.parametrize("cancer_type, from_blood", [("lung", True), ("AML", False)])
def test_a_low_vaf_in_a_gene_of_the_blood_is_no_order(db, tmp_path, cancer_type, from_blood):
    path = maf(tmp_path, *trunk("S"), "KRAS S 12 1 400 600", "DNMT3A S 2 1 50 950")
    notes = " ".join(summary(db.load(path, "s", cancer_type=cancer_type)))
    assert ("from blood" in notes) == from_blood
    assert orders(db) == (set() if from_blood else {("S", "KRAS", "DNMT3A")})
    assert (db.trajectory("KRAS > DNMT3A")["status"][0] == "not informative") == from_blood


def test_a_high_vaf_does_not_make_a_gene_of_the_blood_early(db, tmp_path):
    calls = ["KRAS {} 12 1 100 900", "DNMT3A {} 2 1 400 600"]
    rows = [row.format(f"S{n}") for n in range(20) for row in (*trunk("{}"), *calls)]
    db.load(maf(tmp_path, *rows), "s", cancer_type="lung")
    found = db.trajectory("DNMT3A > KRAS")
    assert found["status"].iloc[-1] == "not informative"
    assert "DNMT3A sits out the test of direction in 20 carriers" in " ".join(found.attrs["notes"])


@pytest.mark.parametrize("position", [151_945_000, 151_970_897, 152_273_982])
def test_germline_and_mismapped_calls_are_unplaced(db, tmp_path, position):
    rows = ["KRAS S 12 1 60 940", "ATM S 11 1 500 500", f"KMT2C S 7 {position} 20 980"]
    notes = " ".join(summary(db.load(maf(tmp_path, *trunk("S", 60), *rows), "s")))
    assert "germline" in notes and "map wrongly" in notes
    assert (orders(db), clonal(db)) == (set(), {"KRAS": True, "ATM": None, "KMT2C": None})


@pytest.mark.parametrize("alt", [8, 30, 120])
def test_one_biopsy_shows_no_branch_and_unlike_subclones_are_not_one(db, tmp_path, alt):
    rows = ["KRAS S 12 1 800 1200", "EGFR S 7 1 320 1680", f"TP53 S 17 1 {alt} {2000 - alt}"]
    db.load(maf(tmp_path, *trunk("S"), *rows), "s")
    for pattern in ("EGFR | TP53", "EGFR = TP53"):
        assert db.trajectory(pattern)[["carrying", "supporting"]].values[-1].tolist() == [1, 0]


def test_reads_are_no_surer_than_certain_orders(db, tmp_path):
    calls = ["KRAS {} 12 1 400 600", "TP53 {} 17 1 50 950"]
    rows = [row.format(f"S{n}") for n in range(4) for row in (*trunk("{}"), *calls)]
    db.load(maf(tmp_path, *rows), "s")
    pooled = db.trajectory("KRAS > TP53").iloc[-1]
    assert pooled["supporting"] == 4 and pooled["p_direction"] >= 0.125


def test_a_longer_pattern_needs_more_than_its_orders(db, tmp_path):
    for study in "xy":
        rows = [f"{study}{n} {edge}" for n in range(12) for edge in ("A B", "B C")]
        db.load(write(tmp_path, "t.tsv", "patient parent child", *rows), study)
    assert db.trajectory("A > B > C")["status"].iloc[-1] == "replicated"
    assert set(db.trajectory("A > B = C")["status"]) == {"no more than chance"}


def test_real_reads_that_are_shuffled_have_no_direction(shared):
    calls = real_orders.msk_met(shared / "data", ["BLCA", "UCEC", "PAAD", "LUAD"])
    p = real_orders.shuffled_pairs(calls, seed=0)["p"]
    assert len(p) > 100 and (p < 0.05).mean() <= 0.07


def test_the_known_order_of_colorectal_cancer(shared):
    calls = real_orders.msk_met(shared / "data", ["CRC"])
    cohort = Cohort.by_study(real_orders.by_cancer_type(calls)["CRC"])
    found = {p: offline.trajectory(cohort, p)[0]["status"] for p in real_orders.COLORECTAL}
    assert found.pop("TP53 > APC") != "significant"
    assert set(found.values()) == {"significant"}


def test_the_known_order_from_supplied_ccfs(db, shared):
    db.load(shared / "data/ascetic-msk-colorectal", "s")
    assert db.trajectory("APC > PIK3CA")["status"][0] == "significant"
    assert db.trajectory("TP53 > APC")["status"][0] != "significant"
    db.ascetic("s", name="r", confidence=0)
    poset = tuples(db.show("r", "poset"), "from", "to")
    assert poset and ("TP53", "APC") not in poset


def test_leukaemias_known_order_and_branches(db, shared, tmp_path):
    real_orders.load_leukaemias(db, shared / "data", tmp_path)
    order, branches = (db.trajectory(pattern).iloc[-1] for pattern in real_orders.LEUKAEMIA)
    assert order["p_direction"] < 0.005 and order["share"] > 0.5
    assert branches["status"] == "replicated"
