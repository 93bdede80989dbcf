"""Copy number orders the trunk."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_expit

from evotrail import InputError
from evotrail.analytics.evidence.cohort import Cohort
from evotrail.analytics.evidence.timed import TimedSources
from evotrail.analytics.simulate.copy_number import CopyNumberDesign
from evotrail.analytics.timing import timeline
from evotrail.analytics.timing.arms import call_events
from evotrail.analytics.timing.epochs import timing_of
from evotrail.model.chromosomes import ARMS
from evotrail.model.genome import Segment
from evotrail.model.study import Sample
from evotrail.model.timing import Slot, timings_as_text
from tests.helpers import snapshot, summary, tuples, write
from validation import offline, timing

MAF = "Hugo_Symbol Tumor_Sample_Barcode Chromosome Start_Position t_alt_count t_ref_count"
SEGMENTS = "sample chr startpos endpos nMajor nMinor purity"


def segments(sample, usual, changed, purity=0.8):
    return [
        f"{sample} {chromosome} {start} {end - 3_000_000} {changed.get(arm, usual)} {purity}"
        for arm, (chromosome, start, end) in ARMS.items()
    ]


def mutation(gene, sample, arm, copies, total, place=0, purity=0.8):
    alt = round(400 * purity * copies / (purity * total + 2 * (1 - purity)))
    chromosome, start, _ = ARMS[arm]
    return f"{gene} {sample} {chromosome} {start + 5_000_000 + place} {alt} {400 - alt}"


def tumours(folder):
    """D is doubled, and U is not."""
    calls = [
        mutation("NF1", "D", "17q", 2, 2),
        mutation("APC", "D", "5q", 1, 4),
        mutation("PTEN", "D", "10q", 1, 3),
        mutation("RB1", "D", "13q", 0.3, 4),
        mutation("MYC", "U", "8q", 2, 3),
        mutation("EGFR", "U", "7p", 1, 3),
        mutation("APC", "U", "5q", 1, 2),
    ]
    for n in range(20):
        calls += [
            mutation(f"X{n}", "D", "1p", 1 + n % 2, 4, n),
            mutation(f"X{n}", "U", "1p", 1, 2, n),
        ]
    rows = segments("D", "2 2", {"17q": "0 2", "10q": "2 1"})
    rows += segments("U", "1 1", {"8q": "2 1", "7p": "3 0"})
    return write(folder, "calls.maf", MAF, *calls), write(folder, "s.tsv", SEGMENTS, *rows)


def test_the_trunk_splits_at_the_doubling_and_at_each_gain(db, tmp_path):
    calls, table = tumours(tmp_path)
    assert summary(db.load(calls, "s", segments=table))["patients with a doubled genome"] == 1
    stored = "MATCH (p:Patient {id: $p})-[e:HAS_ORDER]->(o) RETURN o.before, o.after, e.evidence"
    early, late = ["NF1", "17q loss", "17q loh"], ["APC", "10q loss"]
    by_copies = {*product(early, ["WGD", *late]), *product(["WGD"], late)}
    by_clones = set(product([*early, *late, "WGD", "PTEN"], ["RB1"]))
    assert tuples(db.query(stored, {"p": "D"})) == {(*order, "copies") for order in by_copies} | {
        (*order, "clones") for order in by_clones
    }
    # Gains on two chromosomes came at unknown times, so MYC is not before EGFR.
    assert tuples(db.query(stored, {"p": "U"})) == {
        ("MYC", "8q gain", "copies"),
        ("7p gain", "EGFR", "copies"),
    }
    hits = db.query(name="patient-epochs", params={"study": "s", "patient": "D"})
    assert hits[["alteration", "mutant_copies", "epoch"]].values.tolist() == [
        ["APC", [1], "late"],
        ["NF1", [2], "early"],
        ["PTEN", [1], "clonal"],
        ["RB1", [1], "subclonal"],
    ]
    row = db.trajectory("NF1 > WGD > APC").iloc[-1]
    assert (row["assayed"], row["carrying"], row["supporting"]) == (2, 1, 1)
    edges = db.revolver("s", name="r", min_patients=1, jackknife=0, permutations=49, arms="8q gain")
    observed = tuples(edges.query("observed > 0"), "from", "to")
    assert {("NF1", "WGD"), ("WGD", "APC"), ("MYC", "8q gain")} <= observed
    assert "17q loss" not in {*edges["from"], *edges["to"]}
    labels = [text.get_text() for text in db.figure("patient", patient="D").axes[0].texts]
    assert "early: before the doubling" in labels and "2+2: 22 mutations" in labels


def test_adding_segments_equals_loading_with_them(db, tmp_path):
    calls, table = tumours(tmp_path)
    db.load(calls, "s", segments=table)
    fresh = snapshot(db)
    db.export(study="s", out=tmp_path / "s.json")
    assert db.load(tmp_path / "s.json", "s")["detail"][0].endswith("unchanged")

    db.load(calls, "s", replace=True)
    other = write(tmp_path, "other.tsv", SEGMENTS, *segments("D", "1 1", {})[:30])
    db.load(study="s", segments=other)
    with pytest.raises(InputError, match="--replace"):
        db.load(study="s", segments=table)
    db.load(study="s", segments=table, replace=True)
    assert snapshot(db) == fresh
    assert db.load(study="s", segments=table)["detail"][0].endswith("unchanged")

    db.query("MATCH (p:Patient {id: 'D'}) SET p:Reviewed", write=True)
    db.revolver("s", name="r", jackknife=0, permutations=0)
    purity = write(tmp_path, "purity.tsv", "sample purity", "D 75")
    assert summary(db.load(study="s", purity=purity, replace=True))["runs now stale"] == 1
    kept = "MATCH (:Reviewed)-[:HAS_SAMPLE]->(s) RETURN s.stated_purity"
    assert tuples(db.query(kept)) == {(0.75,)}


def test_vafs_that_contradict_the_segments_give_no_timing(tmp_path):
    calls = [mutation(f"X{n}", "D", arm, 1, 1) for n, arm in enumerate(ARMS)]
    write(tmp_path, "calls.maf", MAF, *calls, mutation("NF1", "D", "17q", 1, 1))
    write(tmp_path, "s.tsv", SEGMENTS, *segments("D", "2 2", {}))
    study = offline.built(tmp_path)
    (patient,) = study.patients
    assert [note.detail for note in study.notes if "contradict" in note.topic] == ["D"]
    assert "WGD" in patient.drivers() and not patient.timings
    assert not any(variant.epoch or variant.copies_stated for variant in patient.variants)


@pytest.mark.parametrize("seed", range(5))
def test_arm_events_equal_a_count_of_megabases(seed):
    rng, rows, cells = np.random.default_rng(seed), [], {}
    for arm, (chromosome, start, end) in ARMS.items():
        cells[arm] = []
        while start + 20_000_000 < end or not cells[arm]:
            minor, major = sorted(rng.integers(0, 3 + seed % 2, 2).tolist())
            length = int(rng.integers(10, 18))
            last = start + length * 1_000_000 - 1
            rows.append(Segment(chromosome, start, last, major + minor, major, minor))
            cells[arm] += [(major, minor)] * length
            start = last + 1
    doubled = np.mean([major >= 2 for arm in cells.values() for major, _ in arm]) > 0.5
    expected = {"WGD"} if doubled else set()
    for arm, states in cells.items():
        (major, minor), baseline = np.transpose(states), 4 if doubled else 2
        changes = {
            "gain": major + minor > baseline,
            "loss": major + minor < baseline,
            "loh": minor == 0,
        }
        if 2e6 * len(states) >= ARMS[arm].end - ARMS[arm].start:
            expected |= {
                f"{arm} {kind}" for kind, changed in changes.items() if changed.mean() > 0.5
            }
    assert set(call_events(Sample("s", segments=rows)).events) == expected


@pytest.mark.parametrize("is_event", [False, True])
def test_the_peers_mean_and_variance_equal_those_of_all_pairs(is_event):
    peers = [np.random.default_rng(n).dirichlet(np.ones(len(Slot)), 6) for n in range(2)]
    texts = [timings_as_text([timing_of("WGD", 0, 0, p[0], p.T @ p / len(p))]) for p in peers]
    found = TimedSources(texts, np.array([is_event, False])).weigh(np.array([0]), np.array([1]))

    def sign(a, b):
        by_clone = is_event and Slot.SUBCLONE in (a, b)
        return np.sign(b - a) if by_clone or max(a, b) <= Slot.AFTER else 0

    leads = [
        sum(a[i] * b[j] * sign(i, j) for i, j in product(Slot, Slot)) for a, b in product(*peers)
    ]
    assert found.excess[0] == pytest.approx(leads[0] - np.mean(leads), abs=1e-3)
    assert found.variance[0] == pytest.approx(np.var(leads), abs=1e-3)


def test_the_positions_maximise_the_obvious_likelihood():
    rng, pairs = np.random.default_rng(0), [(0, 1), (0, 2), (1, 2), (2, 3)]
    forward, backward = rng.integers(0, 30, (2, len(pairs)))

    def loss(at):
        gaps = np.array([at[b] - at[a] for a, b in pairs])
        fit = forward @ log_expit(gaps) + backward @ log_expit(-gaps)
        return at @ at / 2 / timeline.PRIOR_SD**2 - fit

    contrasts = np.array([np.eye(4)[b] - np.eye(4)[a] for a, b in pairs])
    found, _ = timeline.bradley_terry(
        (forward - backward)[None], (forward + backward)[None], contrasts
    )
    assert found[0] == pytest.approx(minimize(loss, np.zeros(4)).x, abs=1e-4)


def test_a_planted_history_is_found():
    patients, histories = timing.simulated(CopyNumberDesign(), 150, 0)
    orders = timing.true_orders(patients, histories)
    assert orders.query("kind == 'with 0 arm events'")["true"].mean() >= 0.9
    # A wrong segment can invent an arm event. docs/validation.md counts those orders too.
    assert orders.query("happened")["true"].mean() >= 0.9
    for pattern in ("G01 > WGD", "WGD > G10", "3p loss > WGD"):
        assert offline.trajectory(Cohort.by_study(patients), pattern)[0]["status"] == "significant"
    table = timing.timeline_of(patients)
    assert table.loc["G01", "high"] < table.loc["WGD", "position"] < table.loc["G10", "low"]
    assert "8q gain" not in table.index  # nothing times a gain


def test_drivers_that_keep_the_passengers_time_have_no_order():
    found = [timing.null_findings(timing.simulated(timing.NULL, 60, n)[0]) for n in range(3)]
    assert np.mean([list(shares.values())[:4] for shares in found]) <= 0.07
    assert np.mean([shares["disjoint intervals"] for shares in found]) <= 0.05


def test_every_analysis_takes_timed_orders(db, tmp_path):
    db.simulate(tmp_path, design="copy-number", patients=100, drivers=4, passengers=60, noise=0.05)
    db.load(tmp_path, "s", drivers=tmp_path / "drivers.txt", cancer_type="x")
    table = db.timeline(cancer_types="x", resamples=100)
    assert table.equals(db.timeline(resamples=100)) and table["position"].is_monotonic_increasing
    assert table["alteration"].iloc[-1] == "G04" and set(table["assayed"]) == {100}
    assert "are taken: 3p loss, 8q gain." in " ".join(table.attrs["notes"])
    mined = db.trajectories(permutations=0).set_index("pattern")
    asked = db.trajectory("G01 > WGD").iloc[-1]
    assert mined.loc["G01 > WGD", "p_direction"] == pytest.approx(asked["p_direction"])
    db.ascetic("s", name="r", resamples=5, confidence=0)
    ranks = db.show("r", "ranking").set_index("alteration")["rank"]
    assert ranks["G01"] < ranks["WGD"] < ranks["G04"] and len(ranks) == 7
    assert len(db.next("G01")) == 6
    labels = [text.get_text() for text in db.figure("timeline", cancer_types="x").axes[0].texts]
    assert set(table["alteration"]) < set(labels)


def test_kidney_cancers_lose_vhl_and_3p_before_setd2(shared):
    kidney = timing.tcga(shared / "data", "kirc")
    assert timing.doubling_agreement(kidney, shared)[0] >= 0.75
    for study in (kidney, offline.built(shared / "data/tracerx-renal")):
        positions = timing.timeline_of(timing.related(study), resamples=0)["position"]
        assert max(positions["VHL"], positions["3p loss"]) < positions["SETD2"]
