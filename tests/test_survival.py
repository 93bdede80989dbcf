import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter
from lifelines.statistics import multivariate_logrank_test

from evotrail import InputError
from evotrail.analytics.survival import baseline, lasso
from evotrail.analytics.survival.baseline import Baseline
from evotrail.analytics.survival.comparison import concordance
from evotrail.analytics.survival.cox import Cox, Outcomes
from evotrail.analytics.survival.signatures import centred, merge_alike, risk_cuts, risk_groups
from tests.helpers import read_tsv, tuples, write


def random_cohort(rng, count=120):
    x = (rng.random((count, 4)) < 0.4) * 1.0
    stratum = rng.integers(3, size=count)
    months = rng.exponential(np.exp(stratum - x[:, 0]))
    return x, Outcomes(months, rng.random(count) < 0.7, stratum)


def test_the_likelihood_and_its_derivatives_equal_the_obvious_ones():
    rng = np.random.default_rng(0)
    x, outcomes = random_cohort(rng)
    months, event, stratum = outcomes = outcomes._replace(months=outcomes.months.round())

    def obvious(beta):
        risk = x @ beta
        return sum(
            risk[i] - np.log(np.exp(risk[(months >= months[i]) & (stratum == stratum[i])]).sum())
            for i in np.flatnonzero(event)
        )

    beta, model, steps = rng.normal(size=4), Cox(x, outcomes), np.eye(4) * 1e-5
    gradient, information = model.derivatives(beta)
    assert model.log_likelihood(beta) == pytest.approx(obvious(beta))
    assert gradient == pytest.approx(
        [(obvious(beta + h) - obvious(beta - h)) / 2e-5 for h in steps]
    )
    slopes = [
        (model.derivatives(beta - h)[0] - model.derivatives(beta + h)[0]) / 2e-5 for h in steps
    ]
    assert information == pytest.approx(np.array(slopes), abs=1e-5)


def test_the_lasso_is_optimal_and_ends_at_the_stratified_cox_fit():
    x, outcomes = random_cohort(np.random.default_rng(1))
    sparse, full = lasso.path(x, outcomes, np.array([0.08, 1e-7])).T
    scores = Cox(x, outcomes).derivatives(sparse)[0] / len(x) / x.std(axis=0)
    assert 0 < np.count_nonzero(sparse) < 4
    assert scores[sparse != 0] == pytest.approx(0.08 * np.sign(sparse[sparse != 0]), abs=1e-5)
    assert (np.abs(scores[sparse == 0]) <= 0.08).all()
    data = pd.DataFrame(x).assign(**outcomes._asdict())
    expected = CoxPHFitter().fit(data, "months", "event", strata=["stratum"]).params_
    assert full == pytest.approx(expected.to_numpy(), abs=1e-3)


def test_a_covariate_has_no_penalty():
    x, outcomes = random_cohort(np.random.default_rng(1))
    fitted = lasso.path(x, outcomes, np.array([0.05]), free=2)[:, 0]
    scores = Cox(x, outcomes).derivatives(fitted)[0] / len(x) / x.std(axis=0)
    assert scores[:2] == pytest.approx([0, 0], abs=1e-5) and (np.abs(scores) <= 0.05 + 1e-5).all()


def test_ratios_and_the_log_rank_test_equal_those_of_lifelines():
    x, outcomes = random_cohort(np.random.default_rng(2), 300)
    groups = x[:, 0].astype(int)
    data = pd.DataFrame(x).assign(**outcomes._asdict())
    fitted = CoxPHFitter().fit(data, "months", "event", strata=["stratum"])
    expected = np.exp([fitted.params_[0], *fitted.confidence_intervals_.loc[0]])
    assert Baseline(outcomes, x[:, 1:]).hazard_ratios(groups)[1] == pytest.approx(
        expected, rel=1e-3
    )

    groups = (x[:, 1] + x[:, 2]).astype(int)
    expected = multivariate_logrank_test(outcomes.months, groups, outcomes.event).p_value
    found = Baseline(outcomes._replace(stratum=np.zeros(300, int))).log_rank(groups)
    assert found == (pytest.approx(expected), "log-rank")


def test_tiny_groups_and_groups_that_do_not_differ_are_merged():
    risk = np.repeat([0.0, 1, 2, 3], [150, 150, 150, 4])
    months = np.random.default_rng(0).exponential(np.repeat([9, 9, 2, 0.01], [150, 150, 150, 4]))
    outcomes = Outcomes(months, np.ones(454, bool), np.zeros(454, int))
    assert merge_alike(risk, [1, 2, 3], Baseline(outcomes)) == [2]


@pytest.fixture(scope="module")
def leukaemia(shared):
    steps = read_tsv(shared / "data/aml-survival/evolutionary-steps.tsv").set_index("SAMPLE_ID")
    survival = read_tsv(shared / "data/aml-survival/survival.tsv")
    outcomes = Outcomes(
        survival["Times"].values, survival["Status"].values == 1, np.zeros(366, int)
    )
    return steps.to_numpy(float), outcomes


def test_the_lasso_equals_glmnets(shared, leukaemia):
    folder = shared / "reference/ascetic/aml-survival"
    x, outcomes = leukaemia
    found = lasso.cross_validated(
        x, Baseline(outcomes), read_tsv(folder / "folds.tsv")["fold"].values
    )
    assert found.penalty == pytest.approx(0.016736, abs=1e-6)
    assert np.count_nonzero(found.coefficients) == 20
    tight = read_tsv(folder / "coefficients.tsv")["coefficient_tight"].values
    assert found.coefficients == pytest.approx(tight, abs=1e-4)
    assert concordance(found.out_of_fold, outcomes) == pytest.approx(0.63, abs=0.015)
    risk = x @ found.coefficients
    expected = read_tsv(folder / "risk-groups.tsv")["group"].tolist()
    assert [f"C{group}" for group in risk_groups(risk, risk_cuts(risk))] == expected


def test_shuffled_survival_is_significant_in_one_run_of_twenty(leukaemia):
    x, outcomes = leukaemia
    rng = np.random.default_rng(0)
    p = [
        Baseline(outcomes.rows(rng.permutation(366))).p_of_each(x, 399, rng).min()
        for _ in range(1000)
    ]
    assert 0.03 <= np.mean(np.array(p) < 0.05) <= 0.07


def test_a_difference_between_studies_is_no_effect():
    rng = np.random.default_rng(0)
    stratum = np.arange(200) % 2
    p = []
    for _ in range(300):
        x = (rng.random((200, 3)) < 0.2 + 0.6 * stratum[:, None]) * 1.0
        outcomes = Outcomes(rng.exponential(1 + 9 * stratum), rng.random(200) < 0.8, stratum)
        p.append(Baseline(outcomes).p_of_each(x, 199, rng).min())
    assert np.mean(np.array(p) < 0.05) <= 0.08


@pytest.mark.parametrize(
    "risks, sizes",
    [
        ([0] * 95 + [2] * 5, [95, 5]),
        ([-2] * 5 + [0] * 90 + [2] * 5, [5, 90, 5]),
        ([0] * 60 + [0.1] * 35 + [3] * 5, [60, 35, 5]),
        ([0] * 9, [9]),
        (np.arange(8) / 8, [2] * 4),
    ],
)
def test_a_rare_strong_step_forms_its_group(risks, sizes):
    risk = np.array(risks, dtype=float)
    assert np.bincount(risk_groups(risk, risk_cuts(risk)))[1:].tolist() == sizes


def load_planted(db, folder, study, seed, effect=5, genes="ABCD", count=300):
    """B follows A, and the step from A to B shortens survival. So does D, less."""
    rng = np.random.default_rng(seed)
    a, c, d = rng.random((3, count)) < 0.5
    b = a & (rng.random(count) < 0.5)
    ccfs = pd.DataFrame({"A": a * 0.9, "B": b * 0.1, "C": c * 0.9, "D": d * 0.9})[list(genes)]
    months = rng.exponential(30 / np.where(b, effect, 1) / np.where(d, effect**0.5, 1))
    clinical = pd.DataFrame(
        {
            "OS_MONTHS": months,
            "OS_STATUS": (rng.random(count) < 0.8) * 1,
            "grade": np.where(b, "high", "low"),
        }
    )
    for frame, name in ((ccfs, "ccf.tsv"), (clinical, "clinical.tsv")):
        frame.rename(index=f"{study}{{}}".format).rename_axis("id").to_csv(folder / name, sep="\t")
    db.load(folder, study)


def test_a_planted_effect_is_found_and_holds_in_another_study(db, tmp_path):
    load_planted(db, tmp_path, "first", 1)
    load_planted(db, tmp_path, "second", 2)
    db.ascetic("first", name="r", confidence=0)
    with pytest.raises(InputError, match="no groups yet"):
        db.show("r", "groups")
    found = db.signatures("r")
    assert found["p"][0] < 1e-3 and found["concordance"][0] > 0.6
    assert found["steps"].iloc[-1].startswith("A + B 100%")
    assert (
        db.show("r", "groups")["group"].value_counts().sort_index().tolist()
        == found["patients"].tolist()
    )
    assert db.signatures("r", baseline=True)["steps"].iloc[-1].startswith("B ")
    pair = db.signatures("r", pairs=True).set_index(["from", "to"]).loc["A", "B"]
    assert pair["low"] < 5 / 5**0.25 < pair["high"]  # against one more of C or D

    placed = db.classify("r", "second")
    assert placed["p"][0] < 1e-6 and placed["patients"].sum() == 300
    assert placed["median_months"].iloc[-1] < placed["median_months"].iloc[0]
    top = db.classify("r", "second", enrichment="GRADE").query("label == 'high'").iloc[-1]
    assert top["p_adjusted"] < 1e-6
    with pytest.raises(InputError, match="learned on all"):
        db.classify("r", "first")

    db.load(
        write(tmp_path, "fix.tsv", "id OS_MONTHS", "first0 1"),
        "first",
        format="clinical",
        replace=True,
    )
    with pytest.raises(InputError, match="stale"):
        db.classify("r", "second")


def test_adjusting_for_what_explains_survival_leaves_no_signature(db, tmp_path):
    load_planted(db, tmp_path, "first", 1, genes="ABC")
    load_planted(db, tmp_path, "second", 2, genes="ABC")
    db.ascetic("first", name="r", confidence=0)
    assert db.signatures("r", permutations=999)["p"][0] < 0.01
    assert db.classify("r", "second")["p"][0] < 0.01
    assert not db.classify("r", "second", adjust="Grade")["p"].astype(float)[0] < 0.05
    assert db.signatures("r", adjust="grade", permutations=999)["p"][0] > 0.05
    for column, message in [("os_months", "endpoint itself"), ("grade,age", "column age")]:
        with pytest.raises(InputError, match=message):
            db.signatures("r", adjust=column)

    db.load(
        write(tmp_path, "c.tsv", "id grade", "first0 x"), "first", format="clinical", replace=True
    )
    assert db.query("MATCH (m:RiskModel) RETURN m.stale").values[0, 0]


def test_a_gene_that_the_target_did_not_assay_is_never_read_as_absent(db, tmp_path, caplog):
    load_planted(db, tmp_path, "first", 1)
    load_planted(db, tmp_path, "second", 2, genes="ACD")
    db.ascetic("first", name="r", confidence=0)
    db.signatures("r")
    assert db.classify("r", "second")["p"][0] < 0.05  # by D alone
    assert "known to be assayed for A + B" in caplog.text


def test_one_studys_model_gives_the_steps_for_anothers_survival(db, tmp_path, caplog):
    arcs = (f"t{n} {arc}" for n in range(9) for arc in (["A B"] if n < 6 else ["~ C"]))
    db.load(write(tmp_path, "t.tsv", "patient parent child", *arcs), "cells")
    (tmp_path / "t.tsv").unlink()
    load_planted(db, tmp_path, "bulk", 1)
    load_planted(db, tmp_path, "null", 3, effect=1)
    db.ascetic("cells", name="r", confidence=0)
    with pytest.raises(InputError, match="No patient has the endpoint OS"):
        db.signatures("r")
    assert db.signatures("r", studies="bulk")["p"][0] < 0.001
    assert set(db.show("r", "groups")["study"]) == {"bulk"}

    nothing = db.signatures("r", studies="null")
    assert tuples(nothing, "group", "patients", "steps") == {(1, 300, "no prognostic signature")}
    assert "No prognostic signature" in caplog.text
    assert set(db.show("r", "groups")["study"]) == {"null"}


def test_the_log_rank_test_keeps_its_level_with_a_tiny_group(monkeypatch):
    monkeypatch.setattr(baseline, "SHUFFLES", 199)
    rng = np.random.default_rng(0)
    outcomes = Outcomes(rng.exponential(size=300), rng.random(300) < 0.08, np.zeros(300, int))
    groups = np.repeat([1, 2, 3], [2, 198, 100])
    p = [Baseline(outcomes).log_rank(rng.permutation(groups))[0] for _ in range(400)]
    assert np.mean(np.array(p) < 0.05) <= 0.07


def test_a_person_in_two_studies_keeps_the_outcome_that_either_has(db, tmp_path):
    load_planted(db, tmp_path, "with", 1)
    db.load(tmp_path / "ccf.tsv", "bare")
    db.ascetic("with", name="r", confidence=0)
    assert db.signatures("r", studies=["bare", "with"])["patients"].sum() == 300
    db.match("bare", "with", different=True)
    assert db.query("MATCH (m:RiskModel) RETURN m.stale").values[0, 0]


def test_a_rare_driver_stays_with_the_common_one_whose_risk_it_shares():
    risk = np.array([-1.51] * 75 + [-1.48] * 4 + [-1.2] + [0] * 20)
    assert np.bincount(risk_groups(risk, risk_cuts(risk)))[1] == 75
    assert np.bincount(risk_groups(risk, centred(risk, risk_cuts(risk)[:1]))).tolist() == [
        0,
        80,
        20,
    ]
