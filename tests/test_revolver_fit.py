import math
import random
from collections import Counter

import numpy as np
import pytest

from evotrail import InputError
from evotrail.analytics.revolver.cohort import TreeCohort
from evotrail.analytics.revolver.expansion import DriverTree, expand_all
from evotrail.cypher.cohorts import read_closures
from evotrail.cypher.studies import store_study
from evotrail.model.settings import RevolverSettings
from evotrail.model.study import Study
from tests import naive
from tests.helpers import chain, read_tsv, table, tuples
from tests.test_closure import random_patient


@pytest.mark.parametrize("seed", range(4))
def test_the_selection_is_a_fixed_point_of_the_obvious_version(db, seed):
    rng = random.Random(seed)
    patients = [random_patient(rng, f"P{n:02}") for n in range(25)]
    db._graph.write(lambda tx: store_study(tx, Study(patients, id="s")))
    counts = Counter(driver for patient in patients for driver in patient.drivers())
    threshold = sorted(counts.values())[2]
    recurrent = {driver for driver, count in counts.items() if count >= threshold}

    cohort = TreeCohort(db._graph.read(lambda tx: read_closures(tx, ["s"])), published=True)
    settings = RevolverSettings(min_patients=threshold, published=True)
    solution = cohort.solve(range(25), settings, np.random.default_rng(seed))
    assert solution.selection.converged
    assert solution.fitted == [n for n, p in enumerate(patients) if p.drivers() & recurrent]
    current = {
        n: naive.emitted_pairs(patients[n], patients[n].trees[option.rank - 1], recurrent)
        for n, option in zip(solution.fitted, solution.selected, strict=True)
    }
    consensus = Counter(pair for pairs in current.values() for pair in pairs)
    numbered = solution.selection.consensus
    assert (
        dict(zip(cohort.named(numbered), map(numbered.get, sorted(numbered)), strict=True))
        == consensus
    )
    total = 0
    for n, pairs in current.items():
        objectives = [
            math.log(tree.weight * naive.agreement(emitted, pairs, consensus))
            for tree in patients[n].trees
            for emitted in [naive.emitted_pairs(patients[n], tree, recurrent)]
        ]
        chosen = objectives[solution.selected[solution.fitted.index(n)].rank - 1]
        total += chosen
        # Only the best-ranked of the trees that emit the same pairs is an option.
        first = {}
        for tree, objective in zip(patients[n].trees, objectives, strict=True):
            first.setdefault(
                frozenset(naive.emitted_pairs(patients[n], tree, recurrent)), objective
            )
        assert chosen >= max(first.values()) - 1e-8
    assert solution.selection.objective == pytest.approx(total)

    # Cypher counts the same consensus from the stored fits, before and after expansion.
    edges = db.revolver(
        "s", name="r", min_patients=threshold, seed=seed, published=True, jackknife=0
    )
    assert tuples(db.show("r", "tree-edges")) == {
        (a or "GL", b, n) for (a, b), n in consensus.items()
    }
    observed = Counter(e for x in solution.expanded for e in cohort.named(x.observed))
    moved = Counter(e for x in solution.expanded for e in cohort.named(x.transferred))
    assert tuples(edges, "from", "to", "patients", "observed", "transferred") == {
        (a or "GL", b, n, observed[a, b], moved[a, b]) for (a, b), n in (observed + moved).items()
    }


def expand(clones, parents, consensus):
    return expand_all([DriverTree(clones, parents)], consensus, published=True)[0]


def test_expansion_follows_the_strongest_parents():
    found = expand([(1, 2, 3), (4,)], (-1, 0), {(1, 2): 5, (3, 2): 1})
    assert found.observed == {(0, 1), (0, 3), (2, 4), (3, 4)}
    assert found.transferred == {(1, 2)}


def test_expansion_with_a_cycle_makes_every_driver_an_entry_and_an_exit():
    found = expand([(1, 2), (3,)], (-1, 0), {(1, 2): 2, (2, 1): 1})
    assert found.observed == {(0, 1), (0, 2), (1, 3), (2, 3)}
    assert found.transferred == {(1, 2), (2, 1)}


def test_the_cohort_resolves_an_ambiguous_patient_and_orders_a_clone(db, tmp_path):
    rows = [*chain("P1", "A", "B", "C"), *chain("P2", "A", "B", "C"), *chain("lone", "Z")]
    rows += ["open A R1:1 1 T T", "open B R1:0.5 2 T F", "open C R1:0.3 3 T F"]
    rows += ["tied A R1:1 1 T T", "tied B R1:1 1 T T"]
    db.load(table(tmp_path, *rows), "s")
    edges = db.revolver("s", name="r")
    assert tuples(edges, "from", "to", "observed", "transferred") == {
        ("GL", "A", 4, 0),
        ("A", "B", 3, 1),
        ("B", "C", 3, 0),
    }
    fits = db.show("r", "fits").set_index("patient")
    assert (fits.loc["lone", "fitted"], fits.loc["lone", "reason"]) == (
        False,
        "no recurrent driver",
    )


def test_clones_with_equal_ccfs_give_no_observed_order_whatever_their_ids(db, tmp_path):
    def edges(first, second):
        rows = ["TP53 R:1 1 T T", f"KRAS R:0.6 {first} T F", f"EGFR R:0.6 {second} T F"]
        db.load(table(tmp_path, *(f"P{n} {row}" for n in range(20) for row in rows)), first)
        return db.revolver(first, name=first, jackknife=20, permutations=99)

    found = edges("2", "3")
    assert found.equals(edges("3", "2"))
    assert found[found["from"].isin(["KRAS", "EGFR"])]["observed"].sum() == 0


def test_an_alteration_called_gl_is_not_the_germline(db, tmp_path):
    db.load(table(tmp_path, *chain("P1", "GL", "NA"), *chain("P2", "GL", "NA")), "s")
    assert tuples(db.revolver("s", name="r"), "from", "to", "from_germline") == {
        ("GL", "GL", True),
        ("GL", "NA", False),
    }


def test_several_studies_fit_like_one_and_recover_the_truth(db, tmp_path):
    for seed in (1, 2):
        db.simulate(tmp_path / str(seed), patients=60, seed=seed, truth_seed=9, noise=0)
        db.load(tmp_path / str(seed) / "alterations.tsv", f"s{seed}")
    joined = tmp_path / "both.tsv"
    joined.write_text("".join((tmp_path / s / "alterations.tsv").read_text() for s in "12"))
    db.load(joined, "both")
    edges = db.revolver("s2", "s1", name="apart", jackknife=20, permutations=49)
    assert edges.equals(db.revolver("both", name="together", jackknife=20, permutations=49))
    truth = tuples(read_tsv(tmp_path / "1" / "true-tree.tsv"), "from", "to")
    assert tuples(edges[edges["patients"] >= 5], "from", "to") <= truth


def test_a_run_keeps_its_provenance_and_outlives_its_study(db, tmp_path):
    db.load(table(tmp_path, *chain("P1", "A", "B"), *chain("P2", "A", "B")), "s")
    edges = db.revolver("s", name="r", seed=7, restarts=3)
    run = db.runs().iloc[0]
    assert (run["seed"], run["parameters"]["restarts"], run["stale"]) == (7, 3, False)
    assert run["input_hashes"] == db.query("MATCH (s:Study) RETURN s.hash")["s.hash"].tolist()
    assert db.revolver("s", name="r", seed=7, restarts=3).equals(edges)
    with pytest.raises(InputError, match="--replace"):
        db.revolver("s", name="r", seed=8)

    patient_edges = db.show("r", "patient-edges")
    db.drop(study="s")
    assert db.runs()["stale"].tolist() == [True]
    assert db.show("r").equals(edges)
    assert db.show("r", "patient-edges").equals(patient_edges)
    db.drop(run="r")
    assert db.query("MATCH (n:!EvotrailGraph) RETURN n").empty
