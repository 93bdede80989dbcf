"""Subgroups, their stability, and rules that place other patients."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from evotrail import InputError
from evotrail.analytics.revolver import grouping
from evotrail.analytics.revolver.stability import togetherness
from tests.helpers import chain, read_tsv, table, tuples, write
from validation import revolver_recovery


def blobs(count, rng):
    truth = rng.integers(4, size=count)
    return np.eye(4)[truth] * 100 + rng.random((count, 4)) * 5, truth


def test_the_cut_finds_plain_groups_and_places_patients_past_the_limit(monkeypatch):
    rng = np.random.default_rng(0)
    profiles, truth = blobs(200, rng)
    assert adjusted_rand_score(grouping.group(profiles, None, 3, rng).labels, truth) == 1
    assert len(set(grouping.group(profiles, 2, 3, rng).labels)) == 2
    monkeypatch.setattr(grouping, "MOST_CLUSTERED", 60)
    assert adjusted_rand_score(grouping.group(profiles, None, 3, rng).labels, truth) == 1


@pytest.mark.parametrize("count", range(6))
def test_a_few_or_equal_patients_are_grouped_without_error(count):
    rng = np.random.default_rng(count)
    assert len(grouping.group(blobs(count, rng)[0], None, 3, rng).labels) == count
    assert set(grouping.group(np.ones((count, 2)), None, 3, rng).labels) <= {int(count >= 3)}


def test_a_pair_is_judged_by_the_resamples_that_hold_both():
    labels = np.random.default_rng(0).integers(-1, 3, (6, 50))
    expected = [
        np.mean([x == y != 0 for x, y in zip(a, b, strict=True) if -1 not in (x, y)])
        for a, b in combinations(labels, 2)
    ]
    assert togetherness(labels) == pytest.approx(expected)


def test_a_runs_tables_agree_with_its_patients_edges(db, tmp_path):
    db.simulate(tmp_path, patients=60, subtypes=2, same_clone=0.2, off_tree=0.1)
    db.load(tmp_path, "s")
    edges = db.revolver("s", name="r", jackknife=30, permutations=49, jobs=1, groups=2)
    assert edges.equals(
        db.revolver("s", name="parallel", jackknife=30, permutations=49, jobs=2, groups=2)
    )
    assert edges["stability"][0] == 1 and edges["stability"].min() < 1
    groups = db.show("r", "groups")
    truth = read_tsv(tmp_path / "true-edges.tsv").drop_duplicates("patient")
    assert adjusted_rand_score(groups["group"], truth["subtype"]) > 0.8

    patient_edges = (
        db.show("r", "patient-edges").merge(groups).merge(edges[["from", "to", "patients"]])
    )
    profiles = patient_edges.pivot_table("patients", "patient", "to", "sum", fill_value=0)
    for pair in db.show("r", "distances").sample(50, random_state=0).itertuples():
        assert (
            pair.distance == abs(profiles.loc[pair.patient_a] - profiles.loc[pair.patient_b]).sum()
        )
    counts = Counter(map(tuple, patient_edges[["group", "from", "to"]].values))
    found = db.show("r", "group-edges")
    assert tuples(found, "group", "from", "to", "patients") == {(*k, n) for k, n in counts.items()}
    for driver, divergence in db.show("r", "divergence")[["alteration", "divergence"]].values:
        shares = patient_edges[patient_edges["to"] == driver]["from"].value_counts(normalize=True)
        entropy = -sum(share * math.log(share) for share in shares)
        assert divergence == pytest.approx(entropy and entropy / math.log(len(shares)))
    assert db.show("r", "subgroups")["stability"].min() > 0.9


def test_rules_use_only_what_both_studies_assayed(db, tmp_path, caplog):
    kinds = [("A", "B"), ("A", "C", "D"), ("E",)]
    db.load(
        table(tmp_path, *(row for n in range(30) for row in chain(f"P{n}", *kinds[n % 3]))), "s"
    )
    db.revolver("s", name="r", jackknife=0)
    group_of = dict(db.show("r", "groups")[["patient", "group"]].values)
    assert db.show("r", "rules")["accuracy"][0] == 1

    rows = [f"Q{n} {['1 0', '1 1', '0 0'][n % 3]} {n % 2} {n % 5 % 2}" for n in range(60)]
    clinical = pd.DataFrame({"id": [f"Q{n}" for n in range(60)], "OS_STATUS": 1})
    clinical.assign(OS_MONTHS=[1 + n % 3 * 20 + n / 10 for n in range(60)]).to_csv(
        tmp_path / "c.csv"
    )
    db.load(
        write(tmp_path, "m.tsv", "id A D X Y", *rows, "unknown 1 NA 0 0"),
        "t",
        clinical=tmp_path / "c.csv",
    )
    placed = dict(db.classify("r", "t", patients=True)[["patient", "group"]].values)
    assert placed == {f"Q{n}": group_of[f"P{n % 3}"] for n in range(60)} | {"unknown": 0}
    assert "assayed for them: B, C, E" in caplog.text
    assert db.classify("r", "t")["p"][0] <= 1e-4  # the least that the permutations give
    with pytest.raises(InputError, match="learned on all"):
        db.classify("r", "s")


def test_the_cohort_beats_the_patient_alone_and_the_likelihood_beats_both(db):
    found = pd.DataFrame(
        revolver_recovery.wrong_parents(db, seed, ambiguous=share, off_tree=off_tree)
        for seed, (share, off_tree) in enumerate(
            [(0.1, 0), (0.3, 0.1), (0.5, 0), (0.3, 0), (0.5, 0.1), (0.1, 0.1)] * 2
        )
    ).mean()
    assert found["REVOLVER"] < found["alone"] / 2
    assert found["REVOLVER on likelihood"] <= found["REVOLVER"] / 2
