import random

import numpy as np
import pytest

from evotrail.analytics.trees import search
from evotrail.analytics.trees.noise import ccf_noise, widened
from evotrail.analytics.trees.scores import possible_edges
from evotrail.model.clones import gather_clones
from evotrail.model.study import Variant
from tests import naive
from tests.helpers import patient_of, with_trees


def random_ccfs(rng, clones, samples):
    grid = rng.choice([10, 20, 100])  # a coarse grid makes ties and exact fits common
    trunk = [rng.choice([1, 1, 0.9])] * samples
    rest = [[rng.randint(0, grid) / grid for _ in range(samples)] for _ in range(clones - 1)]
    rest = [[value * rng.choice([1, 0.5]) for value in row] for row in rest]
    return [trunk, *(row for row in rest if max(row) > 0.01)]


def topics(study):
    return " ".join(f"{note.topic}: {note.detail}" for note in study.notes)


def test_possible_edges_equal_enumeration():
    rng = random.Random(1)
    for _ in range(250):
        values = [row[0] for row in random_ccfs(rng, rng.randint(2, 6), 1)]
        found = set(map(tuple, np.argwhere(possible_edges(np.array(values))).tolist()))
        assert found == naive.possible_edges(values), values


def assert_best(patient, expected, keep):
    best = sorted((score for score in expected.values() if score > 0), reverse=True)[:keep]
    assert [tree.score for tree in patient.trees] == pytest.approx(best, rel=1e-9)
    assert len({tree.parents for tree in patient.trees}) == len(best)
    for tree in patient.trees:
        assert tree.score == pytest.approx(expected[tree.parents], rel=1e-9)
        assert tree.weight == pytest.approx(tree.score / sum(best))


@pytest.mark.parametrize("keep", [1, 4, 100])
def test_ccf_trees_equal_enumeration(keep):
    rng = random.Random(keep)
    inputs = [random_ccfs(rng, rng.randint(1, 6), rng.randint(1, 4)) for _ in range(50)]
    patients = with_trees(*map(patient_of, inputs), keep=keep).patients
    for ccfs, patient in zip(inputs, patients, strict=True):
        expected = naive.pigeonhole_scores(ccfs)
        if any(expected.values()):
            assert_best(patient, expected, keep)
        else:
            assert patient.tree_score == "least-violation"


def test_likelihood_trees_equal_enumeration():
    rng = random.Random(4)
    for _ in range(40):
        ccfs = random_ccfs(rng, rng.randint(2, 5), rng.randint(1, 3))
        for row in ccfs[1:]:
            row[1:] = [
                None if rng.random() < 0.2 else value + rng.random() / 99 for value in row[1:]
            ]
            row[0] += 0.02 + rng.random() / 99
        patient = with_trees(patient_of(ccfs), score="likelihood", keep=1000).patients[0]
        noise = np.array(ccf_noise(patient))
        expected = naive.likelihood_scores(ccfs, noise)
        excess = np.maximum(-naive.slack(ccfs, max(expected, key=expected.get)), 0)
        if excess.max() > 0.2:
            expected = naive.likelihood_scores(ccfs, widened(noise[None], excess[None])[0])
        assert_best(patient, expected, len(patient.trees))
        assert sum(tree.score for tree in patient.trees) > 0.985 * sum(expected.values())


def test_neither_a_missing_value_nor_crossing_clones_give_a_sure_order():
    through = patient_of([[1, 1], [0, 0.9], [None, 0.5], [0.95, 0]])
    crossing = patient_of([[1] * 4, [0.9, 0, 0.8, 0.9], [0.7, 0.9, 0.7, 0]])
    with_trees(through, crossing, score="likelihood")
    assert naive.relations(through)["G1", "G3"][0] == "|"
    assert crossing.trees[0].weight < 0.75


def test_noise_grows_with_the_spread_in_clones_and_with_few_reads():
    def noise(*variants, trunk=1.0):
        patient = patient_of([[trunk]])
        patient.variants += variants
        gather_clones(patient, ["0"])
        return ccf_noise(patient)[0]

    def clone(*values, reads=()):
        return [Variant("A", "", True, "1", (value,), reads[:1], reads[1:]) for value in values]

    exact = noise(*clone(0.5, 0.5, 0.5))
    assert exact < noise(*clone(0.3, 0.5, 0.7))
    assert exact < noise(*clone(0.5), trunk=0.85)
    assert exact < noise(*clone(0.5, reads=(250, 750))) < noise(*clone(0.5, reads=(5, 15)))


def test_binary_trees_equal_enumeration():
    rng = random.Random(2)
    for _ in range(60):
        samples = rng.randint(2, 6)
        rows = {tuple(rng.randint(0, 1) for _ in range(samples)) for _ in range(4)}
        rows = [(1,) * samples, *sorted(row for row in rows if 0 < sum(row) < samples)]
        patient = with_trees(patient_of(rows, "binary")).patients[0]
        assert_best(patient, naive.information_scores(rows), 100)


def test_trees_ignore_clone_names_and_other_patients():
    rng = random.Random(3)

    def shapes(patient):
        ccfs = [*(clone.ccf for clone in patient.clones), None]
        return [sorted(zip(ccfs, (ccfs[p] for p in t.parents))) for t in patient.trees]  # noqa: B905

    for _ in range(10):
        ccfs = [[1, 1], *([rng.random() / 4, rng.random() / 4] for _ in range(6))]
        alone = with_trees(patient_of(ccfs), keep=20).patients[0]
        renamed = patient_of([ccfs[0], *rng.sample(ccfs[1:], 6)])
        with_trees(patient_of(random_ccfs(rng, 7, 2)), renamed, keep=20)
        assert shapes(alone) == shapes(renamed)


def test_a_cut_inside_a_tie_keeps_a_fair_sample():
    ccfs = [[1], *([0.1 - step / 100] for step in range(7))]  # 5,040 or so equal trees
    everything = with_trees(patient_of(ccfs), keep=10_000).patients[0].trees
    study = with_trees(patient_of(ccfs), keep=200)

    def shares(trees):
        return (np.array([tree.parents for tree in trees]) == 0).mean(axis=0)

    assert shares(study.patients[0].trees) == pytest.approx(shares(everything), abs=0.12)
    assert "200 of up to 5,040" in topics(study)


def test_ccfs_that_fit_no_tree_give_the_least_violating_and_name_the_fault():
    study = with_trees(patient_of([[0.8], [0.9], [0.5]]))
    assert [(t.parents, t.score, t.weight) for t in study.patients[0].trees] == [((-1, 0, 1), 0, 1)]
    assert "clone 0 exceed it by 0.1 in sample R0" in topics(study)


def test_a_faint_clone_is_named_and_leaves_the_others_as_they_were():
    ccfs = [[1, 1, 1], [0.6, 0, 0], [0.5, 0.3, 0.4]]
    plain, faint = patient_of(ccfs), patient_of([*ccfs, [0.01, 0, 0]])
    assert "never exceed 0.01: P: clone 3" in topics(with_trees(plain, faint))
    assert faint.trees[0].parents[:3] == plain.trees[0].parents


def test_a_clone_in_no_sample_is_not_placed():
    patient = patient_of([[1, 1], [0, 0], [None, None]])
    assert [variant.clone for variant in patient.variants] == ["0", None, None]


def test_a_clone_with_a_missing_value_is_not_taken_for_the_trunk():
    patient = patient_of([[0.98, 0.97], [1, None], [None, 1]], marked=())
    assert [clone.trunk for clone in patient.clones] == [True, False, False]


@pytest.mark.parametrize("source, small", [("ccf", 0.6), ("binary", 1)])
def test_without_a_trunk_the_top_clones_are_separate_roots(source, small):
    ccfs = [[1, 1, 0], [0, 0, 1], [small, 0, 0]]
    study = with_trees(patient_of(ccfs, source, marked=()))
    assert [tree.parents for tree in study.patients[0].trees] == [(-1, -1, 0)]
    assert "no trunk" in topics(study)


def test_a_missing_value_is_not_zero():
    def trees(value):
        patient = patient_of([[1, 1], [0.9, value], [0.8, 0.5]])
        return {tree.parents: tree.score for tree in with_trees(patient).patients[0].trees}

    assert trees(None)[-1, 0, 1] == pytest.approx(2 * trees(0)[-1, 0, 1])


def test_the_work_limit_marks_the_patient(monkeypatch):
    monkeypatch.setattr(search, "WORK_LIMIT", 1)
    rng = random.Random(0)
    ccfs = [[1] * 4, *([rng.random() / 2 for _ in range(4)] for _ in range(16))]
    study = with_trees(patient_of(ccfs), keep=10)
    assert len(study.patients[0].trees) == 10
    assert not study.patients[0].proven
    assert "not proven" in topics(study)
