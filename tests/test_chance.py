"""Edges, subgroups and survival results that chance would give are not findings."""

from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from msgspec import structs
from scipy.stats import chisquare

from evotrail import InputError
from evotrail.analytics import independence
from evotrail.analytics.revolver.cohort import TreeCohort
from evotrail.analytics.revolver.edge_fdr import assess_edges
from evotrail.analytics.revolver.expansion import DriverTree, expand_all
from evotrail.analytics.revolver.shuffling import ShuffledCohort, count_observed
from evotrail.analytics.survival import risk
from evotrail.analytics.survival.signatures import steps_of
from evotrail.analytics.survival.tables import supporters_against
from evotrail.model.cohorts import Case, Survivors
from evotrail.model.notes import Notes
from evotrail.model.settings import RevolverSettings
from tests.helpers import chain, table, tuples
from validation import chance, chance_cohorts, offline


@pytest.mark.parametrize("seed", range(3))
def test_a_shuffle_equals_the_fit_of_patients_with_those_drivers(seed):
    closures = list(map(offline.closure_with_trees, chance_cohorts.regions(seed, 40).patients))
    settings, rng = RevolverSettings(restarts=0), np.random.default_rng(seed)
    cohort = TreeCohort(closures, published=False)
    solution = cohort.solve(range(40), settings, rng)
    recurrent = {cohort.names[number] for number in cohort.recurrent(range(40), 2)}

    dealt, renamed = [0], []
    for closure in closures:
        names = [name for clone in closure.drivers for name in clone if name in recurrent]
        deck = iter(rng.permutation(names).tolist())
        drivers = {}
        for hits, clone in sorted(zip(map(sorted, closure.drivers), closure.clones, strict=True)):
            drivers[clone] = [next(deck) if hit in recurrent else hit for hit in sorted(hits)]
            dealt += [cohort.names.index(hit) for hit in drivers[clone] if hit in recurrent]
        renamed.append(structs.replace(closure, drivers=[drivers[c] for c in closure.clones]))
    obvious = TreeCohort(renamed, published=False).solve(range(40), settings, rng)
    found = ShuffledCohort(cohort, solution.fitted, settings).observed_with(np.array(dealt), rng)
    assert found == count_observed(obvious.expanded) != count_observed(solution.expanded)


def test_the_fdr_equals_the_obvious_one():
    rng = np.random.default_rng(0)
    counts = rng.poisson(rng.uniform(0.2, 6, 30), (100, 30))
    counts[0, :6] += [9, 8, 6, 4, 3, 2]
    edges = [(0, later) for later in range(1, 31)]
    fits = [+Counter(dict(zip(edges, row.tolist(), strict=True))) for row in counts]
    scores = ((counts - counts.mean(axis=0)) / np.sqrt(counts.var(axis=0) + 1)).round(9)
    rate = {t: (scores >= t).sum() / 100 / (scores[0] >= t).sum() for t in scores[0] if t > 0}
    floor = (scores.max(axis=1) >= scores[0].max()).mean()
    expected = [max(floor, min([1, *(r for t, r in rate.items() if t <= s)])) for s in scores[0]]
    found = assess_edges(edges, fits[0], fits[1:])
    assert [found[edge].fdr for edge in edges] == pytest.approx(expected)
    assert 0 < sum(test.supported for test in found.values()) <= 6


def test_trades_draw_every_cohort_with_the_same_totals_equally_often():
    start = np.array([[1, 1, 0], [1, 0, 0], [0, 1, 1], [0, 0, 1], [1, 0, 0]], dtype=bool)
    possible = {
        np.vstack([rows, start[4:]]).tobytes()
        for cells in product([False, True], repeat=12)
        for rows in [np.reshape(cells, (4, 3))]
        if all((rows.sum(axis=n) == start[:4].sum(axis=n)).all() for n in (0, 1))
    }
    trades = independence.Trades(start, np.array([0, 0, 0, 0, 1]), np.random.default_rng(0))
    drawn = Counter(trades.draw(10).tobytes() for _ in range(1500))
    assert set(drawn) == possible
    assert chisquare(list(drawn.values())).pvalue > 0.01


def test_drivers_at_random_seldom_give_an_edge_or_subgroups(monkeypatch):
    monkeypatch.setattr(independence, "DRAWS", 99)
    monkeypatch.setattr(chance, "PERMUTATIONS", 49)
    found = pd.DataFrame(chance.revolver_finds(chance_cohorts.regions(n, 50)) for n in range(45))
    assert (found.mean() <= 0.07).all()


def test_the_hidden_trees_edges_are_supported():
    supported, held = np.sum([chance.hidden_edges_supported(seed) for seed in range(3)], axis=0)
    assert supported >= 0.8 * held > 10


def test_planted_subtypes_are_found():
    result = offline.revolver(chance_cohorts.regions(0, subtypes=True), permutations=0)
    assert len(result.subgroups) > 1 and all(group.p < 0.05 for group in result.subgroups)


def test_an_order_is_transferred_only_as_most_patients_show_it():
    tied = DriverTree([(1, 2)], (-1,))

    def transferred(consensus, *others):
        return expand_all([tied, *others], consensus, published=False)[0].transferred

    forward, backward = (DriverTree(clones, (-1, 0)) for clones in ([(1,), (2,)], [(2,), (1,)]))
    by_way_of_3 = DriverTree([(2,), (3,), (1,)], (-1, 0, 1))
    assert transferred({(1, 2): 2, (2, 1): 1}, forward, forward, backward) == {(1, 2)}
    assert transferred({(1, 2): 1, (2, 1): 1}, forward, backward) == set()
    assert transferred({(1, 2): 1, (2, 3): 2, (3, 1): 2}, forward, *[by_way_of_3] * 2) == set()


def test_a_run_says_what_is_a_finding(db, tmp_path):
    rows = [row for n in range(24) for row in chain(f"P{n}", "A", *["BC", "CB"][n % 2])]
    db.load(table(tmp_path, *rows), "s")
    edges = db.revolver("s", name="r", jackknife=0, permutations=99)
    supported = tuples(edges[edges["supported"]], "from", "to")
    assert ("GL", "A") in supported and supported.isdisjoint({("B", "C"), ("C", "B")})
    assert edges["supported"].is_monotonic_decreasing
    assert "has no subgroups" in " ".join(edges.attrs["notes"])
    assert db.show("r", "subgroups").empty and not db.show("r", "groups")["group"].any()
    assert "No subgroups" in [
        text.get_text() for text in db.figure("clusters", run="r").axes[0].texts
    ]

    forced = db.revolver("s", name="two", jackknife=0, permutations=0, groups=2)
    assert "Independent drivers could give" in " ".join(forced.attrs["notes"])
    published = db.revolver("s", name="paper", jackknife=0, published=True)
    assert published["fdr"].isna().all() and not db.show("paper", "subgroups").empty
    with pytest.raises(InputError, match="--permutations"):
        db.revolver("s", name="few", permutations=5)


def learned(cohort, genes=8):
    steps = steps_of(chance_cohorts.GENES[:genes], [("G00", "G01")])
    return risk.learn(cohort, steps, "os", risk.Shuffles(199, 0), seek_more=True)


@pytest.mark.parametrize("hazard, types", [("the number of drivers", False), ("nothing", True)])
def test_burden_or_cancer_type_is_no_signature(monkeypatch, hazard, types):
    monkeypatch.setattr(risk, "_fit", lambda *_: None)  # the test comes before the fit
    cohorts = (chance_cohorts.survivors(n, chance.HAZARDS[hazard], 200, types) for n in range(100))
    assert np.mean([learned(cohort).p < 0.05 for cohort in cohorts]) <= 0.07


@pytest.mark.parametrize(
    "hazard, better", [("a pair, threefold", True), ("one gene, twofold", False)]
)
def test_a_planted_hazard_is_found_and_only_a_pair_beats_single_genes(hazard, better):
    cohort = chance_cohorts.survivors(0, chance.HAZARDS[hazard], 1000)
    model = learned(cohort)
    assert model.p < 0.05 and model.cuts
    assert ("Steps predict better" in model.pairs_message()) == better


def test_a_rare_decisive_driver_becomes_a_step():
    cohort = chance_cohorts.survivors(0, lambda drivers: 0.1 if "G13" in drivers else 1, 600)
    model = learned(cohort)
    assert dict(zip(model.step_to, model.coefficients, strict=True))["G13"] < -1


def test_an_order_that_shows_in_well_sampled_tumours_is_not_prognostic():
    def p_of(rng):
        samples = rng.integers(2, 8, 150)
        months = rng.exponential(100 / samples)
        cases = [
            Case("s", str(n), ["A", "B"], [], [months[n], True], [], purities=[None] * samples[n])
            for n in range(150)
        ]
        supporters = {("s", str(n)) for n in range(150) if rng.random() < samples[n] / 9}
        others = {("s", str(n)) for n in range(150)} - supporters
        cohort = Survivors(["s"], cases, {})
        return supporters_against(cohort, supporters, others, "reverse", "os", Notes())["p"][0]

    assert np.mean([p_of(np.random.default_rng(seed)) < 0.05 for seed in range(400)]) <= 0.07


def test_the_two_arms_of_a_chromosome_make_no_subgroups(tmp_path):
    rng = np.random.default_rng(0)
    rows = [
        f"P{patient} {event} R1:1 1 TRUE TRUE"
        for patient in range(100)
        for event in ("gain_3", "gain_5", "gain_7", "loss_8", "loss_9", "loss_10")
        if rng.random() < 0.4
    ]
    assert not offline.revolver(offline.built(table(tmp_path, *rows)), permutations=0).subgroups
