"""Single cells: their table, the score with error rates, and its search."""

import random
from copy import deepcopy
from itertools import product
from math import log, prod

import msgspec
import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax

from evotrail import InputError
from evotrail.analytics.trees import cell_likelihood, cell_moves, cell_search
from evotrail.analytics.trees.build import build_trees, drop_small_clones
from evotrail.analytics.trees.cells import is_single_cell
from evotrail.model.rules import check_study, is_forest
from evotrail.model.study import Study, put_in_order
from evotrail.report.patient import figure
from tests.helpers import patient_of, read, with_trees, write
from validation import single_cells
from validation.single_cells import Assay, built, relations_of

HEADER = "sample variants genotype cells"


def counted(folder, variants, **cells):
    """`g1_0=5` is five cells of the genotype 1_0."""
    rows = [f"P {variants} {genotype[1:]} {number}" for genotype, number in cells.items()]
    return write(folder, "clones.tsv", HEADER, *rows)


def every_history(variants):
    """Each way to put the variants in clones, or in no cell, and the clones in a forest."""
    found = set()
    for clone_of in product(range(-1, variants), repeat=variants):
        clones = max(clone_of) + 1
        if set(clone_of) - {-1} != set(range(clones)):
            continue
        for parents in filter(is_forest, product(range(-1, clones), repeat=clones)):
            history = []
            for clone in clone_of:
                history.append(0)
                while clone != -1:
                    history[-1] += sum(1 << v for v in range(variants) if clone_of[v] == clone)
                    clone = parents[clone]
            found.add(tuple(history))
    return sorted(found)


def naive_log_score(cells, history, sizes, dropout, false_calls):
    def chance(genotype, clone, variant):
        shown = 1 - dropout[variant] if clone >> variant & 1 else false_calls
        if cells.called[genotype, variant]:
            return shown
        return 1 - shown if cells.uncalled[genotype, variant] else 1

    clones = sorted({0, *history})
    score = -(len(clones) - 1) * max(2, log(cells.counts.sum()) / 2)
    for genotype, count in enumerate(cells.counts):
        chances = [prod(chance(genotype, c, v) for v in range(len(history))) for c in clones]
        score += count * log(np.dot(sizes, chances))
    for rate, usual in zip([*dropout, false_calls], [*cells.expected_dropout, 0.01], strict=True):
        score += 20 * (usual * log(rate / usual) + (1 - usual) * log((1 - rate) / (1 - usual)))
    return score


def random_cells(variants, cells, seed):
    rng = np.random.default_rng(seed)
    histories = [history for history in every_history(variants) if all(history)]
    clones = sorted({0, *histories[rng.integers(len(histories))]})
    carried = rng.choice(clones, cells)[:, None] >> np.arange(variants) & 1
    calls = (rng.random(carried.shape) < np.where(carried, 0.9, 0.01)).astype(int)
    calls = calls[:, np.argsort(-calls.sum(axis=0))]
    calls[0, 0] = -1
    genotypes, counts = np.unique(calls, axis=0, return_counts=True)
    expected = np.full(variants, 0.1)
    return cell_likelihood.Cells(1.0 * (genotypes == 1), 1.0 * (genotypes == 0), counts, expected)


@pytest.mark.parametrize("seed, size", [(0, 25), (1, 300), (2, 3000)])
def test_em_reaches_what_an_optimiser_finds_on_the_obvious_sum(seed, size):
    cells = random_cells(3, size, seed)
    histories = every_history(3)
    scores = cell_likelihood.fit(cells, histories).log_scores
    for place in np.argsort(-scores)[:6]:
        clones = len({0, *histories[place]})
        best = minimize(
            lambda x, h=histories[place]: -naive_log_score(cells, h, softmax(x[4:]), x[:3], x[3]),
            [0.1, 0.1, 0.1, 0.01] + [0] * clones,
            bounds=[(0.01, 0.6)] * 3 + [(0.0001, 0.1)] + [(-20, 20)] * clones,
            method="SLSQP",
        )
        (alone,) = cell_likelihood.fit(cells, [histories[place]]).log_scores
        assert alone == pytest.approx(-best.fun, abs=0.3)


def test_every_move_gives_a_history_and_rearranging_keeps_the_clones():
    histories = set(every_history(4))
    for history in histories:
        for variant in range(4):
            assert set(cell_moves.placements(history, variant)) <= histories
        for clone in cell_moves.parents_in(history):
            assert cell_moves.merged(history, clone) in histories
            for other in cell_moves.rearrangements(history, clone):
                assert other in histories
                assert list(map(other.index, other)) == list(map(history.index, history))


@pytest.mark.parametrize("size", [25, 1000])
@pytest.mark.parametrize("seed", range(6))
def test_the_search_finds_what_enumeration_does(seed, size, monkeypatch):
    monkeypatch.setattr(cell_search, "EXPECTED_DROPOUT_BOUNDS", (0.1, 0.1))
    cells = random_cells(4, size, seed)
    histories = every_history(4)
    scores = dict(zip(histories, cell_likelihood.fit(cells, histories).log_scores, strict=True))
    found = cell_search.likeliest(*cells[:3], np.zeros(4), keep=100)
    best = found.histories[0]
    assert scores[best] == pytest.approx(max(scores.values()), abs=0.1)

    def clones(history):
        return [genotype and history.index(genotype) + 1 for genotype in history]

    rivals = [history for history in histories if clones(history) == clones(best)]
    weights = dict(zip(found.histories, softmax(found.log_scores), strict=True))
    expected = softmax([scores[history] for history in rivals])
    assert [weights.get(history, 0) for history in rivals] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    "cells, relation",
    [
        ({"g1_1": 3167, "g1_0": 300, "g0_1": 220, "g0_0": 500}, "="),
        ({"g1_1": 2200, "g1_0": 750, "g0_1": 50}, "="),  # B drops out far more often
        ({"g1_1": 900, "g1_0": 2000, "g0_1": 100}, ">"),
        ({"g1_1": 1500, "g1_0": 1000, "g0_0": 100}, ">"),
        ({"g1_1": 700, "g1_2": 800, "g1_0": 1000, "g0_0": 100}, "="),  # B loses either allele
        ({"g1_1": 60, "g1_0": 1500, "g0_1": 1000}, "|"),
    ],
)
def test_two_variants(tmp_path, cells, relation):
    (patient,) = built(counted(tmp_path, "A;B", **cells)).patients
    assert relations_of(patient)["A", "B"] == relation
    assert (patient.tree_score, patient.proven) == ("cell-likelihood", True)


@pytest.mark.parametrize("layout", ["command", "counted", "cut off", "columns"])
def test_dropout_makes_few_false_relations(tmp_path, layout):
    if layout == "command":
        cohort = single_cells.from_the_command(tmp_path, 40, noise=0.01, seed=0)
    else:
        assays = {"counted": Assay(1000), "cut off": Assay(3000, least_cells=10)}
        assay = assays.get(layout, Assay(25, counted=False))
        cohort = single_cells.from_an_assay(tmp_path, 30, assay, seed=0)
    shares = single_cells.measure(*cohort)
    assert shares["branched"] <= 0.05
    assert shares["reversed"] <= 0.03
    assert shares["found"] > 0.5
    assert layout == "command" or shares["one clone ordered"] <= 0.1


@pytest.mark.parametrize("assay", [Assay(500), Assay(25, counted=False, false_calls=0.05)])
def test_row_order_and_earlier_clones_play_no_part(tmp_path, assay):
    path, _ = single_cells.from_an_assay(tmp_path, 8, assay, seed=0)
    fresh = built(path)
    put_in_order(fresh)
    header, *rows = path.read_text().splitlines()
    random.Random(0).shuffle(rows)
    path.write_text("\n".join([header, *rows]))
    for study in (read(path), deepcopy(fresh), built(path, "pigeonhole")):
        for patient in study.patients:
            assert is_single_cell(patient, "likelihood")
            patient.trees = []
        drop_small_clones(study, 3)
        build_trees(study, "likelihood", 100)
        put_in_order(study)
        assert study.patients == fresh.patients
    check_study(msgspec.json.decode(msgspec.json.encode(fresh), type=Study), path)


@pytest.mark.parametrize(
    "samples, score, used",
    [
        (19, "likelihood", "mutual-information"),
        (20, "likelihood", "cell-likelihood"),
        (20, "pigeonhole", "mutual-information"),
    ],
)
def test_which_patients_are_cells(samples, score, used):
    patient = patient_of([[1] * samples, [1] * 9 + [0] * (samples - 9)], "binary")
    assert with_trees(patient, score=score).patients[0].tree_score == used
    patient.tree_score = "given"
    assert not is_single_cell(patient, score)


def test_the_work_limit_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(cell_search, "WORK_LIMIT", 1)
    study = built(counted(tmp_path, "A;B", g1_1=100, g1_0=100))
    check_study(study, "")
    assert not study.patients[0].proven
    assert any("work limit" in note.topic for note in study.notes)


def test_names_drivers_and_cells(tmp_path):
    names = "MLL3.p.Q652.;FLT3_INS_chr13.2860...CA;FLT3_INS_chr13.2860...CAT;TET2_c.35.21dupGT;NF1"
    path = counted(tmp_path, names, g1_1_0_0_0=30, g1_0_1_0_0=20, g2_0_0_1_0=7, g3_0_0_NA_0=1)
    (patient,) = read(path).patients
    assert [sample.cells for sample in patient.samples] == [50, 7, 1]
    assert [(v.alteration, v.protein, v.driver, v.ccf) for v in patient.variants] == [
        ("FLT3", "", True, (1, 0, 0)),
        ("KMT2C", "p.Q652*", True, (1, 1, None)),
        ("TET2", "", False, (0, 1, None)),
    ]
    assert figure(built(path).patients[0])


def test_one_genotype_is_no_single_biopsy_and_normal_cells_have_no_tree(tmp_path):
    (patient,) = built(counted(tmp_path, "KRAS;TP53", g1_1=40)).patients
    assert [sample.cells for sample in patient.samples] == [40, 0]
    assert [clone.trunk for clone in patient.clones] == [True]
    for cells in ({"g0_0": 40}, {"g0_0": 400, "g1_0": 1}):
        (patient,) = built(counted(tmp_path, "KRAS;TP53", **cells)).patients
        assert (patient.clones, patient.trees) == ([], [])


def test_a_patients_samples_are_pooled(tmp_path):
    rows = ["P S1 KRAS;TP53 1_0 5", "P S2 TP53;KRAS 0_1 4", "P S3 KRAS 1 2"]
    (patient,) = read(write(tmp_path, "c.tsv", f"patient {HEADER}", *rows)).patients
    assert [sample.cells for sample in patient.samples] == [9, 2]


def test_a_clinical_table_may_name_patients_by_their_sample(tmp_path):
    rows = ["S1 KRAS 1 5", "S2 KRAS 1 4"]
    header = "Subject^ID^for^dbGAP Sample^ID^for^dbGAP Dx"
    clinical = write(tmp_path, "p.tsv", header, "1 S1 MPN", "1 S2 AML", "2 S3 CH")
    study = read(write(tmp_path, "c.tsv", HEADER, *rows), clinical=[clinical])
    assert [patient.clinical["dx"] for patient in study.patients] == ["MPN", "AML"]
    assert "1: S1, S2" in [note.detail for note in study.notes]


@pytest.mark.parametrize(
    "row, words",
    [
        ("P A;B 1 5", "one call for each of the 2 variants"),
        ("P A;B 1_4 5", "a call must be"),
        ("P A;B 1_ 5", "a call must be"),
        ("P A;B 1_0 5", "in row 2 too"),
        ("P A;C 1_1 5", "not those of row 2"),
        ("P A;A 1_1 5", "listed twice"),
        ("P A;B 1_1 0.5", "whole number"),
        ("P A;B 1_1 NA", "cells is empty"),
        ("P ~ 1_1 5", "variants is empty"),
    ],
)
def test_bad_rows_are_refused(tmp_path, row, words):
    with pytest.raises(InputError, match=f"c.tsv, row 3, patient P: .*{words}"):
        read(write(tmp_path, "c.tsv", HEADER, "P A;B 1_0 9", row))


def test_npm1_and_flt3_share_a_lineage_in_real_cells(shared):
    study = read(shared / "data/aml-miles-clones")
    assert sum(sample.cells for p in study.patients for sample in p.samples) == 334_527
    study.patients = [p for p in study.patients if {"NPM1", "FLT3"} <= p.drivers()]
    build_trees(study, "likelihood", 100)
    assert "|" not in single_cells.npm1_and_flt3(study).values()
